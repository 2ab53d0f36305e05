//! Plays a batch in one mode, and checks the games against the reference.

use super::measure::{Mode, Trial};
use crate::runtime::{Backend, Error, memory, pieces};
use crate::snake::batch::Batch;
use crate::snake::engine::{Length, Look, Tape};
use crate::snake::game::{Game, Observation};
use crate::snake::policy::Policy;
use anyhow::{Result, ensure};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use std::ops::Range;
use std::time::{Duration, Instant};

/// Games at each end of the batch that are played again on the reference.
const CHECKED_GAMES: usize = 4;
/// Each step reads the same random bytes from a cache line further on. So a game's actions do not
/// repeat for this many steps, and a batch of any size needs about one byte a game for them.
const ACTION_ROWS: usize = 4099;
const ACTION_STRIDE: usize = 64;
/// Steps are played first, so many at a time and as long as there is time. A huge batch is timed for
/// only a few, and those right after the start would not be typical.
const LEAD_IN_ROUND: u32 = 32;
const LONGEST_LEAD_IN: u32 = 512;
/// A large batch's observations are taken a piece at a time, into one buffer of this many bytes.
const OBSERVED_BYTES: usize = 1 << 29;

pub struct Player<'a> {
    pub batch: Batch,
    trial: &'a Trial<'a>,
    /// The actions of `host` mode. `step` mode hands them over to the batch.
    tape: Option<Tape>,
    /// The games that are checked, with their columns of the actions.
    checked: [(Range<usize>, Vec<u8>); 2],
    /// The grids of `host` mode. Words align any value.
    grids: Vec<u32>,
    lead_in: u32,
    steps: usize,
}

impl<'a> Player<'a> {
    pub fn new(mut batch: Batch, trial: &'a Trial) -> Result<Self> {
        let (started, mut lead_in) = (Instant::now(), 0);
        while lead_in == 0 || lead_in < LONGEST_LEAD_IN && started.elapsed() < trial.time {
            batch.run(&Policy::Random, Length::Steps(LEAD_IN_ROUND))?;
            lead_in += LEAD_IN_ROUND;
        }
        let games = batch.len();
        let mut tape = (trial.mode != Mode::Rollout).then(|| random_tape(&batch)).transpose()?;
        let checked = [0, games.saturating_sub(CHECKED_GAMES)].map(|first| {
            let range = first..games.min(first + CHECKED_GAMES);
            let rows = tape.iter().flat_map(|tape| (0..tape.rows()).map(|row| tape.row(row)));
            (range.clone(), rows.flat_map(|row| &row[range.clone()]).copied().collect())
        });
        if let Some(tape) = tape.take_if(|_| trial.mode == Mode::Step) {
            batch.load_tape(tape)?;
        }
        Ok(Self { batch, trial, tape, checked, grids: Vec::new(), lead_in, steps: 0 })
    }

    /// Plays `steps` more. Every call waits for the device.
    pub fn time(&mut self, steps: u32) -> Result<Duration> {
        let started = Instant::now();
        match self.trial.mode {
            Mode::Step => self.batch.step_loaded(steps)?,
            Mode::Rollout => _ = self.batch.run(self.trial.policy, Length::Steps(steps))?,
            Mode::Host => {
                let tape = self.tape.as_ref().expect("host mode keeps its actions");
                for step in self.steps..self.steps + steps as usize {
                    step_and_observe(&mut self.batch, tape.row(step), &mut self.grids)?;
                }
            }
        }
        self.steps += steps as usize;
        Ok(started.elapsed())
    }

    /// The share of games that ate or ended on the last step.
    pub fn event_share(&mut self) -> Result<f64> {
        if self.trial.mode != Mode::Rollout {
            let outcomes = self.batch.outcomes()?;
            let events = outcomes.iter().filter(|step| step.ate() || step.status().is_end());
            return Ok(events.count() as f64 / outcomes.len() as f64);
        }
        // A rollout leaves no outcomes, so some games are watched through one more step.
        let watched = ((1 << 22) / self.batch.rules().area() as usize)
            .clamp(1, self.batch.len().min(1 << 16));
        let before = self.batch.games(..watched)?;
        self.time(1)?;
        let after = self.batch.last_games(..watched)?;
        let is_event =
            |(old, new): &(&Game, &Game)| new.score() > old.score() || new.status().is_end();
        Ok(before.iter().zip(&after).filter(is_event).count() as f64 / watched as f64)
    }

    /// Plays some of the games again by themselves.
    pub fn check(&mut self) -> Result<()> {
        let Self { batch, trial, lead_in, steps, checked, .. } = self;
        let steps = u32::try_from(*steps)
            .map_err(|_| Error::Input("--seconds is too long for so few games".into()))?;
        let builder = match (trial.policy, trial.mode) {
            (Policy::Wgsl(_), Mode::Rollout) => trial.builder.clone(),
            _ => Batch::builder(batch.rules().clone()).backend(Backend::Reference),
        };
        for (range, actions) in checked.clone() {
            let first_game = batch.first_game() + range.start as u64;
            let builder = builder.clone().games(range.len()).seed(batch.seed());
            let mut again = builder.first_game(first_game).build()?;
            again.run(&Policy::Random, Length::Steps(*lead_in))?;
            if trial.mode == Mode::Rollout {
                again.run(trial.policy, Length::Steps(steps))?;
            } else {
                again.load_actions(actions)?;
                again.step_loaded(steps)?;
            }
            ensure!(
                batch.last_games(range)? == again.last_games(..)?,
                "the {} backend played wrong games in {} mode: run `viperpit verify`",
                batch.backend(),
                trial.mode
            );
        }
        Ok(())
    }
}

fn random_tape(batch: &Batch) -> Result<Tape> {
    let (games, count) = (batch.len(), u16::from(batch.rules().action_count()));
    let stride = games.min(ACTION_STRIDE);
    let mut actions = memory::zeroed(games + (ACTION_ROWS - 1) * stride)?;
    SmallRng::seed_from_u64(batch.seed()).fill_bytes(&mut actions);
    actions.iter_mut().for_each(|byte| *byte = ((u16::from(*byte) * count) >> 8) as u8);
    Ok(Tape { actions, games, stride })
}

/// A learner's step, which brings every game's grid to the host.
fn step_and_observe(batch: &mut Batch, actions: &[u8], grids: &mut Vec<u32>) -> Result<(), Error> {
    let (observation, games) = (Observation::Grid, batch.len());
    let each = observation.bytes(batch.rules());
    let at_once = (OBSERVED_BYTES / each).clamp(1, games);
    if grids.is_empty() {
        *grids = memory::zeroed((at_once * each).div_ceil(size_of::<u32>()))?;
    }
    let out = &mut bytemuck::cast_slice_mut(grids)[..at_once * each];
    if at_once == games {
        return batch.step_and_observe(actions, &mut [(observation, out)]).map(drop);
    }
    batch.step(actions)?;
    pieces(0..games, at_once).try_for_each(|range| {
        let out = &mut out[..range.len() * each];
        batch
            .engine
            .call(|engine| engine.observe(&Look { observation, range, restarts: true }, out))
    })
}
