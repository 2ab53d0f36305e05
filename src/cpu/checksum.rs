//! The twin of `Game::hash`, across lanes, for rules with one food at a time.

use super::block::Block;
use super::brief::Brief;
use super::span::Span;
use crate::lanes::*;
use crate::random::{GOLDEN, STIR};
use std::num::Wrapping;

/// A 64-bit number in each lane.
struct Hash<S: Simd> {
    low: Lanes<S>,
    high: Lanes<S>,
}

#[inline(always)]
fn stir<S: Simd>(mut x: Lanes<S>) -> Lanes<S> {
    x = (x ^ x >> 16) * STIR[0];
    x = (x ^ x >> 15) * STIR[1];
    x ^ x >> 16
}

impl<S: Simd> Hash<S> {
    /// The start of the hashes of the games numbered from `first` on.
    #[inline(always)]
    fn new(simd: S, first: u64) -> Self {
        let low = indices(simd) + first as u32;
        let mut high = Lanes::splat(simd, (first >> 32) as u32);
        high.count(low.simd_lt(first as u32));
        Self { low, high: high ^ GOLDEN }
    }

    #[inline(always)]
    fn absorb(&mut self, mask: Mask<S>, word: Lanes<S>) {
        self.high += stir(self.low ^ word).only(mask);
        self.low += stir(self.high).only(mask);
    }
}

pub(super) fn checksum(brief: &Brief, mut span: Span) -> Wrapping<u64> {
    vectorized!(brief.level, simd => {
        let mut sum = Wrapping(0);
        for stored in span.blocks() {
            let block = Block::load(simd, brief, stored.header, stored.board);
            let (game, mut hash) = (&block.game, Hash::new(simd, brief.setup.number(stored.first)));
            let flags = game.status | game.heading << 3 | game.owes_growth << 5;
            let (food, tail) = (block.index(block.food()), block.index(block.tail()));
            for word in [game.episode, game.steps, game.hunger, game.score, game.length, flags, food, tail] {
                hash.absorb(!block.nowhere(), word);
            }
            let mut walk = block.walk();
            while let Some(mask) = walk.next(&block) {
                hash.absorb(mask, block.index(walk.cells));
            }
            for lane in stored.lanes {
                sum += u64::from(hash.high[lane]) << 32 | u64::from(hash.low[lane]);
            }
        }
        sum
    })
}
