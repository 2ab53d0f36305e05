//! Eating, eliminations and new food, for one game of a heat. By then its turn has been counted.

use super::{Cells, Heat, MOVES_PER_WORD, Snakes, cells, set_cells};
use crate::arena::cpu::chores::{nth_bit, verdict};
use crate::arena::cpu::tile::Seat;
use crate::arena::game::{Cause, FULL_HEALTH, Rules};
use crate::arena::packed::{FEWEST_WORDS, TILE};
use crate::arena::slots;
use crate::lanes::ones;
use crate::random::{Key, below};
use std::hint::select_unpredictable;

#[inline(always)]
fn has(cells: Cells, index: u32) -> bool {
    cells >> (index % Cells::BITS) & 1 == 1
}

impl Heat<'_> {
    /// The seats whose snakes live and pass a test, with no branch for each.
    #[inline(always)]
    fn seats_where(&self, lane: usize, test: impl Fn(&Snakes) -> bool) -> u64 {
        let snakes = self.rows.snakes.iter().take(self.seats).rev();
        snakes.fold(0, |set, it| set << 1 | u64::from(it.is_alive(lane) & test(it)))
    }

    #[inline(always)]
    fn is_on_board(&self, snakes: &Snakes, lane: usize) -> bool {
        let Rules { width, height, .. } = self.terms.packing.rules;
        (snakes.column.0[lane] < width) & (snakes.head.0[lane] < width * height)
    }

    /// Tells whether a snake of one segment ate, and so has grown under its own head.
    #[inline(always)]
    pub(super) fn feed(&mut self, lane: usize) -> bool {
        let (lane, mut food) = (lane % TILE, cells(&self.rows.food, lane));
        let eats = |it: &Snakes| self.is_on_board(it, lane) & has(food, it.head.0[lane]);
        let mut is_curled = false;
        for seat in ones(self.seats_where(lane, eats)) {
            let snakes = &mut self.rows.snakes[seat];
            is_curled |= snakes.links.0[lane] == 0;
            snakes.stack.0[lane] += 1;
            snakes.starves_at.0[lane] = self.rows.turn.0[lane].wrapping_add(FULL_HEALTH);
            self.depth = self.depth.max(snakes.length(lane).div_ceil(MOVES_PER_WORD) as usize);
            food &= !(1 << snakes.head.0[lane]);
        }
        self.set_food(lane, food);
        is_curled
    }

    #[inline(always)]
    pub(super) fn set_food(&mut self, lane: usize, food: Cells) {
        set_cells(&mut self.rows.food, lane, food);
        let lacks = food.count_ones() < self.terms.packing.rules.minimum_food;
        self.lacking = self.lacking & !(1 << lane) | u32::from(lacks) << lane;
    }

    /// Eliminates the snakes that are out, puts down the heads of the others, and counts those.
    #[inline(always)]
    pub(super) fn judge(&mut self, lane: usize) -> usize {
        let (lane, turn) = (lane % TILE, self.rows.turn.0[lane % TILE]);
        let (lifted, steps) = (cells(&self.rows.lifted, lane), self.steps);
        let body = |it: &Snakes| {
            it.walk(lane, steps).fold(0, |body, (cell, _)| body | (1 as Cells) << cell)
        };
        let played = self.seats_where(lane, |_| true);
        let standing = self
            .seats_where(lane, |it| self.is_on_board(it, lane) & (it.starves_at.0[lane] != turn));
        let (mut free, mut heads, mut fallen) = (lifted, 0 as Cells, 0);
        for seat in ones(played) {
            let (all, own) = (&self.rows.snakes, &self.rows.snakes[seat]);
            let head = own.head.0[lane];
            let (cause, by) = if standing >> seat & 1 == 0 {
                let starved = own.starves_at.0[lane] == turn;
                (if starved { Cause::OutOfHealth } else { Cause::WallCollision }, 0)
            } else {
                let beside = standing & self.seats_where(lane, |it| it.head.0[lane] == head);
                // A snake of one segment that has just eaten has its body under its head.
                let is_curled =
                    |&it: &usize| all[it].links.0[lane] == 0 && all[it].length(lane) > 1;
                let mut bodies = ones(beside).filter(is_curled).fold(0, |set, it| set | 1 << it);
                if !has(lifted, head) {
                    let mut owners = [seat].into_iter().chain(ones(standing & !(1 << seat)));
                    bodies |= owners.find(|&it| has(body(&all[it]), head)).map_or(0, |it| 1 << it);
                }
                let Some(verdict) = verdict(seat, bodies, beside, |it| all[it].length(lane)) else {
                    heads |= 1 << head;
                    continue;
                };
                verdict
            };
            (free, fallen) = (free | body(own), fallen | 1 << seat);
            let words = Seat::out(turn, cause.code(), by, own.length(lane));
            self.task.slot(self.seated[lane]).set_seat(seat, words);
        }
        ones(fallen).for_each(|seat| self.rows.snakes[seat].alive.0[lane] = 0);
        set_cells(&mut self.rows.free, lane, free & !heads);
        (played & !fallen).count_ones() as usize
    }

    /// Tops the food up to the minimum, or else adds one.
    #[inline(always)]
    pub(super) fn spawn_food(&mut self, lane: usize) {
        let (lane, rows, rules) = (lane % TILE, &*self.rows, &self.terms.packing.rules);
        let (around, mut food) =
            (self.terms.around.as_chunks::<FEWEST_WORDS>().0, cells(&rows.food, lane));
        let mut open = cells(&rows.free, lane) & !food;
        for snakes in rows.snakes.iter().take(self.seats) {
            let cell = select_unpredictable(
                snakes.is_alive(lane),
                snakes.head.0[lane] as usize,
                rules.area(),
            );
            open &=
                !around[cell].iter().rev().fold(0, |cells, &word| cells << 32 | Cells::from(word));
        }
        let key = Key { low: rows.keys[0].0[lane], high: rows.keys[1].0[lane] };
        let (wanted, count) =
            (rules.minimum_food.saturating_sub(food.count_ones()).max(1), open.count_ones());
        for added in 0..wanted.min(count) {
            let before = below(key.draw(rows.turn.0[lane] - 1, slots::FOOD + added), count - added);
            let (low, high) = (open as u64, (open >> 64) as u64);
            let (word, skipped, first) = select_unpredictable(
                before < low.count_ones(),
                (low, 0, 0),
                (high, low.count_ones(), 64),
            );
            let cell = 1 << ((first + nth_bit(word, before - skipped)) % Cells::BITS);
            (food, open) = (food | cell, open ^ cell);
        }
        self.set_food(lane, food);
    }
}
