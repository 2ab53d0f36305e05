//! Steps with the caller's actions, sent each time or loaded beforehand.

use super::GpuEngine;
use super::job::{Job, REPORT_BYTES, Report};
use super::link::{Bindings, CHUNK_BYTES, Link, Ticket};
use super::plan::Plan;
use super::shard::Shard;
use super::source::Kernel;
use crate::engine::{Setup, pieces};
use crate::error::Result;
use crate::game::Outcome;
use std::ops::Range;
use wgpu::{Buffer, ComputePipeline};

/// Limits on one submission, which keep it far from any watchdog.
const STEPS_PER_SUBMIT: usize = 1 << 26;
const DISPATCHES_PER_SUBMIT: usize = 256;

/// Records and sends dispatches of the step kernel.
struct Stepper<'a> {
    pipeline: ComputePipeline,
    plan: &'a Plan,
    setup: &'a Setup,
}

impl Stepper<'_> {
    /// Steps by each of `rows`, which are a buffer and a row in it. The parcel has the outcomes of
    /// every row if they are `wanted`, and then the report.
    fn send<'b>(
        &self,
        link: &mut Link,
        shard: &'b Shard,
        rows: impl ExactSizeIterator<Item = (&'b Buffer, usize)>,
        wanted: bool,
    ) -> Result<Ticket> {
        let outcome_bytes = if wanted { size_of::<Outcome>() * shard.games.len() } else { 0 };
        let workgroups = self.plan.workgroups(shard.games.len());
        let job = |row: usize| Job {
            input_at: (row * shard.row_bytes() / 4) as u32,
            ..shard.job(self.setup, &shard.games)
        };
        let mut rows = rows.peekable();
        if self.plan.can_pause() {
            // Any step may need more dispatches, so they come one at a time.
            let (input, row) = rows.next().expect("there is a row");
            link.complete(
                &self.pipeline,
                Bindings { input, ..shard.bindings() },
                job(row),
                workgroups,
            )?;
            let mut parcel = link.parcel(outcome_bytes + REPORT_BYTES)?;
            link.collect(&mut parcel, &shard.output, REPORT_BYTES, outcome_bytes);
            link.collect(&mut parcel, &shard.output, 0, REPORT_BYTES);
            return Ok(link.send(parcel));
        }
        let mut parcel = link.parcel(rows.len() * outcome_bytes + REPORT_BYTES)?;
        link.clear(&shard.output, 0);
        while let Some(&(input, _)) = rows.peek() {
            let bindings = link.bind(Bindings { input, ..shard.bindings() });
            while let Some((_, row)) = rows.next_if(|&(next, _)| next == input) {
                link.dispatch(&self.pipeline, &bindings, job(row), workgroups)?;
                link.collect(&mut parcel, &shard.output, REPORT_BYTES, outcome_bytes);
            }
        }
        link.collect(&mut parcel, &shard.output, 0, REPORT_BYTES);
        Ok(link.send(parcel))
    }

    /// Checks the report of what [`send`](Self::send) sent, and returns the outcomes.
    fn check<'b>(&self, shard: &Shard, rows: usize, parcel: &'b [u8]) -> Result<&'b [u8]> {
        let (outcomes, report) = parcel.split_at(parcel.len() - REPORT_BYTES);
        Report::check(report, rows as u32 * self.plan.workgroups(shard.games.len()))?;
        Ok(outcomes)
    }

    /// Cuts the work into submissions of at most `steps`: each shard in turn, a few rows at a time.
    fn submissions<'b>(
        &self,
        shards: &'b [Shard],
        rows: Range<usize>,
        steps: usize,
    ) -> impl Iterator<Item = (&'b Shard, Range<usize>)> + use<'b> {
        let most = if self.plan.can_pause() { 1 } else { DISPATCHES_PER_SUBMIT };
        let at_once = (steps / shards[0].games.len()).clamp(1, most);
        pieces(rows, at_once)
            .flat_map(move |rows| shards.iter().map(move |shard| (shard, rows.clone())))
    }
}

