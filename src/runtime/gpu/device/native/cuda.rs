//! CUDA's driver, loaded at run time.
//!
//! cudarc's safe layer leaves its context current, which would change PyTorch's device. Here every
//! call pushes the primary context, which PyTorch, JAX and CuPy use too, and pops it again.

use super::{Called, hexadecimal};
use crate::runtime::gpu::device::is_forked;
pub use cudarc::driver::sys::CUresult as Status;
use cudarc::driver::sys::{self, CUdevice_attribute as Attribute};
use std::ffi::{CStr, c_void};
use std::ptr::{self, null_mut};

/// A call that failed, and how.
pub struct Failure(&'static str, pub Status);

pub type Done<T = ()> = Result<T, Failure>;

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} gave {:?}", self.0, self.1)
    }
}

macro_rules! call {
    ($name:ident($($argument:expr),*)) => {
        // SAFETY: `count` has found the driver, each handle is alive, and each pointer is valid for
        // the call or, if that only queues work, until the work has been waited for.
        match unsafe { sys::$name($($argument),*) } {
            Status::CUDA_SUCCESS => Ok(()),
            status => Err(Failure(stringify!($name), status)),
        }
    };
}

/// Handles are kept as numbers, since any thread may use them.
fn handle<T>(number: usize) -> *mut T {
    ptr::with_exposed_provenance_mut(number)
}

/// Loads the driver, and counts its devices. This comes before any other call.
pub fn count() -> Called<u32> {
    // SAFETY: it is made to be loaded so.
    if !unsafe { sys::is_culib_present() } {
        return Err("its driver cannot be loaded".into());
    }
    let mut count = 0;
    let counted = call!(cuInit(0)).and_then(|()| call!(cuDeviceGetCount(&mut count)));
    counted.map(|()| count as u32).map_err(|failure| failure.to_string())
}

/// What the driver tells of a device, without a context.
pub struct Card {
    device: sys::CUdevice,
    pub name: String,
    pub uuid: String,
    pub pci_address: String,
    pub is_integrated: bool,
    pub bytes: usize,
    /// The compute capability: 90 for 9.0.
    pub architecture: u32,
    /// The newest CUDA that the driver runs: 12040 for 12.4.
    pub version: i32,
}

