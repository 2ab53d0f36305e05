//! A learner's whole step in one submission, with actions and results that stay on the device.

use super::GpuEngine;
use super::job::{self, Job, REPORT_BYTES, Report};
use super::plan::MAX_WALKED_AREA;
use super::shard::{Shard, parts};
use super::source::Kernel;
use crate::device::{ALIGNMENT, Bindings, Home, Shared, Work};
use crate::engine::{Exchange, Map, Preamble, Sharer};
use crate::error::{Error, Result};
use crate::game::Restart;
use std::sync::Arc;

impl Sharer for GpuEngine {
    fn share(&mut self, map: &Map, preamble: &Preamble, home: Home) -> Result<Arc<Shared>> {
        let obstacles = [
            (
                self.setup.rules.area() > MAX_WALKED_AREA,
                "boards of over 16,384 cells are drawn on the host",
            ),
            (
                self.plan.can_pause(),
                "with so much food, or levels so large, a step can take several submissions",
            ),
            (
                map.columns_end > self.channel.device.max_binding(),
                "there are too many games for one buffer",
            ),
            (
                self.shards.iter().any(|shard| shard.games.start % 4 != 0),
                "the games per shard are no multiple of 4",
            ),
        ];
        if let Some((_, why)) = obstacles.iter().find(|(is_there, _)| *is_there) {
            return Err(Error::Adapter(format!("this batch cannot share its memory: {why}")));
        }
        let memory = Shared::new(&mut self.channel, map.end, home)?;
        self.channel.write(bytemuck::bytes_of(preamble), &memory.buffer, 0)?;
        Ok(memory)
    }

    fn exchange(&mut self, exchange: &Exchange, moves: bool) -> Result<Option<usize>> {
        let Exchange { memory, map, opens_masks } = exchange;
        let steps: &[_] = if moves { &[Kernel::Screen, Kernel::Learn] } else { &[] };
        let steps =
            steps.iter().map(|&kernel| self.pipeline(kernel)).collect::<Result<Vec<_>>>()?;
        let draws = map.drawings.iter().map(|one| self.pipeline(Kernel::Observe(one.observation)));
        let draws = draws.collect::<Result<Vec<_>>>()?;
        let reset = &self.pipeline(Kernel::Reset)?;
        let Self { channel, shards, plan, setup, .. } = self;
        let (buffer, mut work) = (&memory.buffer, Work::default());

        // All that is cleared comes first, so that the dispatches share one pass.
        work.clear(buffer, 0..size_of::<u32>());
        shards.iter().for_each(|shard| work.clear(&shard.notes.buffer, 0..REPORT_BYTES));
        for drawing in map.drawings.iter().filter(|one| plan.sheet(one.observation).words == 0) {
            work.clear(buffer, drawing.bytes.clone());
        }
        let mut expected = vec![0; shards.len()];
        let mut dispatch =
            |pipeline, shard: &Shard, window: std::ops::Range<usize>, job, workgroups| {
                let index = shards.partition_point(|other| other.games.start < shard.games.start);
                let output = buffer.slice(window.start as u64..window.end as u64);
                work.dispatch(
                    pipeline,
                    Bindings { output, ..shards[index].bindings() },
                    job,
                    workgroups,
                );
                expected[index] += workgroups;
            };
        let whole =
            |shard: &Shard| (shard.job(setup, &shard.games), plan.workgroups(shard.games.len()));
        for pipeline in &steps {
            for shard in &*shards {
                let (job, workgroups) = whole(shard);
                let job = Job { output_at: shard.games.start as u32, ..job };
                dispatch(pipeline, shard, 0..map.columns_end, job, workgroups);
            }
        }
        // A board in place cannot be restarted just for drawing, so here it is for good.
        let mut restarts = plan.layout.in_place && setup.restart == Restart::SameStep;
        for (drawing, pipeline) in map.drawings.iter().zip(&draws) {
            if !drawing.is_final && std::mem::take(&mut restarts) {
                for shard in &*shards {
                    let (job, workgroups) = whole(shard);
                    dispatch(
                        reset,
                        shard,
                        0..ALIGNMENT,
                        Job { reset: job::IF_DUE, ..job },
                        workgroups,
                    );
                }
            }
            let (each, sheet) =
                (drawing.observation.bytes(&setup.rules), plan.sheet(drawing.observation));
            let at_once = ((channel.device.max_binding() - 2 * Map::SLACK) / each / 4 * 4)
                .min(channel.device.adapter.max_workgroups as usize * sheet.games);
            for (shard, games) in parts(shards, 0..setup.games, at_once) {
                let start = drawing.bytes.start + games.start * each;
                let job = Job {
                    output_at: (start % ALIGNMENT / 4) as u32,
                    opens_masks: (*opens_masks).into(),
                    restart: if drawing.is_final { Restart::Manual } else { setup.restart } as u32,
                    ..shard.job(setup, &games)
                };
                let end = (start + games.len() * each + Map::SLACK).next_multiple_of(4);
                let workgroups = games.len().div_ceil(sheet.games) as u32;
                dispatch(pipeline, shard, start - start % ALIGNMENT..end, job, workgroups);
            }
        }

        work.download(buffer, 0..size_of::<u32>());
        shards.iter().for_each(|shard| work.download(&shard.notes.buffer, 0..REPORT_BYTES));
        memory.run(channel, work, |results| {
            let (refusal, reports) = results.split_at(size_of::<u32>());
            for (report, workgroups) in reports.chunks(REPORT_BYTES).zip(expected) {
                Report::check(report, workgroups)?;
            }
            let refusal: u32 = bytemuck::pod_read_unaligned(refusal);
            Ok((refusal != 0).then_some(!refusal as usize))
        })
    }
}
