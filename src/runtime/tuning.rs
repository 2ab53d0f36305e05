//! Choices that change the speed of a batch and never its games.

use crate::runtime::named::named_option;
use crate::runtime::simd::Instructions;
use crate::runtime::{Result, require};
use serde::Serialize;

named_option! {
    /// Where a board is while it is stepped.
    Storage {
        /// Loaded whole. This needs sides of at most 16 and one food at a time.
        Registers,
        /// Left in memory, where a step touches only a few cells.
        InPlace,
    }
}

/// Overrides for choices that a batch otherwise makes by itself. None of them changes a result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// Threads of the `cpu` backend. By default, one for each core.
    pub threads: Option<usize>,
    /// Vector instructions of the `cpu` backend. By default, the fastest that the processor has.
    pub instructions: Option<Instructions>,
    /// Where a board is while it is stepped. By default, in registers if it fits.
    pub storage: Option<Storage>,
    /// Lanes in a GPU workgroup: 32, 64, 128 or 256.
    pub workgroup_size: Option<u32>,
    /// The most steps that a game plays in one dispatch of a run. By default this adapts, so that
    /// a dispatch takes tens of milliseconds.
    pub steps_per_dispatch: Option<u32>,
    /// The most games in one GPU buffer. By default, as many as the adapter allows.
    pub games_per_shard: Option<usize>,
}

impl Tuning {
    const MAX_THREADS: usize = 1024;

    pub(crate) fn validate(&self) -> Result<()> {
        require!(
            self.threads.is_none_or(|threads| (1..=Self::MAX_THREADS).contains(&threads)),
            "the number of threads must be from 1 to {}",
            Self::MAX_THREADS
        );
        require!(
            matches!(self.workgroup_size, None | Some(32 | 64 | 128 | 256)),
            "the workgroup size must be 32, 64, 128 or 256"
        );
        require!(self.steps_per_dispatch != Some(0), "steps per dispatch must be at least 1");
        require!(self.games_per_shard != Some(0), "games per shard must be at least 1");
        Ok(())
    }
}
