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
use crate::runtime::simd::{Lanes, SimdMask, Vectors, vectorized};

type Cells<V> = [Lanes<V>; Rules::MAX_SIDE as usize];

/// Two lines that are narrower than this share a word, with a gap between them.
const HALF: u32 = 16;

/// A line of the board while a seat and its rivals spread over it.
#[derive(Clone, Copy)]
struct Line<V: Vectors, const SETS: usize> {
    passable: Lanes<V>,
    theirs: Lanes<V>,
    mine: [Lanes<V>; SETS],
}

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
        let rooms = match self.width < HALF {
            true => self.rooms::<2>(seat, &next, &ground.passable),
            false => self.rooms::<4>(seat, &next, &ground.passable),
        };
        let mut longest = zero;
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

    /// The cells that a seat reaches before any rival, from each of the `next` ones on. They grow in
    /// so many `SETS`: with two, each word has one move's line in either half.
    #[inline(always)]
    fn rooms<const SETS: usize>(
        &self,
        seat: usize,
        next: &[Points<V>; 4],
        passable: &Cells<V>,
    ) -> [Cells<V>; 4] {
        let (lines, zero) = (self.height as usize, self.all(0));
        let copies = if SETS == 2 { 1 << HALF | 1 } else { 1 };
        let mut race =
            [Line { passable: zero, theirs: zero, mine: [zero; SETS] }; Rules::MAX_SIDE as usize];
        let race = &mut race[..lines];
        for (line, &passable) in race.iter_mut().zip(passable) {
            line.passable = passable * copies;
        }
        // A shorter rival loses where both arrive at once, so it sets out a move late.
        self.add_rivals(race, copies, seat, get(self.seat(seat).1, LENGTH));
        self.grow(race, copies, 1);
        self.add_rivals(race, copies, seat, zero);
        for (way, next) in next.iter().enumerate() {
            let bit = self.all(1) << (next.x & 31) & ((1 << self.width) - 1);
            let bit = bit << ((way / SETS) as u32 * HALF);
            for (y, Line { passable, theirs, mine }) in (0..).zip(&mut *race) {
                let open = *passable & (*theirs ^ u32::MAX);
                mine[way % SETS] = mine[way % SETS] | bit.only(next.y.is(y)) & open;
            }
        }
        self.grow(race, copies, REACH - 1);
        let mut rooms = [self.no_cells(); 4];
        for (way, room) in rooms.iter_mut().enumerate() {
            for (cells, line) in room.iter_mut().zip(&*race) {
                *cells =
                    line.mine[way % SETS] >> ((way / SETS) as u32 * HALF) & ((1 << self.width) - 1);
            }
        }
        rooms
    }

    /// Adds the living heads of the other seats that are at least so long.
    #[inline(always)]
    fn add_rivals<const SETS: usize>(
        &self,
        race: &mut [Line<V, SETS>],
        copies: u32,
        seat: usize,
        length: Lanes<V>,
    ) {
        for other in (0..self.seats.len()).filter(|&other| other != seat) {
            let (ends, vitals) = self.seat(other);
            let counts = !get(vitals, HEALTH).is(0) & !get(vitals, LENGTH).is_below(length);
            let head = Points::heads(ends);
            let bits = self.all(copies).only(counts) << head.x;
            for (y, line) in (0..).zip(&mut *race) {
                line.theirs = line.theirs | bits.only(head.y.is(y));
            }
        }
    }

    /// For so many moves, the rivals spread, and then each room takes what they have left beside it.
    #[inline(always)]
    fn grow<const SETS: usize>(&self, race: &mut [Line<V, SETS>], copies: u32, moves: u32) {
        let zero = self.all(0);
        let wall = Line { passable: zero, theirs: zero, mine: [zero; SETS] };
        for _ in 0..moves {
            let (mut below, top) =
                if self.wraps { (race[race.len() - 1], race[0]) } else { (wall, wall) };
            for y in 0..race.len() {
                let (line, above) = (race[y], race.get(y + 1).unwrap_or(&top));
                let beside = below.theirs | above.theirs | self.sideways(line.theirs, copies);
                let (theirs, mut mine) = (line.theirs | beside & line.passable, line.mine);
                let open = line.passable & (theirs ^ u32::MAX);
                for (set, cells) in mine.iter_mut().enumerate() {
                    let beside = below.mine[set] | above.mine[set] | self.sideways(*cells, copies);
                    *cells = *cells | beside & open;
                }
                (race[y].theirs, race[y].mine, below) = (theirs, mine, line);
            }
        }
    }

    /// The cells to the left and the right of some in a line, with strays beside the board.
    #[inline(always)]
    fn sideways(&self, cells: Lanes<V>, copies: u32) -> Lanes<V> {
        let (beside, across) = (cells << 1 | cells >> 1, self.width - 1);
        if self.wraps {
            beside | (cells & copies) << across | cells >> across & copies
        } else {
            beside
        }
    }

    #[inline(always)]
    fn no_cells(&self) -> Cells<V> {
        [self.all(0); Rules::MAX_SIDE as usize]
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
