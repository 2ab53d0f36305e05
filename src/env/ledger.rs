//! How each game's episode stands, kept up from the outcomes of its steps.
//!
//! Each array has a short loop of its own, which the compiler vectorises.

use super::buffers::{EpisodeTotals, Transition};
use super::rewards::{Rewards, terminates};
use crate::error::Result;
use crate::game::{Game, Outcome, Status};
use crate::memory;

const ALIVE: u8 = Status::Alive as u8;

pub(super) struct Ledger {
    rewards: Rewards,
    /// A step's reward, by the low bits of its outcome.
    step_rewards: [f64; 16],
    /// What an episode's end adds to its return, by status.
    end_rewards: [f64; 8],
    /// Each game's [`Game::status`] and [`Game::steps`], which are dear to read from an engine.
    status: Vec<u8>,
    steps: Vec<i32>,
}

impl Ledger {
    pub fn new(games: usize, rewards: Rewards) -> Result<Self> {
        let status = |bits| Status::from_bits(bits as u32);
        let ate = |bits| bits as u32 & Outcome::ATE != 0;
        memory::check(games, size_of::<u8>() + size_of::<i32>())?;
        Ok(Self {
            rewards,
            step_rewards: std::array::from_fn(|bits| rewards.for_step(status(bits), ate(bits))),
            end_rewards: std::array::from_fn(|bits| rewards.for_end(status(bits))),
            status: memory::zeroed(games)?,
            steps: memory::zeroed(games)?,
        })
    }

    pub fn take_up(&mut self, index: usize, game: &Game) {
        (self.status[index], self.steps[index]) = (game.status() as u8, game.steps() as i32);
    }

    pub fn restart(&mut self, games: impl IntoIterator<Item = usize>) {
        games.into_iter().for_each(|game| (self.status[game], self.steps[game]) = (ALIVE, 0));
    }

    /// Enters a step, and shows every game as it was before any same-step restart.
    pub fn enter(&mut self, outcomes: &[Outcome], out: &mut Transition) {
        for ((status, steps), outcome) in self.status.iter_mut().zip(&mut self.steps).zip(outcomes)
        {
            let event = outcome.status();
            let (waits, restarted) = (event == Status::AlreadyEnded, event == Status::Restarted);
            let before = if *status == ALIVE || waits { *steps } else { 0 };
            *steps = before.wrapping_add((!waits && !restarted).into());
            let now = if restarted { ALIVE } else { event as u8 };
            *status = if waits { *status } else { now };
        }
        let bits: &[u32] = bytemuck::cast_slice(outcomes);
        fill(out.rewards, bits, |bits| self.step_rewards[bits as usize & 15]);
        fill(out.terminated, &self.status, |bits| terminates(Status::from_bits(bits.into())));
        fill(out.truncated, &self.status, |bits| bits == Status::Truncated as u8);
        self.show(outcomes, &mut out.totals);
        self.show(outcomes, &mut out.final_totals);
    }

    fn show(&self, outcomes: &[Outcome], out: &mut EpisodeTotals) {
        let EpisodeTotals { status, scores, steps, returns } = out;
        fill(status, &self.status, |status| status);
        fill(scores, outcomes, |outcome| outcome.score() as i32);
        fill(steps, &self.steps, |steps| steps);
        let games = outcomes.iter().zip(&self.steps).zip(&self.status);
        for (out, ((outcome, &steps), &status)) in returns.iter_mut().zip(games) {
            let play = self.rewards.for_play(outcome.score() as i32, steps);
            *out = play + self.end_rewards[usize::from(status & 7)];
        }
    }

    /// Lists the games whose episode has ended, in order. `room` has a place for every game.
    pub fn ended<'a>(&self, room: &'a mut [usize]) -> &'a [usize] {
        // Which games end cannot be predicted, so this has no branch.
        let mut count = 0;
        for (game, &status) in self.status.iter().enumerate() {
            room[count] = game;
            count += usize::from(status != ALIVE);
        }
        &room[..count]
    }
}

#[inline(always)]
fn fill<T, U: Copy>(out: &mut [T], from: &[U], value: impl Fn(U) -> T) {
    out.iter_mut().zip(from).for_each(|(out, &from)| *out = value(from));
}
