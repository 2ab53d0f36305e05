//! Steps with the caller's actions, sent each time or loaded beforehand.

use super::GpuEngine;
use super::params::StepParams;
use super::plan::Plan;
use super::shard::Shard;
use super::source::Kernel;
use crate::runtime::gpu::{
    Buffer, CHUNK_BYTES, Channel, Device, Pipeline, REPORT_BYTES, Report, Ticket, Work,
};
use crate::runtime::{Result, pieces};
use crate::snake::engine::{Setup, Tape};
use crate::snake::game::Outcome;
use std::ops::Range;

/// Limits on one submission, which keep it far from any watchdog.
const STEPS_PER_SUBMIT: usize = 1 << 26;
const DISPATCHES_PER_SUBMIT: usize = 256;

/// Some rows of actions, for the games of one shard.
type Rows<'a> = (&'a Shard, Range<usize>);

/// Records and submits dispatches of the step kernel.
struct Stepper<'a> {
    pipeline: &'a Pipeline,
    plan: &'a Plan,
    setup: &'a Setup,
}

impl<'a> Stepper<'a> {
    /// After `work`, steps by each of `rows`, which are a buffer and a byte in it. The results are
    /// the outcomes of every row if they are `wanted`, and then the report.
    fn submit(
        &self,
        channel: &mut Channel,
        mut work: Work<'a>,
        shard: &'a Shard,
        rows: impl Iterator<Item = (&'a Buffer, usize)>,
        wanted: bool,
    ) -> Result<Ticket> {
        let Self { pipeline, plan, setup } = self;
        work.clear(&shard.globals.buffer, 0..REPORT_BYTES);
        for (input, at) in rows {
            let params = StepParams { input_at: at as u32 };
            let mut step = shard.dispatch(pipeline, plan, setup, &shard.games, params);
            step.bindings.input = input;
            if plan.can_pause() {
                step.complete(channel, std::mem::take(&mut work))?;
            } else {
                step.add_to(&mut work);
            }
            if wanted {
                work.download(&shard.output, shard.outcomes());
            }
        }
        work.download(&shard.globals.buffer, 0..REPORT_BYTES);
        channel.submit(&work)
    }

    /// Checks the report in the results of [`submit`](Self::submit), and returns the outcomes.
    fn check<'b>(&self, (shard, rows): &Rows, results: &'b [u8]) -> Result<&'b [u8]> {
        let (outcomes, report) = results.split_at(results.len() - REPORT_BYTES);
        Report::check(report, rows.len() as u32 * self.plan.workgroups(shard.games.len()))?;
        Ok(outcomes)
    }

    /// The rows of a submission of at most `steps`. A step that can pause has one to itself.
    fn rows_at_once(&self, shards: &[Shard], steps: usize) -> usize {
        let most = if self.plan.can_pause() { 1 } else { DISPATCHES_PER_SUBMIT };
        (steps / shards[0].games.len()).clamp(1, most)
    }
}

/// Each shard in turn, a few rows at a time.
fn submissions(
    shards: &[Shard],
    rows: Range<usize>,
    at_once: usize,
) -> impl Iterator<Item = Rows<'_>> {
    pieces(rows, at_once)
        .flat_map(move |rows| shards.iter().map(move |shard| (shard, rows.clone())))
}

/// The bytes from one loaded row of a shard to the next, and the rows in each of its buffers.
fn spacing(device: &Device, tape: &Tape, shard: &Shard) -> (usize, usize) {
    let overlaps = tape.stride < shard.games.len();
    let stride = if overlaps { tape.stride } else { shard.row_bytes() };
    (stride, (device.max_binding() - shard.row_bytes()) / stride + 1)
}

