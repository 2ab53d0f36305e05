//! Times one mode on one batch.

use super::player::Player;
use crate::runtime::gpu::AdapterKind;
use crate::runtime::{Backend, Storage, Tuning};
use crate::snake::batch::Builder;
use crate::snake::game::Outcome;
use crate::snake::policy::Policy;
use anyhow::Result;
use serde::Serialize;
use std::time::{Duration, Instant};

const SAMPLES: u32 = 5;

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
    pub adapter_kind: Option<AdapterKind>,
    pub driver: Option<String>,
    pub mode: Mode,
    pub games: usize,
    /// The median sample.
    pub steps_per_second: f64,
    /// Half the range of the samples, as a share of the median.
    pub spread: f64,
    pub ms_per_step: f64,
    /// The share of steps that ate or ended an episode, which are the costly ones.
    pub event_share: f64,
    pub bytes_per_game: usize,
    /// Making the batch and its first step, which is mostly compiling.
    pub compile_seconds: f64,
    pub copy_bytes_per_second: Option<f64>,
    pub bandwidth_share: Option<f64>,
    pub tuning: Tuning,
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
        let mut player = Player::new(batch, self)?;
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
        let (mut rates, mut event_share) = (Vec::new(), 0.0);
        for _ in 0..SAMPLES {
            rates.push(rate(player.time(steps)?));
            event_share += player.event_share()? / f64::from(SAMPLES);
        }
        rates.sort_by(f64::total_cmp);
        let median = rates[rates.len() / 2];
        player.check()?;

        let adapter = player.batch.adapter();
        let bytes_per_step = (2 * bytes_per_game + size_of::<u8>() + size_of::<Outcome>()) as f64;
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
            event_share,
            bytes_per_game,
            compile_seconds,
            copy_bytes_per_second,
            bandwidth_share: copy_bytes_per_second.map(|copy| median * bytes_per_step / copy),
            tuning: self.tuning.clone(),
        })
    }
}
