//! The `env_step` kernel at work: for tensors, and for observing alone.

use super::GpuEngine;
use super::source::Kernel;
use crate::arena::engine::output::Output;
use crate::arena::game::Observation;
use crate::runtime::Result;
use crate::runtime::gpu::{
    CHUNK_BYTES, Commands, FillParams, REPORT_BYTES, Report, Staging, Work, parts,
};
use crate::runtime::table::Order;

impl GpuEngine {
    pub(super) fn fill_shared(
        &mut self,
        outputs: &[Output],
        commands: &mut Commands,
    ) -> Result<()> {
        if self.buffers.shards.iter().any(|shard| shard.games.start % 4 != 0) {
            return Err(self.adapter().cannot_share("the games per shard are no multiple of 4"));
        }
        let pipeline = &self.pipeline(Kernel::EnvStep(outputs.into(), self.stages()))?;
        let staging = Staging::new(commands.table, self.stages());
        if staging.words == 0 {
            commands.clear_columns();
        }
        let (buffers, at_once) = (&self.buffers, staging.most_games(self.adapter()));
        for (shard, games) in parts(&buffers.shards, 0..buffers.setup.games, at_once) {
            let params = FillParams::new(commands.table, commands.order, games.start);
            let mut fill = buffers.dispatch(pipeline, shard, &games, params);
            fill.workgroups = staging.workgroups(games.len());
            commands.dispatch(fill);
        }
        Ok(())
    }

    pub(super) fn draw(&mut self, observation: Observation, out: &mut [u8]) -> Result<()> {
        let (outputs, stages) = ([Output::Observation(observation)], self.stages());
        let pipeline = &self.pipeline(Kernel::EnvStep(outputs.into(), stages))?;
        let Self { channel, buffers, observed, .. } = self;
        let mut table = Output::table(&outputs, &buffers.setup.packing.rules, 0);
        let (staging, each) = (Staging::new(&table, stages), table.bytes_per_game());
        table.games = (CHUNK_BYTES / each)
            .min(staging.most_games(&channel.device.adapter))
            .min(buffers.setup.games);
        let column = table.column(0);
        let output = channel.device.reuse(observed, column.end)?;
        channel.overlap(
            parts(&buffers.shards, 0..buffers.setup.games, table.games),
            |channel, (shard, games)| {
                let (mut work, params) =
                    (Work::default(), FillParams::new(&table, Order::Observe, 0));
                let mut fill = buffers.dispatch(pipeline, shard, games, params);
                let written = column.start..column.start + games.len() * each;
                if staging.words == 0 {
                    work.clear(output, written.clone());
                }
                (fill.bindings.output, fill.workgroups) = (output, staging.workgroups(games.len()));
                fill.record(&mut work);
                work.download(output, written);
                channel.submit(&work)
            },
            |(_, games), bytes| {
                Report::check(bytes, staging.workgroups(games.len()))?;
                out[games.start * each..games.end * each].copy_from_slice(&bytes[REPORT_BYTES..]);
                Ok(())
            },
        )
    }

    fn stages(&self) -> bool {
        Staging::suits(self.adapter(), self.buffers.setup.games)
    }
}
