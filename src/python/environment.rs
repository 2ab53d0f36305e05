//! The whole step of a reinforcement-learning environment, in one call.

use super::arrays::{ActionArray, Buffer, Column, Request};
use super::batch::NativeBatch;
use crate::game::{Observation, Outcome, Restart, Status};
use numpy::PyReadwriteArray1;
use pyo3::prelude::*;

const ALIVE: u8 = Status::Alive as u8;
const HIT_WALL: u8 = Status::HitWall as u8;
const HIT_SELF: u8 = Status::HitSelf as u8;
const WON: u8 = Status::Won as u8;
const TRUNCATED: u8 = Status::Truncated as u8;
const ALREADY_ENDED: u8 = Status::AlreadyEnded as u8;
const RESTARTED: u8 = Status::Restarted as u8;

/// The rewards for food, a death, a win and any move, which add up.
#[derive(Clone, Copy, FromPyObject)]
pub struct Rewards(f64, f64, f64, f64);

impl Rewards {
    /// The reward for so many foods and moves.
    fn for_play(self, foods: i32, moves: i32) -> f64 {
        let Self(food, _, _, step) = self;
        food * f64::from(foods) + step * f64::from(moves)
    }

    fn for_end(self, status: u8) -> f64 {
        let Self(_, death, win, _) = self;
        match status {
            HIT_WALL | HIT_SELF => death,
            WON => win,
            _ => 0.0,
        }
    }
}

/// A value for each status. Looking one up is faster than comparing in 64-bit lanes.
fn by_status(value: impl Fn(u8) -> f64) -> impl Fn(u8) -> f64 {
    let table: [f64; 8] = std::array::from_fn(|status| value(status as u8));
    move |status| table[usize::from(status & 7)]
}

/// How each game's episode stands. It reaches Python as a dictionary.
#[derive(IntoPyObject)]
pub struct Info {
    status: Column<u8>,
    score: Column<i32>,
    episode_steps: Column<i32>,
    episode_return: Column<f64>,
}

impl Info {
    /// The same, once the games that ended have started again.
    fn restarted(&self) -> Self {
        fn zeroed<T: Copy + Default>(values: &Column<T>, status: &[u8]) -> Column<T> {
            let keep = |(&value, &status)| if status == ALIVE { value } else { T::default() };
            values.0.iter().zip(status).map(keep).collect()
        }
        let status = &self.status.0;
        Self {
            status: Column(vec![ALIVE; status.len()]),
            score: zeroed(&self.score, status),
            episode_steps: zeroed(&self.episode_steps, status),
            episode_return: zeroed(&self.episode_return, status),
        }
    }
}

/// Rewards, terminations, truncations, the info, and the info before any same-step restart.
type Step = (Column<f64>, Column<bool>, Column<bool>, Info, Option<Info>);

/// Steps `batch` and fills the `observations`. `status` and `steps` say how each episode stood
/// after the last call, and are brought up to date.
#[pyfunction]
pub fn step_environment(
    batch: Bound<NativeBatch>,
    actions: ActionArray,
    rewards: Rewards,
    mut status: PyReadwriteArray1<u8>,
    mut steps: PyReadwriteArray1<i32>,
    mut observations: Vec<(Observation, Buffer)>,
) -> PyResult<Step> {
    let (py, batch) = (batch.py(), &mut *batch.get().lock()?);
    let actions = actions.to_bytes(batch.rules())?;
    let (status, steps) = (status.as_slice_mut()?, steps.as_slice_mut()?);
    let observations = (observations.iter_mut())
        .map(|(observation, buffer)| Ok((*observation, buffer.as_slice_mut()?)))
        .collect::<PyResult<Vec<_>>>()?;
    py.detach(|| {
        let restart = batch.restart();
        let step = tally(batch.step(&actions)?, restart, rewards, status, steps);
        for (observation, out) in observations {
            Request { observation, games: None, last: false }.fill(batch, out)?;
        }
        Ok(step)
    })
}

/// One short loop for each array, so that the compiler vectorises them.
fn tally(
    outcomes: &[Outcome],
    restart: Restart,
    rewards: Rewards,
    status: &mut [u8],
    steps: &mut [i32],
) -> Step {
    let events: Vec<u8> = outcomes.iter().map(|outcome| outcome.status() as u8).collect();
    let moves = |event: u8| i32::from(event != ALREADY_ENDED && event != RESTARTED);
    for ((status, steps), &event) in status.iter_mut().zip(steps.iter_mut()).zip(&events) {
        let goes_on = *status == ALIVE || event == ALREADY_ENDED;
        *steps = if goes_on { *steps } else { 0 }.wrapping_add(moves(event));
        let now = if event == RESTARTED { ALIVE } else { event };
        *status = if event == ALREADY_ENDED { *status } else { now };
    }
    let for_end = by_status(|status| rewards.for_end(status));
    let for_event = by_status(|event| rewards.for_play(0, moves(event)) + for_end(event));
    let for_meal = [0, 1].map(|foods| rewards.for_play(foods, 0));
    let reward = (outcomes.iter().zip(&events))
        .map(|(outcome, &event)| for_event(event) + for_meal[usize::from(outcome.ate())])
        .collect();
    let score: Column<i32> = outcomes.iter().map(|outcome| outcome.score() as i32).collect();
    let episode_return = (score.0.iter().zip(&*steps).zip(&*status))
        .map(|((&score, &steps), &status)| rewards.for_play(score, steps) + for_end(status))
        .collect();
    let terminated = status.iter().map(|&status| status != ALIVE && status != TRUNCATED).collect();
    let truncated = status.iter().map(|&status| status == TRUNCATED).collect();
    let (status, episode_steps) = (Column(status.to_vec()), Column(steps.to_vec()));
    let info = Info { status, score, episode_steps, episode_return };
    if restart == Restart::SameStep && events.iter().any(|&event| event != ALIVE) {
        return (reward, terminated, truncated, info.restarted(), Some(info));
    }
    (reward, terminated, truncated, info, None)
}
