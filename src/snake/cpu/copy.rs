//! Copies games by way of rows: the twin of `shaders/snake/kernels/copy.wgsl`.

use super::context::Context;
use super::rows::row_digits;
use super::span::{Aligned, Span, Store};
use super::task::share;
use super::{CpuEngine, respawn};
use crate::runtime::random::Streams;
use crate::runtime::simd::{Vectors, Workers};
use crate::runtime::{Result, memory};
use crate::snake::engine::Copying;
use crate::snake::game::Status;
use std::ops::Range;

/// A narrow game is lifted so many times as fast with its neighbours as alone.
const GAIN_OF_SQUARES: usize = 4;

impl<V: Vectors> CpuEngine<V> {
    pub(super) fn copy(&mut self, copying: &Copying, mut origin: Option<&mut Self>) -> Result<()> {
        let Self { context, store, workers, rows, .. } = self;
        if let Some((sources, targets)) = sorted(copying, store.games)? {
            let targets = (targets.len() < store.games).then_some(&targets[..]);
            return self.copy(&Copying { sources: &sources, targets, ..*copying }, origin);
        }
        let (sources, simd) = (copying.sources, context.simd);
        let from = origin.as_mut().map_or(&mut *store, |origin| &mut origin.store);
        let (rows, picks) = lift(simd, workers, from, sources, rows)?;
        let picks = picks.as_deref().unwrap_or(sources);
        let from = origin.map_or(&*context, |origin| &origin.context);
        let lay = |span: &mut Span<V>, copies: Range<usize>| {
            span.lay(simd, rows, &picks[copies.clone()]);
            if copying.restarts {
                restart(from, span, &sources[copies]);
            }
        };

        if let Some(targets) = copying.targets {
            // All that can fail comes before the first game is written.
            let (streams, listed) =
                (copying.streams(&from.setup)?, context.setup.listed_streams()?);
            runs(targets).for_each(|(games, copies)| lay(&mut store.span(games), copies));
            context.setup.streams = listed;
            return context.setup.assign_streams(Some(targets), streams);
        }
        // New streams for all the games are consecutive, and need no list.
        let mut streams: Vec<u64> =
            memory::zeroed(if copying.reseeds.is_some() { 0 } else { store.games })?;
        let (cost, out) = (cost::<V>(store), bytemuck::cast_slice_mut(&mut streams));
        share(workers, store.span(0..store.games), cost, out, &mut [], &|chunk, out, _, _| {
            lay(chunk, chunk.range.clone());
            let out = out.as_chunks_mut().0.iter_mut().zip(&sources[chunk.range.clone()]);
            out.for_each(|(out, &source)| *out = from.setup.streams.get(source).to_ne_bytes());
            Ok(())
        })?;
        context.setup.streams =
            copying.reseeds.map_or(Streams::Each(streams.into()), Streams::From);
        Ok(())
    }
}

/// The sources and the targets in the order of the targets, if enough of those share a block.
fn sorted(copying: &Copying, games: usize) -> Result<Option<(Vec<usize>, Vec<usize>)>> {
    const GAMES_PER_TARGET: usize = 16;
    let is_dense = |targets: &&[usize]| targets.len() * GAMES_PER_TARGET >= games;
    let Some(targets) = copying.targets.filter(is_dense).filter(|it| !it.is_sorted()) else {
        return Ok(None);
    };
    let mut sources = memory::reserved(games)?;
    sources.resize(games, usize::MAX);
    targets.iter().zip(copying.sources).for_each(|(&target, &source)| sources[target] = source);
    let mut targets = memory::reserved(targets.len())?;
    targets.extend((0..games).filter(|&game| sources[game] != usize::MAX));
    sources.retain(|&source| source != usize::MAX);
    Ok(Some((sources, targets)))
}

/// A rough cost of moving one game.
fn cost<V: Vectors>(store: &Store) -> usize {
    row_digits::<V>(store.layout) * size_of::<V::Digit>() / 8
}

type Lifted<'a, V> = (&'a [<V as Vectors>::Digit], Option<Vec<usize>>);

/// Makes rows of the `sources` in `room`, and tells which is each one's. With `None`, there is a
/// row for every game of the store.
fn lift<'a, V: Vectors>(
    simd: V,
    workers: &Workers,
    store: &mut Store,
    sources: &[usize],
    room: &'a mut Vec<Aligned>,
) -> Result<Lifted<'a, V>> {
    let takes_all = sources.len() * if V::IS_NARROW { GAIN_OF_SQUARES } else { 1 } >= store.games;
    let (count, digits) =
        (if takes_all { store.games } else { sources.len() }, row_digits::<V>(store.layout));
    let needed = (count * digits * size_of::<V::Digit>()).div_ceil(size_of::<Aligned>());
    if room.len() < needed {
        *room = Vec::new();
        *room = memory::zeroed(needed)?;
    }
    let rows: &mut [V::Digit] = &mut bytemuck::cast_slice_mut(room)[..count * digits];
    if takes_all {
        let (cost, out) = (cost::<V>(store), bytemuck::cast_slice_mut(rows));
        share(workers, store.span(0..store.games), cost, out, &mut [], &|chunk, out, _, _| {
            chunk.lift(simd, bytemuck::cast_slice_mut(out));
            Ok(())
        })?;
        return Ok((rows, None));
    }
    for (games, copies) in runs(sources) {
        store.span(games).lift(simd, &mut rows[copies.start * digits..]);
    }
    let mut picks = memory::reserved(count)?;
    picks.extend(0..count);
    Ok((rows, Some(picks)))
}

/// Each run of consecutive games in `indices`, and its places there.
fn runs(indices: &[usize]) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    indices.chunk_by(|&a, &b| a + 1 == b).scan(0, |end, run| {
        *end += run.len();
        Some((run[0]..run[0] + run.len(), *end - run.len()..*end))
    })
}

/// Starts the next episode of the ended games of a span, as their `sources` will.
fn restart<V: Vectors>(origin: &Context<V>, span: &mut Span<V>, sources: &[usize]) {
    for (slot, &source) in span.slots().zip(sources) {
        let game = span.game(slot).header();
        if game.status != Status::Alive as u32 {
            respawn::start(origin, span, slot, source, game.episode.wrapping_add(1));
        }
    }
}
