//! Times one mode on one batch, and checks the games that it played against the reference.

use crate::batch::{Backend, Batch, Builder};
use crate::engine::{Length, Storage, Tuning};
use crate::error::Error;
use crate::game::{Element, Observation, Value};
use crate::policy::Policy;
use anyhow::{Result, ensure};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use serde::Serialize;
use std::time::{Duration, Instant};

const SAMPLES: u32 = 5;
/// Games at each end of the batch that are played again on the reference.
const CHECKED_GAMES: usize = 4;
/// The most rows of random actions, and the most memory that they take, if that leaves two.
const ACTION_ROWS: usize = 61;
const ACTION_BYTES: usize = 128 << 20;
/// A large batch's observations are taken a piece at a time, into one buffer of this many values.
const OBSERVED_VALUES: usize = 1 << 27;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Mode {
    /// One dispatch a step, with random actions and the outcomes in the device's memory
    Step,
    /// Many steps a dispatch, under the policy
    Rollout,
    /// A learner's round trip: random actions in, outcomes and grids out
    Host,
}

impl Mode {
    pub const ALL: [Self; 3] = [Self::Step, Self::Rollout, Self::Host];
}

pub struct Trial<'a> {
    pub builder: Builder,
    pub tuning: Tuning,
    pub mode: Mode,
    pub policy: &'a Policy,
    pub time: Duration,
}

#[derive(Serialize)]
pub struct Measurement {
    pub backend: Backend,
    pub adapter: Option<String>,
    pub adapter_kind: Option<crate::device::AdapterKind>,
    pub driver: Option<String>,
    pub mode: Mode,
    pub games: usize,
    /// The median sample.
    pub steps_per_second: f64,
    /// Half the range of the samples, as a share of the median.
    pub spread: f64,
    pub ms_per_step: f64,
    pub bytes_per_game: usize,
    /// Making the batch and its first step, which is mostly compiling.
    pub compile_seconds: f64,
    pub copy_bytes_per_second: Option<f64>,
    pub bandwidth_share: Option<f64>,
    pub tuning: Tuning,
}

/// Brings every game's grid to the host.
type Observer = Box<dyn FnMut(&mut Batch) -> crate::error::Result<()>>;

/// A batch, and what plays it.
struct Player<'a> {
    batch: Batch,
    trial: &'a Trial<'a>,
    /// Rows of actions, which `step` mode hands over to the batch.
    actions: Vec<u8>,
    observe: Observer,
    steps: usize,
}

impl Trial<'_> {
    pub fn measure(&self) -> Result<Measurement> {
        let started = Instant::now();
        let mut batch = self.builder.build()?;
        let building = started.elapsed();
        // In place a step moves only a part of the state, so a share would overstate it.
        let moves_all = Storage::Registers.suits(batch.rules())
            && self.tuning.storage != Some(Storage::InPlace);
        let copy_bytes_per_second =
            (self.mode == Mode::Step && moves_all).then(|| batch.copy_bandwidth()).transpose()?;
        let (games, bytes_per_game) = (batch.len(), batch.bytes_per_game());
        let actions = if self.mode == Mode::Rollout { Vec::new() } else { random_actions(&batch) };
        let checked = [0, games.saturating_sub(CHECKED_GAMES)].map(|first| {
            let range = first..games.min(first + CHECKED_GAMES);
            let actions: Vec<u8> =
                actions.chunks(games).flat_map(|row| &row[range.clone()]).copied().collect();
            (range, actions)
        });
        let mut player = Player::new(batch, self, actions)?;
        let compile_seconds = (building + player.time(1)?).as_secs_f64();

        // The warm-up also finds how many steps fill a sample.
        let (sample, mut steps) = (self.time / SAMPLES, 1u32);
        loop {
            let factor = sample.div_duration_f64(player.time(steps)?);
            steps = (f64::from(steps) * factor.min(8.0)).ceil() as u32;
            if factor < 2.0 || steps == u32::MAX {
                break;
            }
        }
        let rate = |took: Duration| f64::from(steps) * games as f64 / took.as_secs_f64();
        let mut rates =
            (0..SAMPLES).map(|_| player.time(steps).map(rate)).collect::<Result<Vec<_>>>()?;
        rates.sort_by(f64::total_cmp);
        let median = rates[rates.len() / 2];
        checked.into_iter().try_for_each(|(range, actions)| player.check(range, actions))?;

        let adapter = player.batch.adapter();
        let bytes_per_step =
            (2 * bytes_per_game + size_of::<u8>() + size_of::<crate::game::Outcome>()) as f64;
        Ok(Measurement {
            backend: player.batch.backend(),
            adapter: adapter.map(|adapter| adapter.name.clone()),
            adapter_kind: adapter.map(|adapter| adapter.kind),
            driver: adapter.map(|adapter| format!("{}, {}", adapter.api, adapter.driver)),
            mode: self.mode,
            games,
            steps_per_second: median,
            spread: (rates[rates.len() - 1] - rates[0]) / 2.0 / median,
            ms_per_step: 1e3 * games as f64 / median,
            bytes_per_game,
            compile_seconds,
            copy_bytes_per_second,
            bandwidth_share: copy_bytes_per_second.map(|copy| median * bytes_per_step / copy),
            tuning: self.tuning.clone(),
        })
    }
}

