//! The window observation, across lanes.

use super::block::{Block, Cells};
use super::brief::Terms;
use super::crop::Crop;
use super::slate::Slate;
use super::walk::Walk;
use super::walls::{BODY, WALL, Walls};
use crate::runtime::simd::{Mask, SimdMask, Vectors};

const FOOD: i8 = -1;

impl<V: Vectors> Block<'_, V> {
    #[inline(always)]
    pub fn draw_window(
        &self,
        mut slate: Slate<V, i8>,
        side: u32,
        walls: &Walls,
        crop: &mut Option<Crop<V>>,
    ) {
        if Crop::pays(self, side, &slate) {
            let crop = crop.get_or_insert_with(
                #[inline(always)]
                || Crop::new(self.simd),
            );
            crop.draw(self, side, &mut slate);
            // Listed food can lie under the body.
            let food = self.food_or_head();
            let [mark] = self.codes.marks(self.simd, [self.index(food)]);
            let is_bare = slate.mask & mark.is(0) & !food.is(self.head());
            return self.draw_in_window(&mut slate, side, food, is_bare, FOOD);
        }
        // Walking a short body is far quicker than looking up every cell in sight.
        let in_sight = self.all((side * side).min(self.terms.area() - 1));
        if self.codes.has_several_foods()
            || (!V::IS_NARROW && self.has_levels())
            || (slate.mask & in_sight.is_below(self.behind())).any_true()
        {
            return self.look_up_window(slate, side);
        }
        let (mask, mut has_food) = (slate.mask, slate.mask & !self.lacks_food());
        if self.terms.wraps() {
            slate.clear();
            self.draw_in_window(&mut slate, side, self.head(), mask, BODY);
        } else {
            walls.draw(self, side, &mut slate);
        }
        if V::IS_NARROW && self.has_levels() {
            self.draw_walls_in_window(&mut slate, side);
        }
        // Listed food can lie under the body.
        has_food &= !self.food().is(self.head());
        self.draw_in_window(&mut slate, side, self.food(), has_food, FOOD);
        let mut walk = Walk::new(self, mask);
        while walk.next(self) {
            self.draw_in_window(&mut slate, side, walk.cells, walk.mask, BODY);
        }
    }

    #[inline(always)]
    fn draw_walls_in_window(&self, slate: &mut Slate<V, i8>, side: u32) {
        for row in 0..self.terms.height {
            for column in 0..self.terms.width {
                let (cells, is_wall) = self.walls_on(row, column);
                if (slate.mask & is_wall).any_true() {
                    self.draw_in_window(slate, side, cells, slate.mask & is_wall, WALL);
                }
            }
        }
    }

    /// Marks `cells` wherever they show, which on a small torus is more than once.
    #[inline(always)]
    fn draw_in_window(
        &self,
        slate: &mut Slate<V, i8>,
        side: u32,
        cells: Cells<V>,
        mask: Mask<V>,
        value: i8,
    ) {
        let (Terms { height, width, .. }, last) = (*self.terms, self.all(side - 1));
        let (mut row, mut column) =
            (cells.row - self.head().row, cells.column - self.head().column);
        let (reach, mut repeats) = (side / 2, (1, 1));
        if self.terms.wraps() {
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
                slate.put(shows, |lane| ((row(lane) * side + column(lane)) as usize, value));
            }
        }
    }

    #[inline(always)]
    fn look_up_window(&self, mut slate: Slate<V, i8>, side: u32) {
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
                slate.put_all(
                    #[inline(always)]
                    |lane| [(value, seen(lane) as i8)],
                );
                next = self.onto(next, right);
            }
            first = self.onto(first, back);
        }
    }
}
