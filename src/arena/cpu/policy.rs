//! The built-in policies, across lanes. They look at a board whose bodies have been lifted.

use super::part::{Part, Points, count_ones};
use crate::arena::game::{Policy, Rules};
use crate::arena::packed::{BODY, FOOD};
use crate::lanes::{Lanes, SimdMask, Vectors};

/// 1 or 0 for each move.
type Flags<V> = [Lanes<V>; 4];

/// A food's distance above its row above its column, so that the least is the one to go for.
const DISTANCE_SHIFT: u32 = 10;
const NO_FOOD: u32 = u32::MAX;

impl<V: Vectors<Digit = u32>, const WORDS: usize> Part<'_, V, WORDS> {
    /// A seat's move, from 16 random bits.
    #[inline(always)]
    pub fn choose(
        &self,
        policy: Policy,
        (head, index): (Points<V>, Lanes<V>),
        nearest: Lanes<V>,
        bits: Lanes<V>,
    ) -> Lanes<V> {
        if policy == Policy::Random {
            return bits >> 14;
        }
        let mut flags = narrowed([self.all(1); 4], self.free(head, index));
        if policy == Policy::Greedy {
            flags = narrowed(flags, self.towards(head, nearest));
        }
        let [first, down, left, right] = flags;
        let (second, third) = (first + down, first + down + left);
        let passed = (bits * (third + right)) >> 16;
        self.all(0)
            .counting(first.min(passed).is(first))
            .counting(second.min(passed).is(second))
            .counting(third.min(passed).is(third))
    }

    /// The moves that meet no wall and no body.
    #[inline(always)]
    fn free(&self, Points { x, y }: Points<V>, index: Lanes<V>) -> Flags<V> {
        let (width, height) = (self.width, self.height);
        let edges = [y.is(height - 1), y.is(0), x.is(0), x.is(width - 1)];
        let mut flags = [self.all(0); 4];
        if !self.wraps && 2 * width < 32 {
            // One word's worth of bits holds all four neighbours.
            let first = index + (32 - width);
            let (word, shift) = (first >> 5, first & 31);
            let (low, high) = (self.pick(BODY, word - 1), self.pick(BODY, word));
            let free = (low >> shift | high << 1 << (shift ^ 31)) ^ u32::MAX;
            let places = [2 * width, 0, width - 1, width + 1];
            for way in 0..4 {
                flags[way] = (free >> places[way] & 1).only(!edges[way]);
            }
            return flags;
        }
        let steps = [width, width.wrapping_neg(), u32::MAX, 1];
        let rounds = [height, height, width, width];
        for way in 0..4 {
            let back = self.all(steps[way].wrapping_mul(rounds[way])).only(edges[way]);
            let next = index + steps[way] - back;
            flags[way] = (self.pick(BODY, next >> 5) >> (next & 31) & 1) ^ 1;
            if !self.wraps {
                flags[way] = flags[way].only(!edges[way]);
            }
        }
        flags
    }

    /// The moves that come closer to a food.
    #[inline(always)]
    fn towards(&self, head: Points<V>, nearest: Lanes<V>) -> Flags<V> {
        let one = self.all(1).only(!nearest.is(NO_FOOD));
        let [up, down] = self.closer(head.y, nearest >> 5 & 31, self.height, one);
        let [right, left] = self.closer(head.x, nearest & 31, self.width, one);
        [up, down, left, right]
    }

    /// Whether going forwards comes closer on one axis, and whether going back does.
    #[inline(always)]
    fn closer(&self, from: Lanes<V>, to: Lanes<V>, side: u32, one: Lanes<V>) -> [Lanes<V>; 2] {
        if !self.wraps {
            return [one.only(from.is_below(to)), one.only(to.is_below(from))];
        }
        let (forwards, back) = ((to - from).wrap_up(side), (from - to).wrap_up(side));
        [one.only((forwards - 1).is_below(side / 2)), one.only((back - 1).is_below(side / 2))]
    }

    /// The nearest food of each seat.
    #[inline(always)]
    pub fn find_food(&self, nearest: &mut [Lanes<V>; Rules::MAX_SNAKES]) {
        // Exact for every index of every board.
        let reciprocal = (1u32 << 16).div_ceil(self.width);
        *nearest = [self.all(NO_FOOD); Rules::MAX_SNAKES];
        for word in 0..self.board.len() {
            let mut bits = self.layer(word, FOOD);
            while bits.is(0).any_false() {
                let (rest, none) = (bits & (bits - 1), self.all(NO_FOOD).only(bits.is(0)));
                let index = count_ones((bits ^ rest) - 1) + 32 * word as u32;
                let y = (index * reciprocal) >> 16;
                let x = index - y * self.width;
                let food = y << 5 | x | none;
                for (nearest, [ends, _]) in nearest.iter_mut().zip(&*self.seats) {
                    let head = Points::heads(self.load(ends));
                    let distance =
                        self.apart(head.x, x, self.width) + self.apart(head.y, y, self.height);
                    *nearest = nearest.min(distance << DISTANCE_SHIFT | food);
                }
                bits = rest;
            }
        }
    }

    #[inline(always)]
    fn apart(&self, a: Lanes<V>, b: Lanes<V>, side: u32) -> Lanes<V> {
        let apart = a.max(b) - a.min(b);
        if self.wraps { apart.min(self.all(side) - apart) } else { apart }
    }
}

/// The moves that are `wanted`, or all of them if none is.
#[inline(always)]
fn narrowed<V: Vectors>([a, b, c, d]: Flags<V>, wanted: Flags<V>) -> Flags<V> {
    let [e, f, g, h] = [a & wanted[0], b & wanted[1], c & wanted[2], d & wanted[3]];
    let none = (e | f | g | h).is(0);
    [e | a.only(none), f | b.only(none), g | c.only(none), h | d.only(none)]
}
