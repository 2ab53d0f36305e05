//! Observations, drawn on the device and brought to the host a piece at a time.

use super::GpuEngine;
use super::job::{self, Dispatch, Job, REPORT_BYTES, Report};
use super::shard::{Part, parts};
use super::source::Kernel;
use crate::device::{Bindings, CHUNK_BYTES, Channel, Work};
use crate::engine::Look;
use crate::error::Result;
use crate::game::Restart;
use std::ops::Range;

impl GpuEngine {
    pub(super) fn draw(&mut self, look: &Look, out: &mut [u8]) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Observe(look.observation))?;
        let reset = (look.restarts && self.plan.layout.in_place)
            .then(|| self.pipeline(Kernel::Reset))
            .transpose()?;
        let Self { channel, shards, plan, setup, canvas, scratch, .. } = self;
        let (bytes, sheet) = (look.observation.bytes(&setup.rules), plan.sheet(look.observation));
        let device = &channel.device;
        let at_once = (CHUNK_BYTES / bytes.max(plan.bytes_per_game()))
            .min(device.adapter.max_workgroups as usize * sheet.games.min(plan.workgroup as usize))
            .clamp(1, look.range.len().max(1));
        let workgroups = |games: &Range<usize>| games.len().div_ceil(sheet.games) as u32;
        let output = device.reuse(canvas, at_once.next_multiple_of(sheet.games) * bytes)?;
        // A part may begin and end inside a tile.
        let copied = plan.tile_bytes(&(0..at_once + plan.tile() - 1)).len();
        let scratch = device.reuse(scratch, if reset.is_some() { copied } else { 0 })?;

        let submit = |channel: &mut Channel, (shard, games): &Part| {
            let (bindings, job) = (
                Bindings { output: output.slice(..), ..shard.bindings() },
                shard.job(setup, games),
            );
            let mut draw = Dispatch { pipeline, bindings, job, workgroups: workgroups(games) };
            if !look.restarts {
                draw.job.restart = Restart::Manual as u32;
            }
            if let Some(pipeline) = &reset {
                // The ended games must stay as they are stored, so a copy is restarted.
                let (mut work, local) = (Work::default(), shard.local(games));
                work.copy(&shard.state, plan.tile_bytes(&local), scratch, 0);
                draw.bindings.state = scratch;
                draw.job.stored_at -= plan.tiles(&local).start as u32;
                let job = Job { reset: job::IF_DUE, ..draw.job };
                let workgroups = plan.workgroups(games.len());
                Dispatch { pipeline, job, workgroups, ..draw }.complete(channel, work)?;
            }
            let mut work = Work::default();
            if sheet.words == 0 {
                work.clear(output, 0..games.len() * bytes);
            }
            draw.record(&mut work);
            work.download(output, 0..games.len() * bytes);
            channel.submit(&work)
        };
        let read = |(_, games): Part, found: &[u8]| {
            Report::check(found, workgroups(&games))?;
            let out = &mut out[(games.start - look.range.start) * bytes..][..games.len() * bytes];
            out.copy_from_slice(&found[REPORT_BYTES..][..out.len()]);
            Ok(())
        };
        channel.overlap(parts(shards, look.range.clone(), at_once), submit, read)
    }
}
