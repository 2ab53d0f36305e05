//! Work on its way through a stream, with the pinned memory that carries its data.

use super::Gpu;
use crate::runtime::Result;
use crate::runtime::gpu::device::driver::Queue;
use crate::runtime::gpu::device::native::cuda::{Context, Current, Done, Event, Memory};
use crate::runtime::gpu::device::work::{Command, PARAMS_BYTES, Work};
use std::sync::Arc;

/// All that one dispatch is given: the twin of `Record` in `prelude.cuh`.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Record {
    params: [u8; PARAMS_BYTES / 2],
    addresses: [u64; 4],
    words: [u32; 4],
}

pub(crate) fn records(work: &Work) -> Vec<Record> {
    let bound = work.commands.iter().filter_map(|command| {
        if let Command::Dispatch { buffers, .. } = command { Some(buffers) } else { None }
    });
    let records = bound.zip(work.params.chunks(PARAMS_BYTES)).map(|(buffers, params)| Record {
        params: std::array::from_fn(|at| params[at]),
        addresses: buffers.each_ref().map(|buffer| buffer.cuda().address(0, 0)),
        words: buffers.each_ref().map(|buffer| (buffer.size() / 4) as u32),
    });
    records.collect()
}

/// Queues the commands. `transfer` has the uploads and gets the downloads, if there are any.
pub(super) fn enqueue(
    stream: Current,
    work: &Work,
    records: &Memory,
    input: Option<u64>,
    transfer: Option<&TransferBuffers>,
) -> Done {
    let transfer = || transfer.expect("a program has no uploads or downloads");
    let (mut uploaded, mut downloaded, mut record) = (0, 0, 0);
    for command in &work.commands {
        match command {
            Command::Upload { bytes, to, at } => {
                let bytes = bytes.len().next_multiple_of(4);
                let from = transfer().staging.address(uploaded, bytes);
                stream.copy(from, to.cuda().address(*at, bytes), bytes)?;
                uploaded += bytes;
            }
            Command::Download { from, range } => {
                let to = transfer().readback.address(downloaded, range.len());
                stream.copy(from.cuda().address(range.start, range.len()), to, range.len())?;
                downloaded += range.len();
            }
            Command::Copy { from, range, to, at } => {
                let from = from.cuda().address(range.start, range.len());
                stream.copy(from, to.cuda().address(*at, range.len()), range.len())?;
            }
            Command::Clear { buffer, range } => {
                stream.clear(buffer.cuda().address(range.start, range.len()), range.len())?;
            }
            Command::Release { .. } => {}
            Command::Dispatch { pipeline, workgroups, .. } => {
                let addresses = [records.address(record, size_of::<Record>()), input.unwrap_or(0)];
                stream.launch(pipeline.cuda(), *workgroups, addresses)?;
                record += size_of::<Record>();
            }
        }
    }
    Ok(())
}

/// The memory of a submission, which later ones reuse.
pub(super) struct TransferBuffers {
    /// The uploads, and then the records.
    staging: Memory,
    records: Memory,
    readback: Memory,
    done: Event,
}

impl TransferBuffers {
    /// One with room for so many bytes of each, from the parts of an `old` one that have it.
    fn fit(context: Context, old: Option<Self>, bytes: [usize; 3]) -> Done<Self> {
        let (kept, done) = match old {
            Some(Self { staging, records, readback, done }) => {
                ([staging, records, readback].map(Some), done)
            }
            None => (Default::default(), context.event()?),
        };
        let fit = |kept: Option<Memory>, bytes, new: fn(Context, usize) -> Done<Memory>| {
            kept.filter(|kept| kept.bytes() >= bytes).map_or_else(|| new(context, bytes), Ok)
        };
        let [staging, records, readback] = kept;
        Ok(Self {
            staging: fit(staging, bytes[0], Context::pin)?,
            records: fit(records, bytes[1], Context::allocate)?,
            readback: fit(readback, bytes[2], Context::pin)?,
            done,
        })
    }
}

pub(super) struct Submissions {
    gpu: Arc<Gpu>,
    /// Each with its serial and the bytes of its downloads, oldest first.
    unclaimed: Vec<(u64, usize, TransferBuffers)>,
    spare: Vec<TransferBuffers>,
}

impl Submissions {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self { gpu, unclaimed: Vec::new(), spare: Vec::new() }
    }
}

impl Queue for Submissions {
    fn submit(&mut self, work: &Work, serial: u64) -> Result<()> {
        let Self { gpu, unclaimed, spare } = self;
        let records = records(work);
        let records: &[u8] = bytemuck::cast_slice(&records);
        let bytes = [work.upload_bytes + records.len(), records.len(), work.download_bytes];
        let mut transfer = gpu.guard(|| TransferBuffers::fit(gpu.context, spare.pop(), bytes))?;
        let mut room = transfer.staging.on_host();
        for bytes in work.uploads().chain([records]) {
            let words = room.split_off_mut(..bytes.len().next_multiple_of(4)).unwrap_or_default();
            let (filled, padding) = words.split_at_mut(bytes.len());
            filled.copy_from_slice(bytes);
            padding.fill(0);
        }
        gpu.guard(|| {
            gpu.context.on(gpu.stream, |stream| {
                let from = transfer.staging.address(work.upload_bytes, records.len());
                stream.copy(from, transfer.records.address(0, records.len()), records.len())?;
                enqueue(stream, work, &transfer.records, None, Some(&transfer))?;
                stream.record(&transfer.done)
            })
        })?;
        unclaimed.push((serial, work.download_bytes, transfer));
        Ok(())
    }

    fn wait(&mut self, serial: u64, read: &mut dyn FnMut(&[u8])) -> Result<()> {
        let index = self.unclaimed.partition_point(|submission| submission.0 < serial);
        let (_, bytes, mut transfer) = self.unclaimed.remove(index);
        self.gpu.guard(|| transfer.done.wait())?;
        read(&transfer.readback.on_host()[..bytes]);
        self.spare.push(transfer);
        Ok(())
    }
}
