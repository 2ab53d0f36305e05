//! The window observation, across lanes.

use super::block::{Block, Cells};
use super::brief::Terms;
use super::slate::Slate;
use super::walk::Walk;
use super::walls::{BODY, WALL, Walls, offsets};
use crate::lanes::{Mask, SimdMask, Vectors};

const FOOD: i8 = -1;

impl<V: Vectors> Block<'_, V> {
    #[inline(always)]
    pub fn draw_window(&self, mut slate: Slate<V, i8>, side: u32, walls: &Walls) {
        // Walking a short body is far quicker than looking up every cell in sight.
        let in_sight = self.all((side * side).min(self.terms.area() - 1));
        if self.codes.has_several_foods()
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
        // Listed food can lie under the body.
        has_food &= !self.food().is(self.head());
        self.draw_in_window(&mut slate, side, self.food(), has_food, FOOD);
        let mut walk = Walk::new(self, mask);
        while walk.next(self) {
            self.draw_in_window(&mut slate, side, walk.cells, walk.mask, BODY);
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
        let (terms @ Terms { height, width, .. }, head) = (*self.terms, self.head());
        let wrapped = |by: i32, cells: u32| match terms.wraps() {
            true => by.rem_euclid(cells as i32) as u32,
            false => by as u32,
        };
        for value in 0..side * side {
            let mut cells = head;
            for (heading, [down, across]) in (0..).zip(offsets(side, value)) {
                let (row, column) =
                    (head.row + wrapped(down, height), head.column + wrapped(across, width));
                cells = cells.but(self.heading().is(heading), Cells { row, column });
            }
            if terms.wraps() {
                cells = Cells {
                    row: cells.row.wrap_down(height),
                    column: cells.column.wrap_down(width),
                };
            }
            let is_inside = cells.row.is_below(height) & cells.column.is_below(width);
            let cells = head.but(is_inside, cells);
            let index = self.index(cells);
            let [code] = self.codes.get(self.simd, [index]);
            let seen = (self.all(FOOD as u32).only(self.is_food(cells)))
                .but(!code.is(0) | index.is(self.index(head)), BODY as u32)
                .but(!is_inside, WALL as u32)
                .each();
            slate.put(slate.mask, |lane| (value as usize, seen(lane) as i8));
        }
    }
}
