//! Whole games and their streams: to and from the device, resets and checksums.

use super::GpuEngine;
use super::params::{ChecksumParams, FROM_INPUT, ResetParams};
use super::shard::{Globals, Part, Shard};
use super::source::Kernel;
use crate::runtime::gpu::{CHUNK_BYTES, Channel, TABLES_AT, Work, parts};
use crate::runtime::random::Streams;
use crate::runtime::{Result, memory};
use crate::snake::engine::{Resets, Setup};
use crate::snake::game::Game;
use std::ops::Range;

impl GpuEngine {
    pub(super) fn read_games(&mut self, range: Range<usize>) -> Result<Vec<Game>> {
        let Self { channel, shards, plan, .. } = self;
        let mut found = Vec::with_capacity(range.len());
        let submit = |channel: &mut Channel, (shard, games): &Part| {
            channel.submit(&Work::reading(&shard.state, plan.tile_bytes(&shard.local(games))))
        };
        let read = |(shard, games): Part, bytes: &[u8]| {
            let (tiles, local) = (bytemuck::cast_slice(bytes), shard.local(&games));
            let skipped = plan.tiles(&local).start;
            found.extend(local.map(|index| plan.unpack(tiles, index - skipped)));
            Ok(())
        };
        channel.overlap(parts(shards, range, CHUNK_BYTES / plan.bytes_per_game()), submit, read)?;
        Ok(found)
    }

    pub(super) fn write_games(&mut self, first: usize, new: &[Game]) -> Result<()> {
        let Self { channel, shards, plan, .. } = self;
        let at_once = CHUNK_BYTES / plan.bytes_per_game();
        for (shard, games) in parts(shards, first..first + new.len(), at_once) {
            // Other games may share the tiles at either end.
            let local = shard.local(&games);
            let (bytes, skipped) = (plan.tile_bytes(&local), plan.tiles(&local).start);
            let mut tiles: Vec<u32> = Vec::with_capacity(bytes.len() / 4);
            channel.read(&shard.state, bytes.clone(), |old| {
                tiles.extend_from_slice(bytemuck::cast_slice(old));
            })?;
            for (index, game) in local.zip(&new[games.start - first..]) {
                plan.pack(&mut tiles, index - skipped, game);
            }
            channel.write(bytemuck::cast_slice(&tiles), &shard.state, bytes.start)?;
        }
        Ok(())
    }

    pub(super) fn upload_streams(&mut self, streams: Streams) -> Result<()> {
        self.set_up(Setup { streams, ..self.setup.clone() })
    }

    /// Takes a setup with other streams or levels.
    pub(super) fn set_up(&mut self, setup: Setup) -> Result<()> {
        // The old globals stay until all the new ones are in.
        let globals = |shard: &Shard| Globals::new(&mut self.channel, &setup, &shard.games);
        let globals = self.shards.iter().map(globals).collect::<Result<Vec<_>>>()?;
        self.shards.iter_mut().zip(globals).for_each(|(shard, globals)| shard.globals = globals);
        self.setup = setup;
        Ok(())
    }

    pub(super) fn download_streams(&mut self) -> Result<()> {
        let Streams::OnDevice = self.setup.streams else { return Ok(()) };
        let mut streams = memory::reserved(self.setup.games)?;
        for shard in &self.shards {
            let table = TABLES_AT..TABLES_AT + size_of::<u64>() * shard.games.len();
            self.channel.read(&shard.globals.buffer, table, |bytes| {
                streams.extend(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes));
            })?;
        }
        self.setup.streams = Streams::Each(streams.into());
        Ok(())
    }

    pub(super) fn start_episodes(&mut self, resets: Resets) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Reset)?;
        let Self { channel, shards, plan, setup, .. } = self;
        // A buffer is zeroed in the first submission that uses it, so each shard has its own.
        for shard in shards {
            let mut work = Work::default();
            let reset = match resets {
                Resets::All(reset) => reset as u32,
                Resets::Each(resets) => {
                    work.upload(
                        bytemuck::cast_slice(&resets[shard.games.clone()]),
                        &shard.input,
                        0,
                    );
                    FROM_INPUT
                }
            };
            let params = ResetParams { reset };
            shard.dispatch(pipeline, plan, setup, &shard.games, params).complete(channel, work)?;
        }
        Ok(())
    }

    pub(super) fn hash(&mut self) -> Result<u64> {
        /// The cells that a dispatch may have to walk, which keeps it short.
        const CELLS_PER_DISPATCH: usize = 1 << 30;
        let pipeline = &self.pipeline(Kernel::Checksum)?;
        let Self { channel, shards, plan, setup, .. } = self;
        let at_once = CELLS_PER_DISPATCH / setup.rules.area() as usize;
        parts(shards, 0..setup.games, at_once).try_fold(0u64, |sum, (shard, games)| {
            let params = ChecksumParams { number: setup.number(games.start) };
            let dispatch = shard.dispatch(pipeline, plan, setup, &games, params);
            Ok(sum.wrapping_add(dispatch.complete(channel, Work::default())?.sums()[0]))
        })
    }
}
