//! As many games as fit in one binding and one dispatch, with their buffers.

use super::params::{Dispatch, ShardParams};
use super::plan::Plan;
use crate::runtime::gpu::{Bindings, Buffer, Channel, Common, Pipeline, TABLES_AT};
use crate::runtime::random::Streams;
use crate::runtime::{Error, Result, memory};
use crate::snake::engine::Setup;
use crate::snake::game::{Food, Outcome};
use crate::snake::packed::LevelTable;
use std::ops::Range;

pub(super) struct Shard {
    /// Indices in the batch.
    pub games: Range<usize>,
    pub state: Buffer,
    /// A word for each game, and room for a rollout's tally.
    pub output: Buffer,
    pub input: Buffer,
    pub globals: Globals,
    /// Loaded actions, in as few buffers as their rows fit in.
    pub loaded: Vec<Buffer>,
}

/// The bytes beside its state that each game of a shard takes: an action and an outcome.
pub(super) const EXTRA_BYTES: usize = 5;

impl Shard {
    pub fn new(
        channel: &mut Channel,
        plan: &Plan,
        setup: &Setup,
        games: Range<usize>,
    ) -> Result<Self> {
        let device = &channel.device;
        Ok(Self {
            state: device.storage(plan.tiles(&(0..games.len())).len() * plan.bytes_per_game())?,
            output: device.storage(plan.tally_bytes(games.len()) + 4 * games.len())?,
            input: device.storage(games.len())?,
            globals: Globals::new(channel, setup, &games)?,
            loaded: Vec::new(),
            games,
        })
    }

    /// A dispatch with a lane for each of some of its games, given by their indices in the batch.
    pub fn dispatch<'a, K>(
        &'a self,
        pipeline: &'a Pipeline,
        plan: &Plan,
        setup: &Setup,
        games: &Range<usize>,
        kernel: K,
    ) -> Dispatch<'a, K> {
        let Self { state, output, input, globals, .. } = self;
        let common = Common::over(self.local(games));
        let stream = setup.streams.are_consecutive().then(|| setup.streams.get(games.start));
        let shard = ShardParams {
            stream: stream.unwrap_or(0),
            own_streams: stream.is_none().into(),
            stored_at: common.first,
            lists_at: globals.lists_at,
            levels_at: globals.levels_at,
            restart: setup.restart as u32,
        };
        let bindings = Bindings { state, output, input, globals: &globals.buffer };
        Dispatch {
            pipeline,
            bindings,
            workgroups: plan.workgroups(games.len()),
            common,
            shard,
            kernel,
        }
    }

    /// Some of the batch's games, counted within this shard.
    pub fn local(&self, games: &Range<usize>) -> Range<usize> {
        games.start - self.games.start..games.end - self.games.start
    }

    /// The bytes of one row of actions, padded to whole words.
    pub fn row_bytes(&self) -> usize {
        self.games.len().next_multiple_of(4)
    }

    /// Where in the output a step leaves its outcomes.
    pub fn outcomes(&self) -> Range<usize> {
        0..size_of::<Outcome>() * self.games.len()
    }
}

impl AsRef<Range<usize>> for Shard {
    fn as_ref(&self) -> &Range<usize> {
        &self.games
    }
}

/// The report, the games' own streams, their food lists and the levels.
pub(super) struct Globals {
    pub buffer: Buffer,
    lists_at: u32,
    levels_at: u32,
}

impl Globals {
    pub fn new(channel: &mut Channel, setup: &Setup, games: &Range<usize>) -> Result<Self> {
        let streams = match &setup.streams {
            Streams::From(_) => &[],
            Streams::Each(streams) => &streams[games.clone()],
            Streams::OnDevice => unreachable!("the streams have been fetched"),
        };
        let lists = match &setup.rules.food {
            Food::Random(_) => &[],
            Food::List(list) => std::slice::from_ref(list),
            Food::Lists(lists) => &lists[games.clone()],
        };
        // Where each list starts and the last one ends, and then their cells.
        let (lists_at, cells) = (2 * streams.len(), lists.iter().flatten());
        let cells_at = lists_at + lists.len() + 1;
        let (levels_at, levels) =
            (cells_at + cells.clone().count(), LevelTable::new(&setup.rules)?.0);
        let mut words = memory::reserved(levels_at + levels.len())?;
        words.extend(streams.iter().flat_map(|&stream| [stream as u32, (stream >> 32) as u32]));
        words.push(cells_at as u32);
        lists.iter().for_each(|list| words.push(words[words.len() - 1] + list.len() as u32));
        words.extend(cells.map(|&cell| setup.rules.index(cell)));
        let what = if levels.len() > levels_at { "the list of levels" } else { "the food list" };
        words.extend(levels);
        let buffer = filled(channel, TABLES_AT, bytemuck::cast_slice(&words), what)?;
        Ok(Self { buffer, lists_at: lists_at as u32, levels_at: levels_at as u32 })
    }
}

/// A new buffer that holds `bytes` from `at` on, which are `what` the user gave.
pub(super) fn filled(channel: &mut Channel, at: usize, bytes: &[u8], what: &str) -> Result<Buffer> {
    let (limit, adapter) = (channel.device.max_binding(), &channel.device.adapter);
    if at + bytes.len() > limit {
        return Err(Error::Memory(format!(
            "{what} takes more than the {limit} bytes that {adapter} can bind: use a shorter one"
        )));
    }
    let buffer = channel.device.storage(at + bytes.len())?;
    channel.write(bytes, &buffer, at)?;
    Ok(buffer)
}

/// Some games of a shard, by their indices in the batch.
pub(super) type Part<'a> = (&'a Shard, Range<usize>);
