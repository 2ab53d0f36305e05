//! The `gpu` backend: one lane a game, with the kernels in `shaders/arena/`.

mod carry;
mod env_step;
mod play;
mod source;

#[cfg(test)]
pub(crate) use source::samples;

use super::engine::{Engine, Policies, Reset, Setup};
use super::game::{Observation, Outcome, Totals};
use super::output::Output;
use super::packed::TILE;
use crate::device::{
    Adapter, Bindings, Buffer, CHUNK_BYTES, Channel, Device, Pipeline, ShaderSource, Work,
};
use crate::engine::{Commands, Tuning, pieces};
use crate::error::Result;
use crate::game::Restart;
use crate::gpu::{COUNTERS, Dispatch, Job, Pace, REPORT_BYTES, TABLES_AT};
use crate::memory;
use bytemuck::Zeroable;
use rustc_hash::FxHashMap;
use source::Kernel;
use std::ops::Range;
use std::sync::Arc;

/// Enough to fill any card, and few enough for a shard's moves to cross in one piece.
const MOST_GAMES_PER_SHARD: usize = CHUNK_BYTES / super::Rules::MAX_SNAKES;
/// The turns of all its games together that the first dispatch of a run plays.
const FIRST_TURNS: u32 = 1 << 20;

pub(super) struct GpuEngine {
    channel: Channel,
    pace: Pace,
    pipelines: FxHashMap<Kernel, Pipeline>,
    floor: Floor,
    /// Where observations are drawn.
    canvas: Option<Buffer>,
}

/// All that a dispatch is made from.
struct Floor {
    setup: Setup,
    workgroup: u32,
    steps_per_dispatch: Option<u32>,
    /// All but the last have the same size.
    shards: Vec<Shard>,
    /// The shards take turns with these. The notes are the report and then the settings.
    input: Buffer,
    output: Buffer,
    notes: Buffer,
}

struct Shard {
    games: Range<usize>,
    state: Buffer,
}

impl GpuEngine {
    pub fn new(setup: Setup, adapter: Option<&str>, tuning: &Tuning) -> Result<Self> {
        let device = Device::shared(adapter)?;
        let (packing, games) = (&setup.packing, setup.games);
        let (bytes, workgroup) = (packing.bytes(), tuning.workgroup_size.unwrap_or(64));
        memory::check(
            games,
            packing.rules.snakes + usize::from(device.adapter.shares_host_memory()) * bytes,
        )?;
        if let Some(free) = device.free_bytes().filter(|free| free / (bytes as u64) < games as u64)
        {
            return Err(memory::too_many(
                games,
                bytes,
                &format!("memory on {}", device.adapter),
                free,
            ));
        }
        let size = (device.max_binding() / bytes / TILE * TILE)
            .min(device.adapter.max_workgroups as usize * workgroup as usize)
            .min(tuning.games_per_shard.unwrap_or(usize::MAX))
            .min(MOST_GAMES_PER_SHARD);
        let shard = |games: Range<usize>| {
            Ok(Shard { state: device.storage(games.len().next_multiple_of(TILE) * bytes)?, games })
        };
        // Whole games cross through these buffers, in as many pieces as it takes.
        let room = |each: usize| size.min(games).saturating_mul(each).min(CHUNK_BYTES);
        let settings = source::settings(packing);
        let floor = Floor {
            shards: pieces(0..games, size).map(shard).collect::<Result<_>>()?,
            input: device.storage(room(bytes + 4))?,
            output: device.storage(room(bytes + 4))?,
            notes: device.storage(TABLES_AT + 4 * settings.len())?,
            steps_per_dispatch: tuning.steps_per_dispatch,
            workgroup,
            setup,
        };
        let pace = Pace::starting_at(&device.adapter, FIRST_TURNS);
        let mut channel = Channel::new(device);
        channel.write(bytemuck::cast_slice(&settings), &floor.notes, TABLES_AT)?;
        Ok(Self { channel, pace, pipelines: FxHashMap::default(), floor, canvas: None })
    }

    pub fn adapter(&self) -> &Adapter {
        &self.channel.device.adapter
    }

    fn pipeline(&mut self, kernel: Kernel) -> Result<Pipeline> {
        if let Some(pipeline) = self.pipelines.get(&kernel) {
            return Ok(pipeline.clone());
        }
        let text = source::source(&self.floor.setup.packing, self.floor.workgroup, &kernel);
        let compiled = self.channel.device.pipeline(&text, || ShaderSource::Wgsl(text.clone()))?;
        Ok(self.pipelines.entry(kernel).or_insert(compiled).clone())
    }
}

impl Floor {
    /// A dispatch with a lane for each of so many games of a shard.
    fn dispatch<'a>(
        &'a self,
        pipeline: &'a Pipeline,
        shard: &'a Shard,
        games: usize,
    ) -> Dispatch<'a> {
        let Self { input, output, notes, .. } = self;
        Dispatch {
            pipeline,
            bindings: Bindings { state: &shard.state, output, input, notes },
            job: Job {
                games: games as u32,
                restart: self.setup.restart as u32,
                two: 2,
                ..Job::zeroed()
            },
            workgroups: (games as u32).div_ceil(self.workgroup),
        }
    }
}

impl Engine for GpuEngine {
    fn reset(&mut self, reset: Reset) -> Result<()> {
        self.start_episodes(reset)
    }

    fn step(&mut self, moves: &[u8], restart: Restart, outcomes: &mut [Outcome]) -> Result<()> {
        let seats = self.floor.setup.packing.rules.snakes;
        let input = |games: &Range<usize>| &moves[games.start * seats..games.end * seats];
        self.fill_rows(Kernel::Step, restart, input, bytemuck::cast_slice_mut(outcomes))
    }

    fn choose(&mut self, policies: &Policies, moves: &mut [u8]) -> Result<()> {
        let policies = play::in_a_word(policies);
        self.fill_rows(Kernel::Choose, Restart::Manual, |_| &policies, moves)
    }

    fn run(&mut self, policies: &Policies, turns: u32) -> Result<u64> {
        self.roll_out(policies, turns)
    }

    fn observe(&mut self, observation: Observation, out: &mut [u8]) -> Result<()> {
        self.draw(observation, out)
    }

    fn take_restarted(&mut self) -> Result<Totals> {
        let (notes, seats) = (&self.floor.notes, self.floor.setup.packing.rules.snakes);
        let mut work = Work::reading(notes, REPORT_BYTES..TABLES_AT);
        work.clear(notes, REPORT_BYTES..TABLES_AT);
        let counts: [u64; COUNTERS] =
            self.channel.run(&work, |it| Ok(bytemuck::pod_read_unaligned(it)))?;
        // In the order of `shaders/arena/totals.wgsl`.
        let [turns, draws, unfinished, rest @ ..] = counts;
        let (wins, causes) = (rest[..seats].to_vec(), &rest[super::Rules::MAX_SNAKES..]);
        let games = draws + unfinished + wins.iter().sum::<u64>();
        Ok(Totals {
            games,
            turns,
            wins,
            draws,
            unfinished,
            eliminations: std::array::from_fn(|it| causes[it]),
        })
    }

    fn read(&mut self, indices: &[usize], words: &mut [u32]) -> Result<()> {
        self.download(indices, words)
    }

    fn write(&mut self, indices: &[usize], words: &[u32]) -> Result<()> {
        self.upload(indices, words)
    }

    fn device(&self) -> Option<&Arc<Device>> {
        Some(&self.channel.device)
    }

    fn fill_on_device(&mut self, outputs: &[Output], commands: &mut Commands) -> Result<()> {
        self.fill_shared(outputs, commands)
    }
}
