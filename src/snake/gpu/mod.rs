//! The `gpu` backend: Snake on the device layer, with the kernels in `shaders/`.

mod capacity;
mod choose;
mod constants;
mod copy;
mod env_step;
mod params;
mod plan;
mod rollout;
#[cfg(test)]
pub(crate) mod samples;
mod shard;
pub(crate) mod source;
mod state;
mod step;
#[cfg(test)]
mod tests;
mod user;

pub use capacity::Capacity;

use crate::runtime::bandwidth::{COPIED_BYTES, best_bandwidth};
use crate::runtime::gpu::{Adapter, Buffer, Channel, Commands, Device, Pace, Staging, Work};
use crate::runtime::random::Streams;
use crate::runtime::simd::Workers;
use crate::runtime::{Held, Place, Restart, Result, memory};
use crate::snake::engine;
use crate::snake::engine::{Copying, Engine, Look, Output, Resets, Run, Setup, Tape};
use crate::snake::game::{Game, Observation, Outcome, Rules};
use crate::snake::policy::Policy;
use plan::{MAX_WALKED_AREA, Plan};
use rustc_hash::FxHashMap;
use shard::Shard;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

pub(crate) struct GpuEngine {
    setup: Setup,
    plan: Plan,
    channel: Channel,
    shards: Vec<Shard>,
    /// By the key of each rollout kernel.
    paces: FxHashMap<String, Pace>,
    steps_per_dispatch: Option<u32>,
    /// Where observations are drawn, and where games are restarted to be observed.
    observed: Option<Buffer>,
    scratch: Option<Buffer>,
    /// The indices and the rows of each load of a copy.
    transit: Vec<[Option<Buffer>; 2]>,
}

impl GpuEngine {
    pub fn new(setup: Setup, place: &Place) -> Result<Self> {
        let (adapter, tuning) = (place.adapter.as_deref(), &place.tuning);
        let mut plan = Plan::new(setup.rules.clone(), tuning)?;
        let mut channel = Channel::new(Device::shared(adapter)?);
        plan.stages = Staging::suits(&channel.device.adapter, setup.games);
        let shards = capacity::allocate(&mut channel, &plan, &setup, tuning)?;
        Ok(Self {
            setup,
            plan,
            channel,
            shards,
            paces: FxHashMap::default(),
            steps_per_dispatch: tuning.steps_per_dispatch,
            observed: None,
            scratch: None,
            transit: Vec::new(),
        })
    }

    fn adapter(&self) -> &Adapter {
        &self.channel.device.adapter
    }
}

impl Held for GpuEngine {
    fn device(&self) -> Option<&Arc<Device>> {
        Some(&self.channel.device)
    }
}

impl Engine for GpuEngine {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn bytes_per_game(&self) -> usize {
        self.plan.bytes_per_game()
    }

    fn fill_on_device(&mut self, outputs: &[Output], commands: &mut Commands) -> Result<()> {
        self.fill_shared(outputs, commands)
    }

    fn set_streams(&mut self, streams: Streams) -> Result<()> {
        self.upload_streams(streams)
    }

    fn fetch_streams(&mut self) -> Result<()> {
        self.download_streams()
    }

    fn set_levels(&mut self, rules: Arc<Rules>) -> Result<()> {
        self.download_streams()?;
        self.set_up(Setup { rules: rules.clone(), ..self.setup.clone() })?;
        self.plan.rules = rules;
        Ok(())
    }

    fn reset(&mut self, resets: Resets) -> Result<()> {
        self.start_episodes(resets)
    }

    fn play(&mut self, actions: &[u8], outcomes: &mut [Outcome]) -> Result<()> {
        self.step_sent(actions, outcomes)
    }

    fn load_actions(&mut self, tape: &Tape) -> Result<()> {
        if self.adapter().shares_host_memory() {
            memory::check(tape.games, tape.actions.len() / tape.games)?;
        }
        self.load(tape)
    }

    fn step_loaded(&mut self, tape: &Tape, rows: Range<usize>, _: &mut [Outcome]) -> Result<()> {
        self.step_from_loaded(tape, rows)
    }

    fn fetch_outcomes(&mut self, outcomes: &mut [Outcome]) -> Result<()> {
        self.read_outcomes(outcomes)
    }

    fn run(&mut self, run: &mut Run) -> Result<()> {
        self.roll_out(run)
    }

    fn choose(&mut self, policy: &Policy, actions: &mut [u8]) -> Result<()> {
        match policy {
            Policy::Planner | Policy::Rust(_) => {
                engine::choose_plainly(self, &Workers::new(None), policy, actions)
            }
            Policy::Random
            | Policy::Greedy
            | Policy::Cycle
            | Policy::Shortcut
            | Policy::Wgsl(_) => self.ask(policy, actions),
        }
    }

    fn copy_games(&mut self, copying: &Copying, origin: Option<&mut dyn Engine>) -> Result<()> {
        let origin = engine::origin_as(origin, |origin: &Self| {
            Arc::ptr_eq(&origin.channel.device, &self.channel.device)
                && origin.plan.layout.in_place == self.plan.layout.in_place
        })?;
        self.copy(copying, origin)
    }

    fn read(&mut self, range: Range<usize>) -> Result<Vec<Game>> {
        self.download_streams()?;
        self.read_games(range)
    }

    fn write(&mut self, first: usize, games: &[Game]) -> Result<()> {
        self.write_games(first, games)
    }

    fn observe(&mut self, look: &Look, out: &mut [u8]) -> Result<()> {
        match self.setup.rules.area() {
            ..=MAX_WALKED_AREA => {
                let outs = &mut [(Output::Observation(look.observation), out)];
                self.fill_on_host(look.range.clone(), None, look.restarts, outs)
            }
            _ => engine::observe_plainly(self, look, out),
        }
    }

    fn play_and_observe(
        &mut self,
        actions: &[u8],
        outcomes: &mut [Outcome],
        outs: &mut [(Observation, &mut [u8])],
    ) -> Result<()> {
        let outputs = Vec::from_iter(outs.iter().map(|(it, _)| Output::Observation(*it)));
        let restarts_a_copy = self.plan.layout.in_place && self.setup.restart == Restart::SameStep;
        if outs.is_empty() || restarts_a_copy || self.obstacle(&outputs).is_some() {
            return engine::play_then_observe(self, actions, outcomes, outs);
        }
        let mut all =
            Vec::from_iter(outputs.into_iter().zip(outs.iter_mut().map(|(_, out)| &mut **out)));
        all.push((Output::Outcomes, bytemuck::cast_slice_mut(outcomes)));
        self.fill_on_host(0..actions.len(), Some(actions), false, &mut all)
    }

    fn checksum(&mut self) -> Result<u64> {
        match self.setup.rules.area() {
            ..=MAX_WALKED_AREA => self.hash(),
            _ => engine::checksum_plainly(self),
        }
    }

    fn copy_bandwidth(&mut self) -> Result<f64> {
        let channel = &mut self.channel;
        let bytes = COPIED_BYTES.min(channel.device.max_buffer());
        let (from, to) = (channel.device.storage(bytes)?, channel.device.storage(bytes)?);
        best_bandwidth(bytes, |copies, mark| {
            channel.write(&mark.to_le_bytes(), &from, bytes - 4)?;
            let (mut work, started) = (Work::default(), Instant::now());
            (0..copies).for_each(|_| work.copy(&from, 0..bytes, &to, 0));
            work.download(&to, bytes - 4..bytes);
            channel.run(&work, |found| Ok((started.elapsed(), bytemuck::pod_read_unaligned(found))))
        })
    }
}
