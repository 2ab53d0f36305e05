//! The window observation, across lanes.

use super::block::{Block, Cells};
use super::slate::Slate;
use crate::lanes::*;

const FOOD: i8 = -1;
const BODY: i8 = 1;
const WALL: i8 = 2;

/// Pictures of a window with one wall in it, so that any window's walls are four pictures merged.
#[derive(Default)]
pub(super) struct Walls {
    side: u32,
    /// For a wall ahead, to the right, behind and to the left: one for each number of cells that
    /// lie between it and the head, up to the number that puts it out of sight.
    pictures: Vec<i8>,
}

impl Walls {
    pub fn prepare(&mut self, side: u32) {
        if self.side == side {
            return;
        }
        let reach = (side / 2) as i32;
        self.side = side;
        self.pictures.clear();
        for (down, across) in [(-1, 0), (0, 1), (1, 0), (0, -1)] {
            for room in 0..=reach {
                for row in -reach..=reach {
                    let is_beyond = |column| row * down + column * across > room;
                    self.pictures
                        .extend((-reach..=reach).map(|column| WALL * i8::from(is_beyond(column))));
                }
            }
        }
    }

    #[inline(always)]
    fn draw(&self, rooms: [u32; 4], out: &mut [i8]) {
        const CHUNK: usize = 32;
        let (size, per_wall) = (out.len(), self.side as usize / 2 + 1);
        let picture =
            |wall: usize| &self.pictures[(wall * per_wall + rooms[wall] as usize) * size..][..size];
        let (a, b, c, d) = (picture(0), picture(1), picture(2), picture(3));
        if size < CHUNK {
            return (0..size).for_each(|at| out[at] = a[at] | b[at] | c[at] | d[at]);
        }
        // The last chunk overlaps the one before it, which leaves no remainder to do by the byte.
        for start in (0..size).step_by(CHUNK).map(|start| start.min(size - CHUNK)) {
            let mut merged = [0; CHUNK];
            for picture in [a, b, c, d] {
                merged
                    .iter_mut()
                    .zip(&picture[start..start + CHUNK])
                    .for_each(|(to, from)| *to |= from);
            }
            out[start..start + CHUNK].copy_from_slice(&merged);
        }
    }
}

impl<S: Simd> Block<'_, S> {
    #[inline(always)]
    pub fn draw_window(&self, mut slate: Slate<i8>, side: u32, walls: &Walls) {
        // Walking a short body is far quicker than looking up every cell in sight.
        if self.has_several_foods() || self.game.length.reduce_max() > side * side {
            return self.look_up_window(slate, side);
        }
        match self.terms.wraps() {
            true => slate.out.fill(0),
            false => self.draw_walls(&mut slate, side, walls),
        }
        self.draw_in_window(&mut slate, side, self.food(), self.lacks_food(), FOOD);
        let mut walk = self.walk();
        loop {
            self.draw_in_window(&mut slate, side, walk.cells, self.nowhere(), BODY);
            if walk.next(self).is_none() {
                break;
            }
        }
    }

    #[inline(always)]
    fn draw_walls(&self, slate: &mut Slate<i8>, side: u32, walls: &Walls) {
        let Cells { row, column } = self.head();
        let (below, right) =
            (self.all(self.terms.height - 1) - row, self.all(self.terms.width - 1) - column);
        // A byte for each wall, turned by rotating the word.
        let reach = side / 2;
        let rooms = row.min(reach)
            | right.min(reach) << 8
            | below.min(reach) << 16
            | column.min(reach) << 24;
        let (rooms, headings) = (rooms.to_array(), self.game.heading.to_array());
        for (slot, lane) in slate.lanes.clone().enumerate() {
            let rooms = rooms[lane].rotate_right(8 * headings[lane]).to_le_bytes().map(u32::from);
            walls.draw(rooms, &mut slate.out[slot * slate.size..][..slate.size]);
        }
    }

    /// Marks `cells` wherever they show, which on a small torus is more than once. A cell out of
    /// sight marks the centre, which the head marks last.
    #[inline(always)]
    fn draw_in_window(
        &self,
        slate: &mut Slate<i8>,
        side: u32,
        cells: Cells<S>,
        is_absent: Mask<S>,
        value: i8,
    ) {
        let (terms, head, last) = (self.terms, self.head(), self.all(side - 1));
        let (mut row, mut column) = (cells.row - head.row, cells.column - head.column);
        let (reach, mut repeats) = (side / 2, (1, 1));
        if terms.wraps() {
            row = (row.min(row + terms.height) + reach % terms.height).wrap(terms.height);
            column = (column.min(column + terms.width) + reach % terms.width).wrap(terms.width);
            repeats = (side.div_ceil(terms.height), side.div_ceil(terms.width));
        } else {
            (row, column) = (row + reach, column + reach);
        }
        let (is_level, is_flipped) = ((self.game.heading & 1).is(1), (self.game.heading & 2).is(2));
        for down in 0..repeats.0 {
            for across in 0..repeats.1 {
                let (row, column) = (row + down * terms.height, column + across * terms.width);
                let shows = row.max(column).max(last).is(last) & !is_absent;
                let turned =
                    is_level.select(last - column, row) * side + is_level.select(row, column);
                let offset = is_flipped.select(self.all(side * side - 1) - turned, turned);
                slate.put(shows.select(offset, self.all(side * side / 2)), |_| value);
            }
        }
    }

    #[inline(always)]
    fn look_up_window(&self, mut slate: Slate<i8>, side: u32) {
        let (terms, head, reach) = (self.terms, self.head(), (side / 2) as i32);
        for offset in 0..side * side {
            let (mut down, mut across) =
                ((offset / side) as i32 - reach, (offset % side) as i32 - reach);
            let mut cells = head;
            for heading in 0..4 {
                let offset = |by: i32, side: u32| match terms.wraps() {
                    true => by.rem_euclid(side as i32) as u32,
                    false => by as u32,
                };
                let (row, column) = (
                    head.row + offset(down, terms.height),
                    head.column + offset(across, terms.width),
                );
                cells.set(self.game.heading.is(heading), Cells { row, column });
                (down, across) = (across, -down);
            }
            if terms.wraps() {
                cells = Cells {
                    row: cells.row.wrap(terms.height),
                    column: cells.column.wrap(terms.width),
                };
            }
            let is_inside = cells.row.simd_lt(terms.height) & cells.column.simd_lt(terms.width);
            let index = self.index(cells).only(is_inside);
            let [code] = self.board.get([index]);
            let mut values = self.all(FOOD as u32).only(self.is_food(cells, index));
            values.set(!code.is(0) | index.is(self.index(head)), BODY as u32);
            values.set(!is_inside, WALL as u32);
            let values = values.to_array();
            slate.put(self.all(offset), |lane| values[lane] as i8);
        }
    }
}
