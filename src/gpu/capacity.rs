//! How many games an adapter has room for.

use super::plan::Plan;
use super::shard::EXTRA_BYTES;
use crate::device::{Adapter, AdapterKind};
use crate::engine::Tuning;
use crate::error::Result;
use crate::game::{Outcome, Rules};
use crate::memory;

/// How many games of some rules an adapter has room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Capacity {
    /// In 10⁹ bytes of the device's memory, with an action and an outcome each.
    pub games_per_gigabyte: u64,
    /// In the memory that is free now. `None` for a card with its own, which cannot be queried.
    pub games: Option<u64>,
}

impl Adapter {
    /// How many games under `rules` this adapter has room for.
    pub fn capacity(&self, rules: &Rules) -> Result<Capacity> {
        rules.validate()?;
        let plan = Plan::new(rules.clone().into(), &Tuning::default())?;
        Ok(Capacity {
            games_per_gigabyte: 1_000_000_000 / (plan.bytes_per_game() + EXTRA_BYTES) as u64,
            games: self
                .shares_host_memory()
                .then(|| memory::usable() / self.host_bytes_per_game(&plan) as u64),
        })
    }

    pub(super) fn shares_host_memory(&self) -> bool {
        matches!(self.kind, AdapterKind::Software | AdapterKind::Integrated)
    }

    /// What a game takes of the host's memory, where running out is no error but a kill.
    pub(super) fn host_bytes_per_game(&self, plan: &Plan) -> usize {
        let on_device = plan.bytes_per_game() + EXTRA_BYTES;
        size_of::<Outcome>() + if self.shares_host_memory() { on_device } else { 0 }
    }
}
