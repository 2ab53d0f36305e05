//! Observations. A board is mostly empty, so what is on it is found once and drawn for each seat.

use super::Task;
use super::tile::{Seat, Slot};
use crate::arena::game::{Observation, PLANES, Plane, Point, Rules};
use crate::arena::packed::{BOARD, BODY, FOOD, HEALTH, LAYERS, LOST, MOST_WORDS, STACK};
use crate::arena::reference::is_inside;
use crate::runtime::simd::ones;
use std::hint::select_unpredictable;
use std::ops::RangeInclusive;
use std::slice::ChunksMut;

// The kinds of marks: one for each seat's body, one for each head, and these two.
const HEADS: usize = Rules::MAX_SNAKES;
const MEAL: usize = 2 * Rules::MAX_SNAKES;
const HAZARD: usize = MEAL + 1;

#[derive(Clone, Copy)]
struct Mark {
    cell: Point,
    kind: u8,
    value: u8,
}

/// What is kept from game to game while one observation is drawn.
#[derive(Default)]
struct Scratch {
    marks: Vec<Mark>,
    /// By a head's column, once it is needed: a window's plane with ones in the board's columns.
    stripes: [Vec<u8>; Rules::MAX_SIDE as usize],
}

/// One seat's planes, and where among them each kind of mark goes.
struct View<'a> {
    rules: &'a Rules,
    out: &'a mut [u8],
    starts: [usize; HAZARD + 1],
}

impl View<'_> {
    fn board_plane(&mut self) -> &mut [u8] {
        let start = self.out.len() / PLANES * Plane::Board as usize;
        &mut self.out[start..]
    }

    fn draw_window(mut self, scratch: &mut Scratch, side: i32, head: Point) {
        let origin = Point::new(side / 2 - head.x, side / 2 - head.y);
        for &Mark { cell, kind, value } in &scratch.marks {
            // With no branch: a mark outside lands on the board's plane, which is drawn afterwards.
            let (x, y) = (cell.x + origin.x, cell.y + origin.y);
            let inside = self.starts[usize::from(kind)].wrapping_add((y * side + x) as usize);
            let is_inside = (x as u32).max(y as u32) < side as u32;
            self.out[select_unpredictable(is_inside, inside, self.out.len() - 1)] = value;
        }
        self.out[self.out.len() - 1] = 0;
        let span = |start: i32, length: u32| start.max(0)..(start + length as i32).min(side);
        let (columns, rows) = (span(origin.x, self.rules.width), span(origin.y, self.rules.height));
        let stripe = &mut scratch.stripes[head.x as usize];
        if stripe.is_empty() {
            *stripe = Vec::from_iter((0..side).map(|x| u8::from(columns.contains(&x))))
                .repeat(side as usize);
        }
        let bytes = (rows.start * side) as usize..(rows.end * side) as usize;
        self.board_plane()[bytes.clone()].copy_from_slice(&stripe[bytes]);
    }

    /// A window that is larger than the board shows a cell several times.
    fn draw_wrapped_window(mut self, scratch: &Scratch, side: i32, head: Point) {
        let (width, height) = (self.rules.width as i32, self.rules.height as i32);
        let origin =
            [(side / 2 - head.x).rem_euclid(width), (side / 2 - head.y).rem_euclid(height)];
        let first = |at: i32, length: i32| select_unpredictable(at >= length, at - length, at);
        for &Mark { cell, kind, value } in &scratch.marks {
            let plane = &mut self.out[self.starts[usize::from(kind)]..];
            let mut y = first(cell.y + origin[1], height);
            while y < side {
                let mut x = first(cell.x + origin[0], width);
                while x < side {
                    plane[(y * side + x) as usize] = value;
                    x += width;
                }
                y += height;
            }
        }
        self.board_plane().fill(1);
    }
}

/// The next game's planes, which are cleared a part at a time while this game is drawn. Clearing
/// waits for memory, and in small parts it does so behind other work.
struct Ahead<'a>(ChunksMut<'a, u8>);

