//! Whole games, to and from the device.

use super::source::Kernel;
use super::{Buffers, GpuEngine, Shard};
use crate::runtime::Result;
use crate::runtime::gpu::{REPORT_BYTES, Report, Work, params};

params! {
    TransferParams {
        /// The word of the input at which the games to store start, or 0 to fetch games.
        uploads_at: u32,
    }
}

/// Games of one shard that cross together.
struct Load<'a> {
    shard: &'a Shard,
    /// Where each is in the caller's list, and in the shard.
    items: Vec<usize>,
    indices: Vec<u32>,
}

impl Buffers {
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
        let pipeline = &self.pipeline(Kernel::Transfer)?;
        let Self { channel, buffers, .. } = self;
        let (each, out) = (buffers.setup.packing.bytes(), bytemuck::cast_slice_mut::<_, u8>(out));
        for Load { shard, items, indices } in buffers.loads(indices) {
            let (lanes, mut work) =
                (shard.games.start..shard.games.start + items.len(), Work::default());
            let dispatch =
                buffers.dispatch(pipeline, shard, &lanes, TransferParams { uploads_at: 0 });
            work.upload(bytemuck::cast_slice(&indices), &buffers.input, 0);
            dispatch.record(&mut work);
            work.download(&buffers.output, 0..items.len() * each);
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
        let pipeline = &self.pipeline(Kernel::Transfer)?;
        let Self { channel, buffers, .. } = self;
        let each = buffers.setup.packing.words;
        for Load { shard, items, indices: mut input } in buffers.loads(indices) {
            let (lanes, mut work) =
                (shard.games.start..shard.games.start + items.len(), Work::default());
            let params = TransferParams { uploads_at: input.len() as u32 };
            items.iter().for_each(|item| input.extend(&words[item * each..][..each]));
            work.upload(bytemuck::cast_slice(&input), &buffers.input, 0);
            buffers.dispatch(pipeline, shard, &lanes, params).complete(channel, work)?;
        }
        Ok(())
    }
}
