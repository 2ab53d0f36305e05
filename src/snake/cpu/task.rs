//! Shares a call's games, and the room for their results, between threads.

use super::observe::Outs;
use super::span::Span;
use crate::runtime::Result;
use crate::runtime::simd::{CHUNK, Vectors, Workers, lock};
use crate::snake::game::Observation;
use std::sync::Mutex;

const TASKS_PER_THREAD: usize = 8;

/// Work on one chunk, with its results. Its observations come after so many games of the `Outs`.
pub(super) type Work<'a, V> =
    &'a (dyn Fn(&mut Span<V>, &mut [u8], Outs, usize) -> Result<()> + Sync);

struct Task<'a, V: Vectors> {
    span: Span<'a, V>,
    results: &'a mut [u8],
    outs: Vec<(Observation, &'a mut [u8])>,
}

/// Takes the part of `items` that belongs to the first `games` of `all`.
fn part<'a, T>(items: &mut &'a mut [T], games: usize, all: usize) -> &'a mut [T] {
    items.split_off_mut(..items.len() / all * games).unwrap_or_default()
}

impl<V: Vectors> Task<'_, V> {
    /// As [`Span::take`].
    fn take(&mut self, games: usize) -> Option<Self> {
        let (all, span) = (self.span.range.len(), self.span.take(games)?);
        let games = span.range.len();
        let outs =
            self.outs.iter_mut().map(|(observation, out)| (*observation, part(out, games, all)));
        Some(Self { span, outs: outs.collect(), results: part(&mut self.results, games, all) })
    }
}

/// Does `work` on every chunk. `nanoseconds` is a rough cost for one game, and `results` has as
/// many bytes for each game, or none.
pub(super) fn share<V: Vectors>(
    workers: &Workers,
    span: Span<V>,
    nanoseconds: usize,
    results: &mut [u8],
    outs: Outs,
    work: Work<V>,
) -> Result<()> {
    let games = span.range.len();
    let threads = workers.wanted(games.saturating_mul(nanoseconds)).min(games.div_ceil(V::LANES));
    if threads <= 1 {
        return by_chunk(span, results, outs, work);
    }
    let grain = games.div_ceil(threads * TASKS_PER_THREAD).next_multiple_of(V::LANES);
    let grain = if grain * nanoseconds < 4000 || grain > CHUNK {
        grain.next_multiple_of(CHUNK)
    } else {
        grain
    };
    let outs = outs.iter_mut().map(|(observation, out)| (*observation, &mut **out)).collect();
    let mut all = Task { span, results, outs };
    let shares = std::iter::from_fn(|| all.take(games.div_ceil(threads).next_multiple_of(grain)));
    let shares: Vec<_> = shares.map(Mutex::new).collect();
    // Each thread begins with the same share every time, which may still be in its cache.
    workers.run(threads, &|thread| {
        for share in shares.iter().cycle().skip(thread).take(shares.len()) {
            for mut task in std::iter::from_fn(|| lock(share).take(grain)) {
                by_chunk(task.span, task.results, &mut task.outs, work)?;
            }
        }
        Ok(())
    })
}

fn by_chunk<V: Vectors>(
    mut span: Span<V>,
    mut results: &mut [u8],
    outs: Outs,
    work: Work<V>,
) -> Result<()> {
    let (first, each) = (span.range.start, results.len() / span.range.len().max(1));
    while let Some(mut chunk) = span.take(CHUNK) {
        let (games, skipped) = (chunk.range.len(), chunk.range.start - first);
        work(&mut chunk, results.split_off_mut(..games * each).unwrap_or_default(), outs, skipped)?;
    }
    Ok(())
}