impl Ahead<'_> {
    /// Smaller games hardly wait, and two larger ones crowd each other out of the nearest cache.
    const GAME_BYTES: RangeInclusive<usize> = 2048..=8192;
    const PART_BYTES: usize = 1024;

    fn clear_part(&mut self) {
        if let Some(part) = self.0.next() {
            part.fill(0);
        }
    }
}

impl Task<'_> {
    /// Fills `out` with what each seat of each game sees.
    pub fn observe(mut self, observation: Observation, mut out: &mut [u8]) {
        let rules = &self.constants.packing.rules;
        let (bytes, mut scratch) = (observation.values(rules) * rules.snakes, Scratch::default());
        let side = match observation {
            Observation::ActionMask => {
                let masks = out.as_chunks_mut().0.chunks_mut(rules.snakes);
                return masks.enumerate().for_each(|(game, out)| self.slot(game).mask(out));
            }
            Observation::Planes => None,
            Observation::Window(side) => Some(side as i32),
        };
        let early = if Ahead::GAME_BYTES.contains(&bytes) { bytes } else { 0 };
        out[..early].fill(0);
        for game in 0..self.games {
            let own;
            (own, out) = out.split_at_mut(bytes);
            own[early..].fill(0);
            let mut ahead =
                Ahead(out.get_mut(..early).unwrap_or_default().chunks_mut(Ahead::PART_BYTES));
            let slot = self.slot(game);
            let alive = slot.alive();
            match (side, alive.count_ones()) {
                (_, 0) => {}
                (Some(side), _) => slot.draw_windows(alive, side, &mut scratch, own, &mut ahead),
                (None, ..=2) => slot.draw_planes::<2>(alive, own, &mut ahead),
                (None, ..=4) => slot.draw_planes::<4>(alive, own, &mut ahead),
                (None, _) => slot.draw_planes::<{ Rules::MAX_SNAKES }>(alive, own, &mut ahead),
            }
            ahead.0.for_each(|part| part.fill(0));
        }
    }
}

