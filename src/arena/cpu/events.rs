//! What few games need on a turn: eliminations, new food and a smaller safe rectangle.
//!
//! By then the game's turn has been counted.

use super::tile::{Row, Seat, Slot};
use crate::arena::game::{Cause, Outcome, Point, Rules};
use crate::arena::packed::{BOARD, BODY, FOOD, LAYERS, LINK_HIGH, LINK_LOW, LOST, TILE, TURN};
use crate::arena::slots;
use crate::runtime::random::{Key, below};
use crate::runtime::simd::ones;

/// Beside an outcome: the head is on a cell of a body, though maybe of a snake that blocks nobody.
pub(super) const ON_BODY: u32 = 1 << 8;

impl Slot<'_> {
    /// Eliminates the snakes that are out, notes why in their outcomes, and counts the others.
    pub fn judge(&mut self, outcomes: &mut [Row; Rules::MAX_SNAKES]) -> usize {
        let (lane, mut seats) = (self.lane % TILE, [Seat::default(); Rules::MAX_SNAKES]);
        let (mut played, mut fallen, mut suspects) = (0u64, 0u64, 0u64);
        for (seat, words) in seats.iter_mut().enumerate().take(self.rules().snakes) {
            let outcome = outcomes[seat].0[lane];
            *words = self.seat(seat);
            played |= u64::from(outcome != 0) << seat;
            fallen |= u64::from(outcome & u32::from(Outcome::CAUSE) != 0) << seat;
            suspects |= u64::from(outcome & ON_BODY != 0) << seat;
        }
        let (standing, mut culprits) = (played & !fallen, [0; Rules::MAX_SNAKES]);
        let meets = |seat: usize, other: usize| seats[other].head() == seats[seat].head();
        for seat in ones(standing) {
            let beside =
                ones(standing).fold(0, |set, other| set | u64::from(meets(seat, other)) << other);
            if suspects >> seat & 1 == 0 && beside == 1 << seat {
                continue;
            }
            if let Some((cause, by)) = self.collision(&seats, seat, standing, beside, suspects) {
                outcomes[seat].0[lane] |= cause.code();
                (culprits[seat], fallen) = (by, fallen | 1 << seat);
            }
        }
        for seat in ones(fallen) {
            self.erase(seats[seat]);
            let (cause, length) = (outcomes[seat].0[lane], seats[seat].length());
            self.set_seat(seat, Seat::out(self[TURN], cause, culprits[seat], length));
        }
        ones(played & !fallen).count()
    }

    /// What a head has met among the `standing` snakes, of which those `beside` it share its cell.
    fn collision(
        &self,
        seats: &[Seat; Rules::MAX_SNAKES],
        seat: usize,
        standing: u64,
        beside: u64,
        suspects: u64,
    ) -> Option<(Cause, usize)> {
        let own = seats[seat];
        // A snake of one segment that has just eaten has its body under its head.
        let is_curled = |other: &usize| seats[*other].links() == 0 && seats[*other].length() > 1;
        let mut bodies = ones(beside).filter(is_curled).fold(0, |set, other| set | 1 << other);
        if suspects >> seat & 1 == 1 && self.bit(BODY, self.rules().index(own.head())) == 1 {
            let others = ones(standing & !(1 << seat));
            let owner =
                [seat].into_iter().chain(others).find(|&it| self.covers(seats[it], own.head()));
            bodies |= owner.map_or(0, |owner| 1 << owner);
        }
        verdict(seat, bodies, beside, |it| seats[it].length())
    }

    fn covers(&self, snake: Seat, wanted: Point) -> bool {
        let (mut index, wanted) = (self.rules().index(snake.tail()), self.rules().index(wanted));
        for _ in 0..snake.links() {
            if index == wanted {
                return true;
            }
            index = self.follow(index);
        }
        false
    }

    fn erase(&mut self, snake: Seat) {
        let mut next = self.rules().index(snake.tail());
        for _ in 0..snake.links() {
            let index = next;
            next = self.follow(index);
            for layer in [BODY, LINK_LOW, LINK_HIGH] {
                self.clear(layer, index);
            }
        }
    }

    /// Tops the food up to the minimum, or else adds one.
    #[inline(always)]
    pub fn spawn_food<const WORDS: usize>(&mut self, words: usize, key: Key) {
        let foods = (0..words).map(|word| self[BOARD + word * LAYERS + FOOD].count_ones()).sum();
        let count = self.rules().minimum_food.saturating_sub(foods).max(1);
        let turn = self[TURN] - 1;
        self.add_food::<WORDS>(words, count, |food| key.draw(turn, slots::FOOD + food));
    }

    /// Adds food on cells with no food and no snake that are not beside a head, while there are any.
    #[inline(always)]
    pub fn add_food<const WORDS: usize>(
        &mut self,
        words: usize,
        count: u32,
        draw: impl Fn(u32) -> u32,
    ) {
        let (constants, rules, mut open) = (self.constants, self.rules(), [0; WORDS]);
        let open = &mut open[..words];
        for (word, open) in open.iter_mut().enumerate() {
            let at = BOARD + word * LAYERS;
            *open = constants.board[word] & !(self[at + BODY] | self[at + FOOD]);
        }
        for seat in 0..rules.snakes {
            let seat = self.seat(seat);
            let head = rules.index(seat.head());
            let cell = std::hint::select_unpredictable(seat.is_alive(), head, rules.area());
            let around = &constants.around[cell * words..][..words];
            open.iter_mut().zip(around).for_each(|(open, around)| *open &= !around);
        }
        for food in 0..count {
            let Some(index) = take(open, draw(food)) else { break };
            self.set(FOOD, index);
        }
    }

    pub fn shrink(&mut self, key: Key) {
        let (side, mut lost) =
            (below(key.draw(self[TURN] - 1, slots::SHRINK), 4), self[LOST].to_le_bytes());
        lost[side as usize] = (lost[side as usize] + 1).min(Rules::MAX_SIDE as u8);
        self[LOST] = u32::from_le_bytes(lost);
    }
}

