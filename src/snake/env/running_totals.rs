//! How each game's episode stands, kept up from the outcomes of its steps.
//!
//! Each array has a short loop of its own, which the compiler vectorises for this processor.

use super::buffers::{EpisodeTotals, Transition};
use super::rewards::{Rewards, terminates};
use crate::runtime::{Result, memory};
use crate::snake::game::{Game, Outcome, Status};
use fearless_simd::{Level, dispatch};

const ALIVE: u8 = Status::Alive as u8;
const ALREADY_ENDED: u8 = Status::AlreadyEnded as u8;
const RESTARTED: u8 = Status::Restarted as u8;

pub(super) struct RunningTotals {
    level: Level,
    pub rewards: Rewards,
    /// A step's reward, by the low bits of its outcome.
    pub step_rewards: [f64; 16],
    /// What an episode's end adds to its return, by status.
    pub end_rewards: [f64; 8],
    /// Each game's [`Game::status`] and [`Game::steps`], which are dear to read from an engine.
    status: Vec<u8>,
    steps: Vec<i32>,
}

impl RunningTotals {
    pub fn new(games: usize, rewards: Rewards) -> Result<Self> {
        let status = |bits| Status::from_bits(bits as u32);
        let ate = |bits| bits as u32 & Outcome::ATE != 0;
        memory::check(games, size_of::<u8>() + size_of::<i32>())?;
        Ok(Self {
            level: Level::new(),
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
        dispatch!(self.level, _simd => self.enter_inlined(outcomes, out));
    }

    #[inline(always)]
    fn enter_inlined(&mut self, outcomes: &[Outcome], out: &mut Transition) {
        let bits: &[u32] = bytemuck::cast_slice(outcomes);
        for ((status, steps), &bits) in self.status.iter_mut().zip(&mut self.steps).zip(bits) {
            let event = (bits % Outcome::ATE) as u8;
            let (waits, restarted) = (event == ALREADY_ENDED, event == RESTARTED);
            let before = if (*status == ALIVE) | waits { *steps } else { 0 };
            *steps = before.wrapping_add((!waits & !restarted).into());
            let now = if restarted { ALIVE } else { event };
            *status = if waits { *status } else { now };
        }
        fill(out.rewards, bits, |bits| self.step_rewards[bits as usize & 15]);
        fill(out.terminated, &self.status, |bits| terminates(Status::from_bits(bits.into())));
        fill(out.truncated, &self.status, |bits| bits == Status::Truncated as u8);
        self.show(outcomes, &mut out.totals);
        self.show(outcomes, &mut out.final_totals);
    }

    #[inline(always)]
    fn show(&self, outcomes: &[Outcome], out: &mut EpisodeTotals) {
        let (EpisodeTotals { status, scores, steps, returns }, rewards) = (out, self.rewards);
        fill(status, &self.status, |status| status);
        fill(scores, outcomes, |outcome| outcome.score() as i32);
        fill(steps, &self.steps, |steps| steps);
        for (out, (outcome, &steps)) in returns.iter_mut().zip(outcomes.iter().zip(&self.steps)) {
            // Adding zero turns a negative zero into the usual one.
            *out = rewards.for_play(outcome.score() as i32, steps) + 0.0;
        }
        if self.end_rewards != [0.0; 8] {
            for (out, &status) in returns.iter_mut().zip(&self.status) {
                *out += self.end_rewards[usize::from(status & 7)];
            }
        }
    }

    /// Lists the games whose episode has ended, in order. `room` has a place for every game.
    pub fn ended<'a>(&self, room: &'a mut [usize]) -> &'a [usize] {
        let mut count = 0;
        for (first, status) in (0..).step_by(64).zip(self.status.chunks(64)) {
            let mut bits = ended_bits(status);
            while bits != 0 {
                room[count] = first + bits.trailing_zeros() as usize;
                (count, bits) = (count + 1, bits & (bits - 1));
            }
        }
        &room[..count]
    }
}

#[inline(always)]
fn fill<T, U: Copy>(out: &mut [T], from: &[U], value: impl Fn(U) -> T) {
    out.iter_mut().zip(from).for_each(|(out, &from)| *out = value(from));
}

/// A bit for each of up to 64 statuses, set unless it is alive.
fn ended_bits(status: &[u8]) -> u64 {
    let mut flags = [0; 64];
    fill(&mut flags, status, |status| u8::from(status != ALIVE));
    // The product gathers the low bit of each of eight bytes in its highest byte.
    let gather =
        |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rfold(0, |bits, bytes| bits << 8 | gather(bytes))
}
