//! Work that is kept to be run again and again, also on a stream that another library owns.

use super::cuda::{self, Record};
use super::{Buffer, Channel, CudaStream, Device, Work};
use crate::runtime::Result;
use std::any::Any;

/// Clears and dispatches, with no upload or download.
///
/// A CUDA graph keeps the arguments of a launch as they were when it was captured. So a kernel is
/// given only the address of a record on the device, and the record is written over when a buffer or
/// the params change.
#[derive(Default)]
pub(crate) struct Program {
    pub work: Work<'static>,
    records: Vec<Record>,
    on_device: Option<Buffer>,
}

fn as_cuda(device: &Device) -> Option<&cuda::Gpu> {
    (&*device.driver as &dyn Any).downcast_ref()
}

impl Program {
    /// Takes `work` in place of the earlier one, which must not be running. Graphs that were
    /// captured with that go on with this, if it has the same kernels.
    pub fn replace(&mut self, channel: &mut Channel, work: Work<'static>) -> Result<()> {
        let records = as_cuda(&channel.device).map_or(Vec::new(), |_| cuda::records(&work));
        if records != self.records {
            let bytes = bytemuck::cast_slice(&records);
            let buffer = channel.device.reuse(&mut self.on_device, bytes.len())?;
            channel.write(bytes, buffer, 0)?;
        }
        (self.work, self.records) = (work, records);
        Ok(())
    }

    /// Starts it on a stream of CUDA's, and neither waits nor allocates. An `input` stands in for
    /// that of every dispatch: it is the address of as many bytes as the kernels read.
    pub fn launch(&self, device: &Device, stream: CudaStream, input: Option<u64>) -> Result<()> {
        let (gpu, records) = as_cuda(device).zip(self.on_device.as_ref()).expect("it is CUDA's");
        gpu.launch(&self.work, records.cuda(), stream, input)
    }
}

impl Device {
    /// Whether a stream of CUDA's is being captured into a graph.
    pub fn is_capturing(&self, stream: CudaStream) -> Result<bool> {
        as_cuda(self).map_or(Ok(false), |gpu| gpu.is_capturing(stream))
    }
}
