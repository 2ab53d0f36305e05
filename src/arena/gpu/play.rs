//! Resets, steps and runs, a shard at a time.

use super::GpuEngine;
use super::source::{self, Kernel};
use crate::arena::engine::{Policies, Reset};
use crate::arena::game::Policy;
use crate::runtime::gpu::{Pace, REPORT_BYTES, Report, Work, params, parts};
use crate::runtime::{Restart, Result};
use std::ops::Range;
use std::time::Instant;

params! {
    ResetParams {
        /// That of lane 0's game, for [`source::FROM_STREAMS`].
        stream: u64,
        reset: u32,
    }
}

params! {
    RolloutParams {
        policies: u32,
        /// The turns that each game plays in the run, and at most in this dispatch.
        turns: u32,
        steps: u32,
    }
}

/// Four bits for each seat.
pub(super) fn in_a_word(policies: &Policies) -> u32 {
    policies.iter().rev().fold(0, |word, &policy| word << 4 | policy as u32)
}

pub(super) fn floods(policies: &Policies) -> bool {
    policies.contains(&Policy::Flood)
}

impl GpuEngine {
    pub(super) fn start_episodes(&mut self, reset: Reset) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Reset)?;
        let Self { channel, buffers, .. } = self;
        for shard in &buffers.shards {
            let mut work = Work::default();
            let (stream, reset) = match reset {
                Reset::Streams(first) => {
                    (first.wrapping_add(shard.games.start as u64), source::FROM_STREAMS)
                }
                Reset::All => (0, 0),
                Reset::Marked(marks) => {
                    work.upload(&marks[shard.games.clone()], &buffers.input, 0);
                    (0, source::MARKED)
                }
            };
            let params = ResetParams { stream, reset };
            buffers.dispatch(pipeline, shard, &shard.games, params).complete(channel, work)?;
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
        let Self { channel, buffers, .. } = self;
        let rules = &buffers.setup.packing.rules;
        let (seats, row_bytes) = (rules.snakes, 4 * source::row_words(rules));
        let dispatches = buffers
            .shards
            .iter()
            .map(|it| (&it.games, buffers.dispatch(pipeline, it, &it.games, ())));
        channel.overlap(
            dispatches,
            |channel, (games, dispatch)| {
                let (mut work, mut dispatch) = (Work::default(), *dispatch);
                dispatch.shard.restart = restart as u32;
                work.upload(input(games), &buffers.input, 0);
                dispatch.record(&mut work);
                work.download(&buffers.output, 0..games.len() * row_bytes);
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
        let pipeline = &self.pipeline(Kernel::Rollout(floods(policies)))?;
        let Self { channel, buffers, paces, .. } = self;
        let pace = &mut paces[usize::from(floods(policies))];
        let (params, mut played) =
            (RolloutParams { policies: in_a_word(policies), turns, steps: 0 }, 0);
        let size = Pace::games(&channel.device.adapter);
        for (shard, games) in parts(&buffers.shards, 0..buffers.setup.games, size) {
            let mut rollout = buffers.dispatch(pipeline, shard, &games, params);
            loop {
                let games = rollout.common.games;
                rollout.kernel.steps = buffers.steps_per_dispatch.unwrap_or(pace.steps(games));
                let (mut work, started) = (Work::default(), Instant::now());
                rollout.record(&mut work);
                let report =
                    channel.run(&work, |bytes| Report::check(bytes, rollout.workgroups))?;
                pace.learn(games, rollout.kernel.steps, report.sums()[0], started.elapsed());
                played += report.sums()[0];
                if report.unfinished == 0 {
                    break;
                }
                rollout.common.resumes = 1;
            }
        }
        Ok(played)
    }
}
