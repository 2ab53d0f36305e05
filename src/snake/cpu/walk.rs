//! A walk along every body of a block, from the tail to the cell behind the head.

use super::block::{Block, Cells};
use super::codes::code_of;
use crate::runtime::simd::{Lanes, Mask, SimdMask, Vectors};

pub(super) struct Walk<V: Vectors> {
    pub cells: Cells<V>,
    pub index: Lanes<V>,
    /// The cells' number in the integer grid.
    pub number: u32,
    /// The lanes that have not reached the head.
    pub mask: Mask<V>,
    heading: Lanes<V>,
    behind: Lanes<V>,
}

impl<V: Vectors> Walk<V> {
    /// A walk in the lanes of `mask`, which its first [`next`](Self::next) puts on the tails.
    #[inline(always)]
    pub fn new(block: &Block<V>, mask: Mask<V>) -> Self {
        let (cells, heading) = (block.tail(), block.get(Block::<V>::AT.tail_heading));
        Self { cells, index: block.index(cells), number: 0, mask, heading, behind: block.behind() }
    }

    /// A walk that is on the tails already.
    #[inline(always)]
    pub fn from_tail(block: &Block<V>, mask: Mask<V>) -> Self {
        Self { number: 1, ..Self::new(block, mask & !block.behind().is(0)) }
    }

    /// Moves on, and says whether any lane is still behind its head.
    #[inline(always)]
    pub fn next(&mut self, block: &Block<V>) -> bool {
        self.mask &= !self.behind.is(self.number);
        if !self.mask.any_true() {
            return false;
        }
        if self.number > 0 {
            let [mark] = block.codes.marks(block.simd, [self.index]);
            let (cells, heading) =
                block.follow(self.cells, self.heading, code_of(mark, self.index));
            // A wide lane that wandered on would touch memory for nothing.
            self.cells = if V::IS_NARROW { cells } else { self.cells.but(self.mask, cells) };
            (self.index, self.heading) = (block.index(self.cells), heading);
        }
        self.number += 1;
        true
    }
}
