//! The policy `flood`, across lanes: the twin of `shaders/arena/flood/fill.wgsl`.
//!
//! A set of cells has a word for each line of the board, so it grows by two shifts on any size.

use super::constants::Constants;
use super::part::{Part, Points, get};
use super::policy::Geometry;
use super::tile::{Row, TurnBuffers};
use crate::arena::engine::Policies;
use crate::arena::game::flood::{APPETITE, HUNGER, LEAD, REACH, ROOMY, low_health};
use crate::arena::game::{FULL_HEALTH, Policy, Rules};
use crate::arena::packed::{BODY, FOOD, HEALTH, LENGTH, MOST_WORDS, TILE};
use crate::runtime::simd::{Lanes, Mask, SimdMask, Vectors, vectorized};

type Cells<V> = [Lanes<V>; Rules::MAX_SIDE as usize];

/// What all seats of a game see alike.
struct Ground<V: Vectors> {
    /// No segment stays there, and no hazard kills any snake.
    passable: Cells<V>,
    harmless: Cells<V>,
}

/// Leaves the best moves of each seat of `flood` in the buffers. It is a pass of its own, so that a
/// turn without it keeps its registers.
#[inline(never)]
pub(super) fn find_best_moves<V: Vectors<Digit = u32>>(
    simd: V,
    constants: &Constants,
    tile: &mut [Row],
    policies: &Policies,
    buffers: &mut TurnBuffers,
) {
    vectorized!(simd => for number in 0..TILE / V::LANES {
        Part::<V, MOST_WORDS>::new(simd, constants, tile, number).flood(policies, buffers);
    })
}

