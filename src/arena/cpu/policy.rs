//! The built-in policies, across lanes.

use super::part::Points;
use crate::arena::game::{Policy, Rules};
use crate::runtime::simd::{Lanes, SimdMask, Vectors};

/// 1 or 0 for each move.
pub(super) type Flags<V> = [Lanes<V>; 4];

/// A food's distance above its row above its column, so that the least is the one to go for.
const DISTANCE_SHIFT: u32 = 10;
const NO_FOOD: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Geometry<V: Vectors> {
    pub simd: V,
    pub width: u32,
    pub height: u32,
    pub wraps: bool,
}

impl<V: Vectors> Geometry<V> {
    #[inline(always)]
    pub fn new(simd: V, rules: &Rules) -> Self {
        // Told that the sides are small, the compiler finds a quicker way to multiply by them.
        Self { simd, width: rules.width & 31, height: rules.height & 31, wraps: rules.wrapped }
    }

    /// The cells with these indices.
    #[inline(always)]
    pub fn points(self, index: Lanes<V>) -> Points<V> {
        // It is exact for every index of every board.
        let y = (index * (1u32 << 16).div_ceil(self.width)) >> 16;
        Points { x: index - y * self.width, y }
    }

    /// A seat's move, from its `free` moves, its `nearest` food and 16 random bits. Under `flood`
    /// it has a bit for each of its `best`.
    #[inline(always)]
    pub fn choose(
        self,
        policy: Policy,
        free: Flags<V>,
        head: Points<V>,
        nearest: Lanes<V>,
        best: Lanes<V>,
        bits: Lanes<V>,
    ) -> Lanes<V> {
        match policy {
            Policy::Random => bits >> 14,
            Policy::Safe => pick_move(free, bits),
            Policy::Greedy => {
                let safe = narrowed([Lanes::all(self.simd, 1); 4], free);
                pick_move(narrowed(safe, self.towards(head, nearest)), bits)
            }
            Policy::Flood => pick_move([best & 1, best >> 1 & 1, best >> 2 & 1, best >> 3], bits),
        }
    }

    /// The moves that come closer to a food.
    #[inline(always)]
    pub fn towards(self, head: Points<V>, nearest: Lanes<V>) -> Flags<V> {
        let one = Lanes::all(self.simd, 1).only(!nearest.is(NO_FOOD));
        let [up, down] = self.closer(head.y, nearest >> 5 & 31, self.height, one);
        let [right, left] = self.closer(head.x, nearest & 31, self.width, one);
        [up, down, left, right]
    }

    /// Whether going forwards comes closer on one axis, and whether going back does.
    #[inline(always)]
    fn closer(self, from: Lanes<V>, to: Lanes<V>, side: u32, one: Lanes<V>) -> [Lanes<V>; 2] {
        if !self.wraps {
            return [one.only(from.is_below(to)), one.only(to.is_below(from))];
        }
        let (forwards, back) = ((to - from).wrap_up(side), (from - to).wrap_up(side));
        [one.only((forwards - 1).is_below(side / 2)), one.only((back - 1).is_below(side / 2))]
    }

    /// The nearest food to each head, in the words of a layer.
    #[inline(always)]
    pub fn find_food(
        self,
        food: &[Lanes<V>],
        heads: &[Points<V>],
    ) -> [Lanes<V>; Rules::MAX_SNAKES] {
        let none = Lanes::all(self.simd, NO_FOOD);
        let mut nearest = [none; Rules::MAX_SNAKES];
        for (word, &(mut bits)) in (0u32..).zip(food) {
            while bits.is(0).any_false() {
                let rest = bits & (bits - 1);
                let Points { x, y } = self.points(((bits ^ rest) - 1).count_ones() + 32 * word);
                let food = y << 5 | x | none.only(bits.is(0));
                for (nearest, head) in nearest.iter_mut().zip(heads) {
                    let distance =
                        self.apart(head.x, x, self.width) + self.apart(head.y, y, self.height);
                    *nearest = nearest.min(distance << DISTANCE_SHIFT | food);
                }
                bits = rest;
            }
        }
        nearest
    }

    #[inline(always)]
    fn apart(self, a: Lanes<V>, b: Lanes<V>, side: u32) -> Lanes<V> {
        let apart = a.max(b) - a.min(b);
        if self.wraps { apart.min(Lanes::all(self.simd, side) - apart) } else { apart }
    }
}

/// One of some moves by 16 random bits, or one of all four if there are none.
#[inline(always)]
pub(super) fn pick_move<V: Vectors>([up, down, left, right]: Flags<V>, bits: Lanes<V>) -> Lanes<V> {
    let (second, third) = (up + down, up + down + left);
    let passed = (bits * (third + right)) >> 16;
    let short = up.only(passed.is(0)).counting(passed.is_below(second));
    (short.counting(passed.is_below(third)) ^ 3).but((third + right).is(0), bits >> 14)
}

/// The moves that are `wanted`, or all of them if none is.
#[inline(always)]
fn narrowed<V: Vectors>([a, b, c, d]: Flags<V>, wanted: Flags<V>) -> Flags<V> {
    let [e, f, g, h] = [a & wanted[0], b & wanted[1], c & wanted[2], d & wanted[3]];
    let none = (e | f | g | h).is(0);
    [e | a.only(none), f | b.only(none), g | c.only(none), h | d.only(none)]
}
