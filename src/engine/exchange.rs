//! Memory that a learner and a device both use in place, and where each thing lies in it.

use crate::device::{ALIGNMENT, Home, Shared};
use crate::error::Result;
use crate::game::Observation;
use std::ops::Range;
use std::sync::Arc;
use strum::VariantArray;

/// An array with one value for each game. [`Transition`](crate::Transition) describes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Column {
    /// `i64`, which the learner writes.
    Actions,
    /// `f64`
    Rewards,
    /// `bool`
    Terminated,
    /// `bool`
    Truncated,
    /// `u8`
    Status,
    /// `i32`
    Scores,
    /// `i32`
    Steps,
    /// `f64`
    Returns,
    /// `u8`. This and those below are written only under same-step restarts.
    FinalStatus,
    /// `i32`
    FinalScores,
    /// `i32`
    FinalSteps,
    /// `f64`
    FinalReturns,
}

impl Column {
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::Terminated | Self::Truncated | Self::Status | Self::FinalStatus => 1,
            Self::Scores | Self::Steps | Self::FinalScores | Self::FinalSteps => 4,
            Self::Actions | Self::Rewards | Self::Returns | Self::FinalReturns => 8,
        }
    }
}

/// The start of the memory. `shaders/snake/exchange.wgsl` has its twin.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Preamble {
    /// The inverted index of the first game whose action is out of range, or 0.
    pub refusal: u32,
    pub padding: u32,
    /// The rewards for a food and for a move.
    pub food: f64,
    pub step: f64,
    /// A step's reward, by the low bits of its outcome, and what an end adds, by its status.
    pub step_rewards: [f64; 16],
    pub end_rewards: [f64; 8],
    /// The word at which each column starts, counted from the end of this.
    pub starts: [u32; Column::VARIANTS.len()],
}

/// An observation of every game, after a same-step restart or before it.
#[derive(Clone)]
pub(crate) struct Drawing {
    pub observation: Observation,
    pub is_final: bool,
    pub bytes: Range<usize>,
}

/// The preamble, then the columns, then the drawings.
pub(crate) struct Exchange {
    pub memory: Arc<Shared>,
    pub map: Map,
    /// A snake with no safe move gets an action mask of all ones.
    pub opens_masks: bool,
}

pub(crate) struct Map {
    pub columns: Vec<Range<usize>>,
    pub drawings: Vec<Drawing>,
    /// The end of the columns, and of everything.
    pub columns_end: usize,
    pub end: usize,
}

impl Map {
    /// A workgroup writes a whole sheet, so there is room for one behind each drawing.
    pub const SLACK: usize = 16 << 10;

    pub fn new(setup: &super::Setup, observations: &[Observation]) -> Self {
        let mut end = size_of::<Preamble>();
        let mut take = |each: usize, slack: usize| {
            let start = end.next_multiple_of(ALIGNMENT);
            end = (start + setup.games * each + slack).next_multiple_of(ALIGNMENT);
            start..start + setup.games * each
        };
        let columns = Vec::from_iter(Column::VARIANTS.iter().map(|column| take(column.bytes(), 0)));
        let columns_end = take(0, 0).start;
        let has_finals = setup.restart == crate::game::Restart::SameStep;
        let mut drawings = Vec::new();
        for is_final in [true, false].into_iter().filter(|&is_final| has_finals || !is_final) {
            drawings.extend(observations.iter().map(|&observation| {
                let bytes = take(observation.bytes(&setup.rules), Self::SLACK);
                Drawing { observation, is_final, bytes }
            }));
        }
        Self { columns, drawings, columns_end, end }
    }
}

/// What an engine with a device does for an exchange.
pub(crate) trait Sharer {
    /// Memory for `map`, or an [`Error::Adapter`](crate::Error::Adapter) that says why not.
    fn share(&mut self, map: &Map, preamble: &Preamble, home: Home) -> Result<Arc<Shared>>;

    /// Takes a step if it `moves`, and draws the games, in one submission. If an action is out of
    /// range no game moves, and the first such game's index is returned.
    fn exchange(&mut self, exchange: &Exchange, moves: bool) -> Result<Option<usize>>;
}