impl<V: Vectors<Digit = u32>> Part<'_, V, MOST_WORDS> {
    #[inline(always)]
    fn flood(mut self, policies: &Policies, buffers: &mut TurnBuffers) {
        let plays = self.plays(self.load(&buffers.last_turn));
        if !plays.any_true() {
            return;
        }
        self.lift(plays);
        let (ground, nearest) = (self.survey(), self.nearest_food());
        self.lift(plays);
        for seat in 0..self.seats.len() {
            let moves = plays & !get(self.seat(seat).1, HEALTH).is(0);
            if policies[seat] == Policy::Flood && moves.any_true() {
                let worth = self.worth(seat, &ground, nearest[seat]);
                let (most, mut best) =
                    (worth[0].max(worth[1]).max(worth[2]).max(worth[3]), self.all(0));
                for (way, worth) in worth.iter().enumerate() {
                    best = best | self.all(1 << way).only(worth.is(most));
                }
                best.store(&mut buffers.moves[seat].0, self.number);
            }
        }
    }

    /// Once the bodies are lifted.
    #[inline(always)]
    fn survey(&self) -> Ground<V> {
        let (rules, whole) = (&self.constants.packing.rules, self.all((1 << self.width) - 1));
        let mut ground = Ground { passable: self.no_cells(), harmless: self.no_cells() };
        let has_harm = rules.hazard_damage > 0 && (rules.royale || !self.hazards.is_empty());
        for y in 0..self.height {
            let (mut deadly, mut harmful) = (self.all(0), self.all(0));
            for x in 0..if has_harm { self.width } else { 0 } {
                let cell = Points { x: self.all(x), y: self.all(y) };
                let entries = self.entries(cell, self.all(y * self.width + x));
                let left = self.damaged(self.all(FULL_HEALTH), entries);
                deadly = deadly | self.all(1 << x).only(left.is(0));
                harmful = harmful | self.all(1 << x).only(!entries.is(0));
            }
            let bare = self.line(FOOD, y) ^ u32::MAX;
            ground.passable[y as usize] = (self.line(BODY, y) | deadly & bare) & whole ^ whole;
            ground.harmless[y as usize] = harmful & bare ^ whole;
        }
        ground
    }

    /// What each move of a seat is worth.
    #[inline(always)]
    fn worth(&self, seat: usize, ground: &Ground<V>, nearest: Lanes<V>) -> [Lanes<V>; 4] {
        let (rules, zero) = (&self.constants.packing.rules, self.all(0));
        let (ends, vitals) = self.seat(seat);
        let (head, health, length) =
            (Points::heads(ends), get(vitals, HEALTH), get(vitals, LENGTH));
        let mut next = [head; 4];
        for (way, next) in (0..).zip(&mut next) {
            *next = self.moved(head, self.all(way));
        }
        let (rooms, mut longest) = (self.rooms(seat, &next, &ground.passable), zero);
        for other in (0..self.seats.len()).filter(|&other| other != seat) {
            let vitals = self.seat(other).1;
            longest = longest.max(get(vitals, LENGTH).only(!get(vitals, HEALTH).is(0)));
        }
        let appetite = self.all(APPETITE).only(length.is_below(longest + LEAD));
        let appetite = appetite.but(health.is_below(low_health(rules) + 1), HUNGER);
        let towards = Geometry::new(self.simd, rules).towards(head, nearest);

        let mut worth = [zero; 4];
        for way in 0..4 {
            let (cell, index) = (next[way], self.index(next[way]));
            let (mut passable, mut room, mut harmless) = (zero, zero, zero);
            for (y, &line) in rooms[way][..self.height as usize].iter().enumerate() {
                passable = passable | ground.passable[y].only(cell.y.is(y as u32));
                room = room + line.count_ones();
                harmless = harmless + (line & ground.harmless[y]).count_ones();
            }
            // A column off the board is one that no line has.
            let is_passable = (passable >> (cell.x & 31)).has(1);
            let eats = (self.pick(FOOD, index >> 5) >> (index & 31)).has(1);
            let left = self.damaged(health - 1, self.entries(cell, index));
            let damage = (health - 1 - left.min(health - 1)).only(!eats);
            let roomy = harmless + appetite.only(towards[way].is(1)) + ROOMY - damage;
            worth[way] = roomy
                .but(room.is_below(length.min(REACH)), room + 1)
                .only(is_passable & (eats | !left.is(0)));
        }
        worth
    }

    /// The cells that a seat reaches before any rival, from each of the `next` ones on.
    #[inline(always)]
    fn rooms(&self, seat: usize, next: &[Points<V>; 4], passable: &Cells<V>) -> [Cells<V>; 4] {
        let (mut theirs, mut open, mut rooms) =
            (self.no_cells(), self.no_cells(), [self.no_cells(); 4]);
        let length = get(self.seat(seat).1, LENGTH);
        for moves in 0..REACH {
            // A shorter rival loses where both arrive at once, so it sets out a move late.
            if moves == 0 {
                self.add_rivals(&mut theirs, seat, length);
            }
            self.grow(&mut theirs, passable);
            if moves == 0 {
                self.add_rivals(&mut theirs, seat, self.all(0));
            }
            for y in 0..self.height as usize {
                open[y] = passable[y] & (theirs[y] ^ u32::MAX);
            }
            for (room, &next) in rooms.iter_mut().zip(next) {
                if moves > 0 {
                    self.grow(room, &open);
                    continue;
                }
                for y in 0..self.height as usize {
                    room[y] = open[y] & self.in_line(next, y);
                }
            }
        }
        rooms
    }

    /// Adds the living heads of the other seats that are at least so long.
    #[inline(always)]
    fn add_rivals(&self, cells: &mut Cells<V>, seat: usize, length: Lanes<V>) {
        for other in (0..self.seats.len()).filter(|&other| other != seat) {
            let (ends, vitals) = self.seat(other);
            let counts: Mask<V> =
                !get(vitals, HEALTH).is(0) & !get(vitals, LENGTH).is_below(length);
            for (y, line) in cells[..self.height as usize].iter_mut().enumerate() {
                *line = *line | self.in_line(Points::heads(ends), y).only(counts);
            }
        }
    }

    /// Adds the `open` cells that are beside any of `cells`.
    #[inline(always)]
    fn grow(&self, cells: &mut Cells<V>, open: &Cells<V>) {
        let (last, across) = (self.height as usize - 1, self.width - 1);
        let (mut below, top) =
            if self.wraps { (cells[last], cells[0]) } else { (self.all(0), self.all(0)) };
        let mut line = cells[0];
        for y in 0..last + 1 {
            let above = if y < last { cells[y + 1] } else { top };
            let mut beside = below | above | line << 1 | line >> 1;
            if self.wraps {
                beside = beside | line << across | line >> across;
            }
            cells[y] = line | beside & open[y];
            (below, line) = (line, above);
        }
    }

    #[inline(always)]
    fn no_cells(&self) -> Cells<V> {
        [self.all(0); Rules::MAX_SIDE as usize]
    }

    /// The bits of points in a line.
    #[inline(always)]
    fn in_line(&self, points: Points<V>, y: usize) -> Lanes<V> {
        (self.all(1) << (points.x & 31)).only(points.y.is(y as u32))
    }

    /// A line of a layer, with later cells above it.
    #[inline(always)]
    fn line(&self, layer: usize, y: u32) -> Lanes<V> {
        let (first, last) = (y * self.width, (y + 1) * self.width - 1);
        let (low, high) =
            (self.layer(first as usize / 32, layer), self.layer(last as usize / 32, layer));
        low >> (first % 32) | high << 1 << (31 - first % 32)
    }
}