/// Why a snake is out and who gets the credit, if its head is on the `bodies` of some seats and
/// shares its cell with the heads `beside` it, which include its own.
#[inline(always)]
pub(super) fn verdict(
    seat: usize,
    bodies: u64,
    beside: u64,
    length: impl Fn(usize) -> u32,
) -> Option<(Cause, usize)> {
    let longest = |set| ones(set).min_by_key(|&other| !length(other));
    if bodies >> seat & 1 == 1 {
        return Some((Cause::SnakeSelfCollision, seat));
    }
    if let Some(by) = longest(bodies) {
        return Some((Cause::SnakeCollision, by));
    }
    let rival = longest(beside & !(1 << seat)).filter(|&it| length(it) >= length(seat));
    rival.map(|by| (Cause::HeadCollision, by))
}

/// The shift of the set bit that has `before` others below it.
#[inline(always)]
pub(super) fn nth_bit(bits: u64, before: u32) -> u32 {
    const BYTES: u64 = 0x0101_0101_0101_0101;
    // How many bytes of running counts, each below 128, are at most `limit`.
    let passed =
        |counts: u64, limit: u64| (((limit | 0x80) * BYTES - counts) & (0x80 * BYTES)).count_ones();
    let pairs = bits - (bits >> 1 & (0x55 * BYTES));
    let fours = (pairs & (0x33 * BYTES)) + (pairs >> 2 & (0x33 * BYTES));
    let counts = ((fours + (fours >> 4)) & (0x0f * BYTES)).wrapping_mul(BYTES);
    let shift = 8 * passed(counts, before.into());
    // The same again, with a byte for each bit of the byte that was found.
    let spread = ((bits >> shift & 0xff) * BYTES) & 0x8040_2010_0804_0201;
    let flags = (spread + 0x7f * BYTES) >> 7 & BYTES;
    shift + passed(flags.wrapping_mul(BYTES), u64::from(before) - (counts << 8 >> shift & 0xff))
}

/// Clears one of the set bits at random, and gives its index. No branch depends on the draw.
#[inline(always)]
pub(super) fn take(words: &mut [u32], draw: u32) -> Option<usize> {
    let count = words.iter().map(|word| word.count_ones()).sum();
    if count == 0 {
        return None;
    }
    let (wanted, mut seen, mut at, mut skipped) = (below(draw, count), 0, 0, 0);
    for word in &*words {
        seen += word.count_ones();
        at += usize::from(seen <= wanted);
        skipped = std::hint::select_unpredictable(seen <= wanted, seen, skipped);
    }
    let bit = nth_bit(words[at].into(), wanted - skipped);
    words[at] &= !(1 << bit);
    Some(32 * at + bit as usize)
}
