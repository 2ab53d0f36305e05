//! What wgpu and CUDA must each do to be a device.

use super::graphics::FreedInTurn;
use super::native::cuda::{Kernel, Memory};
use super::{Home, Work};
use crate::runtime::Result;
use std::sync::Arc;

/// A device's memory. A clone is the same memory.
#[derive(Clone, PartialEq)]
pub(crate) enum Buffer {
    Wgpu(Arc<FreedInTurn<wgpu::Buffer>>),
    Cuda(Arc<Memory>),
}

/// A compiled kernel.
#[derive(Clone)]
pub(crate) enum Pipeline {
    Wgpu(Arc<FreedInTurn<wgpu::ComputePipeline>>),
    Cuda(Arc<Kernel>),
}

pub(crate) enum ShaderSource {
    Wgsl(String),
    Naga(Box<naga::Module>),
}

/// A buffer that is seen from outside, at an address that stays valid for as long as its owner lives.
pub(super) struct Exposed {
    pub buffer: Buffer,
    pub address: u64,
    pub owner: Arc<dyn Send + Sync>,
}

pub(super) trait Driver: std::any::Any + Send + Sync {
    fn queue(self: Arc<Self>) -> Box<dyn Queue>;

    /// The most bytes of a buffer, and of one that a kernel is given.
    fn limits(&self) -> (usize, usize);

    /// What is left of a card's own memory, if the driver tells.
    fn free_bytes(&self) -> Option<u64>;

    /// A buffer of zeros, or `None` if there is no room.
    fn storage(&self, bytes: usize) -> Result<Option<Buffer>>;

    /// A buffer that `home` sees too, or an [`Error::Adapter`](crate::Error::Adapter) that says why
    /// there can be none. It must be cleared before any other use.
    fn expose(&self, bytes: usize, home: Home) -> Result<Exposed>;

    fn compile(&self, source: ShaderSource) -> Result<Pipeline>;

    /// Waits for the work that other libraries have given the device.
    fn synchronize(&self) -> Result<()>;

    fn is_lost(&self) -> bool;
}

/// One channel's submissions. Their serials count up.
pub(super) trait Queue: Send + Sync {
    fn submit(&mut self, work: &Work, serial: u64) -> Result<()>;

    /// Waits for a submission and all before it, and shows its downloads to `read`.
    fn wait(&mut self, serial: u64, read: &mut dyn FnMut(&[u8])) -> Result<()>;
}

const FOREIGN: &str = "a device is given only what it made";

impl Buffer {
    pub fn size(&self) -> usize {
        match self {
            Self::Wgpu(buffer) => buffer.size() as usize,
            Self::Cuda(memory) => memory.bytes(),
        }
    }

    pub(super) fn wgpu(&self) -> &wgpu::Buffer {
        let Self::Wgpu(buffer) = self else { unreachable!("{FOREIGN}") };
        buffer
    }

    pub(super) fn cuda(&self) -> &Memory {
        let Self::Cuda(memory) = self else { unreachable!("{FOREIGN}") };
        memory
    }
}

impl Pipeline {
    pub(super) fn wgpu(&self) -> &wgpu::ComputePipeline {
        let Self::Wgpu(pipeline) = self else { unreachable!("{FOREIGN}") };
        pipeline
    }

    pub(super) fn cuda(&self) -> &Kernel {
        let Self::Cuda(kernel) = self else { unreachable!("{FOREIGN}") };
        kernel
    }
}
