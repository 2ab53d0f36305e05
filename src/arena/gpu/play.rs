//! Resets, steps, runs and observations, a shard at a time.

use super::source::{self, Kernel};
use super::{Floor, GpuEngine, Shard};
use crate::arena::engine::{Policies, Reset};
use crate::arena::game::Observation;
use crate::device::{Adapter, Pipeline, Work};
use crate::engine::pieces;
use crate::error::Result;
use crate::gpu::{Dispatch, REPORT_BYTES, Report, halves};
use std::ops::Range;
use std::time::Instant;

/// Four bits for each seat.
pub(super) fn in_a_word(policies: &Policies) -> [u8; 4] {
    policies.iter().rev().fold(0, |word, &policy| word << 4 | policy as u32).to_le_bytes()
}

impl GpuEngine {
    pub(super) fn start_episodes(&mut self, reset: Reset) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Reset)?;
        let Self { channel, floor, .. } = self;
        for shard in &floor.shards {
            let mut dispatch = floor.dispatch(pipeline, shard, shard.games.len());
            let mut work = Work::default();
            match reset {
                Reset::Streams(first) => {
                    dispatch.job.reset = source::FROM_STREAMS;
                    dispatch.job.stream = halves(first.wrapping_add(shard.games.start as u64));
                }
                Reset::All => {}
                Reset::Marked(marks) => {
                    dispatch.job.reset = source::MARKED;
                    work.upload(&marks[shard.games.clone()], &floor.input, 0);
                }
            }
            dispatch.complete(channel, work)?;
        }
        Ok(())
    }

    /// Runs a kernel that gives a byte for each seat, with the `input` for each shard's games.
    pub(super) fn fill_rows<'a>(
        &mut self,
        kernel: Kernel,
        input: impl Fn(&Range<usize>) -> &'a [u8],
        out: &mut [u8],
    ) -> Result<()> {
        let pipeline = &self.pipeline(kernel)?;
        let Self { channel, floor, .. } = self;
        let rules = &floor.setup.packing.rules;
        let (seats, row_bytes) = (rules.snakes, 4 * source::row_words(rules));
        let dispatches =
            floor.shards.iter().map(|it| (&it.games, floor.dispatch(pipeline, it, it.games.len())));
        channel.overlap(
            dispatches,
            |channel, (games, dispatch)| {
                let mut work = Work::default();
                work.upload(input(games), &floor.input, 0);
                dispatch.record(&mut work);
                work.download(&floor.output, 0..games.len() * row_bytes);
                channel.submit(&work)
            },
            |(games, dispatch), bytes| {
                Report::check(bytes, dispatch.workgroups)?;
                let (rows, out) =
                    (&bytes[REPORT_BYTES..], &mut out[games.start * seats..games.end * seats]);
                if seats == row_bytes {
                    out.copy_from_slice(rows);
                } else {
                    let pairs = out.chunks_mut(seats).zip(rows.chunks(row_bytes));
                    pairs.for_each(|(out, row)| out.copy_from_slice(&row[..seats]));
                }
                Ok(())
            },
        )
    }

    pub(super) fn roll_out(&mut self, policies: &Policies, turns: u32) -> Result<u64> {
        let pipeline = &self.pipeline(Kernel::Rollout)?;
        let Self { channel, floor, pace, .. } = self;
        let (policies, mut played) = (in_a_word(policies), 0);
        for shard in &floor.shards {
            let mut dispatch = floor.dispatch(pipeline, shard, shard.games.len());
            dispatch.job.amount = turns;
            loop {
                let games = dispatch.job.games;
                dispatch.job.steps = floor.steps_per_dispatch.unwrap_or(pace.steps(games));
                let (mut work, started) = (Work::default(), Instant::now());
                work.upload(&policies, &floor.input, 0);
                dispatch.record(&mut work);
                let report =
                    channel.run(&work, |bytes| Report::check(bytes, dispatch.workgroups))?;
                pace.learn(games, dispatch.job.steps, report.sums()[0], started.elapsed());
                played += report.sums()[0];
                if report.unfinished == 0 {
                    break;
                }
                dispatch.job.resumes = 1;
            }
        }
        Ok(played)
    }

    pub(super) fn draw(&mut self, observation: Observation, out: &mut [u8]) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Observe(observation))?;
        let Self { channel, floor, .. } = self;
        let (each, room) = (out.len() / floor.setup.games, floor.output.size() as usize);
        channel.overlap(
            floor.drawings(&channel.device.adapter, pipeline, observation, room / each),
            |channel, (games, dispatch)| {
                let mut work = Work::default();
                dispatch.record(&mut work);
                work.download(&floor.output, 0..games.len() * each);
                channel.submit(&work)
            },
            |(games, dispatch), bytes| {
                Report::check(bytes, dispatch.workgroups)?;
                out[games.start * each..games.end * each].copy_from_slice(&bytes[REPORT_BYTES..]);
                Ok(())
            },
        )
    }
}

impl Floor {
    /// The dispatches that draw all games, at most `at_once` in each, and the games of each.
    pub(super) fn drawings<'a>(
        &'a self,
        adapter: &Adapter,
        pipeline: &'a Pipeline,
        observation: Observation,
        at_once: usize,
    ) -> Vec<(Range<usize>, Dispatch<'a>)> {
        let draws_planes = Kernel::Observe(observation).draws_planes();
        let most = if draws_planes { adapter.max_workgroups as usize } else { usize::MAX };
        let of_shard = |shard: &'a Shard| {
            pieces(shard.games.clone(), at_once.min(most)).map(move |games| {
                let mut dispatch = self.dispatch(pipeline, shard, games.len());
                dispatch.job.first = (games.start - shard.games.start) as u32;
                if draws_planes {
                    dispatch.workgroups = games.len() as u32;
                }
                (games, dispatch)
            })
        };
        self.shards.iter().flat_map(of_shard).collect()
    }
}
