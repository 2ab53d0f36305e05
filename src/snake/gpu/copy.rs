//! Copies games within the device. Only their indices come from the host.

use super::GpuEngine;
use super::params::{CopyParams, Dispatch};
use super::plan::Plan;
use super::shard::Shard;
use super::source::Kernel;
use crate::runtime::gpu::{
    Bindings, Buffer, CHUNK_BYTES, Channel, Pipeline, REPORT_BYTES, Report, Work,
};
use crate::runtime::random::Streams;
use crate::runtime::{Result, memory, pieces, require};
use crate::snake::engine::{Copying, Setup};
use std::ops::Range;

/// The most bytes of games that one dispatch moves, which keeps it short.
const LOAD_BYTES: usize = 256 << 20;

/// What a dispatch of `shaders/snake/kernels/copy.wgsl` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub(super) enum Stage {
    /// From the sources to the rows.
    Lift,
    /// From the rows to the targets.
    Lay,
    /// Starts the next episode of the targets that have ended.
    Restart,
    /// Gives the targets new streams.
    Reseed,
}

impl Stage {
    /// The lanes that share a game. A board in place has a lane for every few words.
    pub fn sharers(self, plan: &Plan) -> usize {
        match self {
            Self::Lift | Self::Lay if plan.layout.in_place => plan.words().div_ceil(8).min(1 << 16),
            Self::Lift | Self::Lay | Self::Restart | Self::Reseed => 1,
        }
    }

    fn workgroups(self, plan: &Plan, load: &Load) -> u32 {
        plan.workgroups(load.copies * self.sharers(plan))
    }
}

/// The size of the shader's `ROW` of pieces.
fn row_bytes(plan: &Plan) -> usize {
    plan.bytes_per_game() + if plan.layout.in_place { 8 } else { 16 }
}

/// The copies that one dispatch makes. Their targets are all in one shard.
pub(super) struct Load {
    shard: usize,
    /// The targets, or the whole shard if they are listed.
    games: Range<usize>,
    copies: usize,
    /// The sources, and then the targets if they are listed.
    indices: Vec<u32>,
    input: Buffer,
    rows: Buffer,
}

impl GpuEngine {
    pub(super) fn copy(&mut self, copying: &Copying, origin: Option<&mut Self>) -> Result<()> {
        // All that can run out of memory comes before the first game is written.
        let loads = self.loads(copying.sources, copying.targets, origin.as_deref())?;
        if self.setup.streams.are_consecutive() {
            self.upload_streams(self.setup.listed_streams()?)?;
        }
        self.lift(&loads, origin.as_deref())?;
        self.setup.streams = Streams::OnDevice;
        self.do_stage(Stage::Lay, &loads, 0)?;
        if copying.restarts {
            self.do_stage(Stage::Restart, &loads, 0)?;
        }
        copying.reseeds.map_or(Ok(()), |first| self.do_stage(Stage::Reseed, &loads, first))
    }

    /// Sorts copies by their target's shard, and makes room for them all on the device.
    pub(super) fn loads(
        &mut self,
        sources: &[usize],
        targets: Option<&[usize]>,
        origin: Option<&Self>,
    ) -> Result<Vec<Load>> {
        let Self { channel, shards, plan, setup, transit, .. } = self;
        let device = &channel.device;
        let games = setup.games.max(origin.map_or(0, |origin| origin.setup.games));
        require!(
            u32::try_from(games).is_ok(),
            "the gpu backend copies games only in batches of fewer than 2^32: use fewer"
        );
        let rows_in_host = usize::from(device.adapter.shares_host_memory()) * row_bytes(plan);
        let grows = transit.first().is_none_or(|[_, rows]| rows.is_none());
        memory::check(sources.len(), 24 + usize::from(grows) * rows_in_host)?;
        let workgroup = origin.map_or(plan.workgroup, |it| it.plan.workgroup.min(plan.workgroup));
        let lanes = device.adapter.max_workgroups as usize * workgroup as usize;
        let at_once = (LOAD_BYTES.min(device.max_binding()) / row_bytes(plan))
            .min(lanes / Stage::Lift.sharers(plan))
            .clamp(1, CHUNK_BYTES / size_of::<[u32; 2]>());

        let mut loads = Vec::new();
        let mut add = |shard, games, copies: usize, indices: Vec<u32>| -> Result<()> {
            transit.resize_with(transit.len().max(loads.len() + 1), Default::default);
            let [input, rows] = &mut transit[loads.len()];
            let input = device.reuse(input, size_of_val(&indices[..]))?.clone();
            let rows = device.reuse(rows, copies * row_bytes(plan))?.clone();
            loads.push(Load { shard, games, copies, indices, input, rows });
            Ok(())
        };
        let mut listed = vec![Vec::new(); shards.len()];
        for (&source, &target) in sources.iter().zip(targets.unwrap_or_default()) {
            let shard = shards.partition_point(|shard| shard.games.end <= target);
            listed[shard].push([source as u32, target as u32]);
        }
        for (number, (shard, pairs)) in shards.iter().zip(listed).enumerate() {
            for pairs in pairs.chunks(at_once) {
                let indices = (0..2).flat_map(|side| pairs.iter().map(move |pair| pair[side]));
                add(number, shard.games.clone(), pairs.len(), indices.collect())?;
            }
            for games in pieces(shard.games.clone(), at_once).filter(|_| targets.is_none()) {
                let indices = sources[games.clone()].iter().map(|&source| source as u32);
                add(number, games.clone(), games.len(), indices.collect())?;
            }
        }
        Ok(loads)
    }

