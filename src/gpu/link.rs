//! One batch's line to its device: records work, submits it, and brings results back.
//!
//! Every method must be called inside `Device::guard`.

use super::device::Device;
use super::job::{Job, REPORT_BYTES};
use crate::error::Result;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;
use wgpu::{Buffer, BufferUsages, SubmissionIndex, util::StagingBelt};

/// Data crosses in pieces of this size: running out of memory for staging would lose the device.
pub(super) const CHUNK_BYTES: usize = 16 << 20;

/// The buffers of a dispatch, as in `shaders/job.wgsl`.
#[derive(Clone, Copy)]
pub(super) struct Bindings<'a> {
    pub state: &'a Buffer,
    pub output: &'a Buffer,
    pub input: &'a Buffer,
    pub tables: &'a Buffer,
}

pub(super) struct Link {
    pub device: Arc<Device>,
    job: Buffer,
    belt: StagingBelt,
    encoder: Option<wgpu::CommandEncoder>,
    uploaded: usize,
    /// The read-back buffers that no parcel is using.
    readbacks: Vec<Buffer>,
}

/// Results that are being collected for the host.
pub(super) struct Parcel {
    buffer: Buffer,
    bytes: u64,
}

/// A parcel on its way.
pub(super) struct Ticket {
    parcel: Parcel,
    /// `None` if wgpu refused the work, and has reported why.
    submission: Option<SubmissionIndex>,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Link {
    pub fn new(device: Arc<Device>) -> Result<Self> {
        Ok(Self {
            // `shaders/job.wgsl` says why there is room for two.
            job: device
                .buffer(2 * size_of::<Job>(), BufferUsages::UNIFORM | BufferUsages::COPY_DST)?,
            belt: StagingBelt::new(device.device.clone(), 1 << 16),
            encoder: None,
            uploaded: 0,
            readbacks: Vec::new(),
            device,
        })
    }

    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.encoder
            .get_or_insert_with(|| self.device.device.create_command_encoder(&Default::default()))
    }

    /// Writes `bytes`, and zeros up to the next whole word.
    pub fn upload(&mut self, buffer: &Buffer, offset: usize, bytes: &[u8]) -> Result<()> {
        for (offset, chunk) in (offset..).step_by(CHUNK_BYTES).zip(bytes.chunks(CHUNK_BYTES)) {
            if self.uploaded >= 2 * CHUNK_BYTES {
                self.finish()?;
            }
            self.uploaded += chunk.len();
            let padded = chunk.len().next_multiple_of(4);
            let size = wgpu::BufferSize::new(padded as u64).expect("a chunk is not empty");
            let encoder = self.encoder.get_or_insert_with(|| {
                self.device.device.create_command_encoder(&Default::default())
            });
            let mut view = self.belt.write_buffer(encoder, buffer, offset as u64, size);
            view.slice(..chunk.len()).copy_from_slice(chunk);
            view.slice(chunk.len()..).fill(0);
        }
        Ok(())
    }

    /// Zeroes the report, and as many bytes after it.
    pub fn clear(&mut self, output: &Buffer, bytes: usize) {
        self.encoder().clear_buffer(
            output,
            0,
            Some((REPORT_BYTES + bytes).next_multiple_of(4) as u64),
        );
    }

    pub fn bind(&self, Bindings { state, output, input, tables }: Bindings) -> wgpu::BindGroup {
        let mut binding = 0..;
        let entries =
            [&self.job, state, output, input, tables].map(|buffer| wgpu::BindGroupEntry {
                binding: binding.next().unwrap_or_default(),
                resource: buffer.as_entire_binding(),
            });
        let Device { device, bindings: layout, .. } = &*self.device;
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
        job: Job,
        workgroups: u32,
    ) -> Result<()> {
        self.upload(&self.job.clone(), 0, bytemuck::bytes_of(&job))?;
        let mut pass = self.encoder().begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.dispatch_workgroups(workgroups, 1, 1);
        Ok(())
    }

