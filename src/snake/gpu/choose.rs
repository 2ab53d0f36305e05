//! A policy's actions, with no move.

use super::GpuEngine;
use super::copy::Stage;
use super::rollout::{check_actions, check_report, policy_input};
use super::source::Kernel;
use crate::runtime::gpu::{REPORT_BYTES, Work};
use crate::runtime::{Restart, Result};
use crate::snake::engine::PAUSE;
use crate::snake::policy::Policy;

impl GpuEngine {
    pub(super) fn ask(&mut self, policy: &Policy, actions: &mut [u8]) -> Result<()> {
        self.ask_as_stored(policy, actions)?;
        if !actions.contains(&PAUSE) {
            return Ok(());
        }
        if self.setup.restart != Restart::SameStep {
            actions.iter_mut().for_each(|it| *it = if *it == PAUSE { 0 } else { *it });
            return Ok(());
        }
        // These boards are in place and must stay as they are stored, so they are put back after
        // their restart. To copy them all instead would cost every game its area.
        let due = Vec::from_iter((0..actions.len()).filter(|&game| actions[game] == PAUSE));
        let loads = self.loads(&due, Some(&due), None)?;
        self.lift(&loads, None)?;
        self.do_stage(Stage::Restart, &loads, 0)?;
        let asked = self.ask_as_stored(policy, actions);
        self.do_stage(Stage::Lay, &loads, 0).and(asked)
    }

    fn ask_as_stored(&mut self, policy: &Policy, actions: &mut [u8]) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Choose(policy))?;
        let Self { channel, shards, plan, setup, observed, .. } = self;
        // A shard's own output may hold outcomes that are yet to be fetched.
        let output = channel.device.reuse(observed, size_of::<u32>() * shards[0].games.len())?;
        for shard in &*shards {
            let (params, input) = policy_input(channel, shard, &shard.games, policy, setup.games)?;
            let mut choose = shard.dispatch(pipeline, plan, setup, &shard.games, params);
            (choose.bindings.output, choose.bindings.input) = (output, &input);
            let mut work = Work::default();
            choose.record(&mut work);
            work.download(output, 0..size_of::<u32>() * shard.games.len());
            channel.run(&work, |bytes| {
                check_actions(
                    &check_report(bytes, choose.workgroups, policy)?,
                    policy,
                    &setup.rules,
                )?;
                let found: &[u32] = bytemuck::cast_slice(&bytes[REPORT_BYTES..]);
                let actions = actions[shard.games.clone()].iter_mut();
                actions.zip(found).for_each(|(action, &word)| *action = word as u8);
                Ok(())
            })?;
        }
        Ok(())
    }
}
