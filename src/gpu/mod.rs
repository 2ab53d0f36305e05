//! The `gpu` backend. This is the only module that names wgpu.

mod capacity;
mod device;
mod job;
mod link;
mod plan;
mod read;
mod rollout;
mod shard;
mod source;
mod step;
#[cfg(test)]
mod tests;
mod user;

pub use capacity::Capacity;

use crate::device::{Adapter, AdapterKind, adapter, adapters};
use crate::engine::{self, Engine, Look, Resets, Run, Setup, Tuning};
use crate::error::Result;
use crate::game::{Food, Game, Outcome};
use crate::memory;
use crate::random::Streams;
use device::Device;
use job::Job;
use link::Link;
use plan::{MAX_WALKED_AREA, Plan};
use rustc_hash::FxHashMap;
use shard::Shard;
use source::Kernel;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

/// Whether `auto` has a hardware GPU to pick.
pub(crate) fn has_hardware() -> bool {
    let is_hardware = |adapter: &Adapter| adapter.kind != AdapterKind::Software;
    !adapter::is_forked() && adapters().iter().any(is_hardware)
}

pub(crate) struct GpuEngine {
    setup: Setup,
    plan: Plan,
    device: Arc<Device>,
    link: Link,
    shards: Vec<Shard>,
    steps_per_dispatch: Option<u32>,
    /// By [`Kernel::key`].
    pipelines: FxHashMap<String, wgpu::ComputePipeline>,
    paces: FxHashMap<String, rollout::Pace>,
    /// Where observations are drawn, and where games are restarted to be observed.
    canvas: Option<wgpu::Buffer>,
    copy: Option<wgpu::Buffer>,
}

impl GpuEngine {
    pub fn new(setup: Setup, adapter: Option<&str>, tuning: &Tuning) -> Result<Self> {
        let plan = Plan::new(setup.rules.clone(), tuning)?;
        let device = Device::shared(adapter)?;
        // A card's own memory cannot be queried, but running out of it is an ordinary error.
        memory::check(setup.games, device.adapter.host_bytes_per_game(&plan))?;
        let size =
            games_per_shard(&device, &plan).min(tuning.games_per_shard.unwrap_or(usize::MAX));
        let (link, shards) = device.guard(|| {
            let mut link = Link::new(device.clone())?;
            let shard = |games| Shard::new(&mut link, &plan, &setup, games);
            let shards = engine::pieces(0..setup.games, size).map(shard).collect::<Result<_>>()?;
            Ok((link, shards))
        })?;
        Ok(Self {
            setup,
            plan,
            device,
            link,
            shards,
            steps_per_dispatch: tuning.steps_per_dispatch,
            pipelines: FxHashMap::default(),
            paces: FxHashMap::default(),
            canvas: None,
            copy: None,
        })
    }

    pub fn adapter(&self) -> &Adapter {
        &self.device.adapter
    }

    fn pipeline(&mut self, kernel: Kernel) -> Result<wgpu::ComputePipeline> {
        const KEPT: usize = 64;
        let key = kernel.key();
        if let Some(pipeline) = self.pipelines.get(&key) {
            return Ok(pipeline.clone());
        }
        let own_streams = matches!(self.setup.streams, Streams::Each(_));
        let pipeline = self.device.pipeline(source::source(&self.plan, own_streams, kernel)?)?;
        if self.pipelines.len() == KEPT {
            self.pipelines.clear();
            self.paces.clear();
        }
        self.pipelines.insert(key, pipeline.clone());
        Ok(pipeline)
    }
}

/// As many games as every buffer and every dispatch of a shard can take.
fn games_per_shard(device: &Device, plan: &Plan) -> usize {
    let longest_list = match &plan.rules.food {
        Food::Lists(lists) => lists.iter().map(Vec::len).max().unwrap_or(0),
        _ => 0,
    };
    // The largest of: the state, a log of episodes, and an own stream with a food list.
    let bytes = plan.bytes_per_game().max(24).max(16 + 4 * longest_list);
    let games = (device.max_binding() / bytes)
        .min(device.adapter.max_workgroups as usize * plan.workgroup as usize)
        .min(1 << plan.lane_bits());
    if games < plan.tile() { games.max(1) } else { games / plan.tile() * plan.tile() }
}

