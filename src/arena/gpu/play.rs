//! Resets, steps and runs, a shard at a time.

use super::GpuEngine;
use super::source::{self, Kernel};
use crate::arena::engine::{Policies, Reset};
use crate::device::Work;
use crate::error::Result;
use crate::game::Restart;
use crate::gpu::{REPORT_BYTES, Report, halves};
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
        restart: Restart,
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
                let (mut work, mut dispatch) = (Work::default(), *dispatch);
                dispatch.job.restart = restart as u32;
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
}
