//! What a step reports.

use serde::{Deserialize, Serialize};

/// How a game stands.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::FromRepr,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[repr(u8)]
#[non_exhaustive]
pub enum Status {
    /// The episode goes on.
    Alive,
    /// The snake ran into a wall.
    HitWall,
    /// The snake ran into its own body.
    HitSelf,
    /// The snake fills every cell that is not a wall.
    Won,
    /// A limit on steps ended the episode. This is not a death.
    Truncated,
    /// Only in an [`Outcome`]: the game had ended before this step, and stays ended.
    AlreadyEnded,
    /// Only in an [`Outcome`]: this step started the next episode, and its action was ignored.
    Restarted,
}

impl Status {
    /// Whether the snake hit a wall or itself.
    pub fn is_death(self) -> bool {
        match self {
            Self::HitWall | Self::HitSelf => true,
            Self::Alive | Self::Won | Self::Truncated | Self::AlreadyEnded | Self::Restarted => {
                false
            }
        }
    }

    /// Whether this is how an episode ends: a death, a win or a truncation.
    pub fn is_end(self) -> bool {
        match self {
            Self::HitWall | Self::HitSelf | Self::Won | Self::Truncated => true,
            Self::Alive | Self::AlreadyEnded | Self::Restarted => false,
        }
    }

    #[inline]
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self::from_repr(bits as u8 & 7).unwrap_or(Self::AlreadyEnded)
    }
}

/// What one step did to one game.
#[derive(Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Outcome(u32);

impl Outcome {
    // The status is in the bits below these.
    pub(crate) const ATE: u32 = 1 << 3;
    pub(crate) const SCORE_SHIFT: u32 = 4;

    pub(crate) fn new(status: Status, ate: bool, score: u32) -> Self {
        Self(status as u32 | if ate { Self::ATE } else { 0 } | score << Self::SCORE_SHIFT)
    }

    /// How the game stands after the step, before any same-step restart.
    #[inline]
    pub fn status(self) -> Status {
        Status::from_bits(self.0)
    }

    /// Whether the snake ate. It can eat on the step that wins or is truncated.
    #[inline]
    pub fn ate(self) -> bool {
        self.0 & Self::ATE != 0
    }

    /// The episode's score so far, or its final score if it has ended.
    #[inline]
    pub fn score(self) -> u32 {
        self.0 >> Self::SCORE_SHIFT
    }
}

impl std::fmt::Debug for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ate = if self.ate() { ", ate" } else { "" };
        write!(f, "({}{ate}, score {})", self.status(), self.score())
    }
}
