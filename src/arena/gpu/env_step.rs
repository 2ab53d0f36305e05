//! The `env_step` kernel at work: for tensors, and for observing alone.

use super::source::Kernel;
use super::{Floor, GpuEngine, Shard};
use crate::arena::game::Observation;
use crate::arena::output::Output;
use crate::device::{CHUNK_BYTES, Pipeline, Work};
use crate::engine::{Commands, pieces};
use crate::error::Result;
use crate::gpu::{Dispatch, REPORT_BYTES, Report, Staging};
use crate::table::Order;
use std::ops::Range;

impl GpuEngine {
    pub(super) fn fill_shared(
        &mut self,
        outputs: &[Output],
        commands: &mut Commands,
    ) -> Result<()> {
        if self.floor.shards.iter().any(|shard| shard.games.start % 4 != 0) {
            return Err(self.adapter().cannot_share("the games per shard are no multiple of 4"));
        }
        let pipeline = &self.pipeline(Kernel::EnvStep(outputs.into(), self.stages()))?;
        let staging = Staging::new(commands.table, self.stages());
        if staging.words == 0 {
            commands.clear_columns();
        }
        for (games, part) in self.floor.parts(pipeline, staging, staging.most_games(self.adapter()))
        {
            let job = part.job.filling(commands.table, commands.order, games.start);
            commands.dispatch(
                pipeline,
                [part.bindings.state, part.bindings.notes],
                job,
                part.workgroups,
            );
        }
        Ok(())
    }

    pub(super) fn draw(&mut self, observation: Observation, out: &mut [u8]) -> Result<()> {
        let (outputs, stages) = ([Output::Observation(observation)], self.stages());
        let pipeline = &self.pipeline(Kernel::EnvStep(outputs.into(), stages))?;
        let Self { channel, floor, canvas, .. } = self;
        let mut table = Output::table(&outputs, &floor.setup.packing.rules, 0);
        let (staging, each) = (Staging::new(&table, stages), table.bytes_per_game());
        table.games = (CHUNK_BYTES / each)
            .min(staging.most_games(&channel.device.adapter))
            .min(floor.setup.games);
        let column = table.column(0);
        let output = channel.device.reuse(canvas, column.end)?;
        channel.overlap(
            floor.parts(pipeline, staging, table.games),
            |channel, (games, part)| {
                let (mut work, mut part) = (Work::default(), *part);
                let written = column.start..column.start + games.len() * each;
                if staging.words == 0 {
                    work.clear(output, written.clone());
                }
                (part.bindings.output, part.job) =
                    (output, part.job.filling(&table, Order::Observe, 0));
                part.record(&mut work);
                work.download(output, written);
                channel.submit(&work)
            },
            |(games, part), bytes| {
                Report::check(bytes, part.workgroups)?;
                out[games.start * each..games.end * each].copy_from_slice(&bytes[REPORT_BYTES..]);
                Ok(())
            },
        )
    }

    fn stages(&self) -> bool {
        Staging::suits(self.adapter(), self.floor.setup.games)
    }
}

impl Floor {
    /// The dispatches over all games, at most `at_once` in each, and the games of each.
    fn parts<'a>(
        &'a self,
        pipeline: &'a Pipeline,
        staging: Staging,
        at_once: usize,
    ) -> impl Iterator<Item = (Range<usize>, Dispatch<'a>)> {
        self.shards.iter().flat_map(move |shard: &'a Shard| {
            pieces(shard.games.clone(), at_once).map(move |games| {
                let mut dispatch = self.dispatch(pipeline, shard, games.len());
                dispatch.job.first = (games.start - shard.games.start) as u32;
                dispatch.workgroups = staging.workgroups(games.len());
                (games, dispatch)
            })
        })
    }
}
