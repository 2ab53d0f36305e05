//! How the fast backends store a game: a header, then 2 bits a cell.
//!
//! A cell holds the turn that the snake took when it left it, so the tail can follow the head
//! without a list. The head has not left its cell, which is therefore not marked. Where the rules
//! have several foods, a plane of 1 bit a cell follows the grid. Where they have levels, the
//! game's walls come last: 1 bit a cell, and a word that counts them.

mod header;
mod levels;

pub(crate) use header::{COMPACT, COMPACT_WORDS, Field, Header, WIDE, WIDE_WORDS};
pub(crate) use levels::{LevelTable, cell_of};

use crate::runtime::{Result, Storage, require};
use crate::snake::game::{Cell, Direction, Game, Rules, Status, Walls};
use std::collections::VecDeque;

/// A cell's code is 0 if it is empty. Otherwise it is this, less 1 for a left turn or plus 1 for a
/// right turn.
pub(crate) const STRAIGHT: u32 = 2;
pub(crate) const CELLS_PER_WORD: u32 = 16;
/// The low bit of each cell in a word.
pub(crate) const LOW_BITS: u32 = 0x5555_5555;

/// The word and the bit of the food plane for a cell. Each word interleaves the cells of two words
/// of the grid, so that it lines up with either after a shift.
pub(crate) fn food_bit(cell: u32) -> (usize, u32) {
    (cell as usize / 32, 1 << (cell % CELLS_PER_WORD * 2 + cell / CELLS_PER_WORD % 2))
}

/// The cells that have food in a food plane.
pub(crate) fn food_cells(plane: &[u32]) -> impl Iterator<Item = u32> {
    (0..).zip(plane).filter(|&(_, &bits)| bits != 0).flat_map(|(word, &bits)| {
        (word * 32..word * 32 + 32).filter(move |&cell| bits & food_bit(cell).1 != 0)
    })
}

/// Moves 16 bits, one for each cell, to the low bits of those cells in a word of the grid.
#[inline(always)]
pub(crate) fn spread_bits(half_word: u16) -> u32 {
    let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, LOW_BITS)];
    steps.into_iter().fold(half_word.into(), |bits, (shift, mask)| (bits | bits << shift) & mask)
}

fn wall_words(rules: &Rules) -> usize {
    if rules.has_levels() { Walls::words_for(rules.area()) + 1 } else { 0 }
}

/// Writes the wall words of a board, if it has any.
fn pack_walls(walls: &Walls, words: &mut [u32]) {
    if let Some((count, bits)) = words.split_last_mut() {
        bits.iter_mut().enumerate().for_each(|(at, word)| *word = walls.word(at));
        *count = walls.count();
    }
}

/// The sizes of a game's parts, in 32-bit words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub is_compact: bool,
    pub in_place: bool,
    pub grid_words: usize,
    pub food_words: usize,
    pub wall_words: usize,
}

impl Storage {
    /// Whether boards under `rules` can be stepped from here.
    pub fn suits(self, rules: &Rules) -> bool {
        let is_small = rules.width.max(rules.height) <= 16 && rules.food.at_once() == 1;
        is_small || self == Self::InPlace
    }
}

impl Layout {
    pub fn new(rules: &Rules, storage: Option<Storage>) -> Result<Self> {
        let has_several_foods = rules.food.at_once() > 1;
        let is_small = Storage::Registers.suits(rules);
        require!(
            is_small || storage != Some(Storage::Registers),
            "registers hold only boards up to 16x16 with one food at a time: \
             use in-place storage"
        );
        let grid_words = rules.area().div_ceil(CELLS_PER_WORD) as usize;
        Ok(Self {
            is_compact: is_small && rules.max_hunger.unwrap_or(0) <= COMPACT.hunger.mask(),
            in_place: !is_small || storage == Some(Storage::InPlace),
            grid_words,
            food_words: if has_several_foods { grid_words.div_ceil(2) } else { 0 },
            wall_words: wall_words(rules),
        })
    }

