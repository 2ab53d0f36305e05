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
    places: Vec<usize>,
    indices: Vec<u32>,
}

impl Floor {
    fn loads(&self, indices: &[usize]) -> Vec<Load<'_>> {
        let size = self.shards[0].games.len();
        let at_once =
            self.input.size().min(self.output.size()) as usize / (self.setup.layout.bytes() + 4);
        let mut places = vec![Vec::new(); self.shards.len()];
        indices.iter().enumerate().for_each(|(place, index)| places[index / size].push(place));
        let mut loads = Vec::new();
        for (shard, places) in self.shards.iter().zip(places) {
            loads.extend(places.chunks(at_once).map(|places| Load {
                shard,
                places: places.to_vec(),
                indices: places.iter().map(|&place| (indices[place] % size) as u32).collect(),
            }));
        }
        loads
    }
}

impl GpuEngine {
    pub(super) fn download(&mut self, indices: &[usize], out: &mut [u32]) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Carry)?;
        let Self { channel, floor, .. } = self;
        let (each, out) = (floor.setup.layout.bytes(), bytemuck::cast_slice_mut::<_, u8>(out));
        for Load { shard, places, indices } in floor.loads(indices) {
            let (dispatch, mut work) =
                (floor.dispatch(pipeline, shard, places.len()), Work::default());
            work.upload(bytemuck::cast_slice(&indices), &floor.input, 0);
            dispatch.record(&mut work);
            work.download(&floor.output, 0..places.len() * each);
            channel.run(&work, |bytes| {
                for (place, game) in places.iter().zip(bytes[REPORT_BYTES..].chunks(each)) {
                    out[place * each..][..each].copy_from_slice(game);
                }
                Report::check(bytes, dispatch.workgroups)
            })?;
        }
        Ok(())
    }

    pub(super) fn upload(&mut self, indices: &[usize], words: &[u32]) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Carry)?;
        let Self { channel, floor, .. } = self;
        let each = floor.setup.layout.words;
        for Load { shard, places, indices: mut input } in floor.loads(indices) {
            let (mut dispatch, mut work) =
                (floor.dispatch(pipeline, shard, places.len()), Work::default());
            dispatch.job.input_at = input.len() as u32;
            places.iter().for_each(|place| input.extend(&words[place * each..][..each]));
            work.upload(bytemuck::cast_slice(&input), &floor.input, 0);
            dispatch.complete(channel, work)?;
        }
        Ok(())
    }
}
