//! One user's line to a device. No result leaves it before all work up to it is proved to have run.

use super::driver::Queue;
use super::pipelines::Pipelines;
use super::{Buffer, Device, Work};
use crate::runtime::Result;
use std::sync::Arc;

/// Data crosses in pieces of about this size, which bounds the buffers that carry it.
pub(crate) const CHUNK_BYTES: usize = 16 << 20;

pub(crate) struct Channel {
    pub device: Arc<Device>,
    pub pipelines: Pipelines,
    /// The submissions so far, and so the serial of the last.
    submitted: u64,
    queue: Box<dyn Queue>,
}

/// A claim to the results of submitted work.
#[must_use]
pub(crate) struct Ticket(u64);

impl Channel {
    pub fn new(device: Arc<Device>) -> Self {
        let (queue, pipelines) = (device.driver.clone().queue(), Pipelines::default());
        Self { device, pipelines, submitted: 0, queue }
    }

    /// Starts `work`, and does not wait for it.
    pub fn submit(&mut self, work: &Work) -> Result<Ticket> {
        self.submitted += 1;
        self.queue.submit(work, self.submitted).map(|()| Ticket(self.submitted))
    }

    /// Waits for some work and all before it, and shows its downloads to `read`.
    pub fn wait<T>(&mut self, ticket: Ticket, read: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let (mut read, mut result) = (Some(read), None);
        self.queue.wait(ticket.0, &mut |bytes| result = read.take().map(|read| read(bytes)))?;
        result.expect("the downloads were shown")
    }

    /// Submits `work` and waits for it.
    pub fn run<T>(&mut self, work: &Work, read: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let ticket = self.submit(work)?;
        self.wait(ticket, read)
    }

    /// Submits each piece of work before it reads the results of the one before, so that the
    /// device and the host are busy together.
    pub fn overlap<P>(
        &mut self,
        pieces: impl IntoIterator<Item = P>,
        mut submit: impl FnMut(&mut Self, &P) -> Result<Ticket>,
        mut read: impl FnMut(P, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut earlier = None;
        for piece in pieces {
            let ticket = submit(self, &piece)?;
            if let Some((piece, ticket)) = earlier.replace((piece, ticket)) {
                self.wait(ticket, |bytes| read(piece, bytes))?;
            }
        }
        earlier.map_or(Ok(()), |(piece, ticket)| self.wait(ticket, |bytes| read(piece, bytes)))
    }

    /// Writes any number of bytes to a buffer, and waits until they are there.
    pub fn write(&mut self, bytes: &[u8], to: &Buffer, at: usize) -> Result<()> {
        let submit = |channel: &mut Self, &(at, chunk): &(usize, &[u8])| {
            let mut work = Work::default();
            work.upload(chunk, to, at);
            channel.submit(&work)
        };
        let chunks = (at..).step_by(CHUNK_BYTES).zip(bytes.chunks(CHUNK_BYTES));
        self.overlap(chunks, submit, |_, _| Ok(()))
    }

    /// Shows any number of bytes of a buffer to `read`, a chunk at a time.
    pub fn read(
        &mut self,
        from: &Buffer,
        range: std::ops::Range<usize>,
        mut read: impl FnMut(&[u8]),
    ) -> Result<()> {
        let submit = |channel: &mut Self, &start: &usize| {
            channel.submit(&Work::reading(from, start..range.end.min(start + CHUNK_BYTES)))
        };
        self.overlap(range.clone().step_by(CHUNK_BYTES), submit, |_, bytes| {
            read(bytes);
            Ok(())
        })
    }
}