    /// An empty parcel with room for `bytes`.
    pub fn parcel(&mut self, bytes: usize) -> Result<Parcel> {
        let buffer = match self.readbacks.pop() {
            Some(buffer) if buffer.size() >= bytes as u64 => buffer,
            // Other work may be under way, so this is no error to recover from.
            _ => (self.device.buffer(bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST))
                .map_err(|_| self.device.failure("it has no memory left for results"))?,
        };
        Ok(Parcel { buffer, bytes: 0 })
    }

    /// Adds a part of a buffer to a parcel, as it is after the work recorded so far.
    pub fn collect(&mut self, parcel: &mut Parcel, from: &Buffer, offset: usize, bytes: usize) {
        let bytes = bytes.next_multiple_of(4) as u64;
        if bytes > 0 {
            self.encoder().copy_buffer_to_buffer(
                from,
                offset as u64,
                &parcel.buffer,
                parcel.bytes,
                bytes,
            );
            parcel.bytes += bytes;
        }
    }

    /// Submits the recorded work, without waiting for it.
    pub fn send(&mut self, parcel: Parcel) -> Ticket {
        let submission = self.submit();
        let (sender, mapped) = channel();
        parcel
            .buffer
            .map_async(wgpu::MapMode::Read, ..parcel.bytes, move |result| _ = sender.send(result));
        Ticket { parcel, submission, mapped }
    }

    /// Submits the recorded work, with one part of a buffer as its result.
    pub fn send_for(&mut self, from: &Buffer, offset: usize, bytes: usize) -> Result<Ticket> {
        let mut parcel = self.parcel(bytes)?;
        self.collect(&mut parcel, from, offset, bytes);
        Ok(self.send(parcel))
    }

    /// Waits for a parcel, and shows it to `read`.
    pub fn open<T>(&mut self, ticket: Ticket, read: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let Ticket { parcel: Parcel { buffer, bytes }, submission, mapped } = ticket;
        loop {
            self.wait(submission.clone())?;
            // Another thread's wait may have taken the callback, and not yet called it.
            match mapped.recv_timeout(Duration::from_millis(1)) {
                Ok(Ok(())) => break,
                Err(RecvTimeoutError::Timeout) => self.device.check_alive()?,
                _ => return Err(self.device.failure("its results could not be read")),
            }
        }
        let result =
            read(&buffer.get_mapped_range(..bytes).map_err(|error| self.device.failure(error))?);
        buffer.unmap();
        self.readbacks.push(buffer);
        result
    }

    /// Submits the recorded work, and waits for it.
    pub fn finish(&mut self) -> Result<()> {
        let submission = self.submit();
        self.wait(submission)
    }

    fn submit(&mut self) -> Option<SubmissionIndex> {
        self.uploaded = 0;
        self.belt.finish();
        let submission =
            self.device.queue.submit(self.encoder.take().map(wgpu::CommandEncoder::finish));
        self.belt.recall();
        submission
    }

    fn wait(&self, submission: Option<SubmissionIndex>) -> Result<()> {
        let submission = submission.ok_or_else(|| self.device.failure("it refused the work"))?;
        let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        self.device.device.poll(wait).map(drop).map_err(|error| self.device.failure(error))
    }

    /// Sends each piece of work before it opens the results of the one before, so that the device
    /// and the host are busy together.
    pub fn overlap<P>(
        &mut self,
        pieces: impl IntoIterator<Item = P>,
        mut send: impl FnMut(&mut Self, &P) -> Result<Ticket>,
        mut read: impl FnMut(P, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut earlier = None;
        for piece in pieces {
            let ticket = send(self, &piece)?;
            if let Some((piece, ticket)) = earlier.replace((piece, ticket)) {
                self.open(ticket, |bytes| read(piece, bytes))?;
            }
        }
        earlier.map_or(Ok(()), |(piece, ticket)| self.open(ticket, |bytes| read(piece, bytes)))
    }
}
