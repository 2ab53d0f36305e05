//! The `gpu` backend: one lane a game, with the kernels in `shaders/arena/`.

mod env_step;
mod play;
mod source;
#[cfg(test)]
mod tests;
mod transfer;

#[cfg(test)]
pub(crate) use source::{FILES, samples};

use super::engine::output::Output;
use super::engine::{Engine, Policies, Reset, Setup};
use super::game::{Observation, Outcome, Totals};
use super::packed::TILE;
use crate::runtime::gpu::{
    Adapter, Bindings, Buffer, CHUNK_BYTES, COUNTERS, Channel, Commands, Common, Device, Dispatch,
    Pace, Pipeline, REPORT_BYTES, TABLES_AT, Work, params,
};
use crate::runtime::{Held, Place, Restart, Result, memory, pieces};
use source::Kernel;
use std::ops::Range;
use std::sync::Arc;

/// Enough to fill any card, and few enough for a shard's moves to cross in one piece.
const MOST_GAMES_PER_SHARD: usize = CHUNK_BYTES / super::Rules::MAX_SNAKES;
/// The turns of all its games together that the first dispatch of a run plays.
const FIRST_TURNS: u32 = 1 << 20;
const FIRST_FLOOD_TURNS: u32 = 1 << 15;

pub(super) struct GpuEngine {
    channel: Channel,
    /// Without `flood`, and with it, when a turn takes many times as long.
    paces: [Pace; 2],
    buffers: Buffers,
    /// Where observations are drawn.
    observed: Option<Buffer>,
}

/// The shards, and all else that a dispatch is made from.
struct Buffers {
    setup: Setup,
    workgroup: u32,
    steps_per_dispatch: Option<u32>,
    /// All but the last have the same size.
    shards: Vec<Shard>,
    /// The shards take turns with these. The globals are the report and then the settings.
    input: Buffer,
    output: Buffer,
    globals: Buffer,
}

struct Shard {
    games: Range<usize>,
    state: Buffer,
}

impl AsRef<Range<usize>> for Shard {
    fn as_ref(&self) -> &Range<usize> {
        &self.games
    }
}

params! {
    /// What every kernel of the arena's is told.
    ShardParams {
        /// The restart mode in force.
        restart: u32,
    }
}

impl GpuEngine {
    pub fn new(setup: Setup, place: &Place) -> Result<Self> {
        let (device, tuning) = (Device::shared(place.adapter.as_deref())?, &place.tuning);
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
        let buffers = Buffers {
            shards: pieces(0..games, size).map(shard).collect::<Result<_>>()?,
            input: device.storage(room(bytes + 4))?,
            output: device.storage(room(bytes + 4))?,
            globals: device.storage(TABLES_AT + 4 * settings.len())?,
            steps_per_dispatch: tuning.steps_per_dispatch,
            workgroup,
            setup,
        };
        let paces = [FIRST_TURNS, FIRST_FLOOD_TURNS].map(|turns| Pace::new(&device.adapter, turns));
        let mut channel = Channel::new(device);
        channel.write(bytemuck::cast_slice(&settings), &buffers.globals, TABLES_AT)?;
        Ok(Self { channel, paces, buffers, observed: None })
    }

    fn adapter(&self) -> &Adapter {
        &self.channel.device.adapter
    }

    fn pipeline(&self, kernel: Kernel) -> Result<Pipeline> {
        let Self { channel, buffers, .. } = self;
        channel.pipelines.get(&format!("{kernel:?}"), || {
            channel.device.compile(source::source(
                &buffers.setup.packing,
                buffers.workgroup,
                &kernel,
            ))
        })
    }
}

impl Buffers {
    /// A dispatch with a lane for each of some of a shard's games, by their indices in the arena.
    fn dispatch<'a, K>(
        &'a self,
        pipeline: &'a Pipeline,
        shard: &'a Shard,
        games: &Range<usize>,
        kernel: K,
    ) -> Dispatch<'a, ShardParams, K> {
        let (Self { input, output, globals, .. }, first) = (self, shard.games.start);
        Dispatch {
            pipeline,
            bindings: Bindings { state: &shard.state, output, input, globals },
            workgroups: (games.len() as u32).div_ceil(self.workgroup),
            common: Common::over(games.start - first..games.end - first),
            shard: ShardParams { restart: self.setup.restart as u32 },
            kernel,
        }
    }
}

impl Held for GpuEngine {
    fn device(&self) -> Option<&Arc<Device>> {
        Some(&self.channel.device)
    }
}

impl Engine for GpuEngine {
    fn reset(&mut self, reset: Reset) -> Result<()> {
        self.start_episodes(reset)
    }

    fn step(&mut self, moves: &[u8], restart: Restart, outcomes: &mut [Outcome]) -> Result<()> {
        let seats = self.buffers.setup.packing.rules.snakes;
        let input = |games: &Range<usize>| &moves[games.start * seats..games.end * seats];
        self.fill_rows(Kernel::Step, restart, input, bytemuck::cast_slice_mut(outcomes))
    }

    fn choose(&mut self, policies: &Policies, moves: &mut [u8]) -> Result<()> {
        let kernel = Kernel::Choose(play::floods(policies));
        let policies = play::in_a_word(policies).to_le_bytes();
        self.fill_rows(kernel, Restart::Manual, |_| &policies, moves)
    }

    fn run(&mut self, policies: &Policies, turns: u32) -> Result<u64> {
        self.roll_out(policies, turns)
    }

    fn observe(&mut self, observation: Observation, out: &mut [u8]) -> Result<()> {
        self.draw(observation, out)
    }

    fn take_restarted(&mut self) -> Result<Totals> {
        let (globals, seats) = (&self.buffers.globals, self.buffers.setup.packing.rules.snakes);
        let mut work = Work::reading(globals, REPORT_BYTES..TABLES_AT);
        work.clear(globals, REPORT_BYTES..TABLES_AT);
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

    fn fill_on_device(&mut self, outputs: &[Output], commands: &mut Commands) -> Result<()> {
        self.fill_shared(outputs, commands)
    }
}
