//! One game where it is stored, for work that few games need at a time.

use crate::game::{Cell, Game, Rules};
use crate::lanes::{LANES, Line};
use crate::packed::{CELLS_PER_WORD, Field, Header, LOW_BITS, Layout, WIDE_WORDS, food_bit};

pub(super) struct Single<'a> {
    /// The game's index in the batch.
    pub index: usize,
    pub layout: Layout,
    pub header: &'a mut [Line],
    /// From the game's first word on.
    pub words: &'a mut [u32],
}

impl Single<'_> {
    /// The whole header. The compiler drops the fields that go unused.
    #[inline(always)]
    pub fn header(&self) -> Header<u32> {
        self.layout.fields().map(
            #[inline(always)]
            |field| self.header[field.word].0[self.index % LANES] >> field.shift & field.mask(),
        )
    }

    #[inline(always)]
    pub fn set_header(&mut self, header: &Header<u32>) {
        let mut words = [0; WIDE_WORDS];
        self.layout.fields().write(
            header,
            #[inline(always)]
            |field, value| words[field.word] |= value << field.shift,
        );
        self.header
            .iter_mut()
            .zip(words)
            .for_each(|(line, word)| line.0[self.index % LANES] = word);
    }

    #[inline(always)]
    pub fn set(&mut self, field: Field, value: u32) {
        let word = &mut self.header[field.word].0[self.index % LANES];
        *word = *word & !(field.mask() << field.shift) | value << field.shift;
    }

    #[inline(always)]
    pub fn set_food(&mut self, cell: Cell) {
        self.set(self.layout.fields().food_row, cell.row);
        self.set(self.layout.fields().food_column, cell.column);
    }

    #[inline(always)]
    fn offset(&self, word: usize) -> usize {
        if self.layout.in_place { word } else { word * LANES }
    }

    #[inline(always)]
    fn word(&self, word: usize) -> u32 {
        self.words[self.offset(word)]
    }

    #[inline(always)]
    pub fn code(&self, cell: u32) -> u32 {
        self.word((cell / CELLS_PER_WORD) as usize) >> (cell % CELLS_PER_WORD * 2) & 3
    }

    #[inline(always)]
    pub fn flip_code(&mut self, cell: u32, code: u32) {
        self.words[self.offset((cell / CELLS_PER_WORD) as usize)] ^=
            code << (cell % CELLS_PER_WORD * 2);
    }

    #[inline(always)]
    pub fn flip_food(&mut self, cell: u32) {
        let (word, bit) = food_bit(cell);
        self.words[self.offset(self.layout.grid_words + word)] ^= bit;
    }

    /// Empties the board, food and all.
    #[inline(always)]
    pub fn clear(&mut self) {
        match self.layout.in_place {
            true => self.words[..self.layout.board_words()].fill(0),
            false => (0..self.layout.grid_words).for_each(|word| self.words[word * LANES] = 0),
        }
    }

    /// The low bit of each cell of a word that has neither body nor food.
    #[inline(always)]
    pub fn free_cells(&self, word: usize, head: u32) -> u32 {
        let codes = self.word(word);
        let has_head = (head / CELLS_PER_WORD) as usize == word;
        let mut taken = codes | codes >> 1 | u32::from(has_head) << (head % CELLS_PER_WORD * 2);
        if self.layout.food_words > 0 {
            taken |= self.word(self.layout.grid_words + word / 2) >> (word % 2);
        }
        !taken & LOW_BITS
    }

    /// The game as plain data. `board` is room to gather its words in.
    pub fn read(&self, rules: &Rules, board: &mut [u32]) -> Game {
        let mut header = [0; WIDE_WORDS];
        header
            .iter_mut()
            .zip(&*self.header)
            .for_each(|(word, line)| *word = line.0[self.index % LANES]);
        board.iter_mut().enumerate().for_each(|(index, word)| *word = self.word(index));
        self.layout.unpack(rules, &header, board)
    }

    pub fn write(&mut self, rules: &Rules, game: &Game, board: &mut [u32]) {
        let mut header = [0; WIDE_WORDS];
        self.layout.pack(rules, game, &mut header, board);
        self.header
            .iter_mut()
            .zip(header)
            .for_each(|(line, word)| line.0[self.index % LANES] = word);
        board.iter().enumerate().for_each(|(index, &word)| self.words[self.offset(index)] = word);
    }
}
