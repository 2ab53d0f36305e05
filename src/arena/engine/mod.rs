//! What every backend does for an arena. Arguments arrive checked, and games cross as packed words.

pub(crate) mod output;
mod plain;

pub(crate) use plain::PlainEngine;

use crate::arena::game::{Observation, Outcome, Policy, Rules, Totals};
use crate::arena::packed::Packing;
use crate::runtime::gpu::Commands;
use crate::runtime::{Held, Restart, Result};
use output::Output;

#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub packing: Packing,
    pub restart: Restart,
    pub games: usize,
}

/// A policy for each seat.
pub(crate) type Policies = [Policy; Rules::MAX_SNAKES];

#[derive(Clone, Copy)]
pub(crate) enum Reset<'a> {
    /// Every game starts episode 0, with consecutive streams from this one on.
    Streams(u64),
    /// Every game starts its next episode.
    All,
    /// Those do whose byte is 1.
    Marked(&'a [u8]),
}

pub(crate) trait Engine: Held + Send + Sync {
    fn reset(&mut self, reset: Reset) -> Result<()>;

    fn step(&mut self, moves: &[u8], restart: Restart, outcomes: &mut [Outcome]) -> Result<()>;

    fn choose(&mut self, policies: &Policies, moves: &mut [u8]) -> Result<()>;

    /// Plays each game until it is over, but for at most `turns`, and counts the turns played.
    fn run(&mut self, policies: &Policies, turns: u32) -> Result<u64>;

    fn observe(&mut self, observation: Observation, out: &mut [u8]) -> Result<()>;

    /// As [`observe`](Self::observe), but only the games at `indices` need be written.
    fn observe_picked(
        &mut self,
        observation: Observation,
        _indices: &[usize],
        out: &mut [u8],
    ) -> Result<()> {
        self.observe(observation, out)
    }

    /// The games that were over when they restarted, since this was last called.
    fn take_restarted(&mut self) -> Result<Totals>;

    /// Fills `words` with the games at these indices, one after the other.
    fn read(&mut self, indices: &[usize], words: &mut [u32]) -> Result<()>;

    /// Replaces the games at these indices, which all differ.
    fn write(&mut self, indices: &[usize], words: &[u32]) -> Result<()>;

    /// Writes down how the device fills a table of `outputs`, or says why it cannot.
    fn fill_on_device(&mut self, _outputs: &[Output], _commands: &mut Commands) -> Result<()> {
        unreachable!("only an engine with a device is asked")
    }
}
