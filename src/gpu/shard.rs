//! As many games as fit in one binding and one dispatch, with their buffers.

use super::job::{Job, TABLES_AT, halves};
use super::plan::Plan;
use crate::device::{Bindings, Buffer, Channel};
use crate::engine::{Setup, pieces};
use crate::error::{Error, Result};
use crate::game::{Food, Outcome};
use crate::memory;
use crate::packed::LevelTable;
use crate::random::Streams;
use bytemuck::Zeroable;
use std::ops::Range;

pub(super) struct Shard {
    /// Indices in the batch.
    pub games: Range<usize>,
    pub state: Buffer,
    /// A word for each game, and room for a histogram.
    pub output: Buffer,
    pub input: Buffer,
    pub notes: Notes,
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
            output: device.storage(4 * (plan.bins() + games.len()))?,
            input: device.storage(games.len())?,
            notes: Notes::new(channel, setup, &games)?,
            loaded: Vec::new(),
            games,
        })
    }

    pub fn bindings(&self) -> Bindings<'_> {
        let Self { state, output, input, notes, .. } = self;
        Bindings { state, output, input, notes: &notes.buffer }
    }

    /// A job over some of this shard's games, given by their indices in the batch.
    pub fn job(&self, setup: &Setup, games: &Range<usize>) -> Job {
        let first = self.local(games).start as u32;
        let stream = setup.streams.are_consecutive().then(|| setup.streams.get(games.start));
        Job {
            stream: halves(stream.unwrap_or(0)),
            number: halves(setup.number(games.start)),
            games: games.len() as u32,
            first,
            stored_at: first,
            restart: setup.restart as u32,
            lists_at: self.notes.lists_at,
            levels_at: self.notes.levels_at,
            own_streams: stream.is_none().into(),
            two: 2,
            ..Job::zeroed()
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

/// The report, the games' own streams, their food lists and the levels.
pub(super) struct Notes {
    pub buffer: Buffer,
    lists_at: u32,
    levels_at: u32,
}

impl Notes {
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
        words.extend(streams.iter().copied().flat_map(halves));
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

/// The parts of `range` that lie in each shard, in pieces of at most `size` games.
pub(super) fn parts(
    shards: &[Shard],
    range: Range<usize>,
    size: usize,
) -> impl Iterator<Item = Part<'_>> {
    shards.iter().flat_map(move |shard| {
        let overlap = range.start.max(shard.games.start)..range.end.min(shard.games.end);
        pieces(overlap, size.max(1)).map(move |piece| (shard, piece))
    })
}
