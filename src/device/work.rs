//! Work for a device, written down and not yet submitted.

use super::{Buffer, Pipeline};
use std::ops::Range;

/// Any adapter can bind a buffer from a multiple of this.
pub(crate) const ALIGNMENT: usize = 256;
/// The room for each dispatch's job.
pub(super) const JOB_BYTES: usize = ALIGNMENT;

/// The storage buffers of a dispatch, which are bindings 1 to 4. Its job is binding 0.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Bindings<'a> {
    pub state: &'a Buffer,
    /// A part must start at a multiple of [`ALIGNMENT`].
    pub output: wgpu::BufferSlice<'a>,
    /// Read only.
    pub input: &'a Buffer,
    pub notes: &'a Buffer,
}

pub(super) enum Command<'a> {
    Upload { bytes: &'a [u8], to: &'a Buffer, at: usize },
    Download { from: &'a Buffer, range: Range<usize> },
    Copy { from: &'a Buffer, range: Range<usize>, to: &'a Buffer, at: usize },
    Clear { buffer: &'a Buffer, range: Range<usize> },
    Release { buffer: &'a Buffer },
    Dispatch { pipeline: &'a Pipeline, bindings: Bindings<'a>, workgroups: u32 },
}

/// Commands that run in order, in one submission. Each moves whole words, and so rounds its end up.
#[derive(Default)]
pub(crate) struct Work<'a> {
    pub(super) commands: Vec<Command<'a>>,
    /// The job of each dispatch.
    pub(super) jobs: Vec<u8>,
    pub(super) upload_bytes: usize,
    pub(super) download_bytes: usize,
}

fn whole_words(range: Range<usize>) -> Range<usize> {
    range.start..range.end.next_multiple_of(4)
}

impl<'a> Work<'a> {
    /// Work whose only job is to bring a part of a buffer to the host.
    pub fn reading(from: &'a Buffer, range: Range<usize>) -> Self {
        let mut work = Self::default();
        work.download(from, range);
        work
    }

    /// Writes `bytes`, and zeros up to the next whole word.
    pub fn upload(&mut self, bytes: &'a [u8], to: &'a Buffer, at: usize) {
        self.upload_bytes += bytes.len().next_multiple_of(4);
        self.commands.push(Command::Upload { bytes, to, at });
    }

    /// Adds a part of a buffer to the results, as it is after the commands so far.
    pub fn download(&mut self, from: &'a Buffer, range: Range<usize>) {
        let range = whole_words(range);
        self.download_bytes += range.len();
        self.commands.push(Command::Download { from, range });
    }

    pub fn copy(&mut self, from: &'a Buffer, range: Range<usize>, to: &'a Buffer, at: usize) {
        self.commands.push(Command::Copy { from, range: whole_words(range), to, at });
    }

    pub fn clear(&mut self, buffer: &'a Buffer, range: Range<usize>) {
        self.commands.push(Command::Clear { buffer, range: whole_words(range) });
    }

    /// Makes what was written to a buffer visible from outside, once the work has been waited for.
    pub fn release(&mut self, buffer: &'a Buffer) {
        self.commands.push(Command::Release { buffer });
    }

    /// Runs a kernel. Dispatches that follow one another share a pass, and cost no copy.
    pub fn dispatch<J: bytemuck::Pod>(
        &mut self,
        pipeline: &'a Pipeline,
        bindings: Bindings<'a>,
        job: J,
        workgroups: u32,
    ) {
        const { assert!(size_of::<J>() <= JOB_BYTES) };
        self.jobs.extend(bytemuck::bytes_of(&job));
        self.jobs.resize(self.jobs.len().next_multiple_of(JOB_BYTES), 0);
        self.commands.push(Command::Dispatch { pipeline, bindings, workgroups });
    }
}
