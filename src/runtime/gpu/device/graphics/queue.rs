//! Work on its way through wgpu, with the buffers that carry its data.
//!
//! A driver can drop a submission and still signal it, and the read-back buffer then holds an older
//! result. So the last command of each copies its *serial* there, behind the results.

use super::Gpu;
use super::turn::Turn;
use crate::runtime::Result;
use crate::runtime::gpu::device::driver::Queue;
use crate::runtime::gpu::device::work::{Command, PARAMS_BYTES, Work};
use std::sync::{Arc, OnceLock};
use wgpu::{Buffer, BufferUsages as Usage, MapMode};

const SERIAL_BYTES: usize = size_of::<u64>();

pub(super) struct Submissions {
    gpu: Arc<Gpu>,
    /// Oldest first.
    unclaimed: Vec<Submission>,
    spare: Vec<TransferBuffers>,
}

impl Submissions {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self { gpu, unclaimed: Vec::new(), spare: Vec::new() }
    }
}

impl Drop for Submissions {
    fn drop(&mut self) {
        let _turn = Turn::take(self.gpu.is_opengl);
        self.unclaimed.clear();
        self.spare.clear();
    }
}

impl Queue for Submissions {
    fn submit(&mut self, work: &Work, serial: u64) -> Result<()> {
        let Self { gpu, unclaimed, spare } = self;
        let submit = || Submission::new(gpu, spare.pop().unwrap_or_default(), work, serial);
        unclaimed.push(gpu.guard(submit)?);
        Ok(())
    }

    fn wait(&mut self, serial: u64, read: &mut dyn FnMut(&[u8])) -> Result<()> {
        let Self { gpu, unclaimed, spare } = self;
        let index = unclaimed.partition_point(|submission| submission.serial < serial);
        gpu.guard(|| {
            unclaimed[..=index].iter_mut().try_for_each(|submission| submission.prove(gpu))?;
            let submission = unclaimed.remove(index);
            read(&submission.view(gpu)?[..submission.download_bytes]);
            submission.readback.unmap();
            spare.push(submission.transfer);
            Ok(())
        })
    }
}

/// The buffers of a submission, which later ones reuse.
#[derive(Default)]
struct TransferBuffers {
    /// The serial, the params and the uploads. It is mapped whenever it is not in use.
    staging: Option<Buffer>,
    params: Option<Buffer>,
    /// The downloads and the serial.
    readback: Option<Buffer>,
}

struct Submission {
    serial: u64,
    download_bytes: usize,
    transfer: TransferBuffers,
    readback: Buffer,
    /// `None` once it has been seen to have run.
    pending: Option<Pending>,
}

struct Pending {
    index: wgpu::SubmissionIndex,
    /// Set once wgpu has tried to map `staging` and `readback`. A failure shows when they are used.
    mapped: [Arc<OnceLock<()>>; 2],
}

/// The buffer in `kept`, replaced first if it has fewer than `bytes`.
fn fit(gpu: &Gpu, kept: &mut Option<Buffer>, bytes: usize, usage: Usage) -> Result<Buffer> {
    let buffer = kept.take().filter(|buffer| buffer.size() >= bytes as u64);
    // Other work may be under way, so this is no error to recover from.
    let new = || gpu.buffer(bytes, usage).ok_or_else(|| gpu.adapter.failure("it is out of memory"));
    Ok(kept.insert(buffer.map_or_else(new, Ok)?).clone())
}

impl Submission {
    /// Submits `work`. Call this inside [`Gpu::guard`], like every method here.
    fn new(gpu: &Gpu, mut transfer: TransferBuffers, work: &Work, serial: u64) -> Result<Self> {
        let staged = SERIAL_BYTES + work.params.len() + work.upload_bytes;
        let returned = (work.download_bytes + SERIAL_BYTES).next_multiple_of(8);
        let staging = fit(gpu, &mut transfer.staging, staged, Usage::MAP_WRITE | Usage::COPY_SRC)?;
        let params =
            fit(gpu, &mut transfer.params, work.params.len(), Usage::UNIFORM | Usage::COPY_DST)?;
        let readback =
            fit(gpu, &mut transfer.readback, returned, Usage::MAP_READ | Usage::COPY_DST)?;
        stage(&staging, staged, work, serial).map_err(|error| gpu.adapter.failure(error))?;

        let commands = Some(encode(gpu, work, &staging, &params, &readback));
        #[cfg(test)]
        let commands =
            commands.filter(|_| !crate::runtime::gpu::device::faults::drops_submission());
        let index = gpu.queue.submit(commands);
        let index = index.ok_or_else(|| gpu.adapter.failure("it refused the work"))?;

        let map = |buffer: &Buffer, mode, bytes: u64| {
            let mapped = Arc::new(OnceLock::new());
            let told = mapped.clone();
            buffer.map_async(mode, ..bytes, move |_| _ = told.set(()));
            mapped
        };
        let mapped = [
            map(&staging, MapMode::Write, staging.size()),
            map(&readback, MapMode::Read, returned as u64),
        ];
        let (download_bytes, pending) = (work.download_bytes, Some(Pending { index, mapped }));
        Ok(Self { serial, download_bytes, transfer, readback, pending })
    }