impl Card {
    pub fn new(number: u32) -> Done<Self> {
        let (mut device, mut name, mut bytes, mut version) = (0, [0u8; 256], 0, 0);
        let mut uuid = sys::CUuuid { bytes: [0; 16] };
        call!(cuDeviceGet(&mut device, number as i32))?;
        call!(cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as i32 - 1, device))?;
        call!(cuDeviceGetUuid_v2(&mut uuid, device))?;
        call!(cuDeviceTotalMem_v2(&mut bytes, device))?;
        call!(cuDriverGetVersion(&mut version))?;
        let ask = |attribute| {
            let mut value = 0;
            call!(cuDeviceGetAttribute(&mut value, attribute, device)).map(|()| value as u32)
        };
        Ok(Self {
            device,
            name: CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into(),
            uuid: hexadecimal(bytemuck::cast(uuid.bytes)),
            pci_address: format!(
                "{:04x}:{:02x}:{:02x}.0",
                ask(Attribute::CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID)?,
                ask(Attribute::CU_DEVICE_ATTRIBUTE_PCI_BUS_ID)?,
                ask(Attribute::CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)?
            ),
            is_integrated: ask(Attribute::CU_DEVICE_ATTRIBUTE_INTEGRATED)? == 1,
            bytes,
            architecture: 10 * ask(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
                + ask(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
            version,
        })
    }

    /// Its primary context, which is never released.
    pub fn context(&self) -> Done<Context> {
        let mut context = null_mut();
        call!(cuDevicePrimaryCtxRetain(&mut context, self.device))?;
        Ok(Context(context.expose_provenance()))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Context(usize);

/// A stream of a device's primary context, such as PyTorch's current one.
#[derive(Clone, Copy, Debug)]
pub struct CudaStream(pub(crate) usize);

impl CudaStream {
    /// The stream with this `CUstream` or `cudaStream_t`. Null is the legacy default stream.
    ///
    /// # Safety
    ///
    /// It must be a stream of the primary context of the device that it is used with, and stay one
    /// for as long as this is used.
    pub unsafe fn from_raw(stream: *mut c_void) -> Self {
        Self(stream.expose_provenance())
    }
}

/// A stream, while its context is current.
#[derive(Clone, Copy)]
pub struct Current(sys::CUstream);

impl Context {
    fn enter<T>(self, calls: impl FnOnce() -> Done<T>) -> Done<T> {
        call!(cuCtxPushCurrent_v2(handle(self.0)))?;
        let result = calls();
        call!(cuCtxPopCurrent_v2(&mut null_mut())).and(result)
    }

    pub fn on<T>(self, stream: CudaStream, calls: impl FnOnce(Current) -> Done<T>) -> Done<T> {
        self.enter(|| calls(Current(handle(stream.0))))
    }

    /// Python's collector can run a destructor while a graph is being captured, when by default no
    /// thread may free anything. What is freed here is no part of that graph, so it is allowed.
    fn free(self, calls: impl FnOnce() -> Done) {
        let mut mode = sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
        if !is_forked() && call!(cuThreadExchangeStreamCaptureMode(&mut mode)).is_ok() {
            // After a failure there is nothing to be done but to free the rest.
            _ = self.enter(calls);
            _ = call!(cuThreadExchangeStreamCaptureMode(&mut mode));
        }
    }

    /// A stream that does not wait for the default one, and is never destroyed.
    pub fn stream(self) -> Done<CudaStream> {
        let (mut stream, flags) = (null_mut(), sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32);
        self.enter(|| call!(cuStreamCreate(&mut stream, flags)))?;
        Ok(CudaStream(stream.expose_provenance()))
    }

    /// Waits for every stream.
    pub fn synchronize(self) -> Done {
        self.enter(|| call!(cuCtxSynchronize()))
    }

    pub fn free_bytes(self) -> Done<usize> {
        let (mut free, mut total) = (0, 0);
        self.enter(|| call!(cuMemGetInfo_v2(&mut free, &mut total))).map(|()| free)
    }

    /// Memory on the card, which holds anything.
    pub fn allocate(self, bytes: usize) -> Done<Memory> {
        let (mut address, bytes) = (0, bytes.max(1).next_multiple_of(16));
        self.enter(|| call!(cuMemAlloc_v2(&mut address, bytes)))?;
        Ok(Memory { context: self, address, bytes, is_pinned: false })
    }

    /// Zeroed memory on the host. With unified addressing, the card sees it at the same address.
    pub fn pin(self, bytes: usize) -> Done<Memory> {
        let (mut start, bytes) = (null_mut(), bytes.max(1).next_multiple_of(16));
        self.enter(|| call!(cuMemHostAlloc(&mut start, bytes, sys::CU_MEMHOSTALLOC_DEVICEMAP)))?;
        // SAFETY: so many bytes have just been allocated.
        unsafe { start.cast::<u8>().write_bytes(0, bytes) };
        let address = start.expose_provenance() as u64;
        Ok(Memory { context: self, address, bytes, is_pinned: true })
    }

    pub fn load(self, cubin: &[u8], entry: &CStr, lanes: u32) -> Done<Kernel> {
        let (mut module, mut function) = (null_mut(), null_mut());
        self.enter(|| call!(cuModuleLoadData(&mut module, cubin.as_ptr().cast())))?;
        let mut kernel =
            Kernel { context: self, module: module.expose_provenance(), function: 0, lanes };
        // Under lazy loading this is what loads it, so that no launch has to.
        self.enter(|| call!(cuModuleGetFunction(&mut function, module, entry.as_ptr())))?;
        kernel.function = function.expose_provenance();
        Ok(kernel)
    }

    pub fn event(self) -> Done<Event> {
        let (mut event, flags) = (null_mut(), sys::CUevent_flags::CU_EVENT_DISABLE_TIMING as u32);
        self.enter(|| call!(cuEventCreate(&mut event, flags)))?;
        Ok(Event { context: self, event: event.expose_provenance() })
    }
}

impl Current {
    pub fn copy(self, from: u64, to: u64, bytes: usize) -> Done {
        if bytes == 0 { Ok(()) } else { call!(cuMemcpyAsync(to, from, bytes, self.0)) }
    }

    /// `bytes` are whole words.
    pub fn clear(self, at: u64, bytes: usize) -> Done {
        if bytes == 0 { Ok(()) } else { call!(cuMemsetD32Async(at, 0, bytes / 4, self.0)) }
    }

    /// The kernel takes two addresses.
    pub fn launch(self, kernel: &Kernel, workgroups: u32, mut addresses: [u64; 2]) -> Done {
        let mut arguments = addresses.each_mut().map(|address| ptr::from_mut(address).cast());
        let (function, lanes, arguments) =
            (handle(kernel.function), kernel.lanes, arguments.as_mut_ptr());
        if workgroups == 0 {
            return Ok(());
        }
        call!(cuLaunchKernel(
            function,
            workgroups,
            1,
            1,
            lanes,
            1,
            1,
            0,
            self.0,
            arguments,
            null_mut()
        ))
    }

    pub fn record(self, event: &Event) -> Done {
        call!(cuEventRecord(handle(event.event), self.0))
    }

    pub fn is_capturing(self) -> Done<bool> {
        let none = sys::CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE;
        let mut status = none;
        call!(cuStreamIsCapturing(self.0, &mut status)).map(|()| status != none)
    }
}

/// Freeing it waits for the work that may still use it.
#[derive(PartialEq)]
pub struct Memory {
    context: Context,
    address: u64,
    bytes: usize,
    is_pinned: bool,
}

impl Memory {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The address of a part. This panics beyond the end.
    pub fn address(&self, at: usize, bytes: usize) -> u64 {
        assert!(at <= self.bytes && bytes <= self.bytes - at);
        self.address + at as u64
    }

    /// Pinned memory that no work is using.
    pub fn on_host(&mut self) -> &mut [u8] {
        assert!(self.is_pinned);
        // SAFETY: it is the host's, has been zeroed, and is borrowed as a whole.
        unsafe { std::slice::from_raw_parts_mut(handle(self.address as usize), self.bytes) }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.context.free(|| match self.is_pinned {
            true => call!(cuMemFreeHost(handle(self.address as usize))),
            false => call!(cuMemFree_v2(self.address)),
        });
    }
}

pub struct Kernel {
    context: Context,
    module: usize,
    function: usize,
    lanes: u32,
}

impl Drop for Kernel {
    fn drop(&mut self) {
        self.context.free(|| call!(cuModuleUnload(handle(self.module))));
    }
}

pub struct Event {
    context: Context,
    event: usize,
}

impl Event {
    pub fn wait(&self) -> Done {
        self.context.enter(|| call!(cuEventSynchronize(handle(self.event))))
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        self.context.free(|| call!(cuEventDestroy_v2(handle(self.event))));
    }
}
