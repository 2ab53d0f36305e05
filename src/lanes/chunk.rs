//! A chunk is as many games as stay in the first cache while several passes go over them.
//!
//! Every game moves, so that pass is across lanes and has no branch. Few games eat or restart, so
//! those passes take the games of a [`Set`] one by one.

use super::*;
use std::ops::{BitAnd, Sub};

pub(crate) const CHUNK: usize = 256;

/// A number for each game of a chunk.
pub(crate) type Numbers = [Line; CHUNK / LANES];

const BLOCKS_PER_WORD: usize = 64 / LANES;

/// Some games of a chunk, by their slots in it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Set([u64; CHUNK / 64]);

impl Set {
    /// The slots below `games` that `wanted` holds for.
    pub fn of(games: usize, mut wanted: impl FnMut(usize) -> bool) -> Self {
        let mut set = Self::default();
        (0..games).for_each(|slot| set.0[slot / 64] |= u64::from(wanted(slot)) << (slot % 64));
        set
    }

    pub fn has(self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 == 1
    }

    pub fn remove(&mut self, slot: usize) {
        self.0[slot / 64] &= !(1 << (slot % 64));
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// A bit for each of its games in one block.
    #[inline(always)]
    pub fn in_block(&self, block: usize) -> u64 {
        self.0[block / BLOCKS_PER_WORD] >> (block % BLOCKS_PER_WORD * LANES) & ((1 << LANES) - 1)
    }

    #[inline(always)]
    pub fn add_block<S: Simd>(&mut self, block: usize, mask: Mask<S>) {
        self.0[block / BLOCKS_PER_WORD] |= mask.to_bitmask() << (block % BLOCKS_PER_WORD * LANES);
    }

    pub fn with(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl BitAnd for Set {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl Sub for Set {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & !other.0[index]))
    }
}

/// The numbers by slot.
#[inline(always)]
pub(crate) fn by_slot(numbers: &mut Numbers) -> &mut [u32; CHUNK] {
    bytemuck::cast_mut(numbers)
}
