//! Observations. A board is mostly empty, so what is on it is listed once and drawn for each seat.

use super::tile::{Seat, Slot};
use crate::arena::game::{Move, Observation, PLANES, Plane, Point, Rules};
use crate::arena::packed::{BOARD, BODY, FOOD, HEALTH, LAYERS, LOST, MOST_WORDS, STACK};
use crate::arena::reference::is_inside;
use crate::lanes::ones;

/// Cells with their values: of each seat's body, of the food and of the hazards.
#[derive(Default)]
pub(super) struct Marks {
    bodies: [Vec<(Point, u8)>; Rules::MAX_SNAKES],
    food: Vec<(Point, u8)>,
    hazards: Vec<(Point, u8)>,
}

/// Where the cells of a board lie in a plane.
trait Frame {
    fn put(&self, plane: &mut [u8], cell: Point, value: u8);

    fn fill_board(&self, plane: &mut [u8]);
}

impl Frame for Rules {
    #[inline(always)]
    fn put(&self, plane: &mut [u8], cell: Point, value: u8) {
        plane[self.index(cell)] = value;
    }

    fn fill_board(&self, plane: &mut [u8]) {
        plane.fill(1);
    }
}

struct Window<'a> {
    rules: &'a Rules,
    side: i32,
    /// Where (0, 0) lies. On a wrapped board it is its first place from the corner on.
    origin: Point,
}

impl<'a> Window<'a> {
    fn new(rules: &'a Rules, side: u32, head: Point) -> Self {
        let along = |head: i32, length: u32| match rules.wrapped {
            true => (side as i32 / 2 - head).rem_euclid(length as i32),
            false => side as i32 / 2 - head,
        };
        let origin = Point::new(along(head.x, rules.width), along(head.y, rules.height));
        Self { rules, side: side as i32, origin }
    }
}

impl Frame for Window<'_> {
    #[inline(always)]
    fn put(&self, plane: &mut [u8], cell: Point, value: u8) {
        let (x, y, side) = (cell.x + self.origin.x, cell.y + self.origin.y, self.side);
        if !self.rules.wrapped {
            // With no branch: a cell outside writes a zero over nothing.
            let is_inside = (x as u32).max(y as u32) < side as u32;
            let index = std::hint::select_unpredictable(is_inside, y * side + x, 0);
            plane[index as usize] |= value * u8::from(is_inside);
            return;
        }
        let (width, height) = (self.rules.width as i32, self.rules.height as i32);
        let mut y = if y >= height { y - height } else { y };
        while y < side {
            let mut x = if x >= width { x - width } else { x };
            while x < side {
                plane[(y * side + x) as usize] = value;
                x += width;
            }
            y += height;
        }
    }

    fn fill_board(&self, plane: &mut [u8]) {
        if self.rules.wrapped {
            return plane.fill(1);
        }
        let span = |start: i32, length: u32| {
            start.max(0) as usize..(start + length as i32).min(self.side) as usize
        };
        for y in span(self.origin.y, self.rules.height) {
            plane[y * self.side as usize..][span(self.origin.x, self.rules.width)].fill(1);
        }
    }
}

impl Slot<'_> {
    /// Fills `out` with what each seat sees.
    pub fn observe(&self, observation: Observation, marks: &mut Marks, out: &mut [u8]) {
        let side = match observation {
            Observation::ActionMask => return self.mask(out.as_chunks_mut().0),
            Observation::Planes => None,
            Observation::Window(side) => Some(side),
        };
        self.mark(marks);
        out.fill(0);
        for (seat, out) in out.chunks_exact_mut(observation.values(self.rules())).enumerate() {
            let own = self.seat(seat);
            match side {
                _ if !own.is_alive() => {}
                None => self.draw(self.rules(), seat, marks, out),
                Some(side) => {
                    self.draw(&Window::new(self.rules(), side, own.head()), seat, marks, out)
                }
            }
        }
    }

    fn living(&self) -> impl Iterator<Item = (usize, Seat)> {
        (0..self.rules().snakes).map(|seat| (seat, self.seat(seat))).filter(|it| it.1.is_alive())
    }

    fn mask(&self, out: &mut [[u8; 4]]) {
        let (rules, mut blocked) = (self.rules(), [0; MOST_WORDS]);
        for (word, blocked) in blocked.iter_mut().enumerate().take(self.terms.layout.layer_words) {
            *blocked = self[BOARD + word * LAYERS + BODY];
        }
        for (_, snake) in self.living() {
            let (head, tail) = (rules.index(snake.head()), rules.index(snake.tail()));
            blocked[head / 32] ^= 1 << (head % 32);
            blocked[tail / 32] ^= u32::from(STACK.get(snake.ends) == 0) << (tail % 32);
        }
        out.fill([1; 4]);
        for (seat, snake) in self.living() {
            let free = Move::ALL.map(|way| {
                let next = rules.neighbor(snake.head(), way);
                let index =
                    std::hint::select_unpredictable(rules.contains(next), rules.index(next), 0);
                u8::from(rules.contains(next)) & !(blocked[index / 32] >> (index % 32)) as u8
            });
            if free != [0; 4] {
                out[seat] = free;
            }
        }
    }

    fn mark(&self, Marks { bodies, food, hazards }: &mut Marks) {
        let (layout, rules) = (&self.terms.layout, self.rules());
        for (seat, snake) in self.living() {
            let (body, mut cell) = (&mut bodies[seat], snake.tail());
            body.clear();
            for turns in STACK.get(snake.ends) + 1..=snake.length() {
                body.push((cell, turns.min(255) as u8));
                cell = self.follow(cell);
            }
        }
        food.clear();
        for word in 0..layout.layer_words {
            let bits = ones(self[BOARD + word * LAYERS + FOOD].into());
            food.extend(bits.map(|bit| (self.terms.cells[32 * word + bit], 1)));
        }
        hazards.clear();
        if self[LOST] != 0 || layout.lists_hazards() {
            let lost = self[LOST].to_le_bytes().map(u32::from);
            let listed =
                (layout.hazards_at..layout.words).flat_map(|word| self[word].to_le_bytes());
            for (&cell, listed) in self.terms.cells.iter().zip(listed.chain(std::iter::repeat(0))) {
                let entries = listed.saturating_add((!is_inside(rules, lost, cell)).into());
                hazards.extend((entries > 0).then_some((cell, entries)));
            }
        }
    }

    fn draw(&self, frame: &impl Frame, seat: usize, marks: &Marks, out: &mut [u8]) {
        let size = out.len() / PLANES;
        let mut put = |plane: Plane, marks: &[(Point, u8)]| {
            let plane = &mut out[plane as usize * size..][..size];
            marks.iter().for_each(|&(cell, value)| frame.put(plane, cell, value));
        };
        for (owner, snake) in self.living() {
            let (body, head) =
                Plane::of_snake(owner == seat, snake.length() >= self.seat(seat).length());
            put(body, &marks.bodies[owner]);
            put(head, &[(snake.head(), HEALTH.get(snake.vitals) as u8)]);
        }
        put(Plane::Food, &marks.food);
        put(Plane::Hazards, &marks.hazards);
        frame.fill_board(&mut out[Plane::Board as usize * size..]);
    }
}
