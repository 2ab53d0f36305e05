//! An open device, which batches share.

use super::driver::Driver;
use super::find::{self, Handle};
use super::pipelines::Pipelines;
use super::{Adapter, Buffer, Pipeline, ShaderSource, cuda, graphics};
use crate::runtime::{Error, Result};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) struct Device {
    pub adapter: Adapter,
    pub(super) driver: Arc<dyn Driver>,
    pipelines: Pipelines,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Fails in a forked child, where any call into the parent's driver would hang.
pub(super) fn check_process() -> Result<()> {
    if find::is_forked() {
        return Err(Error::Device(
            "this process was forked after the GPU driver was loaded, and cannot use it: start \
             processes with `spawn`, or use the cpu backend"
                .into(),
        ));
    }
    Ok(())
}

impl Device {
    /// The device of the adapter that answers to `wish`. One that was lost is opened anew.
    pub fn shared(wish: Option<&str>) -> Result<Arc<Self>> {
        // Held while opening, since opening devices on several threads at once can crash.
        static OPEN: Mutex<Vec<Arc<Device>>> = Mutex::new(Vec::new());
        check_process()?;
        let (adapter, handle) = find::pick(wish)?;
        let mut open = lock(&OPEN);
        #[cfg(test)]
        if let Some(own) = super::faults::own_device(adapter, handle) {
            return Ok(own);
        }
        open.retain(|device| !device.driver.is_lost());
        if let Some(device) = open.iter().find(|device| device.adapter == *adapter) {
            return Ok(device.clone());
        }
        let driver: Arc<dyn Driver> = match handle {
            Handle::Wgpu(handle) => {
                Arc::new(graphics::Gpu::open(adapter, handle, handle.limits())?)
            }
            Handle::Cuda(number) => Arc::new(cuda::Gpu::open(adapter, *number)?),
        };
        let device = Self::new(adapter, driver);
        open.push(device.clone());
        Ok(device)
    }

    pub(super) fn new(adapter: &Adapter, driver: Arc<dyn Driver>) -> Arc<Self> {
        Arc::new(Self { adapter: adapter.clone(), driver, pipelines: Pipelines::default() })
    }

    /// The most bytes that one buffer should have. Drivers disagree about those near 2 GiB.
    pub fn max_buffer(&self) -> usize {
        self.driver.limits().0.min(1 << 30)
    }

    /// The most bytes that one binding should have.
    pub fn max_binding(&self) -> usize {
        self.driver.limits().1.min(self.max_buffer())
    }

    /// The most bytes of a binding that cannot be split.
    pub fn max_table(&self) -> usize {
        self.driver.limits().1
    }

    /// A buffer of zeros for shaders to use.
    pub fn storage(&self, bytes: usize) -> Result<Buffer> {
        #[cfg(test)]
        if !super::faults::allocates(bytes) {
            return Err(self.adapter.out_of_memory());
        }
        self.driver.storage(bytes)?.ok_or_else(|| self.adapter.out_of_memory())
    }

    /// The storage buffer in `kept`, replaced first if it has fewer than `bytes`.
    pub fn reuse<'a>(&self, kept: &'a mut Option<Buffer>, bytes: usize) -> Result<&'a Buffer> {
        let buffer = kept.take().filter(|buffer| buffer.size() >= bytes);
        Ok(kept.insert(buffer.map_or_else(|| self.storage(bytes), Ok)?))
    }

    /// What is left of a card's own memory, if its driver tells.
    pub fn free_bytes(&self) -> Option<u64> {
        self.driver.free_bytes()
    }

    /// Waits for the work that other libraries have given the device.
    pub fn synchronize(&self) -> Result<()> {
        self.driver.synchronize()
    }

    /// Compiles the kernel that `source` makes, or finds it compiled by its `key`.
    pub fn pipeline(&self, key: &str, source: impl FnOnce() -> ShaderSource) -> Result<Pipeline> {
        check_process()?;
        self.pipelines.get(key, || self.driver.compile(source()))
    }

    pub fn compile(&self, wgsl: String) -> Result<Pipeline> {
        self.pipeline(&wgsl, || ShaderSource::Wgsl(wgsl.clone()))
    }
}
