//! The crate's only `unsafe` code. wgpu tells neither a card's UUID nor its free memory, and cannot
//! keep a buffer mapped; CUDA is a C library; and DLPack hands out pointers.

#![allow(unsafe_code)]
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

pub(super) mod cuda;
#[cfg(feature = "python")]
pub(crate) mod dlpack;
#[cfg(target_os = "linux")]
mod mapping;
pub(super) mod nvrtc;
#[cfg(any(target_os = "linux", windows))]
mod vulkan;

#[cfg(target_os = "linux")]
pub(super) use mapping::map;
#[cfg(any(target_os = "linux", windows))]
pub(super) use vulkan::{free_bytes, uuid};

#[cfg(not(any(target_os = "linux", windows)))]
pub(super) fn uuid(_: &wgpu::Adapter) -> Option<String> {
    None
}

#[cfg(not(any(target_os = "linux", windows)))]
pub(super) fn free_bytes(_: &wgpu::Adapter) -> Option<u64> {
    None
}

#[cfg(not(target_os = "linux"))]
pub(super) fn map(_: &wgpu::Device, _: usize) -> Called<super::driver::Exposed> {
    Err("only CUDA, and Vulkan on Linux, share their memory".into())
}

/// The result of a call to a driver, or why it failed.
pub(super) type Called<T> = Result<T, String>;

/// A word that a device may be writing, at the start of a buffer that is exposed to the host.
pub(super) fn peek(address: u64) -> u32 {
    // SAFETY: the caller holds the buffer's owner, and a mapping is aligned.
    unsafe { std::ptr::with_exposed_provenance::<u32>(address as usize).read_volatile() }
}

fn hexadecimal(uuid: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(uuid))
}

/// The share of a card's memory budget that is used. Beyond the budget a driver may start paging.
pub(super) const BUDGET_PERCENT: u8 = 97;

/// Whether the system can find a library and all that it needs.
pub(super) fn can_load(library: impl AsRef<std::ffi::OsStr>) -> bool {
    // SAFETY: these are NVIDIA's libraries, and those that Vulkan loads by the same names. They stay
    // loaded, since a driver may not expect to be unloaded.
    unsafe { libloading::Library::new(library) }.map(std::mem::forget).is_ok()
}