    /// Fills the rows of the loads, from every shard that has some of their sources.
    pub(super) fn lift(&mut self, loads: &[Load], origin: Option<&Self>) -> Result<()> {
        let pipeline = &origin.unwrap_or(self).pipeline(Kernel::Copy(Stage::Lift))?;
        let (shards, plan, setup) = match origin {
            Some(origin) => (&origin.shards, &origin.plan, &origin.setup),
            None => (&self.shards, &self.plan, &self.setup),
        };
        let submit = |channel: &mut Channel, load: &&Load| {
            let mut work = Work::default();
            work.upload(bytemuck::cast_slice(&load.indices), &load.input, 0);
            let sources = load.indices[..load.copies].iter().copied();
            let (lowest, highest) = match shards.len() {
                1 => (0, 0),
                _ => sources.fold((u32::MAX, 0), |(low, high), at| (low.min(at), high.max(at))),
            };
            for shard in shards.iter().filter(|shard| {
                shard.games.start <= highest as usize && shard.games.end > lowest as usize
            }) {
                load.dispatch(Stage::Lift, pipeline, plan, setup, shard).record(&mut work);
            }
            channel.submit(&work)
        };
        self.channel.overlap(loads, submit, |load, reports| {
            let workgroups = Stage::Lift.workgroups(plan, load);
            reports.chunks(REPORT_BYTES).try_for_each(|it| Report::check(it, workgroups).map(drop))
        })
    }

    /// A stage that works on the targets. New streams count from `first`, which is game 0's.
    pub(super) fn do_stage(&mut self, stage: Stage, loads: &[Load], first: u64) -> Result<()> {
        let pipeline = &self.pipeline(Kernel::Copy(stage))?;
        let Self { channel, shards, plan, setup, .. } = self;
        for load in loads {
            let mut dispatch = load.dispatch(stage, pipeline, plan, setup, &shards[load.shard]);
            if stage == Stage::Reseed {
                dispatch.shard.stream = first.wrapping_add(load.games.start as u64);
            }
            dispatch.complete(channel, Work::default())?;
        }
        Ok(())
    }
}

impl Load {
    /// A stage over a shard of sources, or over that of the targets.
    fn dispatch<'a>(
        &'a self,
        stage: Stage,
        pipeline: &'a Pipeline,
        plan: &Plan,
        setup: &Setup,
        shard: &'a Shard,
    ) -> Dispatch<'a, CopyParams> {
        let (games, indices_at) = match stage {
            Stage::Lift => (&shard.games, 0),
            _ => (&self.games, (self.indices.len() - self.copies) as u32),
        };
        let params =
            CopyParams { copies: self.copies as u32, indices_at, first_index: games.start as u32 };
        let dispatch = shard.dispatch(pipeline, plan, setup, games, params);
        let bindings = Bindings { output: &self.rows, input: &self.input, ..dispatch.bindings };
        Dispatch { bindings, workgroups: stage.workgroups(plan, self), ..dispatch }
    }
}
