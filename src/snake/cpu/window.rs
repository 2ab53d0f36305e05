//! The window observation, across lanes.

use super::block::{Block, Cells};
use super::context::Constants;
use super::crop::Crop;
use super::frames::Frames;
use super::walk::Walk;
use super::walls::{BODY, WALL, Walls};
use crate::runtime::simd::{Mask, SimdMask, Vectors};

const FOOD: i8 = -1;

impl<V: Vectors> Block<'_, V> {
    #[inline(always)]
    pub fn draw_window(
        &self,
        mut frames: Frames<V, i8>,
        side: u32,
        walls: &Walls,
        crop: &mut Option<Crop<V>>,
    ) {
        if Crop::pays(self, side, &frames) {
            let crop = crop.get_or_insert_with(
                #[inline(always)]
                || Crop::new(self.simd),
            );
            crop.draw(self, side, &mut frames);
            // Listed food can lie under the body.
            let food = self.food_or_head();
            let [mark] = self.codes.marks(self.simd, [self.index(food)]);
            let is_bare = frames.mask & mark.is(0) & !food.is(self.head());
            return self.draw_in_window(&mut frames, side, food, is_bare, FOOD);
        }
        // Walking a short body is far quicker than looking up every cell in sight.
        let in_sight = self.all((side * side).min(self.constants.area() - 1));
        if self.codes.has_several_foods()
            || (!V::IS_NARROW && self.has_levels())
            || (frames.mask & in_sight.is_below(self.behind())).any_true()
        {
            return self.look_up_window(frames, side);
        }
        let (mask, mut has_food) = (frames.mask, frames.mask & !self.lacks_food());
        if self.constants.wraps() {
            frames.clear();
            self.draw_in_window(&mut frames, side, self.head(), mask, BODY);
        } else {
            walls.draw(self, side, &mut frames);
        }
        if V::IS_NARROW && self.has_levels() {
            self.draw_walls_in_window(&mut frames, side);
        }
        // Listed food can lie under the body.
        has_food &= !self.food().is(self.head());
        self.draw_in_window(&mut frames, side, self.food(), has_food, FOOD);
        let mut walk = Walk::new(self, mask);
        while walk.next(self) {
            self.draw_in_window(&mut frames, side, walk.cells, walk.mask, BODY);
        }
    }

    #[inline(always)]
    fn draw_walls_in_window(&self, frames: &mut Frames<V, i8>, side: u32) {
        for row in 0..self.constants.height {
            for column in 0..self.constants.width {
                let (cells, is_wall) = self.walls_on(row, column);
                if (frames.mask & is_wall).any_true() {
                    self.draw_in_window(frames, side, cells, frames.mask & is_wall, WALL);
                }
            }
        }
    }

    /// Marks `cells` wherever they show, which on a small torus is more than once.
    #[inline(always)]
    fn draw_in_window(
        &self,
        frames: &mut Frames<V, i8>,
        side: u32,
        cells: Cells<V>,
        mask: Mask<V>,
        value: i8,
    ) {
        let (Constants { height, width, .. }, last) = (*self.constants, self.all(side - 1));
        let (mut row, mut column) =
            (cells.row - self.head().row, cells.column - self.head().column);
        let (reach, mut repeats) = (side / 2, (1, 1));
        if self.constants.wraps() {
            row = (row.wrap_up(height) + reach % height).wrap_down(height);
            column = (column.wrap_up(width) + reach % width).wrap_down(width);
            repeats = (side.div_ceil(height), side.div_ceil(width));
        } else {
            (row, column) = (row + reach, column + reach);
        }
        let (is_level, is_flipped) = (self.heading().has(1), self.heading().has(2));
        for down in 0..repeats.0 {
            for across in 0..repeats.1 {
                let (row, column) = (row + down * height, column + across * width);
                let shows = mask & row.max(column).max(last).is(last);
                let turned =
                    Cells { row, column }.but(is_level, Cells { row: last - column, column: row });
                let Cells { row, column } = turned.but(
                    is_flipped,
                    Cells { row: last - turned.row, column: last - turned.column },
                );
                let (row, column) = (row.each(), column.each());
                frames.put(shows, |lane| ((row(lane) * side + column(lane)) as usize, value));
            }
        }
    }

    #[inline(always)]
    fn look_up_window(&self, mut frames: Frames<V, i8>, side: u32) {
        let (head, ahead, mut first) = (self.index(self.head()), self.heading(), self.head());
        let (right, back) = ((ahead + 1) & 3, ahead ^ 2);
        for _ in 0..side / 2 {
            first = self.onto(self.onto(first, ahead), right ^ 2);
        }
        for row in 0..side as usize {
            let mut next = first;
            for value in row * side as usize..(row + 1) * side as usize {
                let (cells, is_beyond) = self.confine(next);
                let index = self.index(cells);
                let [mark] = self.codes.marks(self.simd, [index]);
                let seen = (self.all(FOOD as u32).only(self.is_food(cells)))
                    .but(!mark.is(0) | index.is(head), BODY as u32)
                    .but(self.or_in_wall(is_beyond, index), WALL as u32)
                    .each();
                frames.put_all(
                    #[inline(always)]
                    |lane| [(value, seen(lane) as i8)],
                );
                next = self.onto(next, right);
            }
            first = self.onto(first, back);
        }
    }
}
