//! As many games as fit in one binding and one dispatch, with their buffers.

use super::job::{Job, REPORT_BYTES, Report, halves};
use super::link::{Bindings, Link};
use super::plan::Plan;
use crate::engine::Setup;
use crate::error::{Error, Result};
use crate::game::Food;
use crate::random::Streams;
use bytemuck::Zeroable;
use std::ops::Range;
use wgpu::Buffer;

pub(super) struct Shard {
    /// Indices in the batch.
    pub games: Range<usize>,
    pub state: Buffer,
    /// The report, room for a histogram, and a word for each game.
    pub output: Buffer,
    pub input: Buffer,
    pub tables: Buffer,
    /// Loaded actions, in as few buffers as their rows fit in.
    pub loaded: Vec<Buffer>,
    lists_at: u32,
}

/// The bytes beside its state that each game of a shard takes: an action and an outcome.
pub(super) const EXTRA_BYTES: usize = 5;

impl Shard {
    pub fn new(link: &mut Link, plan: &Plan, setup: &Setup, games: Range<usize>) -> Result<Self> {
        let (tables, lists_at) = tables(link, setup, &games)?;
        let device = &link.device;
        Ok(Self {
            state: device.storage(plan.tiles(&(0..games.len())).len() * plan.bytes_per_game())?,
            output: device.storage(REPORT_BYTES + 4 * (plan.bins() + games.len()))?,
            input: device.storage(games.len())?,
            tables,
            loaded: Vec::new(),
            lists_at,
            games,
        })
    }

    pub fn set_tables(&mut self, link: &mut Link, setup: &Setup) -> Result<()> {
        (self.tables, self.lists_at) = tables(link, setup, &self.games)?;
        Ok(())
    }

    pub fn bindings(&self) -> Bindings<'_> {
        Bindings {
            state: &self.state,
            output: &self.output,
            input: &self.input,
            tables: &self.tables,
        }
    }

    /// A job over some of this shard's games, given by their indices in the batch.
    pub fn job(&self, setup: &Setup, games: &Range<usize>) -> Job {
        let first = (games.start - self.games.start) as u32;
        Job {
            stream: halves(setup.streams.get(games.start)),
            number: halves(setup.number(games.start)),
            games: games.len() as u32,
            first,
            stored_at: first,
            restart: setup.restart as u32,
            lists_at: self.lists_at,
            two: 2,
            ..Job::zeroed()
        }
    }

    /// The bytes of one row of actions, padded to whole words.
    pub fn row_bytes(&self) -> usize {
        self.games.len().next_multiple_of(4)
    }
}

/// Makes the buffer of own streams and food lists, and says where in it the lists start.
fn tables(link: &mut Link, setup: &Setup, games: &Range<usize>) -> Result<(Buffer, u32)> {
    let mut words = match &setup.streams {
        Streams::From(_) => Vec::new(),
        Streams::Each(streams) => streams[games.clone()].iter().copied().flat_map(halves).collect(),
    };
    let lists_at = words.len();
    let lists = match &setup.rules.food {
        Food::Random(_) => &[],
        Food::List(list) => std::slice::from_ref(list),
        Food::Lists(lists) => &lists[games.clone()],
    };
    // Where each list starts and the last one ends, and then their cells.
    words.resize(lists_at + lists.len() + 1, 0);
    words[lists_at] = words.len() as u32;
    for (index, list) in lists.iter().enumerate() {
        words.extend(list.iter().map(|&cell| setup.rules.index(cell)));
        words[lists_at + index + 1] = words.len() as u32;
    }
    let tables = link.filled(bytemuck::cast_slice(&words), "the food list")?;
    Ok((tables, lists_at as u32))
}

impl Link {
    /// A new buffer that holds `bytes`, which are `what` the user gave.
    pub fn filled(&mut self, bytes: &[u8], what: &str) -> Result<Buffer> {
        let limit = self.device.max_binding();
        if bytes.len() > limit {
            let adapter = &self.device.adapter;
            return Err(Error::Memory(format!(
                "{what} takes more than the {limit} bytes that {adapter} can bind: use a shorter one"
            )));
        }
        let buffer = self.device.storage(bytes.len())?;
        self.upload(&buffer, 0, bytes)?;
        Ok(buffer)
    }

    /// Dispatches a kernel, and again for as long as it reports unfinished chores.
    pub fn complete(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: Bindings,
        mut job: Job,
        workgroups: u32,
    ) -> Result<Report> {
        let group = self.bind(bindings);
        loop {
            self.clear(bindings.output, 0);
            self.dispatch(pipeline, &group, job, workgroups)?;
            let ticket = self.send_for(bindings.output, 0, REPORT_BYTES)?;
            let report = self.open(ticket, |bytes| Report::check(bytes, workgroups))?;
            if report.unfinished == 0 {
                return Ok(report);
            }
            job.resumes = 1;
        }
    }
}

/// The parts of `range` that lie in each shard, in pieces of at most `size` games.
pub(super) fn parts(
    shards: &[Shard],
    range: Range<usize>,
    size: usize,
) -> impl Iterator<Item = (&Shard, Range<usize>)> {
    shards.iter().flat_map(move |shard| {
        let overlap = range.start.max(shard.games.start)..range.end.min(shard.games.end);
        crate::engine::pieces(overlap, size.max(1)).map(move |piece| (shard, piece))
    })
}