impl GpuEngine {
    pub(super) fn step_sent(&mut self, actions: &[u8], outcomes: &mut [Outcome]) -> Result<()> {
        let pipeline = self.pipeline(Kernel::Step)?;
        let Self { device, link, shards, plan, setup, .. } = self;
        let (stepper, games) = (Stepper { pipeline, plan, setup }, setup.games);
        let part = |shard: &Shard, row: usize| {
            row * games + shard.games.start..row * games + shard.games.end
        };
        let send = |link: &mut Link, (shard, rows): &(&Shard, Range<usize>)| {
            let input = match rows.len() {
                1 => shard.input.clone(),
                rows => device
                    .storage(rows * shard.row_bytes())
                    .map_err(|error| device.failure(error))?,
            };
            for (place, row) in rows.clone().enumerate() {
                link.upload(&input, place * shard.row_bytes(), &actions[part(shard, row)])?;
            }
            stepper.send(link, shard, (0..rows.len()).map(|place| (&input, place)), true)
        };
        let read = |(shard, rows): (&Shard, Range<usize>), parcel: &[u8]| {
            let found = stepper.check(shard, rows.len(), parcel)?;
            for (row, found) in rows.zip(found.chunks(size_of::<Outcome>() * shard.games.len())) {
                bytemuck::cast_slice_mut(&mut outcomes[part(shard, row)]).copy_from_slice(found);
            }
            Ok(())
        };
        let submissions = stepper.submissions(
            shards,
            0..actions.len() / games,
            CHUNK_BYTES / size_of::<Outcome>(),
        );
        device.guard(|| link.overlap(submissions, send, read))
    }

    pub(super) fn load(&mut self, actions: &[u8]) -> Result<()> {
        let Self { device, link, shards, setup, .. } = self;
        let rows = actions.len() / setup.games;
        let mut load = |shard: &Shard, rows: Range<usize>| {
            let buffer = device.storage(rows.len() * shard.row_bytes())?;
            for (place, row) in rows.enumerate() {
                link.upload(
                    &buffer,
                    place * shard.row_bytes(),
                    &actions[row * setup.games..][shard.games.clone()],
                )?;
                if (place + 1) % DISPATCHES_PER_SUBMIT == 0 {
                    link.finish()?;
                }
            }
            link.finish().map(|()| buffer)
        };
        // The old rows stay until all the new ones are in.
        let loaded: Vec<Vec<Buffer>> = device.guard(|| {
            let buffers = |shard| {
                pieces(0..rows, rows_per_buffer(device, shard))
                    .map(|rows| load(shard, rows))
                    .collect()
            };
            shards.iter().map(buffers).collect()
        })?;
        shards.iter_mut().zip(loaded).for_each(|(shard, loaded)| shard.loaded = loaded);
        Ok(())
    }

    pub(super) fn step_from_loaded(
        &mut self,
        loaded_rows: usize,
        rows: Range<usize>,
    ) -> Result<()> {
        let pipeline = self.pipeline(Kernel::Step)?;
        let Self { device, link, shards, plan, setup, .. } = self;
        let stepper = Stepper { pipeline, plan, setup };
        let send = |link: &mut Link, (shard, rows): &(&Shard, Range<usize>)| {
            let each = rows_per_buffer(device, shard);
            let rows = rows.clone().map(|row| row % loaded_rows);
            stepper.send(
                link,
                shard,
                rows.map(|row| (&shard.loaded[row / each], row % each)),
                false,
            )
        };
        let read = |(shard, rows): (&Shard, Range<usize>), parcel: &[u8]| {
            stepper.check(shard, rows.len(), parcel).map(drop)
        };
        device
            .guard(|| link.overlap(stepper.submissions(shards, rows, STEPS_PER_SUBMIT), send, read))
    }

    pub(super) fn read_outcomes(&mut self, outcomes: &mut [Outcome]) -> Result<()> {
        let send = |link: &mut Link, shard: &&Shard| {
            link.send_for(&shard.output, REPORT_BYTES, size_of::<Outcome>() * shard.games.len())
        };
        let read = |shard: &Shard, found: &[u8]| {
            bytemuck::cast_slice_mut(&mut outcomes[shard.games.clone()]).copy_from_slice(found);
            Ok(())
        };
        self.device.guard(|| self.link.overlap(&self.shards, send, read))
    }
}

fn rows_per_buffer(device: &super::device::Device, shard: &Shard) -> usize {
    device.max_binding() / shard.row_bytes()
}
