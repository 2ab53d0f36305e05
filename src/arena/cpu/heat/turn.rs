//! What every snake of a heat does on every turn, across lanes.

use super::{Heat, MOVES_PER_WORD, Rows, Snakes};
use crate::arena::cpu::part::{Dice, Points};
use crate::arena::cpu::policy::{Flags, Geometry, pick_move};
use crate::arena::cpu::tile::Row;
use crate::arena::engine::Policies;
use crate::arena::game::{Policy, Rules};
use crate::arena::packed::{FEWEST_WORDS as WORDS, TILE};
use crate::arena::slots;
use crate::lanes::{Lanes, Mask, SimdMask, Vectors};

/// Sets of lanes, which may have some with no game.
#[derive(Default)]
pub(super) struct Found {
    pub eating: u32,
    /// Some snake may be out, and `free` is then not to be trusted.
    pub troubled: u32,
    pub lucky: u32,
    pub out_of_time: u32,
}

/// As many lanes of a heat as a vector has.
#[derive(Clone, Copy)]
struct Pack<V: Vectors> {
    geometry: Geometry<V>,
    number: usize,
    /// A byte for each move: its step, plus `BIAS`.
    steps: u32,
    depth: usize,
}

const BIAS: u32 = 16;
/// Likewise, what each move adds to the column, plus 1.
const COLUMN_STEPS: u32 = u32::from_le_bytes([1, 1, 0, 2]);

impl Heat<'_> {
    #[inline(always)]
    pub(super) fn move_snakes<V: Vectors<Digit = u32>>(
        &mut self,
        simd: V,
        policies: &Policies,
    ) -> Found {
        let policies = &policies[..self.seats.min(Rules::MAX_SNAKES)];
        let seeks_food = policies.contains(&Policy::Greedy);
        let steps = u32::from_le_bytes(self.steps.map(|step| step.wrapping_add(BIAS) as u8));
        let geometry = Geometry::new(simd, &self.terms.packing.rules);
        let mut found = Found::default();
        for number in 0..TILE / V::LANES {
            if u64::from(self.busy >> (number * V::LANES)) & V::ALL != 0 {
                let pack = Pack { geometry, number, steps, depth: self.depth };
                pack.play(&mut self.rows, policies, seeks_food, self.terms.lucky, &mut found);
            }
        }
        found
    }
}

impl<V: Vectors<Digit = u32>> Pack<V> {
    #[inline(always)]
    fn play(
        self,
        rows: &mut Rows,
        policies: &[Policy],
        seeks_food: bool,
        lucky: Option<u32>,
        found: &mut Found,
    ) {
        let (zero, snakes) = (self.all(0), &mut rows.snakes[..policies.len()]);
        let dice =
            Dice::new([self.load(&rows.keys[0]), self.load(&rows.keys[1])], self.load(&rows.turn));
        let turn = self.load(&rows.turn) + 1;
        self.store(&mut rows.turn, turn);
        found.out_of_time |= self.bits(turn.is(self.load(&rows.last_turn)));
        if let Some(lucky) = lucky {
            found.lucky |= self.bits(!self.all(lucky).is_below(dice.draw(slots::CHANCE)));
        }
        let mut draws = [zero; Rules::MAX_SNAKES];
        for (pair, draws) in (0..).zip(draws.as_chunks_mut().0).take(policies.len().div_ceil(2)) {
            let draw = dice.draw(slots::POLICY + pair);
            *draws = [draw & 0xffff, draw >> 16];
        }

        let lifted = self.lift(self.layer(&rows.free), snakes);
        for (row, bits) in rows.lifted.iter_mut().zip(lifted) {
            self.store(row, bits);
        }
        if seeks_food {
            self.choose_greedily(&lifted, &self.layer(&rows.food), snakes, policies, &mut draws);
        } else {
            for ((snakes, &policy), draw) in snakes.iter().zip(policies).zip(&mut draws) {
                *draw = match policy {
                    Policy::Random => *draw >> 14,
                    Policy::Safe | Policy::Greedy => {
                        pick_move(self.free_moves(&lifted, snakes), *draw)
                    }
                };
            }
        }
        let mut troubled = zero;
        for (snakes, &way) in snakes.iter_mut().zip(&draws) {
            troubled = troubled | self.advance(snakes, way, turn);
        }

        let mut free = lifted;
        for snakes in &*snakes {
            let (word, bit) = self.spot(self.load(&snakes.head), self.load(&snakes.alive));
            for (number, free) in (0u32..).zip(&mut free) {
                let bit = bit.only(word.is(number));
                troubled = troubled | bit & (*free ^ u32::MAX);
                *free = *free ^ bit;
            }
        }
        let mut eating = zero;
        for word in 0..WORDS {
            eating = eating | (free[word] ^ lifted[word]) & self.load(&rows.food[word]);
            self.store(&mut rows.free[word], free[word]);
        }
        found.troubled |= self.bits(!troubled.is(0));
        found.eating |= self.bits(!eating.is(0));
    }

