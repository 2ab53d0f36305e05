//! Whole games, to and from the device.

use super::source::Kernel;
use super::{Floor, GpuEngine, Shard};
use crate::device::Work;
use crate::error::Result;
use crate::gpu::{REPORT_BYTES, Report};

/// Games of one shard that cross together.
struct Load<'a> {
    shard: &'a Shard,
    /// Where each is in the caller's list, and in the shard.
    items: Vec<usize>,
    indices: Vec<u32>,
}

impl Floor {
    fn loads(&self, indices: &[usize]) -> Vec<Load<'_>> {
        let size = self.shards[0].games.len();
        let at_once = self.input.size().min(self.output.size()) / (self.setup.packing.bytes() + 4);
        let mut items = vec![Vec::new(); self.shards.len()];
        indices.iter().enumerate().for_each(|(item, index)| items[index / size].push(item));
        let mut loads = Vec::new();
        for (shard, items) in self.shards.iter().zip(items) {
            loads.extend(items.chunks(at_once).map(|items| Load {
                shard,
                items: items.to_vec(),
                indices: items.iter().map(|&item| (indices[item] % size) as u32).collect(),
            }));
        }
        loads
    }
}

impl GpuEngine {
    pub(super) fn download(&mut self, indices: &[usize], out: &mut [u32]) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Carry)?;
        let Self { channel, floor, .. } = self;
        let (each, out) = (floor.setup.packing.bytes(), bytemuck::cast_slice_mut::<_, u8>(out));
        for Load { shard, items, indices } in floor.loads(indices) {
            let (dispatch, mut work) =
                (floor.dispatch(pipeline, shard, items.len()), Work::default());
            work.upload(bytemuck::cast_slice(&indices), &floor.input, 0);
            dispatch.record(&mut work);
            work.download(&floor.output, 0..items.len() * each);
            channel.run(&work, |bytes| {
                for (item, game) in items.iter().zip(bytes[REPORT_BYTES..].chunks(each)) {
                    out[item * each..][..each].copy_from_slice(game);
                }
                Report::check(bytes, dispatch.workgroups)
            })?;
        }
        Ok(())
    }

    pub(super) fn upload(&mut self, indices: &[usize], words: &[u32]) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Carry)?;
        let Self { channel, floor, .. } = self;
        let each = floor.setup.packing.words;
        for Load { shard, items, indices: mut input } in floor.loads(indices) {
            let (mut dispatch, mut work) =
                (floor.dispatch(pipeline, shard, items.len()), Work::default());
            dispatch.job.input_at = input.len() as u32;
            items.iter().for_each(|item| input.extend(&words[item * each..][..each]));
            work.upload(bytemuck::cast_slice(&input), &floor.input, 0);
            dispatch.complete(channel, work)?;
        }
        Ok(())
    }
}
