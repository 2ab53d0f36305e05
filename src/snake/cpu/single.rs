//! One game where it is stored, for work that few games need at a time.

use super::span::{fields, header_lines, line_of};
use crate::runtime::simd::{Digit, Vectors};
use crate::snake::game::{Cell, Game, Rules};
use crate::snake::packed::{
    CELLS_PER_WORD, Field, Header, LOW_BITS, Layout, WIDE_WORDS, food_bit, spread_bits,
};

/// Each slice runs from the game's first digit to its last.
pub(super) struct Single<'a, V: Vectors> {
    pub layout: Layout,
    pub header: &'a mut [V::Digit],
    pub board: &'a mut [V::Digit],
}

/// A word of a game whose digits are `stride` apart.
#[inline(always)]
fn word<V: Vectors>(digits: &[V::Digit], stride: usize, word: usize) -> u32 {
    let digits = &digits[word * V::DIGITS * stride..][..=(V::DIGITS - 1) * stride];
    (0..V::DIGITS).fold(0, |word, at| word | digits[at * stride].into() << (8 * at))
}

#[inline(always)]
fn set_words<V: Vectors>(digits: &mut [V::Digit], stride: usize, words: &[u32]) {
    for at in 0..words.len() * V::DIGITS {
        digits[at * stride] = V::Digit::of(words[at / V::DIGITS] >> (at % V::DIGITS * 8));
    }
}

