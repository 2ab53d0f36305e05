//! Picking some of a batch's games: by index, by range, or in pieces.

use super::{Result, memory, require};
use std::ops::{Bound, Range, RangeBounds};

/// Cuts `range` into consecutive pieces of at most `size`.
pub(crate) fn pieces(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    let end = range.end;
    range.step_by(size).map(move |start| start..end.min(start + size))
}

/// The highest of some indices, if all are among so many `games`.
pub(crate) fn check(indices: &[usize], games: usize) -> Result<usize> {
    let highest = indices.iter().copied().max().unwrap_or(0);
    require!(highest < games, "there is no game {highest}: the batch has games 0 to {}", games - 1);
    Ok(highest)
}

/// As [`check`], and none may come twice.
pub(crate) fn check_distinct(indices: &[usize], games: usize) -> Result<()> {
    let highest = check(indices, games)?;
    // A bit for each game would cost a few indices in a large batch too much.
    let twice = if indices.len() < highest / 1024 {
        let mut sorted = indices.to_vec();
        sorted.sort_unstable();
        sorted.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
    } else {
        let mut seen: Vec<u64> = memory::zeroed(highest / 64 + 1)?;
        indices.iter().copied().find(|index| {
            seen[index / 64] ^= 1 << (index % 64);
            seen[index / 64] >> (index % 64) & 1 == 0
        })
    };
    require!(twice.is_none(), "game {} is listed twice: list it once", twice.unwrap_or(0));
    Ok(())
}

/// A byte for each of so many games: 1 at these indices, and 0 elsewhere.
pub(crate) fn mask<'a>(
    indices: impl IntoIterator<Item = &'a usize> + Clone,
    games: usize,
) -> Result<Vec<u8>> {
    check(indices.clone().into_iter().max().copied().as_slice(), games)?;
    let mut mask = memory::zeroed(games)?;
    indices.into_iter().for_each(|&index| mask[index] = 1);
    Ok(mask)
}

/// A range of indices, if it lies within so many `games`.
pub(crate) fn range_within(range: impl RangeBounds<usize>, games: usize) -> Result<Range<usize>> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(end) => end.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => games,
    };
    require!(
        start <= end && end <= games,
        "games {start}..{end} are not a range within this batch's 0..{games}"
    );
    Ok(start..end)
}
