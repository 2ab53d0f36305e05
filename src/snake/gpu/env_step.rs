//! The `env_step` kernel at work: for tensors, for a step through the host, and for observing alone.

use super::GpuEngine;
use super::params::{EnvStepParams, ResetParams};
use super::plan::MAX_WALKED_AREA;
use super::shard::Part;
use super::source::Kernel;
use crate::runtime::gpu::{
    CHUNK_BYTES, Channel, Commands, FillParams, REPORT_BYTES, Report, Staging, Work, parts,
};
use crate::runtime::table::Order;
use crate::runtime::{Restart, Result};
use crate::snake::engine::{Output, Reset};
use crate::snake::game::Observation;
use std::ops::Range;

/// What old Mesa leaves for drawing, of the turns that it allows all of a kernel's loops.
const TURNS_FOR_DRAWING: u32 = 50_000;

impl GpuEngine {
    /// Why one dispatch cannot both step the games and draw these outputs, if it cannot.
    pub(super) fn obstacle(&self, outputs: &[Output]) -> Option<&'static str> {
        let rules = &self.setup.rules;
        let passes = 1 + u32::from(rules.food.at_once() > 1) + u32::from(rules.has_levels());
        let turns = |observation| match observation {
            Observation::Grid | Observation::Planes | Observation::PlaneBytes => {
                passes * rules.area()
            }
            Observation::Window(side) => side * side,
            Observation::Features | Observation::ActionMask | Observation::Positions => 0,
        };
        let turns = |output: &Output| match output {
            Output::Observation(it) | Output::Final(it) => turns(*it),
            Output::Levels | Output::FinalLevels => self.plan.layout.wall_words as u32,
            Output::Column(_) | Output::Ended | Output::Outcomes => 0,
        };
        let turns = || outputs.iter().map(turns).sum::<u32>();
        if rules.area() > MAX_WALKED_AREA {
            Some("boards of over 16,384 cells are drawn on the host")
        } else if self.plan.can_pause() {
            Some("with so much food, or levels so large, a step can take several submissions")
        } else if self.adapter().limits_loops() && turns() > TURNS_FOR_DRAWING {
            Some("its driver would cut the drawing of so many large observations short")
        } else {
            None
        }
    }

    pub(super) fn fill_shared(
        &mut self,
        outputs: &[Output],
        commands: &mut Commands,
    ) -> Result<()> {
        let is_uneven = self.shards.iter().any(|shard| shard.games.start % 4 != 0);
        let uneven = is_uneven.then_some("the games per shard are no multiple of 4");
        if let Some(why) = self.obstacle(outputs).or(uneven) {
            return Err(self.adapter().cannot_share(why));
        }
        if self.plan.has_spares(outputs) {
            self.make_spares()?;
        }
        let pipeline = &self.pipeline(Kernel::EnvStep(outputs))?;
        let staging = Staging::new(commands.table, self.plan.stages);
        if staging.words == 0 {
            commands.clear_columns();
        }
        let at_once = staging.most_games(self.adapter());
        for (shard, games) in parts(&self.shards, 0..self.setup.games, at_once) {
            let params = EnvStepParams {
                fill: FillParams::new(commands.table, commands.order, games.start),
                spare_at: self.plan.tiles(&(0..shard.games.len())).end as u32,
            };
            let mut fill = shard.dispatch(pipeline, &self.plan, &self.setup, &games, params);
            fill.workgroups = staging.workgroups(games.len());
            commands.dispatch(fill);
        }
        Ok(())
    }

    /// Doubles each shard's state, so that every game has a board on which to show its restart.
    fn make_spares(&mut self) -> Result<()> {
        let Self { channel, shards, plan, .. } = self;
        for shard in shards {
            let games = plan.tile_bytes(&(0..shard.games.len()));
            if 2 * games.len() > channel.device.max_table() {
                return Err(channel
                    .device
                    .adapter
                    .cannot_share("there are too many games for one buffer"));
            }
            if shard.state.size() < 2 * games.len() {
                let (doubled, mut work) =
                    (channel.device.storage(2 * games.len())?, Work::default());
                work.copy(&shard.state, games, &doubled, 0);
                channel.run(&work, |_| Ok(()))?;
                shard.state = doubled;
            }
        }
        Ok(())
    }

    /// Brings the outputs of some games to the host a piece at a time, after a step if there are
    /// `actions`. Without `restarts`, a game that has ended is shown as it is stored.
    pub(super) fn fill_on_host(
        &mut self,
        range: Range<usize>,
        actions: Option<&[u8]>,
        restarts: bool,
        outs: &mut [(Output, &mut [u8])],
    ) -> Result<()> {
        let outputs = Vec::from_iter(outs.iter().map(|(output, _)| *output));
        let pipeline = &self.pipeline(Kernel::EnvStep(&outputs))?;
        let reset = (restarts && self.plan.layout.in_place).then(|| self.pipeline(Kernel::Reset));
        let reset = reset.transpose()?;
        let Self { channel, shards, plan, setup, observed, scratch, .. } = self;
        let (device, mut table) = (&channel.device, Output::table(&outputs, &setup.rules, 0));
        let (staging, order) =
            (Staging::new(&table, plan.stages), actions.map_or(Order::Observe, |_| Order::Step));
        table.games = (CHUNK_BYTES / table.bytes_per_game().max(plan.bytes_per_game()))
            .min(staging.most_games(&device.adapter))
            .min(device.adapter.max_workgroups as usize * plan.workgroup as usize)
            .clamp(1, range.len().max(1));
        let output = device.reuse(observed, table.written(order).end)?;
        // A part may begin and end inside a tile.
        let copied = plan.tile_bytes(&(0..table.games + plan.tile() - 1)).len();
        let scratch = device.reuse(scratch, if reset.is_some() { copied } else { 0 })?;

        let submit = |channel: &mut Channel, (shard, games): &Part| {
            let params = EnvStepParams { fill: FillParams::new(&table, order, 0), spare_at: 0 };
            let (mut fill, mut work) =
                (shard.dispatch(pipeline, plan, setup, games, params), Work::default());
            (fill.bindings.output, fill.workgroups) = (output, staging.workgroups(games.len()));
            if let Some(actions) = actions {
                work.upload(&actions[games.clone()], &shard.input, 0);
            } else if !restarts {
                fill.shard.restart = Restart::Manual as u32;
            }
            if let Some(pipeline) = &reset {
                // The ended games must stay as they are stored, so a copy is restarted.
                let (mut work, local) = (Work::default(), shard.local(games));
                work.copy(&shard.state, plan.tile_bytes(&local), scratch, 0);
                fill.bindings.state = scratch;
                fill.shard.stored_at -= plan.tiles(&local).start as u32;
                let params = ResetParams { reset: Reset::IfDue as u32 };
                let mut reset = shard.dispatch(pipeline, plan, setup, games, params);
                (reset.bindings, reset.shard) = (fill.bindings, fill.shard);
                reset.complete(channel, work)?;
            }
            if staging.words == 0 {
                work.clear(output, table.written(order));
            }
            fill.record(&mut work);
            for (column, field) in table.fields.iter().enumerate() {
                let start = table.column(column).start;
                work.download(output, start..start + games.len() * field.bytes());
            }
            channel.submit(&work)
        };
        let read = |(_, games): Part, found: &[u8]| {
            Report::check(found, staging.workgroups(games.len()))?;
            let mut at = REPORT_BYTES;
            for ((_, out), field) in outs.iter_mut().zip(&table.fields) {
                let bytes = games.len() * field.bytes();
                out[(games.start - range.start) * field.bytes()..][..bytes]
                    .copy_from_slice(&found[at..][..bytes]);
                at += bytes.next_multiple_of(4);
            }
            Ok(())
        };
        channel.overlap(parts(shards, range.clone(), table.games), submit, read)
    }
}