    pub fn fields(&self) -> &'static Header<Field> {
        if self.is_compact { &COMPACT } else { &WIDE }
    }

    pub fn header_words(&self) -> usize {
        if self.is_compact { COMPACT_WORDS } else { WIDE_WORDS }
    }

    /// The grid, the food plane and the walls.
    #[inline(always)]
    pub fn board_words(&self) -> usize {
        self.walls_at() + self.wall_words
    }

    #[inline(always)]
    pub fn walls_at(&self) -> usize {
        self.grid_words + self.food_words
    }

    /// Writes a game over `header` and `board`.
    pub fn pack(&self, rules: &Rules, game: &Game, header: &mut [u32], board: &mut [u32]) {
        header.fill(0);
        board.fill(0);
        let tail_heading = game.links(rules).next().unwrap_or(game.heading);
        let mut heading = tail_heading;
        for (cell, link) in game.body().map(|cell| rules.index(cell)).zip(game.links(rules)) {
            let code = (STRAIGHT + 4 + link as u32 - heading as u32) % 4;
            board[(cell / CELLS_PER_WORD) as usize] |= code << (cell % CELLS_PER_WORD * 2);
            heading = link;
        }
        if self.food_words > 0 {
            for (word, bit) in game.food().map(|cell| food_bit(rules.index(cell))) {
                board[self.grid_words + word] |= bit;
            }
        }
        pack_walls(&game.walls, &mut board[self.walls_at()..self.board_words()]);
        let food = game.target.unwrap_or(Cell::new(rules.height, 0));
        let values = Header {
            head_row: game.head().row,
            head_column: game.head().column,
            heading: game.heading as u32,
            tail_row: game.tail().row,
            tail_column: game.tail().column,
            tail_heading: tail_heading as u32,
            food_row: food.row,
            food_column: food.column,
            status: game.status as u32,
            owes_growth: game.owes_growth.into(),
            length: game.length(),
            score: game.score,
            hunger: game.hunger,
            steps: game.steps,
            episode: game.episode,
            foods: if self.food_words > 0 { game.food.len() as u32 } else { 0 },
            cursor: 0,
            rank: 0,
        };
        self.fields().write(&values, |field, value| header[field.word] |= value << field.shift);
    }

    /// The game that `header` and `board` hold. From a faulty device it may be a wrong game, but it
    /// is always on the board.
    pub fn unpack(&self, rules: &Rules, header: &[u32], board: &[u32]) -> Game {
        let values = self.fields().map(|field| header[field.word] >> field.shift & field.mask());
        let mut cell = Cell::new(values.tail_row % rules.height, values.tail_column % rules.width);
        let mut heading = values.tail_heading;
        let mut body = VecDeque::from([cell]);
        for _ in 1..values.length.min(rules.area()) {
            let index = rules.index(cell);
            let code = board[(index / CELLS_PER_WORD) as usize] >> (index % CELLS_PER_WORD * 2);
            heading = (heading + code % 4 + 4 - STRAIGHT) % 4;
            cell = rules.neighbor(cell, Direction::from_bits(heading)).unwrap_or(cell);
            body.push_back(cell);
        }
        let target = Some(Cell::new(values.food_row, values.food_column));
        let target = target.filter(|&cell| rules.contains(cell));
        let several = food_cells(&board[self.grid_words..self.walls_at()]);
        let several = several.filter(|&index| index < rules.area()).map(|index| rules.cell(index));
        Game {
            width: rules.width,
            height: rules.height,
            walls: Walls::from_words(rules.area(), &board[self.walls_at()..self.board_words()]),
            body,
            heading: Direction::from_bits(values.heading),
            food: several.chain(target).collect(),
            target,
            status: Status::from_bits(values.status),
            owes_growth: values.owes_growth != 0,
            score: values.score,
            steps: values.steps,
            hunger: values.hunger,
            episode: values.episode,
        }
    }
}

/// From the head to the tail at the start, as rows and columns to add modulo the sides.
pub(crate) fn start_tail_offset(rules: &Rules) -> Cell {
    let behind = rules.length - 1;
    match rules.heading {
        Direction::Up => Cell::new(behind, 0),
        Direction::Right => Cell::new(0, (rules.width - behind) % rules.width),
        Direction::Down => Cell::new((rules.height - behind) % rules.height, 0),
        Direction::Left => Cell::new(0, behind),
    }
}