impl Slot<'_> {
    /// Draws for all `alive` seats at once, on planes that are clear. A loop of known length has no
    /// branch to guess, so the first seat is repeated until there are `VIEWERS`.
    fn draw_planes<const VIEWERS: usize>(&self, alive: u32, out: &mut [u8], ahead: &mut Ahead) {
        let (area, mut seats) = (self.rules().area(), alive);
        let viewers = [(); VIEWERS].map(|()| {
            let seat = select_unpredictable(seats == 0, alive, seats).trailing_zeros() as usize;
            seats &= seats.wrapping_sub(1);
            seat
        });
        let start = |viewer: usize, plane: Plane| (viewer * PLANES + plane as usize) * area;
        for (seat, snake) in self.seats(alive) {
            ahead.clear_part();
            let (mut bodies, head) = ([0; VIEWERS], self.rules().index(snake.head()));
            for (body, viewer) in bodies.iter_mut().zip(viewers) {
                let is_long = snake.length() >= self.seat(viewer).length();
                let planes = Plane::of_snake(viewer == seat, is_long);
                *body = start(viewer, planes.0);
                out[start(viewer, planes.1) + head] = HEALTH.get(snake.vitals) as u8;
            }
            self.visit_body(snake, |index, turns| {
                bodies.iter().for_each(|body| out[body + index] = turns);
            });
            out[start(seat, Plane::Board)..][..area].fill(1);
        }
        let mut put = |plane, index, value| {
            viewers.iter().for_each(|&viewer| out[start(viewer, plane) + index] = value);
        };
        self.visit_food(|index| put(Plane::Food, index, 1));
        self.visit_hazards(|index, entries| put(Plane::Hazards, index, entries));
    }

    /// Draws on planes that are clear.
    fn draw_windows(
        &self,
        alive: u32,
        side: i32,
        scratch: &mut Scratch,
        out: &mut [u8],
        ahead: &mut Ahead,
    ) {
        let (rules, values) = (self.rules(), PLANES * (side * side) as usize);
        self.mark(alive, &mut scratch.marks);
        for (seat, own) in self.seats(alive) {
            ahead.clear_part();
            let (start, mut starts) = (|plane| values / PLANES * plane as usize, [0; HAZARD + 1]);
            (starts[MEAL], starts[HAZARD]) = (start(Plane::Food), start(Plane::Hazards));
            for owner in 0..rules.snakes {
                let is_long = self.seat(owner).length() >= own.length();
                let (body, head) = Plane::of_snake(owner == seat, is_long);
                (starts[owner], starts[HEADS + owner]) = (start(body), start(head));
            }
            let view = View { rules, out: &mut out[seat * values..][..values], starts };
            match rules.wrapped {
                true => view.draw_wrapped_window(scratch, side, own.head()),
                false => view.draw_window(scratch, side, own.head()),
            }
        }
    }

    #[inline(always)]
    fn seats(&self, seats: u32) -> impl Iterator<Item = (usize, Seat)> {
        ones(seats.into()).map(|seat| (seat, self.seat(seat)))
    }

    fn mask(&self, out: &mut [[u8; 4]]) {
        // The last word is for what is off the board.
        let (rules, mut blocked) = (self.rules(), [u32::MAX; MOST_WORDS + 1]);
        for (word, blocked) in
            blocked.iter_mut().enumerate().take(self.constants.packing.layer_words)
        {
            *blocked = self[BOARD + word * LAYERS + BODY];
        }
        let (alive, mut heads) = (self.alive(), [0; Rules::MAX_SNAKES]);
        for (seat, snake) in self.seats(alive) {
            let (head, tail) = (rules.index(snake.head()), rules.index(snake.tail()));
            blocked[head / 32] ^= 1 << (head % 32);
            blocked[tail / 32] ^= u32::from(STACK.get(snake.ends) == 0) << (tail % 32);
            heads[seat] = head;
        }
        out.fill([1; 4]);
        for seat in ones(alive.into()) {
            let is_free = |index: u16| !blocked[usize::from(index) / 32] >> (index % 32) & 1;
            let next = self.constants.neighbors[heads[seat]];
            let free = next.into_iter().rfold(0, |free, index| free << 8 | is_free(index));
            out[seat] = select_unpredictable(free == 0, 0x0101_0101, free).to_le_bytes();
        }
    }

    fn mark(&self, alive: u32, marks: &mut Vec<Mark>) {
        marks.clear();
        let mut add = |index: usize, kind: usize, value| {
            marks.push(Mark { cell: self.constants.cells[index], kind: kind as u8, value });
        };
        for (seat, snake) in self.seats(alive) {
            self.visit_body(snake, |index, turns| add(index, seat, turns));
            add(self.rules().index(snake.head()), HEADS + seat, HEALTH.get(snake.vitals) as u8);
        }
        self.visit_food(|index| add(index, MEAL, 1));
        self.visit_hazards(|index, entries| add(index, HAZARD, entries));
    }

    /// Each cell's index from the tail on, with the turns until it is free.
    #[inline(always)]
    fn visit_body(&self, snake: Seat, mut visit: impl FnMut(usize, u8)) {
        let mut index = self.rules().index(snake.tail());
        for turns in STACK.get(snake.ends) + 1..snake.length() {
            visit(index, turns.min(255) as u8);
            index = self.follow(index);
        }
        visit(index, snake.length().min(255) as u8);
    }

    #[inline(always)]
    fn visit_food(&self, mut visit: impl FnMut(usize)) {
        for word in 0..self.constants.packing.layer_words {
            let bits = self[BOARD + word * LAYERS + FOOD];
            ones(bits.into()).for_each(|bit| visit(32 * word + bit));
        }
    }

    /// The index of each cell that has any, with its entries.
    #[inline(always)]
    fn visit_hazards(&self, mut visit: impl FnMut(usize, u8)) {
        let (constants, packing, rules) = (self.constants, &self.constants.packing, self.rules());
        if self[LOST] != 0 || packing.lists_hazards() {
            let lost = self[LOST].to_le_bytes().map(u32::from);
            for (index, &cell) in constants.cells.iter().enumerate() {
                let (word, field) = packing.entries(index);
                let listed = if packing.lists_hazards() { field.get(self[word]) } else { 0 };
                match listed + u32::from(!is_inside(rules, lost, cell)) {
                    0 => {}
                    entries => visit(index, entries.min(255) as u8),
                }
            }
        }
    }
}
