//! The walls of a level, across lanes and in observations.

use super::block::{Block, Cells};
use super::frames::Frames;
use crate::runtime::simd::{Lanes, Mask, PARTS, Vectors, ones};

impl<V: Vectors> Block<'_, V> {
    #[inline(always)]
    pub fn has_levels(&self) -> bool {
        self.codes.layout.wall_words > 0
    }

    /// How many digits hold a game's walls.
    #[inline(always)]
    pub fn wall_digits(&self) -> u32 {
        if self.has_levels() { self.constants.area().div_ceil(V::BITS) } else { 0 }
    }

    /// One of those digits in every game, with a bit for each cell.
    #[inline(always)]
    pub fn wall_digit(&self, at: u32) -> Lanes<V> {
        match V::IS_NARROW {
            true => Lanes::load(self.simd, self.wall_lines(), at as usize),
            false => {
                self.codes.gather(self.simd, self.all(self.codes.layout.walls_at() as u32 + at))
            }
        }
    }

    /// The lines of a narrow block's walls, of which each has eight cells.
    #[inline(always)]
    fn wall_lines(&self) -> &[V::Digit] {
        let lines = self.constants.area().div_ceil(u8::BITS) as usize;
        &self.codes.digits[self.codes.layout.walls_at() * PARTS * V::LANES..][..lines * V::LANES]
    }

    /// `walled`, and the lanes in which the cell at `index` is a wall.
    #[inline(always)]
    pub fn or_in_wall(&self, walled: Mask<V>, index: Lanes<V>) -> Mask<V> {
        if !self.has_levels() {
            return walled;
        }
        if !V::IS_NARROW {
            let word = (index >> 5) + self.codes.layout.walls_at() as u32;
            return walled | (self.codes.gather(self.simd, word) >> (index & 31)).has(1);
        }
        let (mut bits, mut lines_to_go) = (self.all(0), index >> 3);
        for line in self.wall_lines().chunks_exact(V::LANES) {
            bits = bits.but(lines_to_go.is(0), Lanes::load(self.simd, line, 0));
            lines_to_go = lines_to_go - 1;
        }
        walled | !(bits & (index & 7).look_up(|at| 1 << (at % 8))).is(0)
    }

    /// The cells that are wall, or body behind the head. They always fit a digit.
    #[inline(always)]
    pub fn taken(&self) -> Lanes<V> {
        let count = self.codes.layout.board_words() - 1;
        match (self.has_levels(), V::IS_NARROW) {
            (false, _) => self.behind(),
            (true, true) => {
                self.behind() + Lanes::load(self.simd, self.codes.digits, count * PARTS)
            }
            (true, false) => self.behind() + self.codes.gather(self.simd, self.all(count as u32)),
        }
    }

    /// Eight cells of one game's walls.
    #[inline(always)]
    fn wall_byte(&self, lane: usize, at: usize) -> u8 {
        let (layout, digits) = (self.codes.layout, &*self.codes.digits);
        match V::IS_NARROW {
            true => digits[(layout.walls_at() * PARTS + at) * V::LANES + lane].into() as u8,
            false => {
                let word = digits[lane * layout.board_words() + layout.walls_at() + at / PARTS];
                (word.into() >> (at % PARTS * 8)) as u8
            }
        }
    }

    /// Sets each wall's value, at `offset` plus `stride` times its cell, in frames that are clear.
    #[inline(always)]
    pub fn draw_walls<T: Copy + Default>(
        &self,
        frames: &mut Frames<V, T>,
        stride: usize,
        offset: usize,
        value: T,
    ) {
        if !self.has_levels() {
            return;
        }
        let area = self.constants.area() as usize;
        // Adjacent values are copied four at a time, which takes no branch.
        let mut fours = [[T::default(); 4]; 16];
        for (bits, four) in (0..).zip(&mut fours) {
            ones(bits).for_each(|at| four[at] = value);
        }
        let whole = if stride == 1 { area / 8 } else { 0 };
        for (lane, values) in frames.games() {
            for (at, eight) in
                values[offset..].as_chunks_mut::<8>().0[..whole].iter_mut().enumerate()
            {
                let bits = usize::from(self.wall_byte(lane, at));
                eight[..4].copy_from_slice(&fours[bits % 16]);
                eight[4..].copy_from_slice(&fours[bits / 16]);
            }
            for at in whole..area.div_ceil(8) {
                for bit in ones(self.wall_byte(lane, at).into()) {
                    values[(8 * at + bit) * stride + offset] = value;
                }
            }
        }
    }

    /// A cell of a narrow block in every lane, and the lanes in which it is a wall.
    #[inline(always)]
    pub fn walls_on(&self, row: u32, column: u32) -> (Cells<V>, Mask<V>) {
        let index = row * self.constants.width + column;
        let line = self.wall_digit(index / 8);
        (Cells { row: self.all(row), column: self.all(column) }, line.has(1 << (index % 8)))
    }
}
