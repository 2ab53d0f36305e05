//! The twin of `Game::hash`, across lanes, for rules with one food at a time.

use super::block::Block;
use super::context::Context;
use super::span::Span;
use super::walk::Walk;
use crate::runtime::random::GOLDEN;
use crate::runtime::simd::{Lanes, Mask, PARTS, Parts, SimdMask, Vectors, Wide, vectorized};

/// A 64-bit number for each game of a block.
struct Hashes<V: Vectors> {
    simd: V,
    low: [Lanes<Wide<V::Simd>>; PARTS],
    high: [Lanes<Wide<V::Simd>>; PARTS],
}

impl<V: Vectors> Hashes<V> {
    const PER_PART: usize = V::LANES / V::DIGITS;

    /// The start of the hashes of the games numbered from `first` on.
    #[inline(always)]
    fn new(simd: V, first: u64) -> Self {
        let wide = Wide(simd.token());
        let (mut low, mut high) = ([Lanes::all(wide, 0); PARTS], [Lanes::all(wide, 0); PARTS]);
        for part in 0..V::DIGITS {
            low[part] =
                Lanes::from_fn(wide, |lane| (part * Self::PER_PART + lane) as u32) + first as u32;
            let carries = low[part].is_below(first as u32);
            high[part] = Lanes::all(wide, (first >> 32) as u32).counting(carries) ^ GOLDEN;
        }
        Self { simd, low, high }
    }

    #[inline(always)]
    fn absorb<const BYTES: usize>(&mut self, mask: Mask<V>, digits: [Lanes<V>; BYTES]) {
        let masks = Parts::of([Lanes::all(self.simd, u32::MAX).only(mask); PARTS]).0;
        for (part, word) in Parts::of(digits).0.into_iter().enumerate().take(V::DIGITS) {
            self.high[part] = self.high[part] + ((self.low[part] ^ word).stir() & masks[part]);
            self.low[part] = self.low[part] + (self.high[part].stir() & masks[part]);
        }
    }

    #[inline(always)]
    fn sum(&self, lanes: usize) -> u64 {
        let mut sum = 0u64;
        for (part, first) in (0..lanes).step_by(Self::PER_PART).enumerate() {
            let (low, high) = (self.low[part].each(), self.high[part].each());
            for lane in 0..Self::PER_PART.min(lanes - first) {
                sum = sum.wrapping_add(u64::from(high(lane)) << 32 | u64::from(low(lane)));
            }
        }
        sum
    }
}

/// The sum for a span that starts a block.
pub(super) fn checksum<V: Vectors>(context: &Context<V>, span: &mut Span<V>) -> u64 {
    vectorized!(context.simd => {
        let (mut sum, range) = (0u64, span.range.clone());
        for (stored, first) in span.blocks().zip(range.clone().step_by(V::LANES)) {
            let (block, lanes) = (Block::new(context, stored), V::LANES.min(range.end - first));
            let all = Lanes::mask_of(context.simd, V::ALL >> (V::LANES - lanes));
            let mut hashes = Hashes::new(context.simd, context.setup.number(first));
            let at = Block::<V>::AT;
            let flags = block.status() | block.heading() << 3 | block.get(at.owes_growth) << 5;
            // No food counts as the area, which can take a second digit.
            let (lacks, area) = (block.lacks_food(), block.constants.area());
            let food = [block.index(block.food_or_head()).but(lacks, area), block.all(area >> 8).only(lacks)];
            for field in [at.episode, at.steps, at.hunger, at.score, at.length] {
                hashes.absorb(all, block.digits(field));
            }
            for digits in [[flags, block.all(0)], food] {
                hashes.absorb(all, digits);
            }
            let mut walk = Walk::new(&block, all);
            while walk.next(&block) {
                hashes.absorb(walk.mask, [walk.index]);
            }
            hashes.absorb(all, [block.index(block.head())]);
            for digit in 0..block.wall_digits() {
                let mut walls = block.wall_digit(digit).only(all);
                while (!walls.is(0)).any_true() {
                    let rest = walls & (walls - 1);
                    let cell = ((walls ^ rest) - 1).count_ones() + digit * V::BITS;
                    hashes.absorb(!walls.is(0), [cell]);
                    walls = rest;
                }
            }
            sum = sum.wrapping_add(hashes.sum(lanes));
        }
        sum
    })
}
