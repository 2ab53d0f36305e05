//! Refuses what would not fit in the host's memory, before the kernel kills us for it.

mod caps;

use crate::runtime::{Error, Result};
use std::path::Path;
use sysinfo::System;

/// Asking the system takes longer than making a batch below this size.
const ALWAYS_FITS: u128 = 16 << 20;

/// The bytes that this process can still take, under every cap on it, less a twentieth.
pub(crate) fn usable() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    // A system that cannot tell says 0.
    let free =
        [system.available_memory(), system.total_memory()].into_iter().find(|&free| free > 0);
    let read = |path: &Path| std::fs::read_to_string(path).ok();
    free.into_iter().chain(caps::room(&read)).min().unwrap_or(u64::MAX) / 20 * 19
}

/// The free bytes, if `needed` is more than that.
fn shortage(needed: u128) -> Option<u64> {
    (needed > ALWAYS_FITS).then(usable).filter(|&usable| needed > usable.into())
}

/// Checks that `games` of `bytes_each` fit.
pub(crate) fn check(games: usize, bytes_each: usize) -> Result<()> {
    let free = shortage(games as u128 * bytes_each as u128);
    free.map_or(Ok(()), |free| Err(too_many(games, bytes_each, "memory", free)))
}

/// Checks that `what` fits, which takes `bytes`.
pub(crate) fn check_bytes(bytes: u128, what: &str) -> Result<()> {
    let Some(free) = shortage(bytes) else { return Ok(()) };
    Err(Error::Memory(format!(
        "{what} needs {:.1} GB of memory and {:.1} GB is free: ask for less at a time",
        bytes as f64 / 1e9,
        free as f64 / 1e9
    )))
}

/// The error for `games` of `bytes_each` that do not fit in the `free` bytes of `what`.
pub(crate) fn too_many(games: usize, bytes_each: usize, what: &str, free: u64) -> Error {
    Error::Memory(format!(
        "{games} games need {:.1} GB of {what} and {:.1} GB is free: use at most {} games at a \
         time, and number the rest on with the first game",
        games as f64 * bytes_each as f64 / 1e9,
        free as f64 / 1e9,
        free / bytes_each as u64
    ))
}

/// A vector of zeros, or an error if there is no room for it.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    allocate::<T>(length, || bytemuck::allocation::try_zeroed_vec(length).ok())
}

/// An empty vector with room for `length` items, or an error if there is none.
pub(crate) fn reserved<T>(length: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    allocate(length, || items.try_reserve_exact(length).ok().map(|()| items))
}

fn allocate<T>(length: usize, make: impl FnOnce() -> Option<Vec<T>>) -> Result<Vec<T>> {
    let bytes = length as u128 * size_of::<T>() as u128;
    check_bytes(bytes, "this call")?;
    make().ok_or_else(|| {
        let gigabytes = bytes as f64 / 1e9;
        Error::Memory(format!("the system refused {gigabytes:.1} GB of memory: use fewer games"))
    })
}

/// Counts many small allocations whose sum is not known ahead, and fails while there is still room.
#[derive(Default)]
pub(crate) struct Gauge {
    unchecked: usize,
}

impl Gauge {
    /// Notes that about `bytes` more are taken.
    pub fn add(&mut self, bytes: usize) -> Result<()> {
        self.unchecked += bytes;
        if self.unchecked as u128 <= ALWAYS_FITS {
            return Ok(());
        }
        // The next stretch may take several times as much, as vectors grow by doubling.
        let room = 4 * std::mem::take(&mut self.unchecked) as u128;
        shortage(room).map_or(Ok(()), |_| {
            Err(Error::Memory("the games have outgrown the memory: use fewer at a time".into()))
        })
    }
}
