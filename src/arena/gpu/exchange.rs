//! A learner's whole step in one submission, with actions and results that stay on the device.

use super::GpuEngine;
use super::source::Kernel;
use crate::arena::exchange::{Exchange, Map, Preamble, Sharer};
use crate::device::{ALIGNMENT, Home, Shared, Work};
use crate::error::{Error, Result};
use crate::gpu::{Dispatch, REPORT_BYTES, Report};
use std::sync::Arc;

impl Sharer for GpuEngine {
    fn share(&mut self, map: &Map, preamble: &Preamble, home: Home) -> Result<Arc<Shared>> {
        if map.columns_end > self.channel.device.max_binding() {
            return Err(Error::Adapter(
                "this arena cannot share its memory: there are too many games for one buffer"
                    .into(),
            ));
        }
        let memory = Shared::new(&mut self.channel, map.end, home)?;
        self.channel.write(bytemuck::bytes_of(preamble), &memory.buffer, 0)?;
        Ok(memory)
    }

    fn exchange(
        &mut self,
        Exchange { memory, map }: &Exchange,
        moves: bool,
    ) -> Result<Option<usize>> {
        let steps = &[Kernel::Screen, Kernel::Learn][usize::from(!moves)..];
        let steps = steps.iter().map(|&it| self.pipeline(it)).collect::<Result<Vec<_>>>()?;
        let draws = map.drawings.iter().map(|(it, _)| self.pipeline(Kernel::Observe(*it)));
        let draws = draws.collect::<Result<Vec<_>>>()?;
        let Self { channel, floor, .. } = self;
        let (buffer, mut dispatches) = (&memory.buffer, Vec::new());
        for pipeline in &steps {
            for shard in &floor.shards {
                let mut dispatch = floor.dispatch(pipeline, shard, shard.games.len());
                (dispatch.job.output_at, dispatch.job.steps) =
                    (shard.games.start as u32, moves.into());
                dispatch.bindings.output = buffer.slice(..map.columns_end as u64);
                dispatches.push(dispatch);
            }
        }
        for ((observation, bytes), pipeline) in map.drawings.iter().zip(&draws) {
            let (device, each) = (&channel.device, bytes.len() / floor.setup.games);
            let at_once = (device.max_binding() - ALIGNMENT) / each;
            for (games, mut dispatch) in
                floor.drawings(&device.adapter, pipeline, *observation, at_once)
            {
                let [start, end] = [games.start, games.end].map(|game| bytes.start + game * each);
                dispatch.job.output_at = (start % ALIGNMENT / 4) as u32;
                dispatch.bindings.output =
                    buffer.slice((start - start % ALIGNMENT) as u64..end as u64);
                dispatches.push(dispatch);
            }
        }

        let mut work = Work::default();
        work.clear(buffer, 0..size_of::<u32>());
        work.clear(&floor.notes, 0..REPORT_BYTES);
        for &Dispatch { pipeline, bindings, job, workgroups } in &dispatches {
            work.dispatch(pipeline, bindings, job, workgroups);
        }
        work.download(&floor.notes, 0..REPORT_BYTES);
        work.download(buffer, 0..size_of::<u32>());
        memory.run(channel, work, |bytes| {
            Report::check(bytes, dispatches.iter().map(|dispatch| dispatch.workgroups).sum())?;
            let refusal: u32 = bytemuck::pod_read_unaligned(&bytes[REPORT_BYTES..]);
            Ok((refusal != 0).then_some(!refusal as usize))
        })
    }
}