impl GpuEngine {
    pub(super) fn step_sent(&mut self, actions: &[u8], outcomes: &mut [Outcome]) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Step)?;
        let Self { channel, shards, plan, setup, .. } = self;
        let (stepper, rows) = (Stepper { pipeline, plan, setup }, actions.len() / setup.games);
        let at_once = stepper.rows_at_once(shards, CHUNK_BYTES / size_of::<Outcome>()).min(rows);
        let several =
            (at_once > 1).then(|| channel.device.storage(at_once * shards[0].row_bytes()));
        let several = several.transpose()?;
        let part = |shard: &Shard, row: usize| {
            row * setup.games + shard.games.start..row * setup.games + shard.games.end
        };
        let submit = |channel: &mut Channel, (shard, rows): &Rows| {
            let (mut work, input) = (Work::default(), several.as_ref().unwrap_or(&shard.input));
            let starts = (0..rows.len()).map(|row| row * shard.row_bytes());
            for (row, at) in rows.clone().zip(starts.clone()) {
                work.upload(&actions[part(shard, row)], input, at);
            }
            stepper.submit(channel, work, shard, starts.map(|at| (input, at)), true)
        };
        let read = |sent: Rows, results: &[u8]| {
            let (found, (shard, rows)) = (stepper.check(&sent, results)?, sent);
            for (row, found) in rows.zip(found.chunks(shard.outcomes().len())) {
                bytemuck::cast_slice_mut(&mut outcomes[part(shard, row)]).copy_from_slice(found);
            }
            Ok(())
        };
        channel.overlap(submissions(shards, 0..rows, at_once.max(1)), submit, read)
    }

    pub(super) fn load(&mut self, tape: &Tape) -> Result<()> {
        let Self { channel, shards, .. } = self;
        let device = channel.device.clone();
        let mut load = |shard: &Shard, stride: usize, rows: Range<usize>| {
            let bytes = (rows.len() - 1) * stride + shard.games.len();
            let buffer = device.storage(bytes)?;
            if stride == tape.stride {
                let first = rows.start * stride + shard.games.start;
                return channel.write(&tape.actions[first..][..bytes], &buffer, 0).map(|()| buffer);
            }
            for some in
                pieces(rows.clone(), CHUNK_BYTES.div_ceil(stride).min(DISPATCHES_PER_SUBMIT))
            {
                let mut work = Work::default();
                for row in some {
                    let at = (row - rows.start) * stride;
                    work.upload(&tape.row(row)[shard.games.clone()], &buffer, at);
                }
                channel.run(&work, |_| Ok(()))?;
            }
            Ok(buffer)
        };
        // The old rows stay until all the new ones are in.
        let buffers = |shard| {
            let (stride, each) = spacing(&device, tape, shard);
            pieces(0..tape.rows(), each).map(|rows| load(shard, stride, rows)).collect()
        };
        let loaded: Vec<Vec<Buffer>> = shards.iter().map(buffers).collect::<Result<_>>()?;
        shards.iter_mut().zip(loaded).for_each(|(shard, loaded)| shard.loaded = loaded);
        Ok(())
    }

    pub(super) fn step_from_loaded(&mut self, tape: &Tape, rows: Range<usize>) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Step)?;
        let Self { channel, shards, plan, setup, .. } = self;
        let stepper = Stepper { pipeline, plan, setup };
        let submit = |channel: &mut Channel, (shard, rows): &Rows| {
            let (stride, each) = spacing(&channel.device, tape, shard);
            let rows = rows.clone().map(|row| row % tape.rows());
            let rows = rows.map(|row| (&shard.loaded[row / each], row % each * stride));
            stepper.submit(channel, Work::default(), shard, rows, false)
        };
        let read = |sent: Rows, results: &[u8]| stepper.check(&sent, results).map(drop);
        let at_once = stepper.rows_at_once(shards, STEPS_PER_SUBMIT);
        channel.overlap(submissions(shards, rows, at_once), submit, read)
    }

    pub(super) fn read_outcomes(&mut self, outcomes: &mut [Outcome]) -> Result<()> {
        let submit = |channel: &mut Channel, shard: &&Shard| {
            channel.submit(&Work::reading(&shard.output, shard.outcomes()))
        };
        let read = |shard: &Shard, found: &[u8]| {
            bytemuck::cast_slice_mut(&mut outcomes[shard.games.clone()]).copy_from_slice(found);
            Ok(())
        };
        self.channel.overlap(&self.shards, submit, read)
    }
}
