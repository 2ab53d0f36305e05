//! A chunk is as many games as stay in the cache while several passes go over them.
//!
//! Work that every game needs goes across lanes, with no branch. Work that few need takes the games
//! of a [`Set`] one by one.

use super::ops::{Lanes, Mask};
use super::vectors::Vectors;
use fearless_simd::SimdMask;
use std::ops::{BitAnd, BitOr, Range, Sub};

pub(crate) const CHUNK: usize = 512;
const WORDS: usize = CHUNK / 64;

/// Some games of a chunk, by their slots in it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Set([u64; WORDS]);

/// The positions of the bits that are set.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let position = (bits != 0).then_some(bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            position
        },
    )
}

impl Set {
    #[inline]
    pub fn of(slots: Range<usize>) -> Self {
        let below =
            |end: usize, word: usize| !u64::MAX.unbounded_shl(end.saturating_sub(64 * word) as u32);
        Self(std::array::from_fn(|word| below(slots.end, word) & !below(slots.start, word)))
    }

    #[inline]
    pub fn remove(&mut self, slot: usize) {
        self.0[slot / 64] &= !(1 << (slot % 64));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The slots in order. A loop for each word would end in a wrong guess of a branch each time.
    #[inline(always)]
    pub fn slots(mut self) -> impl Iterator<Item = usize> {
        let mut filled = (0..WORDS).fold(0, |bits, at| bits | u64::from(self.0[at] != 0) << at);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let at = ones(filled).next()? % WORDS;
                let word = self.0[at];
                self.0[at] &= word.wrapping_sub(1);
                filled ^= u64::from(self.0[at] == 0) << at;
                Some(64 * at + word.trailing_zeros() as usize % 64)
            },
        )
    }

    /// Visits the slots in order until `visit` says to stop, and returns those that it visited.
    #[inline(always)]
    pub fn visit_until(self, mut visit: impl FnMut(usize) -> bool) -> Self {
        for slot in self.slots() {
            if visit(slot) {
                return self & Self::of(0..slot + 1);
            }
        }
        self
    }

    /// A bit for each of its games in one block.
    #[inline(always)]
    pub fn in_block<V: Vectors>(&self, block: usize) -> u64 {
        self.0[block * V::LANES / 64 % WORDS] >> (block * V::LANES % 64) & V::ALL
    }

    #[inline(always)]
    pub fn mask<V: Vectors>(&self, simd: V, block: usize) -> Mask<V> {
        Lanes::mask_of(simd, self.in_block::<V>(block))
    }

    #[inline(always)]
    pub fn add_block<V: Vectors>(&mut self, block: usize, mask: Mask<V>) {
        self.0[block * V::LANES / 64 % WORDS] |= mask.to_bitmask() << (block * V::LANES % 64);
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $word:expr),+) => {$(
        impl $operator for Set {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                for ($a, $b) in self.0.iter_mut().zip(other.0) {
                    $word
                }
                self
            }
        }
    )+};
}
operators!(BitAnd bitand |a, b| *a &= b, BitOr bitor |a, b| *a |= b, Sub sub |a, b| *a &= !b);
