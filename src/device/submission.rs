//! One piece of work on its way through the device, with the buffers that carry its data.
//!
//! A driver can drop a submission and still signal it, and the read-back buffer then holds an older
//! result. So the last command of each copies its *serial* there, behind the results.

use super::work::{Bindings, Command, JOB_BYTES, Work};
use super::{Buffer, Device};
use crate::error::Result;
use std::sync::{Arc, OnceLock};
use wgpu::{BufferUsages as Usage, MapMode};

const SERIAL_BYTES: usize = size_of::<u64>();

/// The buffers of a submission, which later ones reuse.
#[derive(Default)]
pub(super) struct Carrier {
    /// The serial, the jobs and the uploads. It is mapped whenever it is not in use.
    staging: Option<Buffer>,
    jobs: Option<Buffer>,
    /// The downloads and the serial.
    readback: Option<Buffer>,
}

pub(super) struct Submission {
    pub serial: u64,
    pub download_bytes: usize,
    carrier: Carrier,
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
fn fit(device: &Device, kept: &mut Option<Buffer>, bytes: usize, usage: Usage) -> Result<Buffer> {
    let buffer = kept.take().filter(|buffer| buffer.size() >= bytes as u64);
    // Other work may be under way, so this is no error to recover from.
    let new = || device.buffer(bytes, usage).ok_or_else(|| device.failure("it is out of memory"));
    Ok(kept.insert(buffer.map_or_else(new, Ok)?).clone())
}

impl Submission {
    /// Submits `work`. Call this inside [`Device::guard`], like every method here.
    pub fn new(device: &Device, mut carrier: Carrier, work: &Work, serial: u64) -> Result<Self> {
        let staged = SERIAL_BYTES + work.jobs.len() + work.upload_bytes;
        let returned = (work.download_bytes + SERIAL_BYTES).next_multiple_of(8);
        let staging =
            fit(device, &mut carrier.staging, staged, Usage::MAP_WRITE | Usage::COPY_SRC)?;
        let jobs =
            fit(device, &mut carrier.jobs, work.jobs.len(), Usage::UNIFORM | Usage::COPY_DST)?;
        let readback =
            fit(device, &mut carrier.readback, returned, Usage::MAP_READ | Usage::COPY_DST)?;
        stage(&staging, staged, work, serial).map_err(|error| device.failure(error))?;

        let commands = Some(encode(device, work, &staging, &jobs, &readback));
        #[cfg(test)]
        let commands = commands.filter(|_| !super::faults::drops_submission());
        let index = device.queue.submit(commands);
        let index = index.ok_or_else(|| device.failure("it refused the work"))?;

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
        Ok(Self { serial, download_bytes, carrier, readback, pending })
    }

    /// Waits for it, and fails unless it ran to its last command.
    pub fn prove(&mut self, device: &Device) -> Result<()> {
        let Some(Pending { index, mapped }) = self.pending.take() else { return Ok(()) };
        device.wait(index.clone())?;
        // Another thread's wait may have taken the callbacks, and not yet called them.
        while mapped.iter().any(|mapped| mapped.get().is_none()) {
            std::thread::yield_now();
            device.check_alive()?;
            device.wait(index.clone())?;
        }
        match self.view(device)?[self.download_bytes..][..SERIAL_BYTES] == self.serial.to_le_bytes()
        {
            true => Ok(()),
            false => Err(device.failure("its driver dropped some work, as a watchdog does")),
        }
    }

    /// The results, once it is proved, and some bytes after them.
    pub fn view(&self, device: &Device) -> Result<wgpu::BufferView> {
        let end = (self.download_bytes + SERIAL_BYTES).next_multiple_of(8) as u64;
        self.readback.get_mapped_range(..end).map_err(|error| device.failure(error))
    }

    pub fn into_carrier(self) -> Carrier {
        self.readback.unmap();
        self.carrier
    }
}

fn stage(
    staging: &Buffer,
    bytes: usize,
    work: &Work,
    serial: u64,
) -> Result<(), wgpu::MapRangeError> {
    let mut view = staging.get_mapped_range_mut(..bytes as u64)?;
    let uploads = work.commands.iter().filter_map(|command| match *command {
        Command::Upload { bytes, .. } => Some(bytes),
        _ => None,
    });
    let mut at = 0;
    for bytes in [&serial.to_le_bytes(), &work.jobs[..]].into_iter().chain(uploads) {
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
    device: &Device,
    work: &Work,
    staging: &Buffer,
    jobs: &Buffer,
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
    let mut encoder = device.device.create_command_encoder(&Default::default());
    copy(&mut encoder, (staging, SERIAL_BYTES), (jobs, 0), work.jobs.len());
    let (mut uploaded, mut downloaded, mut job) = (SERIAL_BYTES + work.jobs.len(), 0, 0);
    let mut pass: Option<wgpu::ComputePass<'static>> = None;
    let mut bound: Option<(Bindings, wgpu::BindGroup)> = None;
    for command in &work.commands {
        pass.take_if(|_| !matches!(command, Command::Dispatch { .. }));
        match *command {
            Command::Upload { bytes, to, at } => {
                let bytes = bytes.len().next_multiple_of(4);
                copy(&mut encoder, (staging, uploaded), (to, at), bytes);
                uploaded += bytes;
            }
            Command::Download { from, ref range } => {
                copy(&mut encoder, (from, range.start), (readback, downloaded), range.len());
                downloaded += range.len();
            }
            Command::Copy { from, ref range, to, at } => {
                copy(&mut encoder, (from, range.start), (to, at), range.len());
            }
            Command::Clear { buffer, ref range } => {
                encoder.clear_buffer(buffer, range.start as u64, Some(range.len() as u64));
            }
            Command::Release { buffer } => {
                let release = wgpu::BufferTransition { buffer, state: wgpu::BufferUses::MAP_READ };
                encoder.transition_resources([release].into_iter(), [].into_iter());
            }
            Command::Dispatch { pipeline, bindings, workgroups } => {
                let pass = pass.get_or_insert_with(|| {
                    encoder.begin_compute_pass(&Default::default()).forget_lifetime()
                });
                bound.take_if(|(old, _)| *old != bindings);
                let (_, group) =
                    bound.get_or_insert_with(|| (bindings, device.bind(jobs, bindings)));
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &*group, &[job]);
                pass.dispatch_workgroups(workgroups, 1, 1);
                job += JOB_BYTES as u32;
            }
        }
    }
    drop(pass);
    copy(&mut encoder, (staging, 0), (readback, downloaded), SERIAL_BYTES);
    encoder.finish()
}
