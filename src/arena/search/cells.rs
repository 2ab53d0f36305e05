//! A set of cells as a bitboard, by [`Rules::index`](crate::arena::Rules).

use std::ops::{BitAnd, BitOr, Sub};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cells<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Cells<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);

    pub fn of(indices: impl IntoIterator<Item = usize>) -> Self {
        let mut cells = Self::NONE;
        indices.into_iter().for_each(|index| cells.0[index / 64] |= 1 << (index % 64));
        cells
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        let mut any = 0;
        for word in self.0 {
            any |= word;
        }
        any == 0
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        let mut count = 0;
        for word in self.0 {
            count += word.count_ones();
        }
        count
    }

    /// These cells or none, with no branch.
    #[inline(always)]
    pub fn only_if(self, is_kept: bool) -> Self {
        self & Self([u64::from(is_kept).wrapping_neg(); WORDS])
    }

    /// Each cell moved back by so many, from 1 to 63.
    #[inline(always)]
    pub fn back(mut self, cells: usize) -> Self {
        for at in 0..WORDS {
            let above = if at + 1 < WORDS { self.0[at + 1] } else { 0 };
            self.0[at] = self.0[at] >> cells | above << (64 - cells);
        }
        self
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $word:expr),+) => {$(
        impl<const WORDS: usize> $operator for Cells<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for at in 0..WORDS {
                    let ($a, $b) = (self.0[at], other.0[at]);
                    self.0[at] = $word;
                }
                self
            }
        }
    )+};
}
operators!(BitAnd bitand |a, b| a & b, BitOr bitor |a, b| a | b, Sub sub |a, b| a & !b);
