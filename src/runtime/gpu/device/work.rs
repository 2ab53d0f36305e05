//! Work for a device, written down and not yet submitted.

use super::{Buffer, Pipeline};
use std::ops::Range;

/// The room for each dispatch's params. Any adapter can bind a buffer from a multiple of this.
pub(super) const PARAMS_BYTES: usize = 256;

/// The storage buffers of a dispatch, which are bindings 1 to 4. Its params are binding 0.
#[derive(Clone, Copy)]
pub(crate) struct Bindings<'a> {
    pub state: &'a Buffer,
    pub output: &'a Buffer,
    /// Read only.
    pub input: &'a Buffer,
    pub globals: &'a Buffer,
}

#[derive(Clone)]
pub(super) enum Command<'a> {
    Upload { bytes: &'a [u8], to: Buffer, at: usize },
    Download { from: Buffer, range: Range<usize> },
    Copy { from: Buffer, range: Range<usize>, to: Buffer, at: usize },
    Clear { buffer: Buffer, range: Range<usize> },
    Release { buffer: Buffer },
    Dispatch { pipeline: Pipeline, buffers: [Buffer; 4], workgroups: u32 },
}

/// Commands that run in order, in one submission. Each moves whole words, and so rounds its end up.
#[derive(Default)]
pub(crate) struct Work<'a> {
    pub(super) commands: Vec<Command<'a>>,
    /// The params of each dispatch.
    pub(super) params: Vec<u8>,
    pub(super) upload_bytes: usize,
    pub(super) download_bytes: usize,
}

fn whole_words(range: Range<usize>) -> Range<usize> {
    range.start..range.end.next_multiple_of(4)
}

impl<'a> Work<'a> {
    /// Work that only brings a part of a buffer to the host.
    pub fn reading(from: &Buffer, range: Range<usize>) -> Self {
        let mut work = Self::default();
        work.download(from, range);
        work
    }

    /// Writes `bytes`, and zeros up to the next whole word.
    pub fn upload(&mut self, bytes: &'a [u8], to: &Buffer, at: usize) {
        self.upload_bytes += bytes.len().next_multiple_of(4);
        self.commands.push(Command::Upload { bytes, to: to.clone(), at });
    }

    /// Adds a part of a buffer to the results, as it is after the commands so far.
    pub fn download(&mut self, from: &Buffer, range: Range<usize>) {
        let range = whole_words(range);
        self.download_bytes += range.len();
        self.commands.push(Command::Download { from: from.clone(), range });
    }

    pub fn copy(&mut self, from: &Buffer, range: Range<usize>, to: &Buffer, at: usize) {
        let (from, to) = (from.clone(), to.clone());
        self.commands.push(Command::Copy { from, range: whole_words(range), to, at });
    }

    pub fn clear(&mut self, buffer: &Buffer, range: Range<usize>) {
        self.commands.push(Command::Clear { buffer: buffer.clone(), range: whole_words(range) });
    }

    /// Makes what was written to a buffer visible from outside, once the work has been waited for.
    pub fn release(&mut self, buffer: &Buffer) {
        self.commands.push(Command::Release { buffer: buffer.clone() });
    }

    /// Runs a kernel. Dispatches that follow one another share a pass, and cost no copy.
    pub fn dispatch(
        &mut self,
        pipeline: &Pipeline,
        bindings: Bindings,
        workgroups: u32,
        write_params: impl FnOnce(&mut Vec<u8>),
    ) {
        let start = self.params.len();
        write_params(&mut self.params);
        assert!(2 * (self.params.len() - start) <= PARAMS_BYTES, "the kernel binds room for two");
        self.params.resize(start + PARAMS_BYTES, 0);
        let Bindings { state, output, input, globals } = bindings;
        let buffers = [state, output, input, globals].map(Buffer::clone);
        self.commands.push(Command::Dispatch { pipeline: pipeline.clone(), buffers, workgroups });
    }

    pub fn append(&mut self, other: &Self) {
        self.commands.extend_from_slice(&other.commands);
        self.params.extend_from_slice(&other.params);
        self.upload_bytes += other.upload_bytes;
        self.download_bytes += other.download_bytes;
    }

    pub(super) fn uploads(&self) -> impl Iterator<Item = &'a [u8]> {
        self.commands.iter().filter_map(|command| {
            if let Command::Upload { bytes, .. } = command { Some(*bytes) } else { None }
        })
    }
}