impl<'a> Player<'a> {
    fn new(mut batch: Batch, trial: &'a Trial, mut actions: Vec<u8>) -> Result<Self> {
        if trial.mode == Mode::Step {
            batch.load_actions(std::mem::take(&mut actions))?;
        }
        let observe = match Observation::Grid.element(batch.rules()) {
            Element::I8 => observer::<i8>(),
            Element::I16 => observer::<i16>(),
            _ => observer::<i32>(),
        };
        Ok(Self { batch, trial, actions, observe, steps: 0 })
    }

    /// Plays `steps` more. Every call waits for the device.
    fn time(&mut self, steps: u32) -> Result<Duration> {
        let (started, games) = (Instant::now(), self.batch.len());
        match self.trial.mode {
            Mode::Step => self.batch.step_loaded(steps)?,
            Mode::Rollout => _ = self.batch.run(self.trial.policy, Length::Steps(steps))?,
            Mode::Host => {
                for step in self.steps..self.steps + steps as usize {
                    self.batch.step(&self.actions[step * games % self.actions.len()..][..games])?;
                    (self.observe)(&mut self.batch)?;
                }
            }
        }
        self.steps += steps as usize;
        Ok(started.elapsed())
    }

    /// Plays some of the games again by themselves, with their columns of the actions.
    fn check(&mut self, range: std::ops::Range<usize>, actions: Vec<u8>) -> Result<()> {
        let Self { batch, trial, steps, .. } = self;
        let mut builder = Batch::builder(batch.rules().clone()).backend(Backend::Reference);
        if let (Policy::Wgsl(_), Mode::Rollout) = (trial.policy, trial.mode) {
            builder = trial.builder.clone();
        }
        let first_game = batch.first_game() + range.start as u64;
        let mut again =
            builder.games(range.len()).seed(batch.seed()).first_game(first_game).build()?;
        let steps = u32::try_from(*steps)
            .map_err(|_| Error::Input("--seconds is too long for so few games".into()))?;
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
        Ok(())
    }
}

fn random_actions(batch: &Batch) -> Vec<u8> {
    let (games, count) = (batch.len(), u16::from(batch.rules().action_count()));
    let mut actions = vec![0; games * (ACTION_BYTES / games).clamp(2, ACTION_ROWS)];
    SmallRng::seed_from_u64(batch.seed()).fill_bytes(&mut actions);
    actions.iter_mut().for_each(|byte| *byte = ((u16::from(*byte) * count) >> 8) as u8);
    actions
}

fn observer<T: Value + Default>() -> Observer {
    let mut grids = Vec::new();
    Box::new(move |batch| {
        let (games, area) = (batch.len(), batch.rules().area() as usize);
        let at_once = (OBSERVED_VALUES / area).clamp(1, games);
        grids.resize(at_once * area, T::default());
        (0..games).step_by(at_once).try_for_each(|first| {
            let range = first..games.min(first + at_once);
            batch.observe(Observation::Grid, range.clone(), &mut grids[..range.len() * area])
        })
    })
}