    /// Waits for it, and fails unless it ran to its last command.
    fn prove(&mut self, gpu: &Gpu) -> Result<()> {
        let Some(Pending { index, mapped }) = self.pending.take() else { return Ok(()) };
        gpu.wait(index.clone())?;
        // Another thread's wait may have taken the callbacks, and not yet called them.
        while mapped.iter().any(|mapped| mapped.get().is_none()) {
            std::thread::yield_now();
            gpu.check_alive()?;
            gpu.wait(index.clone())?;
        }
        match self.view(gpu)?[self.download_bytes..][..SERIAL_BYTES] == self.serial.to_le_bytes() {
            true => Ok(()),
            false => Err(gpu.adapter.failure("its driver dropped some work, as a watchdog does")),
        }
    }

    /// The results, once it is proved, and some bytes after them.
    fn view(&self, gpu: &Gpu) -> Result<wgpu::BufferView> {
        let end = (self.download_bytes + SERIAL_BYTES).next_multiple_of(8) as u64;
        self.readback.get_mapped_range(..end).map_err(|error| gpu.adapter.failure(error))
    }
}

fn stage(
    staging: &Buffer,
    bytes: usize,
    work: &Work,
    serial: u64,
) -> Result<(), wgpu::MapRangeError> {
    let mut view = staging.get_mapped_range_mut(..bytes as u64)?;
    let mut at = 0;
    for bytes in [&serial.to_le_bytes(), &work.params[..]].into_iter().chain(work.uploads()) {
        let end = at + bytes.len();
        view.slice(at..end).copy_from_slice(bytes);
        at = end.next_multiple_of(4);
        view.slice(end..at).fill(0);
    }
    drop(view);
    staging.unmap();
    Ok(())
}

fn encode(
    gpu: &Gpu,
    work: &Work,
    staging: &Buffer,
    params: &Buffer,
    readback: &Buffer,
) -> wgpu::CommandBuffer {
    fn copy(
        encoder: &mut wgpu::CommandEncoder,
        from: (&Buffer, usize),
        to: (&Buffer, usize),
        bytes: usize,
    ) {
        if bytes > 0 {
            encoder.copy_buffer_to_buffer(from.0, from.1 as u64, to.0, to.1 as u64, bytes as u64);
        }
    }
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    copy(&mut encoder, (staging, SERIAL_BYTES), (params, 0), work.params.len());
    let (mut uploaded, mut downloaded, mut params_at) = (SERIAL_BYTES + work.params.len(), 0, 0);
    let mut pass: Option<wgpu::ComputePass<'static>> = None;
    let mut bound = None;
    for command in &work.commands {
        pass.take_if(|_| !matches!(command, Command::Dispatch { .. }));
        match command {
            Command::Upload { bytes, to, at } => {
                let bytes = bytes.len().next_multiple_of(4);
                copy(&mut encoder, (staging, uploaded), (to.wgpu(), *at), bytes);
                uploaded += bytes;
            }
            Command::Download { from, range } => {
                copy(&mut encoder, (from.wgpu(), range.start), (readback, downloaded), range.len());
                downloaded += range.len();
            }
            Command::Copy { from, range, to, at } => {
                copy(&mut encoder, (from.wgpu(), range.start), (to.wgpu(), *at), range.len());
            }
            Command::Clear { buffer, range } => {
                encoder.clear_buffer(buffer.wgpu(), range.start as u64, Some(range.len() as u64));
            }
            Command::Release { buffer } => {
                let (buffer, state) = (buffer.wgpu(), wgpu::BufferUses::MAP_READ);
                let release = wgpu::BufferTransition { buffer, state };
                encoder.transition_resources([release].into_iter(), [].into_iter());
            }
            Command::Dispatch { pipeline, buffers, workgroups } => {
                let pass = pass.get_or_insert_with(|| {
                    encoder.begin_compute_pass(&Default::default()).forget_lifetime()
                });
                bound.take_if(|(old, _)| *old != buffers);
                let (_, group) = bound.get_or_insert_with(|| (buffers, gpu.bind(params, buffers)));
                pass.set_pipeline(pipeline.wgpu());
                pass.set_bind_group(0, &*group, &[params_at]);
                pass.dispatch_workgroups(*workgroups, 1, 1);
                params_at += PARAMS_BYTES as u32;
            }
        }
    }
    drop(pass);
    copy(&mut encoder, (staging, 0), (readback, downloaded), SERIAL_BYTES);
    encoder.finish()
}
