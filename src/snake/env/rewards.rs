//! What a step and an episode are worth. All the arithmetic of rewards is here.

use crate::runtime::{Result, require};
use crate::snake::game::Status;

/// What a learner is paid. The parts add up: a fatal move gets `step + death`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rewards {
    /// For each food, 1 by default. The others are 0.
    pub food: f64,
    /// For hitting a wall or the body.
    pub death: f64,
    /// For filling the board.
    pub win: f64,
    /// For any move.
    pub step: f64,
}

impl Default for Rewards {
    fn default() -> Self {
        Self { food: 1.0, death: 0.0, win: 0.0, step: 0.0 }
    }
}

impl Rewards {
    pub(super) fn validate(self) -> Result<()> {
        let Self { food, death, win, step } = self;
        let all = [food, death, win, step];
        require!(all.iter().all(|part| part.is_finite()), "rewards must be finite, not {all:?}");
        Ok(())
    }

    /// The reward of a step with this outcome.
    pub(crate) fn for_step(self, status: Status, ate: bool) -> f64 {
        self.for_play(0, moves(status)) + self.for_end(status) + self.for_play(ate.into(), 0)
    }

    /// An episode's return is this, plus [`for_end`](Self::for_end).
    #[inline(always)]
    pub(crate) fn for_play(self, foods: i32, moves: i32) -> f64 {
        self.food * f64::from(foods) + self.step * f64::from(moves)
    }

    pub(crate) fn for_end(self, status: Status) -> f64 {
        match status {
            Status::HitWall | Status::HitSelf => self.death,
            Status::Won => self.win,
            Status::Alive | Status::Truncated | Status::AlreadyEnded | Status::Restarted => 0.0,
        }
    }
}

/// The moves that a step with this outcome made.
fn moves(status: Status) -> i32 {
    match status {
        Status::Alive | Status::HitWall | Status::HitSelf | Status::Won | Status::Truncated => 1,
        Status::AlreadyEnded | Status::Restarted => 0,
    }
}

/// Whether an episode that stands so has ended by the game's own rules, and not by a limit.
#[inline(always)]
pub(crate) fn terminates(status: Status) -> bool {
    match status {
        Status::HitWall | Status::HitSelf | Status::Won => true,
        Status::Alive | Status::Truncated | Status::AlreadyEnded | Status::Restarted => false,
    }
}
