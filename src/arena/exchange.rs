//! How the memory is laid out that an arena shares with a learner.

use super::engine::Setup;
use super::game::{Observation, Outcome, Rewards};
use crate::device::{ALIGNMENT, Home, Shared};
use crate::error::Result;
use std::ops::Range;
use std::sync::Arc;
use strum::VariantArray;

/// The number of bytes that an [`Outcome`] can be.
pub(super) const OUTCOMES: usize = 2 * Outcome::DRAWN as usize;

/// A value for each seat of each game.
#[derive(Clone, Copy, strum::Display, VariantArray)]
pub(super) enum Column {
    Actions,
    Rewards,
    Terminated,
    Truncated,
    Alive,
    Outcomes,
}

impl Column {
    fn bytes(self) -> usize {
        match self {
            Self::Actions => size_of::<i64>(),
            Self::Rewards => size_of::<f32>(),
            Self::Terminated | Self::Truncated | Self::Alive | Self::Outcomes => 1,
        }
    }
}

/// The twin of the start of `Exchange` in `shaders/arena/exchange.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Preamble {
    /// The inverted index of the first action that is out of range, or 0.
    refusal: u32,
    /// The word at which each column starts, counted from the end of this.
    starts: [u32; Column::VARIANTS.len()],
    /// By outcome, so that the device has nothing to add up or to know of them.
    rewards: [f32; OUTCOMES],
    /// Likewise: 1 if it terminates, and 2 if it truncates.
    flags: [u32; OUTCOMES],
}

impl Preamble {
    pub fn new(map: &Map, rewards: Rewards) -> Self {
        let outcomes: [_; OUTCOMES] = std::array::from_fn(|byte| Outcome(byte as u8));
        Self {
            refusal: 0,
            starts: std::array::from_fn(|it| {
                ((map.columns[it].start - size_of::<Self>()) / 4) as u32
            }),
            rewards: outcomes.map(|outcome| rewards.of(outcome)),
            flags: outcomes.map(|it| u32::from(it.terminated()) | u32::from(it.truncated()) << 1),
        }
    }
}

/// The bytes of the columns and of the drawings, which follow the preamble in that order.
pub(super) struct Map {
    pub columns: Vec<Range<usize>>,
    pub drawings: Vec<(Observation, Range<usize>)>,
    pub columns_end: usize,
    pub end: usize,
}

impl Map {
    pub fn new(setup: &Setup, observations: &[Observation]) -> Self {
        let (rules, mut end) = (&setup.packing.rules, size_of::<Preamble>());
        let mut take = |each: usize| {
            let start = end.next_multiple_of(ALIGNMENT);
            end = start + setup.games * rules.snakes * each;
            start..end
        };
        Self {
            columns: Column::VARIANTS.iter().map(|column| take(column.bytes())).collect(),
            columns_end: take(0).end,
            drawings: observations.iter().map(|&it| (it, take(it.values(rules)))).collect(),
            end: take(0).end,
        }
    }
}

pub(super) struct Exchange {
    pub memory: Arc<Shared>,
    pub map: Map,
}

/// What an engine with a device does for an exchange.
pub(super) trait Sharer {
    /// Memory for `map`, or an [`Error::Adapter`](crate::Error::Adapter) that says why not.
    fn share(&mut self, map: &Map, preamble: &Preamble, home: Home) -> Result<Arc<Shared>>;

    /// Takes a step if it `moves`, and draws the games, in one submission. If an action is out of
    /// range no game moves, and the index of the first such action is returned.
    fn exchange(&mut self, exchange: &Exchange, moves: bool) -> Result<Option<usize>>;
}
