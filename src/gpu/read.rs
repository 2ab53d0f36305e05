//! Whole games to and from the device, observations and checksums.

use super::GpuEngine;
use super::job::{self, Job, REPORT_BYTES, Report};
use super::link::{Bindings, CHUNK_BYTES, Link};
use super::shard::{Shard, parts};
use super::source::Kernel;
use crate::engine::Look;
use crate::error::Result;
use crate::game::Game;
use std::ops::Range;

type Part<'a> = (&'a Shard, Range<usize>);

/// A part's games, counted within its shard.
fn local((shard, games): &Part) -> Range<usize> {
    games.start - shard.games.start..games.end - shard.games.start
}

impl GpuEngine {
    pub(super) fn read_games(&mut self, range: Range<usize>) -> Result<Vec<Game>> {
        let Self { device, link, shards, plan, .. } = self;
        let (size, mut games) = (plan.bytes_per_game(), Vec::with_capacity(range.len()));
        let send = |link: &mut Link, part: &Part| {
            let tiles = plan.tiles(&local(part));
            link.send_for(&part.0.state, tiles.start * size, tiles.len() * size)
        };
        let read = |part: Part, bytes: &[u8]| {
            let skipped = plan.tiles(&local(&part)).start;
            games.extend(
                local(&part).map(|index| plan.unpack(bytemuck::cast_slice(bytes), index - skipped)),
            );
            Ok(())
        };
        device.guard(|| link.overlap(parts(shards, range, CHUNK_BYTES / size), send, read))?;
        Ok(games)
    }

    pub(super) fn write_games(&mut self, first: usize, games: &[Game]) -> Result<()> {
        let Self { device, link, shards, plan, .. } = self;
        let size = plan.bytes_per_game();
        device.guard(|| {
            for part in parts(shards, first..first + games.len(), CHUNK_BYTES / size) {
                // Other games may share the tiles at either end.
                let (state, tiles) = (&part.0.state, plan.tiles(&local(&part)));
                let ticket = link.send_for(state, tiles.start * size, tiles.len() * size)?;
                let mut words: Vec<u32> =
                    link.open(ticket, |bytes| Ok(bytemuck::pod_collect_to_vec(bytes)))?;
                for (index, game) in local(&part).zip(&games[part.1.start - first..]) {
                    plan.pack(&mut words, index - tiles.start, game);
                }
                link.upload(state, tiles.start * size, bytemuck::cast_slice(&words))?;
            }
            link.finish()
        })
    }

    pub(super) fn draw(&mut self, look: &Look, out: &mut [u8]) -> Result<()> {
        let pipeline = self.pipeline(Kernel::Observe(look.observation))?;
        let settle = (look.restarts && self.plan.layout.in_place)
            .then(|| self.pipeline(Kernel::Reset))
            .transpose()?;
        let Self { device, link, shards, plan, setup, canvas, copy, .. } = self;
        let (bytes, sheet) = (look.observation.bytes(&setup.rules), plan.sheet(look.observation));
        let (size, max_workgroups) =
            (plan.bytes_per_game(), device.adapter.max_workgroups as usize);
        let at_once = (CHUNK_BYTES / bytes.max(size))
            .min(max_workgroups * sheet.games.min(plan.workgroup as usize))
            .min(look.range.len());
        let workgroups = |games: &Range<usize>| games.len().div_ceil(sheet.games) as u32;
        device.guard(|| {
            let output = &device
                .reuse(canvas, REPORT_BYTES + at_once.next_multiple_of(sheet.games) * bytes)?;
            // A part may begin and end inside a tile.
            let copied = plan.tiles(&(0..at_once + plan.tile() - 1)).len() * size;
            let copy = &device.reuse(copy, if settle.is_some() { copied } else { 0 })?;
            let send = |link: &mut Link, part: &Part| {
                let (shard, games) = part;
                let mut bindings = Bindings { output, ..shard.bindings() };
                let mut job = shard.job(setup, games);
                if !look.restarts {
                    job.restart = crate::game::Restart::Manual as u32;
                }
                if let Some(settle) = &settle {
                    // The ended games must stay as they are stored, so a copy is restarted.
                    let tiles = plan.tiles(&local(part));
                    let (from, bytes) = ((tiles.start * size) as u64, (tiles.len() * size) as u64);
                    link.encoder().copy_buffer_to_buffer(&shard.state, from, copy, 0, bytes);
                    (bindings.state, job.stored_at) = (copy, job.first - tiles.start as u32);
                    link.complete(
                        settle,
                        bindings,
                        Job { order: job::IF_DUE, ..job },
                        plan.workgroups(games.len()),
                    )?;
                }
                link.clear(output, if sheet.words == 0 { games.len() * bytes } else { 0 });
                let bindings = link.bind(bindings);
                link.dispatch(&pipeline, &bindings, job, workgroups(games))?;
                link.send_for(output, 0, REPORT_BYTES + games.len() * bytes)
            };
            let read = |(_, games): Part, parcel: &[u8]| {
                Report::check(parcel, workgroups(&games))?;
                let out =
                    &mut out[(games.start - look.range.start) * bytes..][..games.len() * bytes];
                out.copy_from_slice(&parcel[REPORT_BYTES..][..out.len()]);
                Ok(())
            };
            link.overlap(parts(shards, look.range.clone(), at_once), send, read)
        })
    }

    pub(super) fn hash(&mut self) -> Result<u64> {
        /// The cells that a dispatch may have to walk, which keeps it short.
        const CELLS_PER_DISPATCH: usize = 1 << 30;
        let pipeline = self.pipeline(Kernel::Checksum)?;
        let Self { device, link, shards, plan, setup, .. } = self;
        let at_once = CELLS_PER_DISPATCH / setup.rules.area() as usize;
        device.guard(|| {
            parts(shards, 0..setup.games, at_once).try_fold(0u64, |sum, (shard, games)| {
                let report = link.complete(
                    &pipeline,
                    shard.bindings(),
                    shard.job(setup, &games),
                    plan.workgroups(games.len()),
                )?;
                Ok(sum.wrapping_add(report.sums()[0]))
            })
        })
    }
}
