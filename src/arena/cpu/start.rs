//! The start of a game.

use super::events::take;
use super::tile::{Seat, Slot};
use crate::arena::game::{Cause, FULL_HEALTH, Point, Totals};
use crate::arena::packed::{CAUSE, EPISODE, FOOD, MOST_WORDS, STACK, STREAM, TURN};
use crate::arena::slots;
use crate::runtime::random::{Key, below};

impl Slot<'_> {
    pub fn restart(&mut self, restarted: &mut Totals) {
        if self.status().is_over() {
            let cause = |seat| Cause::from_code(CAUSE.get(self.seat(seat).vitals));
            restarted.count_game(self.status(), self[TURN], (0..self.rules().snakes).map(cause));
        }
        self.start(self.stream(), self[EPISODE].wrapping_add(1));
    }

    pub fn start(&mut self, stream: u64, episode: u32) {
        self.words().for_each(|word| *word = 0);
        (self[STREAM], self[STREAM + 1]) = (stream as u32, (stream >> 32) as u32);
        self[EPISODE] = episode;
        match self.rules().has_fixed_start() {
            true => self.start_on_points(Key::new(stream, episode)),
            false => self.start_anywhere(Key::new(stream, episode)),
        }
    }

    fn start_on_points(&mut self, key: Key) {
        let (constants, rules) = (self.constants, self.rules());
        let (coin, mut left) = (below(key.draw(0, slots::COIN), 2) as usize, 0);
        for seat in 0..rules.snakes {
            // The numbers of a group's points that are left, in four bits each.
            left = if seat % 4 == 0 { 0x3210u32 } else { left };
            let shift = 4 * below(key.draw(0, slots::POINT + seat as u32), 4 - seat as u32 % 4);
            let (point, cells) = &constants.points[coin ^ (seat / 4)][(left >> shift & 3) as usize];
            left = left & !(u32::MAX << shift) | left >> (shift + 4) << shift;
            self.hatch(seat, *point);
            if rules.constrictor {
                continue;
            }
            let (mut open, mut count) = ([0; 4], 0);
            for index in cells.iter().map(|&cell| rules.index(cell)) {
                open[count] = index;
                count += 1 - self.bit(FOOD, index) as usize;
            }
            if count > 0 {
                let draw = key.draw(0, slots::FIRST_FOOD + seat as u32);
                self.set(FOOD, open[below(draw, count as u32) as usize]);
            }
        }
        if !rules.constrictor {
            self.set(FOOD, rules.index(rules.centre()));
        }
    }

    fn start_anywhere(&mut self, key: Key) {
        let (rules, words, mut open) =
            (self.rules(), self.constants.packing.layer_words, self.constants.even);
        for seat in 0..rules.snakes {
            let index = take(&mut open[..words], key.draw(0, slots::POINT + seat as u32));
            let index = index.expect("valid rules leave a point for each seat") as i32;
            self.hatch(seat, Point::new(index % rules.width as i32, index / rules.width as i32));
        }
        let count = if rules.constrictor { 0 } else { rules.snakes as u32 };
        self.add_food::<MOST_WORDS>(words, count, |seat| key.draw(0, slots::FIRST_FOOD + seat));
    }

    fn hatch(&mut self, seat: usize, point: Point) {
        let Seat { ends, vitals } = Seat::alive(point, point, FULL_HEALTH, 3);
        self.set_seat(seat, Seat { ends: ends | STACK.put(2), vitals });
    }
}
