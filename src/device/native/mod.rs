//! The crate's only `unsafe` code: calls to drivers that wgpu does not pass on.

#![allow(unsafe_code)]

#[cfg(any(target_os = "linux", windows))]
mod vulkan;

#[cfg(not(any(target_os = "linux", windows)))]
mod vulkan {
    pub fn uuid(_: &wgpu::Adapter) -> Option<super::Uuid> {
        None
    }

    pub fn free_bytes(_: &wgpu::Adapter) -> Option<u64> {
        None
    }
}

pub(super) use vulkan::{free_bytes, uuid};

/// What Vulkan and CUDA both know a card by.
pub(super) type Uuid = [u8; 16];

/// The share of a card's memory budget that is used. Beyond the budget a driver may start paging.
pub(super) const BUDGET_PERCENT: u8 = 97;

/// Whether the system can find a library and all that it needs.
pub(super) fn can_load(library: &str) -> bool {
    // SAFETY: these are the system libraries that Vulkan loads by the same names. They stay
    // loaded, since a driver may not expect to be unloaded.
    unsafe { libloading::Library::new(library) }.map(std::mem::forget).is_ok()
}
