//! Refuses what would not fit in the host's memory, before the kernel kills us for it.

use crate::error::{Error, Result};
use sysinfo::System;

/// Asking the system takes longer than making a batch below this size.
const ALWAYS_FITS: u128 = 16 << 20;

/// The bytes that this process can still take, under its control group's cap too, less a twentieth.
pub(crate) fn usable() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let capped = system.cgroup_limits().map(|cap| cap.total_memory.saturating_sub(cap.rss));
    system.available_memory().min(capped.unwrap_or(u64::MAX)) / 20 * 19
}

/// Checks that `games` of `bytes_each` fit.
pub(crate) fn check(games: usize, bytes_each: usize) -> Result<()> {
    let needed = games as u128 * bytes_each as u128;
    if needed <= ALWAYS_FITS {
        return Ok(());
    }
    let usable = usable();
    if needed <= usable.into() {
        return Ok(());
    }
    Err(Error::Memory(format!(
        "{games} games need {:.1} GB of memory and {:.1} GB is free: use at most {} games at a \
         time, and number the rest on with the first game",
        needed as f64 / 1e9,
        usable as f64 / 1e9,
        usable / bytes_each as u64
    )))
}

/// A vector of zeros, or an error if the allocator refuses it, as it does under `ulimit -v`.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(length).map_err(|()| {
        let gigabytes = length as f64 * size_of::<T>() as f64 / 1e9;
        Error::Memory(format!("the system refused {gigabytes:.1} GB of memory: use fewer games"))
    })
}
