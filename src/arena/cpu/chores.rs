//! What few games need on a turn: eliminations, new food and a smaller safe rectangle.
//!
//! By then the game's turn has been counted.

use super::tile::{Row, Seat, Slot};
use crate::arena::game::{Cause, Outcome, Point, Rules};
use crate::arena::packed::{
    BOARD, BODY, BY, CAUSE, FOOD, LAYERS, LENGTH, LINK_HIGH, LINK_LOW, LOST, TILE, TURN,
};
use crate::arena::slots;
use crate::lanes::ones;
use crate::random::{Key, below};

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
                (culprits[seat], fallen) = (by as u32, fallen | 1 << seat);
            }
        }
        for seat in ones(fallen) {
            self.erase(seats[seat]);
            let vitals = CAUSE.put(outcomes[seat].0[lane])
                | BY.put(culprits[seat])
                | LENGTH.put(seats[seat].length());
            self.set_seat(seat, Seat { ends: self[TURN], vitals });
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
        let longest = |set| ones(set).min_by_key(|&other| !seats[other].length());
        if bodies >> seat & 1 == 1 {
            return Some((Cause::SnakeSelfCollision, seat));
        }
        if let Some(by) = longest(bodies) {
            return Some((Cause::SnakeCollision, by));
        }
        let rival = longest(beside & !(1 << seat)).filter(|&it| seats[it].length() >= own.length());
        rival.map(|by| (Cause::HeadCollision, by))
    }

    fn covers(&self, snake: Seat, wanted: Point) -> bool {
        let mut cell = snake.tail();
        for _ in 0..snake.links() {
            if cell == wanted {
                return true;
            }
            cell = self.follow(cell);
        }
        false
    }

    fn erase(&mut self, snake: Seat) {
        let mut cell = snake.tail();
        for _ in 0..snake.links() {
            let index = self.rules().index(cell);
            cell = self.follow(cell);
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
        let (terms, rules, mut open) = (self.terms, self.rules(), [0; WORDS]);
        let open = &mut open[..words];
        for (word, open) in open.iter_mut().enumerate() {
            let at = BOARD + word * LAYERS;
            *open = terms.board[word] & !(self[at + BODY] | self[at + FOOD]);
        }
        for seat in 0..rules.snakes {
            let seat = self.seat(seat);
            let head = rules.index(seat.head());
            let cell = std::hint::select_unpredictable(seat.is_alive(), head, rules.area());
            let around = &terms.around[cell * words..][..words];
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
    let (word, mut bit) = (words[at], 0);
    for half in [16, 8, 4, 2, 1] {
        let lower = (word & !(u32::MAX << (bit + half))).count_ones();
        bit = std::hint::select_unpredictable(skipped + lower <= wanted, bit + half, bit);
    }
    words[at] &= !(1 << bit);
    Some(32 * at + bit as usize)
}
