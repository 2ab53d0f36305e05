//! A buffer that CUDA or the host reads and writes in place.

use super::native::{self, Loan};
use super::{Buffer, Channel, Device, Work, is_forked};
use crate::error::{Error, Result, require};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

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
    /// Locked while either side has its turn.
    loan: Arc<Mutex<Box<dyn Loan>>>,
    device: Arc<Device>,
}

impl Shared {
    /// A buffer of zeros that both sides are seen to share, or an [`Error::Adapter`] with the reason
    /// why there can be none. `bytes` is a multiple of 8.
    pub fn new(channel: &mut Channel, bytes: usize, home: Home) -> Result<Arc<Self>> {
        let device = channel.device.clone();
        let refusal = |why: String| {
            Error::Adapter(format!("{} cannot share its memory: {why}", device.adapter))
        };
        if device.adapter.uuid.is_empty() {
            return Err(refusal("that needs Vulkan 1.1".into()));
        }
        if let Home::Cuda(number) = home
            && native::cuda::uuid(number).map_err(refusal)? != device.adapter.uuid
        {
            return Err(refusal(format!("it is not CUDA's device {number}")));
        }
        if bytes as u64 > device.device.limits().max_buffer_size {
            return Err(refusal(format!("{bytes} bytes are more than one buffer holds")));
        }
        if home == Home::Host || device.adapter.shares_host_memory() {
            crate::memory::check_bytes(bytes as u128, "sharing the observations")?;
        }
        let (buffer, loan) =
            device.guard(|| native::export(&device.device, bytes, home).map_err(refusal))?;
        let (address, loan) = (loan.address(), Arc::new(Mutex::new(loan)));
        let shared = Self { buffer, home, address, loan, device: device.clone() };
        match shared.is_seen_by_both(channel, bytes)? {
            true => Ok(Arc::new(shared)),
            false => Err(refusal("what one side wrote did not reach the other".into())),
        }
    }

    /// Each side writes a pattern at one end, which the other must find. It leaves all zeros.
    fn is_seen_by_both(&self, channel: &mut Channel, bytes: usize) -> Result<bool> {
        let (theirs, ours, end) = (*b"borrower", *b"exporter", bytes - 8);
        let mut work = Work::default();
        work.clear(&self.buffer, 0..bytes);
        work.upload(&ours, &self.buffer, end);
        self.run(channel, work, |_| Ok(()))?;
        let mut found = [0; 8];
        drop(self.borrow(|loan| loan.read(end, &mut found).and(loan.write(0, &theirs)))?);
        let mut work = Work::reading(&self.buffer, 0..8);
        work.clear(&self.buffer, 0..8);
        work.clear(&self.buffer, end..bytes);
        self.run(channel, work, |arrived| Ok(found == ours && arrived == theirs))
    }

    /// As [`Channel::run`], after all that the borrower has begun, and before all that it begins.
    pub fn run<'a, T>(
        &'a self,
        channel: &mut Channel,
        mut work: Work<'a>,
        read: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let _turn = self.borrow(|_| Ok(()))?;
        work.release(&self.buffer);
        channel.run(&work, read)
    }

    /// Waits for the borrower's work so far, makes `calls` on its side, and keeps the turn.
    fn borrow(
        &self,
        calls: impl FnOnce(&mut dyn Loan) -> Result<(), String>,
    ) -> Result<MutexGuard<'_, Box<dyn Loan>>> {
        // After a failure the device may still be writing.
        self.device.guard(|| Ok(()))?;
        let mut loan = self.loan.lock().unwrap_or_else(PoisonError::into_inner);
        let result = loan.synchronize().and_then(|()| calls(&mut **loan));
        result.map(|()| loan).map_err(|why| self.device.failure(why))
    }

    pub fn tensor(self: &Arc<Self>, range: Range<usize>) -> Tensor {
        Tensor { shared: self.clone(), range }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if is_forked() {
            // Even freeing a buffer can hang in a forked child.
            std::mem::forget((self.buffer.clone(), self.loan.clone()));
        }
    }
}

/// A dense array in a device's memory. It stays valid for as long as this or a clone lives.
#[derive(Clone)]
pub struct Tensor {
    shared: Arc<Shared>,
    range: Range<usize>,
}

impl Tensor {
    /// Whose address space it is in.
    pub fn home(&self) -> Home {
        self.shared.home
    }

    /// Where it starts: a host pointer or a `CUdeviceptr`.
    pub fn address(&self) -> u64 {
        self.shared.address + self.range.start as u64
    }

    /// Its size.
    pub fn bytes(&self) -> usize {
        self.range.len()
    }

    /// Copies it to the host.
    pub fn to_vec(&self) -> Result<Vec<u8>> {
        let mut bytes = crate::memory::zeroed(self.bytes())?;
        drop(self.shared.borrow(|loan| loan.read(self.range.start, &mut bytes))?);
        Ok(bytes)
    }

    /// Copies `bytes` over all of it.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let (given, size) = (bytes.len(), self.bytes());
        require!(given == size, "got {given} bytes for a tensor of {size}: give all of them");
        self.shared.borrow(|loan| loan.write(self.range.start, bytes)).map(drop)
    }
}

impl std::fmt::Debug for Tensor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Tensor({} bytes at {:#x}, {:?})", self.bytes(), self.address(), self.home())
    }
}
