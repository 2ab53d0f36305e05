//! What a step does to a snake, and what that is worth to a learner.

use super::{Rules, Status};
use crate::runtime::named::named_option;
use crate::runtime::{Result, require};
use strum::VariantArray;

named_option! {
    /// Why a snake is out, by the name that Battlesnake gives it.
    Cause {
        /// A hazard left it with no health.
        Hazard,
        /// It starved.
        OutOfHealth,
        /// It left the board.
        WallCollision,
        /// Its head met its own body.
        SnakeSelfCollision,
        /// Its head met the body of another.
        SnakeCollision,
        /// Its head met that of a snake at least as long.
        HeadCollision,
    }
}

impl Cause {
    /// Its number where 0 stands for none.
    pub(crate) const fn code(self) -> u32 {
        self as u32 + 1
    }

    #[inline]
    pub(crate) fn from_code(code: u32) -> Option<Self> {
        Self::VARIANTS.get((code as usize).wrapping_sub(1)).copied()
    }

    /// Whether some snake gets the credit.
    pub(crate) fn has_culprit(self) -> bool {
        match self {
            Self::Hazard | Self::OutOfHealth | Self::WallCollision => false,
            Self::SnakeSelfCollision | Self::SnakeCollision | Self::HeadCollision => true,
        }
    }
}

/// What a step did to one seat, in a byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Outcome(pub(crate) u8);

impl Outcome {
    /// The bits of a [`Cause::code`].
    pub(crate) const CAUSE: u8 = 7;
    pub(crate) const PLAYED: u8 = 8;
    pub(crate) const ATE: u8 = 16;
    /// How the game has ended, if it has. The end of a `solo` game is no draw.
    pub(crate) const DECIDED: u8 = 32;
    pub(crate) const DRAWN: u8 = 64;
    pub(crate) const TRUNCATED: u8 = Self::DECIDED | Self::DRAWN;

    /// The bits that every seat of a game with this status has.
    #[inline]
    pub(crate) fn ending(rules: &Rules, status: Status) -> u8 {
        match status {
            Status::Playing => 0,
            Status::Drawn if rules.survivors() > 0 => Self::DRAWN,
            Status::Won(_) | Status::Drawn => Self::DECIDED,
            Status::Truncated => Self::TRUNCATED,
        }
    }

    /// Whether the snake moved: it was alive, and its game was not over.
    pub fn played(self) -> bool {
        self.0 & Self::PLAYED != 0
    }

    /// Whether it ate, even if it then collided.
    pub fn ate(self) -> bool {
        self.0 & Self::ATE != 0
    }

    /// Why it went out on this turn, if it did.
    pub fn cause(self) -> Option<Cause> {
        Cause::from_code((self.0 & Self::CAUSE).into())
    }

    /// Whether this turn left it as the last one alive.
    pub fn won(self) -> bool {
        self.0 & !Self::ATE == Self::PLAYED | Self::DECIDED
    }

    /// Whether it went out on this turn together with all the others. Never in `solo`.
    pub fn drew(self) -> bool {
        self.played() && self.0 & Self::TRUNCATED == Self::DRAWN
    }

    /// Whether it was still playing when this turn reached [`Rules::max_turns`].
    pub fn truncated(self) -> bool {
        self.0 & !Self::ATE == Self::PLAYED | Self::TRUNCATED
    }

    /// Whether it went out or won on this turn.
    pub fn terminated(self) -> bool {
        self.cause().is_some() || self.won()
    }

    /// Whether its game was over after this turn, before any restart. All seats agree on it.
    pub fn game_over(self) -> bool {
        self.0 & Self::TRUNCATED != 0
    }
}

/// What a learner is paid for an [`Outcome`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rewards {
    /// For being the last one alive: 1 by default.
    pub win: f32,
    /// For going out, other than in a draw: −1 by default.
    pub loss: f32,
    /// For going out together with all the others: 0 by default.
    pub draw: f32,
    /// For each food: 0 by default.
    pub food: f32,
    /// For each turn played: 0 by default.
    pub step: f32,
}

impl Default for Rewards {
    fn default() -> Self {
        Self { win: 1.0, loss: -1.0, draw: 0.0, food: 0.0, step: 0.0 }
    }
}

impl Rewards {
    /// The reward for one seat's step.
    pub fn of(&self, outcome: Outcome) -> f32 {
        let paid = |reward, is_earned| if is_earned { reward } else { 0.0 };
        paid(self.step, outcome.played())
            + paid(self.food, outcome.ate())
            + paid(self.win, outcome.won())
            + paid(self.draw, outcome.drew())
            + paid(self.loss, outcome.cause().is_some() && !outcome.drew())
    }

    /// Checks that every reward is a number.
    pub fn validate(&self) -> Result<()> {
        let Self { win, loss, draw, food, step } = *self;
        let named = [("win", win), ("loss", loss), ("draw", draw), ("food", food), ("step", step)];
        for (name, reward) in named {
            require!(reward.is_finite(), "the {name} reward is {reward}: give a finite number");
        }
        Ok(())
    }
}
