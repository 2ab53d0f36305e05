//! A buffer that CUDA or the host reads and writes in place.

use super::driver::Exposed;
use super::{Buffer, Channel, Device, Work, is_forked, native};
use crate::runtime::table::DataType;
use crate::runtime::{Result, memory, require};
use std::sync::Arc;

/// Whose address space a [`Tensor`] is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Home {
    /// The host's.
    Host,
    /// That of the primary context of CUDA's device with this number.
    Cuda(u32),
}

pub(crate) struct Shared {
    pub buffer: Buffer,
    home: Home,
    address: u64,
    owner: Arc<dyn Send + Sync>,
    device: Arc<Device>,
}

impl Shared {
    /// A buffer of zeros, or an [`Error::Adapter`](crate::Error::Adapter) that says why there can be
    /// none.
    pub fn new(channel: &mut Channel, bytes: usize, home: Home) -> Result<Arc<Self>> {
        let (device, bytes) = (channel.device.clone(), bytes.next_multiple_of(16));
        let most = device.max_table();
        if bytes > most {
            let why = format!("the tensors take {bytes} bytes, and a kernel reaches only {most}");
            return Err(device.adapter.cannot_share(&why));
        }
        if home == Home::Host || device.adapter.shares_host_memory() {
            memory::check_bytes(bytes as u128, "sharing the observations")?;
        }
        let Exposed { buffer, address, owner } = device.driver.expose(bytes, home)?;
        let shared = Self { buffer, home, address, owner, device };
        let mut work = Work::default();
        work.clear(&shared.buffer, 0..bytes);
        work.release(&shared.buffer);
        channel.run(&work, |_| Ok(Arc::new(shared)))
    }

    /// The first word of a buffer on the host, as it is now. This does not wait for the device.
    pub fn peek(&self) -> u32 {
        assert_eq!(self.home, Home::Host);
        native::peek(self.address)
    }

    /// The array that starts at byte `start`.
    pub fn tensor(self: &Arc<Self>, start: usize, dtype: DataType, shape: Vec<usize>) -> Tensor {
        Tensor { shared: self.clone(), start, dtype, shape }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if is_forked() {
            // Even freeing a buffer can hang in a forked child.
            std::mem::forget((self.buffer.clone(), self.owner.clone()));
        }
    }
}

/// A dense array in a device's memory. It stays valid for as long as this or a clone lives.
#[derive(Clone)]
pub struct Tensor {
    shared: Arc<Shared>,
    start: usize,
    dtype: DataType,
    shape: Vec<usize>,
}

impl Tensor {
    /// Whose address space it is in.
    pub fn home(&self) -> Home {
        self.shared.home
    }

    /// Where it starts: a host pointer or a `CUdeviceptr`.
    pub fn address(&self) -> u64 {
        self.shared.address + self.start as u64
    }

    /// The type of its values.
    pub fn dtype(&self) -> DataType {
        self.dtype
    }

    /// Its shape, which starts with the games.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Its size.
    pub fn bytes(&self) -> usize {
        self.shape.iter().product::<usize>() * self.dtype.bytes()
    }

    /// Copies it to the host, after all the work that the device has been given.
    pub fn to_vec(&self) -> Result<Vec<u8>> {
        let mut bytes = memory::reserved(self.bytes().next_multiple_of(4))?;
        let range = self.start..self.start + self.bytes();
        self.channel()?.read(&self.shared.buffer, range, |some| bytes.extend_from_slice(some))?;
        bytes.truncate(self.bytes());
        Ok(bytes)
    }

    /// Copies `bytes` over all of it, after all the work that the device has been given.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let (given, size) = (bytes.len(), self.bytes());
        require!(given == size, "got {given} bytes for a tensor of {size}: give all of them");
        let (mut channel, mut work) = (self.channel()?, Work::default());
        channel.write(bytes, &self.shared.buffer, self.start)?;
        work.release(&self.shared.buffer);
        channel.run(&work, |_| Ok(()))
    }

    fn channel(&self) -> Result<Channel> {
        self.shared.device.synchronize().map(|()| Channel::new(self.shared.device.clone()))
    }
}

impl std::fmt::Debug for Tensor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Tensor({} {:?} at {:#x}, {:?})",
            self.dtype,
            self.shape,
            self.address(),
            self.home()
        )
    }
}
