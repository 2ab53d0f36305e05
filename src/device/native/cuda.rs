//! CUDA's driver, loaded at run time. The names and layouts are those of its `cuda.h`.

use super::{Called, Loan, hexadecimal};
use std::ffi::{c_int, c_uint, c_void};
use std::sync::{Arc, OnceLock};

/// A context or an external memory. These are pointers, which any thread may use.
type Handle = usize;

/// `CUDA_EXTERNAL_MEMORY_HANDLE_DESC`
#[repr(C)]
#[derive(Default)]
struct HandleDescription {
    kind: c_uint,
    /// A union of two pointers, with the file descriptor at its start.
    align: [usize; 0],
    descriptor: [c_int; 4],
    size: u64,
    flags: c_uint,
    reserved: [c_uint; 16],
}

/// `CUDA_EXTERNAL_MEMORY_BUFFER_DESC`
#[repr(C)]
#[derive(Default)]
struct BufferDescription {
    offset: u64,
    size: u64,
    flags: c_uint,
    reserved: [c_uint; 16],
}

const OPAQUE_FD: c_uint = 1;
const DEDICATED: c_uint = 1;

/// Calls a function of the driver, whose parameters have the given types.
macro_rules! call {
    ($name:ident($($argument:expr => $type:ty),*)) => {
        driver().and_then(|driver| {
            // SAFETY: the types are those of `cuda.h`, and each pointer is valid for the call.
            let status = unsafe {
                let function = driver.get::<unsafe extern "C" fn($($type),*) -> c_int>(stringify!($name).as_bytes());
                function.map_err(|error| error.to_string())?($($argument),*)
            };
            if status == 0 { Ok(()) } else { Err(format!("{} gave CUDA's error {status}", stringify!($name))) }
        })
    };
}

fn driver() -> Called<&'static libloading::Library> {
    static DRIVER: OnceLock<Called<libloading::Library>> = OnceLock::new();
    // SAFETY: it is made to be loaded so, and is never unloaded.
    let load = || unsafe { libloading::Library::new("libcuda.so.1") };
    let explain = |error| format!("CUDA's driver cannot be loaded: {error}");
    DRIVER.get_or_init(|| load().map_err(explain)).as_ref().map_err(Clone::clone)
}

fn device(number: u32) -> Called<c_int> {
    let mut device = 0;
    call!(cuInit(0 => c_uint))?;
    call!(cuDeviceGet(&mut device => *mut c_int, number as c_int => c_int))?;
    Ok(device)
}

/// In MIG mode this is the instance's UUID, which no adapter has.
pub fn uuid(number: u32) -> Called<String> {
    let (device, mut uuid) = (device(number)?, [0; 16]);
    call!(cuDeviceGetUuid_v2(&mut uuid => *mut [u8; 16], device => c_int))?;
    Ok(hexadecimal(uuid))
}

/// Vulkan's memory in a device's primary context, which PyTorch, JAX and CuPy all use.
pub struct Import {
    device: c_int,
    context: Handle,
    memory: Handle,
    address: u64,
    bytes: usize,
    _exporter: Arc<dyn Send + Sync>,
}

impl Import {
    /// Imports the first `bytes` of a dedicated allocation of `size`.
    #[cfg(target_os = "linux")]
    pub fn new(
        number: u32,
        file: std::os::fd::OwnedFd,
        (bytes, size): (usize, u64),
        exporter: Arc<dyn Send + Sync>,
    ) -> Called<Self> {
        let (device, mut context) = (device(number)?, 0);
        call!(cuDevicePrimaryCtxRetain(&mut context => *mut Handle, device => c_int))?;
        let mut import =
            Self { device, context, memory: 0, address: 0, bytes, _exporter: exporter };
        let descriptor = [std::os::fd::AsRawFd::as_raw_fd(&file), 0, 0, 0];
        let whole = HandleDescription {
            kind: OPAQUE_FD,
            descriptor,
            size,
            flags: DEDICATED,
            ..Default::default()
        };
        let part = BufferDescription { size, ..Default::default() };
        within(context, || {
            call!(cuImportExternalMemory(&mut import.memory => *mut Handle, &whole => *const HandleDescription))?;
            // CUDA owns the descriptor once the import has succeeded, and not before.
            std::mem::forget(file);
            call!(cuExternalMemoryGetMappedBuffer(
                &mut import.address => *mut u64, import.memory => Handle, &part => *const BufferDescription
            ))
        })?;
        Ok(import)
    }

    fn locate(&self, at: usize, bytes: usize) -> u64 {
        assert!(at <= self.bytes && bytes <= self.bytes - at);
        self.address + at as u64
    }
}

/// Makes calls in a context, and leaves the thread's own as it was.
fn within(context: Handle, calls: impl FnOnce() -> Called<()>) -> Called<()> {
    call!(cuCtxPushCurrent_v2(context => Handle))?;
    calls().and(call!(cuCtxPopCurrent_v2(&mut 0 => *mut Handle)))
}

impl Loan for Import {
    fn address(&self) -> u64 {
        self.address
    }

    /// This waits for every stream, since a tensor may have been passed on to any library.
    fn synchronize(&self) -> Called<()> {
        within(self.context, || call!(cuCtxSynchronize()))
    }

    fn read(&mut self, at: usize, out: &mut [u8]) -> Called<()> {
        let (from, to, bytes) = (self.locate(at, out.len()), out.as_mut_ptr().cast(), out.len());
        within(
            self.context,
            || call!(cuMemcpyDtoH_v2(to => *mut c_void, from => u64, bytes => usize)),
        )
    }

    fn write(&mut self, at: usize, bytes: &[u8]) -> Called<()> {
        let (to, from, bytes) = (self.locate(at, bytes.len()), bytes.as_ptr().cast(), bytes.len());
        within(
            self.context,
            || call!(cuMemcpyHtoD_v2(to => u64, from => *const c_void, bytes => usize)),
        )
    }
}

impl Drop for Import {
    fn drop(&mut self) {
        // After a failure there is nothing to be done but to free the rest.
        _ = self.synchronize();
        if self.address != 0 {
            _ = within(self.context, || call!(cuMemFree_v2(self.address => u64)));
        }
        if self.memory != 0 {
            _ = within(self.context, || call!(cuDestroyExternalMemory(self.memory => Handle)));
        }
        _ = call!(cuDevicePrimaryCtxRelease_v2(self.device => c_int));
    }
}
