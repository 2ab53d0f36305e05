//! `viperpit bench`

mod measure;
mod player;
mod report;

use super::adapters::has_adapter;
use super::flags::{BackendFlags, GameFlags, PolicyFlags, RuleFlags, count, named};
use super::output::{bad_input, progress};
use crate::runtime::gpu::{AdapterKind, default_adapter};
use crate::runtime::simd::Instructions;
use crate::runtime::{Backend, Storage, Tuning};
use crate::snake::batch::Batch;
use crate::snake::game::Rules;
use crate::snake::policy::Policy;
use anyhow::Result;
use measure::{Mode, Trial};
use std::time::Duration;

const DEFAULT_GAMES: usize = 1 << 17;
/// Enough to fill a large card and to leave its caches behind.
const DEFAULT_GAMES_ON_A_CARD: usize = 1 << 22;
/// Fewer games are played by default where they would take more cells than this.
const DEFAULT_CELLS: usize = 1 << 30;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  viperpit bench\n  viperpit bench --preset torus --games 100M --backend gpu --mode step\n  viperpit bench --backend gpu --sweep"
)]
pub struct Bench {
    /// What to measure [default: all]
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',')]
    mode: Vec<Mode>,
    /// The time to spend on each measurement, after a warm-up
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    /// Also try the other instructions, workgroup sizes, storages and steps per dispatch
    #[arg(long)]
    sweep: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    games: GameFlags,
    #[command(flatten)]
    policy: PolicyFlags,
    #[command(flatten)]
    backend: BackendFlags,
    /// Where a board is while it is stepped [default: registers, if it fits]
    #[arg(long, ignore_case = true, value_parser = named::<Storage>(), help_heading = "Tuning")]
    storage: Option<Storage>,
    /// Vector instructions of the cpu backend [default: the fastest that the processor has]
    #[arg(long, ignore_case = true, value_parser = named::<Instructions>(), help_heading = "Tuning")]
    instructions: Option<Instructions>,
    /// Lanes in a GPU workgroup: 32, 64, 128 or 256
    #[arg(long, value_name = "N", help_heading = "Tuning")]
    workgroup_size: Option<u32>,
    /// The most steps of a rollout in one GPU dispatch [default: by the clock]
    #[arg(long, value_name = "N", value_parser = count::<u32>, help_heading = "Tuning")]
    steps_per_dispatch: Option<u32>,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let (rules, policy) = (self.rules.rules()?, self.policy.policy(Policy::Random)?);
        policy.validate(&rules)?;
        let time = Duration::try_from_secs_f64(self.seconds).ok().filter(|time| !time.is_zero());
        let time = time.ok_or_else(|| bad_input("--seconds must be a number above 0"))?;
        let modes = if self.mode.is_empty() { Mode::ALL.to_vec() } else { self.mode.clone() };
        let mut trials = Vec::new();
        for backend in self.backends(&policy)? {
            let builder = self.games.apply(
                Batch::builder(rules.clone()),
                default_games(&rules, backend, self.backend.adapter.as_deref()),
            );
            let adapter = self
                .backend
                .adapter
                .clone()
                .filter(|_| backend != Backend::Cpu || self.backend.backend.is_some());
            let builder = BackendFlags { backend: Some(backend), adapter, ..self.backend.clone() }
                .apply(builder);
            for &mode in &modes {
                // A card gains nothing on a loop that carries every observation to the host.
                let stays = (backend, mode) == (Backend::Auto, Mode::Host)
                    && self.backend.adapter.is_none();
                let builder = builder.clone().backend(if stays { Backend::Cpu } else { backend });
                let trial = |tuning: Tuning| Trial {
                    builder: builder.clone().tuning(tuning.clone()),
                    tuning,
                    mode,
                    policy: &policy,
                    time,
                };
                trials.extend(self.tunings(&rules, backend, mode).into_iter().map(trial));
            }
        }
        let bar = progress(trials.len() as u64);
        bar.enable_steady_tick(Duration::from_millis(200));
        let results =
            bar.wrap_iter(trials.iter()).map(Trial::measure).collect::<Result<Vec<_>>>()?;
        bar.finish_and_clear();
        Ok(if self.json {
            report::json(&rules, &policy, &results)
        } else {
            report::text(&rules, &policy, &results)
        }?)
    }

    /// The backend that was named, or else each fast one that this machine has.
    fn backends(&self, policy: &Policy) -> Result<Vec<Backend>> {
        let settled = self.backend.place().for_policy(policy).backend;
        Ok(match Some(settled).filter(|&it| it != Backend::Auto).or(self.backend.backend) {
            Some(backend) => vec![backend],
            None if self.backend.adapter.is_none() && !has_adapter("only cpu is measured")? => {
                vec![Backend::Cpu]
            }
            None => vec![Backend::Gpu, Backend::Cpu],
        })
    }

    /// The tuning of the flags, and for a sweep, each change of one choice in it.
    fn tunings(&self, rules: &Rules, backend: Backend, mode: Mode) -> Vec<Tuning> {
        let Self { instructions, storage, workgroup_size, steps_per_dispatch, .. } = *self;
        let base = Tuning {
            instructions,
            storage,
            workgroup_size,
            steps_per_dispatch,
            ..self.backend.tuning()
        };
        let mut tunings = vec![base.clone()];
        if self.sweep && storage.is_none() && Storage::Registers.suits(rules) {
            tunings.push(Tuning { storage: Some(Storage::InPlace), ..base.clone() });
        }
        if self.sweep && backend == Backend::Cpu && instructions.is_none() {
            let slower = Instructions::available().skip(1);
            tunings.extend(slower.map(|set| Tuning { instructions: Some(set), ..base.clone() }));
        }
        if self.sweep && backend == Backend::Gpu {
            tunings.extend(
                [32, 64, 128, 256]
                    .map(|size| Tuning { workgroup_size: Some(size), ..base.clone() }),
            );
            if mode == Mode::Rollout {
                tunings.extend(
                    [16, 64, 256, 1024]
                        .map(|steps| Tuning { steps_per_dispatch: Some(steps), ..base.clone() }),
                );
            }
        }
        tunings
    }
}

fn default_games(rules: &Rules, backend: Backend, adapter: Option<&str>) -> usize {
    let has_card =
        || matches!(default_adapter(), Ok(Some(one)) if one.kind == AdapterKind::Discrete);
    let games = match backend {
        Backend::Reference => 1 << 12,
        Backend::Gpu if adapter.is_none() && has_card() => DEFAULT_GAMES_ON_A_CARD,
        Backend::Gpu | Backend::Cpu | Backend::Auto => DEFAULT_GAMES,
    };
    games.min(DEFAULT_CELLS / rules.area() as usize)
}