    /// Frees the cells of the tails that are to leave them.
    #[inline(always)]
    fn lift(self, mut free: [Lanes<V>; WORDS], snakes: &[Snakes]) -> [Lanes<V>; WORDS] {
        for snakes in snakes {
            let leaves = self.load(&snakes.alive).only(self.load(&snakes.stack).is(0));
            let (word, bit) = self.spot(self.load(&snakes.tail), leaves);
            for (number, free) in (0u32..).zip(&mut free) {
                *free = *free | bit.only(word.is(number));
            }
        }
        free
    }

    /// The moves that meet no wall and no body. Nothing is free above the board or below it.
    #[inline(always)]
    fn free_moves(self, free: &[Lanes<V>; WORDS], snakes: &Snakes) -> Flags<V> {
        let (width, column) = (self.geometry.width, self.load(&snakes.column));
        let first = self.load(&snakes.head) + (32 - width);
        let (word, shift) = (first >> 5, first & 31);
        let (mut low, mut high) = (self.all(0), self.all(0));
        for (number, &free) in (0u32..).zip(free) {
            low = low | free.only(word.is(number + 1));
            high = high | free.only(word.is(number));
        }
        let near = low >> shift | (high + high) << (shift ^ 31);
        let level = near >> self.all(width - 1);
        let right = (level >> 2 & 1).only(!column.is(width - 1));
        [near >> self.all(2 * width) & 1, near & 1, (level & 1).only(!column.is(0)), right]
    }

    /// Turns each seat's draw into its move, where some seat is greedy.
    #[inline(always)]
    fn choose_greedily(
        self,
        free: &[Lanes<V>; WORDS],
        food: &[Lanes<V>; WORDS],
        snakes: &[Snakes],
        policies: &[Policy],
        draws: &mut [Lanes<V>; Rules::MAX_SNAKES],
    ) {
        let mut heads = [Points { x: self.all(0), y: self.all(0) }; Rules::MAX_SNAKES];
        for (head, snakes) in heads.iter_mut().zip(snakes) {
            *head = self.geometry.points(self.load(&snakes.head));
        }
        let nearest = self.geometry.find_food(food, &heads[..snakes.len()]);
        for (seat, (snakes, &policy)) in snakes.iter().zip(policies).enumerate() {
            let free = self.free_moves(free, snakes);
            draws[seat] =
                self.geometry.choose(policy, free, heads[seat], nearest[seat], draws[seat]);
        }
    }

    /// Moves the ends of a seat's snakes. It gives something other than zero where one has left the
    /// board or has run out of health.
    #[inline(always)]
    fn advance(self, snakes: &mut Snakes, way: Lanes<V>, turn: Lanes<V>) -> Lanes<V> {
        let (links, stack) = (self.load(&snakes.links), self.load(&snakes.stack));
        let mut older = self.load(&snakes.history[0]);
        let mut oldest = older << 2 | way;
        self.store(&mut snakes.history[0], oldest);
        for word in 1..self.depth.min(snakes.history.len()) {
            let carry = older >> 30;
            older = self.load(&snakes.history[word]);
            self.store(&mut snakes.history[word], older << 2 | carry);
            oldest =
                oldest.but((links >> MOVES_PER_WORD.ilog2()).is(word as u32), older << 2 | carry);
        }
        let trail = oldest >> ((links + links) & 31) & 3;
        let tail =
            self.load(&snakes.tail) + (self.by_move(self.steps, trail) - BIAS).only(stack.is(0));
        let head = self.load(&snakes.head) + self.by_move(self.steps, way) - BIAS;
        let column = self.load(&snakes.column) + self.by_move(COLUMN_STEPS, way) - 1;
        self.store(&mut snakes.tail, tail);
        self.store(&mut snakes.head, head);
        self.store(&mut snakes.column, column);
        self.store(&mut snakes.links, links + stack.min(1));
        self.store(&mut snakes.stack, stack - stack.min(1));
        let Geometry { width, height, .. } = self.geometry;
        let outside = (column.min(width - 1) ^ column) | (head.min(width * height - 1) ^ head);
        let starved = self.all(u32::MAX).only(turn.is(self.load(&snakes.starves_at)));
        (outside | starved) & self.load(&snakes.alive)
    }

    #[inline(always)]
    fn by_move(self, bytes: u32, way: Lanes<V>) -> Lanes<V> {
        self.all(bytes) >> (way << 3) & 0xff
    }

    /// The word of each cell in a layer, and its bit where `wanted` is all ones.
    #[inline(always)]
    fn spot(self, index: Lanes<V>, wanted: Lanes<V>) -> (Lanes<V>, Lanes<V>) {
        (index >> 5, wanted >> 31 << (index & 31))
    }

    #[inline(always)]
    fn all(self, value: u32) -> Lanes<V> {
        Lanes::all(self.geometry.simd, value)
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Lanes<V> {
        Lanes::load(self.geometry.simd, &row.0, self.number)
    }

    #[inline(always)]
    fn store(self, row: &mut Row, values: Lanes<V>) {
        values.store(&mut row.0, self.number);
    }

    #[inline(always)]
    fn layer(self, [a, b, c, d]: &[Row; WORDS]) -> [Lanes<V>; WORDS] {
        [self.load(a), self.load(b), self.load(c), self.load(d)]
    }

    /// These lanes as a set of the heat's.
    #[inline(always)]
    fn bits(self, mask: Mask<V>) -> u32 {
        (mask.to_bitmask() as u32) << (self.number * V::LANES)
    }
}