impl<V: Vectors> Single<'_, V> {
    /// The distance between the digits of the board.
    const STRIDE: usize = if V::IS_NARROW { V::LANES } else { 1 };
    const HEADER_WORDS: usize = header_lines::<V>() / V::DIGITS;

    /// The whole header. The compiler drops the digits that go unused.
    #[inline(always)]
    pub fn header(&self) -> Header<u32> {
        fields::<V>().map(
            #[inline(always)]
            |field| word::<V>(self.header, V::LANES, field.word) >> field.shift & field.mask(),
        )
    }

    #[inline(always)]
    pub fn set_header(&mut self, header: &Header<u32>) {
        let mut words = [0; WIDE_WORDS];
        fields::<V>().write(
            header,
            #[inline(always)]
            |field, value| words[field.word] |= value << field.shift,
        );
        set_words::<V>(self.header, V::LANES, &words[..Self::HEADER_WORDS]);
    }

    /// Sets a field that lies within one digit.
    #[inline(always)]
    pub fn set(&mut self, field: Field, value: u32) {
        let (line, shift) = line_of::<V>(field);
        let digit = &mut self.header[line * V::LANES];
        *digit = *digit & V::Digit::of(!(field.mask() << shift)) | V::Digit::of(value << shift);
    }

    #[inline(always)]
    pub fn set_target(&mut self, cell: Cell) {
        self.set(fields::<V>().food_row, cell.row);
        self.set(fields::<V>().food_column, cell.column);
    }

    #[inline(always)]
    pub fn has_several_foods(&self) -> bool {
        !V::IS_NARROW && self.layout.food_words > 0
    }

    /// The digit that holds a cell's code, and the code's shift there.
    #[inline(always)]
    fn digit_of(cell: u32) -> (usize, u32) {
        ((2 * cell / V::BITS) as usize * Self::STRIDE, 2 * cell % V::BITS)
    }

    #[inline(always)]
    pub fn code(&self, cell: u32) -> u32 {
        let (digit, shift) = Self::digit_of(cell);
        self.board[digit].into() >> shift & 3
    }

    #[inline(always)]
    pub fn flip_code(&mut self, cell: u32, code: u32) {
        let (digit, shift) = Self::digit_of(cell);
        self.board[digit] ^= V::Digit::of(code << shift);
    }

    #[inline(always)]
    pub fn flip_food(&mut self, cell: u32) {
        let (word, bit) = food_bit(cell);
        self.board[self.layout.grid_words + word] ^= V::Digit::of(bit);
    }

    /// Empties the board, food and all.
    #[inline(always)]
    pub fn clear(&mut self) {
        match V::IS_NARROW {
            true => (0..self.layout.grid_words).for_each(|word| {
                let digits = &mut self.board[word * V::DIGITS * V::LANES..];
                set_words::<V>(&mut digits[..=(V::DIGITS - 1) * V::LANES], V::LANES, &[0]);
            }),
            false => self.board.fill(V::Digit::of(0)),
        }
    }

    #[inline(always)]
    pub fn has_levels(&self) -> bool {
        self.layout.wall_words > 0
    }

    #[inline(always)]
    pub fn set_walls(&mut self, words: &[u32]) {
        for (at, &word) in (self.layout.walls_at()..).zip(words) {
            let digits = &mut self.board[at * V::DIGITS * Self::STRIDE..];
            set_words::<V>(&mut digits[..=(V::DIGITS - 1) * Self::STRIDE], Self::STRIDE, &[word]);
        }
    }

    #[inline(always)]
    pub fn is_wall(&self, cell: u32) -> bool {
        let digit = self.layout.walls_at() * V::DIGITS + (cell / V::BITS) as usize;
        self.has_levels() && self.board[digit * Self::STRIDE].into() >> (cell % V::BITS) & 1 == 1
    }

    /// The walls inside the board, of which a narrow game has too few for a second digit.
    #[inline(always)]
    pub fn wall_count(&self) -> u32 {
        let digit = (self.layout.board_words() - 1) * V::DIGITS;
        if self.has_levels() { self.board[digit * Self::STRIDE].into() } else { 0 }
    }

    /// Whether a cell has no body, food or wall.
    #[inline(always)]
    pub fn is_free(&self, cell: u32, head: u32) -> bool {
        let (word, bit) = food_bit(cell);
        let has_food =
            self.has_several_foods() && self.board[self.layout.grid_words + word].into() & bit != 0;
        (self.code(cell) == 0) & (cell != head) & !has_food & !self.is_wall(cell)
    }

    /// The low bit of each cell of a word that [`is_free`](Self::is_free).
    #[inline(always)]
    pub fn free_cells(&self, at: usize, head: u32) -> u32 {
        let codes = word::<V>(self.board, Self::STRIDE, at);
        let has_head = (head / CELLS_PER_WORD) as usize == at;
        let mut taken = codes | codes >> 1 | u32::from(has_head) << (head % CELLS_PER_WORD * 2);
        if self.has_several_foods() {
            taken |= self.board[self.layout.grid_words + at / 2].into() >> (at % 2);
        }
        if self.has_levels() {
            let walls = word::<V>(self.board, Self::STRIDE, self.layout.walls_at() + at / 2);
            taken |= spread_bits((walls >> (at % 2 * 16)) as u16);
        }
        !taken & LOW_BITS
    }

    pub fn copy_from(&mut self, other: &Single<V>) {
        for line in 0..header_lines::<V>() {
            self.header[line * V::LANES] = other.header[line * V::LANES];
        }
        let from = &other.board[..self.board.len()];
        (0..from.len()).step_by(Self::STRIDE).for_each(|at| self.board[at] = from[at]);
    }

    /// The game as plain data. `board` is room to gather its words in.
    pub fn read(&self, rules: &Rules, board: &mut [u32]) -> Game {
        let mut header = [0; WIDE_WORDS];
        (0..Self::HEADER_WORDS).for_each(|at| header[at] = word::<V>(self.header, V::LANES, at));
        (0..board.len()).for_each(|at| board[at] = word::<V>(self.board, Self::STRIDE, at));
        self.layout.unpack(rules, &header, board)
    }

    pub fn write(&mut self, rules: &Rules, game: &Game, board: &mut [u32]) {
        let mut header = [0; WIDE_WORDS];
        self.layout.pack(rules, game, &mut header, board);
        set_words::<V>(self.header, V::LANES, &header[..Self::HEADER_WORDS]);
        set_words::<V>(self.board, Self::STRIDE, board);
    }
}
