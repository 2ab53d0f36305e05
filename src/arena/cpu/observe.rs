//! Observations. A board is mostly empty, so what is on it is listed once and drawn for each seat.

use super::tile::{Seat, Slot};
use crate::arena::game::{Observation, PLANES, Plane, Point, Rules};
use crate::arena::packed::{BOARD, BODY, FOOD, HEALTH, LAYERS, LOST, MOST_WORDS, STACK};
use crate::arena::reference::is_inside;
use crate::lanes::ones;
use std::hint::select_unpredictable;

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
pub(super) struct Easel {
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

    fn draw_whole(mut self, easel: &Easel) {
        for &Mark { cell, kind, value } in &easel.marks {
            self.out[self.starts[usize::from(kind)] + self.rules.index(cell)] = value;
        }
        self.board_plane().fill(1);
    }

    fn draw_window(mut self, easel: &mut Easel, side: i32, head: Point) {
        let origin = Point::new(side / 2 - head.x, side / 2 - head.y);
        for &Mark { cell, kind, value } in &easel.marks {
            // With no branch: a mark outside lands on the board's plane, which is drawn afterwards.
            let (x, y) = (cell.x + origin.x, cell.y + origin.y);
            let inside = self.starts[usize::from(kind)].wrapping_add((y * side + x) as usize);
            let is_inside = (x as u32).max(y as u32) < side as u32;
            self.out[select_unpredictable(is_inside, inside, self.out.len() - 1)] = value;
        }
        self.out[self.out.len() - 1] = 0;
        let span = |start: i32, length: u32| start.max(0)..(start + length as i32).min(side);
        let (columns, rows) = (span(origin.x, self.rules.width), span(origin.y, self.rules.height));
        let stripe = &mut easel.stripes[head.x as usize];
        if stripe.is_empty() {
            *stripe = Vec::from_iter((0..side).map(|x| u8::from(columns.contains(&x))))
                .repeat(side as usize);
        }
        let bytes = (rows.start * side) as usize..(rows.end * side) as usize;
        self.board_plane()[bytes.clone()].copy_from_slice(&stripe[bytes]);
    }

    /// A window that is larger than the board shows a cell several times.
    fn draw_wrapped_window(mut self, easel: &Easel, side: i32, head: Point) {
        let (width, height) = (self.rules.width as i32, self.rules.height as i32);
        let origin =
            [(side / 2 - head.x).rem_euclid(width), (side / 2 - head.y).rem_euclid(height)];
        let first = |at: i32, length: i32| select_unpredictable(at >= length, at - length, at);
        for &Mark { cell, kind, value } in &easel.marks {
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

impl Slot<'_> {
    /// Fills `out` with what each seat sees.
    pub fn observe(&self, observation: Observation, easel: &mut Easel, out: &mut [u8]) {
        let side = match observation {
            Observation::ActionMask => return self.mask(out.as_chunks_mut().0),
            Observation::Planes => None,
            Observation::Window(side) => Some(side as i32),
        };
        let (rules, values) = (self.rules(), observation.values(self.rules()));
        self.mark(&mut easel.marks);
        out.fill(0);
        for (seat, own) in self.living() {
            let (start, mut starts) = (|plane| values / PLANES * plane as usize, [0; HAZARD + 1]);
            (starts[MEAL], starts[HAZARD]) = (start(Plane::Food), start(Plane::Hazards));
            for owner in 0..rules.snakes {
                let is_long = self.seat(owner).length() >= own.length();
                let (body, head) = Plane::of_snake(owner == seat, is_long);
                (starts[owner], starts[HEADS + owner]) = (start(body), start(head));
            }
            let view = View { rules, out: &mut out[seat * values..][..values], starts };
            match side {
                None => view.draw_whole(easel),
                Some(side) if rules.wrapped => view.draw_wrapped_window(easel, side, own.head()),
                Some(side) => view.draw_window(easel, side, own.head()),
            }
        }
    }

    fn living(&self) -> impl Iterator<Item = (usize, Seat)> {
        ones(self.alive().into()).map(|seat| (seat, self.seat(seat)))
    }

    fn mask(&self, out: &mut [[u8; 4]]) {
        // The last word is for what is off the board.
        let (rules, mut blocked) = (self.rules(), [u32::MAX; MOST_WORDS + 1]);
        for (word, blocked) in blocked.iter_mut().enumerate().take(self.terms.packing.layer_words) {
            *blocked = self[BOARD + word * LAYERS + BODY];
        }
        for (_, snake) in self.living() {
            let (head, tail) = (rules.index(snake.head()), rules.index(snake.tail()));
            blocked[head / 32] ^= 1 << (head % 32);
            blocked[tail / 32] ^= u32::from(STACK.get(snake.ends) == 0) << (tail % 32);
        }
        out.fill([1; 4]);
        for (seat, snake) in self.living() {
            let next = self.terms.neighbors[rules.index(snake.head())];
            let free =
                next.map(|index| (!blocked[usize::from(index) / 32] >> (index % 32) & 1) as u8);
            out[seat] = select_unpredictable(free == [0; 4], [1; 4], free);
        }
    }

    fn mark(&self, marks: &mut Vec<Mark>) {
        let (terms, packing, rules) = (self.terms, &self.terms.packing, self.rules());
        marks.clear();
        let mut add = |index: usize, kind: usize, value: u32| {
            marks.push(Mark {
                cell: terms.cells[index],
                kind: kind as u8,
                value: value.min(255) as u8,
            });
        };
        for (seat, snake) in self.living() {
            let mut index = rules.index(snake.tail());
            for turns in STACK.get(snake.ends) + 1..snake.length() {
                add(index, seat, turns);
                index = self.follow(index);
            }
            add(index, seat, snake.length());
            add(index, HEADS + seat, HEALTH.get(snake.vitals));
        }
        for word in 0..packing.layer_words {
            let bits = self[BOARD + word * LAYERS + FOOD];
            ones(bits.into()).for_each(|bit| add(32 * word + bit, MEAL, 1));
        }
        if self[LOST] != 0 || packing.lists_hazards() {
            let lost = self[LOST].to_le_bytes().map(u32::from);
            let listed =
                (packing.hazards_at..packing.words).flat_map(|word| self[word].to_le_bytes());
            let cells = terms.cells.iter().zip(listed.chain(std::iter::repeat(0)));
            for (index, (&cell, listed)) in cells.enumerate() {
                match u32::from(listed) + u32::from(!is_inside(rules, lost, cell)) {
                    0 => {}
                    entries => add(index, HAZARD, entries),
                }
            }
        }
    }
}
