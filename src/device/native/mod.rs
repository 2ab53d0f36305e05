//! The crate's only `unsafe` code. wgpu tells neither a card's UUID nor its free memory, and cannot
//! export a buffer; CUDA is loaded at run time; and DLPack is a C struct.

#![allow(unsafe_code)]
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

pub(super) mod cuda;
#[cfg(feature = "python")]
pub(crate) mod dlpack;
#[cfg(target_os = "linux")]
mod export;
#[cfg(any(target_os = "linux", windows))]
mod vulkan;

#[cfg(target_os = "linux")]
pub(super) use export::export;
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
pub(super) fn export(_: &wgpu::Device, _: usize, _: super::Home) -> Called<Exported> {
    Err("only Vulkan on Linux shares its memory".into())
}

/// The result of a call to a driver, or why it failed.
pub(super) type Called<T> = Result<T, String>;

/// One piece of memory, as wgpu sees it and as its borrower does.
pub(super) type Exported = (wgpu::Buffer, Box<dyn Loan>);

/// A device's memory, as it is seen from outside. It stays valid until this is dropped.
pub(super) trait Loan: Send + Sync {
    fn address(&self) -> u64;

    /// Waits until the borrower's work so far is done with it.
    fn synchronize(&self) -> Called<()>;

    /// These two panic beyond its end.
    fn read(&mut self, at: usize, out: &mut [u8]) -> Called<()>;

    fn write(&mut self, at: usize, bytes: &[u8]) -> Called<()>;
}

fn hexadecimal(uuid: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(uuid))
}

/// The share of a card's memory budget that is used. Beyond the budget a driver may start paging.
pub(super) const BUDGET_PERCENT: u8 = 97;

/// Whether the system can find a library and all that it needs.
pub(super) fn can_load(library: &str) -> bool {
    // SAFETY: these are the system libraries that Vulkan loads by the same names. They stay
    // loaded, since a driver may not expect to be unloaded.
    unsafe { libloading::Library::new(library) }.map(std::mem::forget).is_ok()
}
