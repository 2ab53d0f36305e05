//! NVRTC, which compiles CUDA's C++, loaded at run time.

use super::Called;
use crate::runtime::{Error, Result};
use cudarc::nvrtc::{result, sys};
use std::ffi::CString;
use std::path::PathBuf;
use std::sync::OnceLock;

/// The folders in which Python has its packages.
static PACKAGES: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// Where PyPI's packages put it, of which the system's loader knows nothing.
const IN_PACKAGES: [&str; 4] = [
    "nvidia/cu13/lib/libnvrtc.so.13",
    "nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
    "nvidia/cu13/bin/x86_64/nvrtc64_130_0.dll",
    "nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll",
];

#[cfg(feature = "python")]
pub fn search_packages(folders: Vec<PathBuf>) {
    _ = PACKAGES.set(folders);
}

/// Loads it, or says how to get it. cudarc would panic.
pub fn check_present() -> Result<()> {
    // SAFETY: it is made to be loaded so.
    let is_present = || unsafe { sys::is_culib_present() };
    let folders = PACKAGES.get().into_iter().flatten();
    let mut files = folders.flat_map(|folder| IN_PACKAGES.map(|file| folder.join(file)));
    // A library that is loaded answers to its name from then on.
    if is_present() || files.any(|file| super::can_load(file) && is_present()) {
        return Ok(());
    }
    Err(Error::Adapter(
        "CUDA's driver is here, but not NVRTC, which compiles the kernels: run `pip install \
         nvidia-cuda-nvrtc` (with a driver older than 580, `nvidia-cuda-nvrtc-cu12`), or put the \
         CUDA Toolkit's library folder on the loader's path"
            .into(),
    ))
}

/// Machine code for a compute capability such as 90. A driver would refuse PTX from a newer NVRTC.
pub fn compile(source: &str, architecture: u32) -> Called<Vec<u8>> {
    let source = CString::new(source).map_err(|error| error.to_string())?;
    let architecture = format!("--gpu-architecture=sm_{architecture}");
    // Fused products would round otherwise than on a CPU.
    let options = [&architecture, "--std=c++17", "-default-device", "--fmad=false", "-w"];
    let program = result::create_program(&source, None).map_err(|error| error.to_string())?;
    // SAFETY: the program lives until the end, and the machine code gets the room that it asks for.
    unsafe {
        let compiled = result::compile_program(program, &options).and_then(|()| {
            let mut bytes = 0;
            sys::nvrtcGetCUBINSize(program, &mut bytes).result()?;
            let mut cubin = vec![0u8; bytes];
            sys::nvrtcGetCUBIN(program, cubin.as_mut_ptr().cast()).result().map(|()| cubin)
        });
        let compiled = compiled.map_err(|error| {
            let log = result::get_program_log(program).unwrap_or_default();
            let log = String::from_utf8_lossy(bytemuck::cast_slice(&log));
            format!("NVRTC gave {:?}: {}", error.0, log.trim_end_matches(['\0', '\n']))
        });
        _ = result::destroy_program(program);
        compiled
    }
}