impl Drop for GpuEngine {
    fn drop(&mut self) {
        // Freed buffers are only given back at a poll.
        self.shards.clear();
        let _ = self.device.guard(|| self.link.finish());
    }
}

impl Engine for GpuEngine {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn bytes_per_game(&self) -> usize {
        self.plan.bytes_per_game()
    }

    fn is_orphaned(&self) -> bool {
        adapter::is_forked()
    }

    fn set_streams(&mut self, streams: Streams) -> Result<()> {
        let Self { device, link, shards, setup, pipelines, .. } = self;
        if std::mem::discriminant(&setup.streams) != std::mem::discriminant(&streams) {
            pipelines.clear();
        }
        setup.streams = streams;
        let set = |shard: &mut Shard| {
            shard.set_tables(link, setup).map_err(|error| device.failure(error))
        };
        device.guard(|| shards.iter_mut().try_for_each(set))
    }

    fn reset(&mut self, resets: Resets) -> Result<()> {
        let pipeline = self.pipeline(Kernel::Reset)?;
        let Self { device, link, shards, plan, setup, .. } = self;
        let reset = |shard: &Shard| {
            let order = match resets {
                Resets::All(reset) => reset as u32,
                Resets::Each(resets) => {
                    link.upload(
                        &shard.input,
                        0,
                        bytemuck::cast_slice(&resets[shard.games.clone()]),
                    )?;
                    job::FROM_INPUT
                }
            };
            let job = Job { order, ..shard.job(setup, &shard.games) };
            link.complete(&pipeline, shard.bindings(), job, plan.workgroups(shard.games.len()))
                .map(drop)
        };
        device.guard(|| shards.iter().try_for_each(reset))
    }

    fn play(&mut self, actions: &[u8], outcomes: &mut [Outcome]) -> Result<()> {
        self.step_sent(actions, outcomes)
    }

    fn load_actions(&mut self, actions: &[u8]) -> Result<()> {
        if self.device.adapter.shares_host_memory() {
            memory::check(self.setup.games, actions.len() / self.setup.games)?;
        }
        self.load(actions)
    }

    fn step_loaded(&mut self, actions: &[u8], rows: Range<usize>, _: &mut [Outcome]) -> Result<()> {
        self.step_from_loaded(actions.len() / self.setup.games, rows)
    }

    fn fetch_outcomes(&mut self, outcomes: &mut [Outcome]) -> Result<()> {
        self.read_outcomes(outcomes)
    }

    fn run(&mut self, run: &mut Run) -> Result<()> {
        self.roll_out(run)
    }

    fn read(&mut self, range: Range<usize>) -> Result<Vec<Game>> {
        self.read_games(range)
    }

    fn write(&mut self, first: usize, games: &[Game]) -> Result<()> {
        self.write_games(first, games)
    }

    fn observe(&mut self, look: &Look, out: &mut [u8]) -> Result<()> {
        match self.setup.rules.area() {
            ..=MAX_WALKED_AREA => self.draw(look, out),
            _ => engine::observe_plainly(self, look, out),
        }
    }

    fn checksum(&mut self) -> Result<u64> {
        match self.setup.rules.area() {
            ..=MAX_WALKED_AREA => self.hash(),
            _ => engine::checksum_plainly(self),
        }
    }

    fn copy_bandwidth(&mut self) -> Result<f64> {
        const COPIES: usize = 4;
        let Self { device, link, .. } = self;
        let bytes = engine::COPIED_BYTES.min(device.device.limits().max_buffer_size as usize);
        device.guard(|| {
            let (from, to) = (device.storage(bytes)?, device.storage(bytes)?);
            engine::best_bandwidth(COPIES * bytes, |mark| {
                link.upload(&from, bytes - 4, &mark.to_le_bytes())?;
                link.finish()?;
                let started = Instant::now();
                (0..COPIES)
                    .for_each(|_| link.encoder().copy_buffer_to_buffer(&from, 0, &to, 0, None));
                let ticket = link.send_for(&to, bytes - 4, 4)?;
                link.open(ticket, |found| {
                    Ok((started.elapsed(), bytemuck::pod_read_unaligned(found)))
                })
            })
        })
    }
}
