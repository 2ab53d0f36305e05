//! The levels as one table of words, from which the fast backends start episodes.
//! `shaders/snake/levels.wgsl` reads it too.
//!
//! The table has the number of levels, where each one's record starts, and the records. A record
//! has the wall words of a board, then the [`Counts`], the links, the foods and the tails.

use super::{Layout, pack_walls, wall_words};
use crate::runtime::memory::Gauge;
use crate::runtime::random::{Key, below};
use crate::runtime::{Result, memory};
use crate::snake::game::{Cell, Rules};
use crate::snake::slots::LEVEL_SLOT;

/// The links, which are one for each cell of the snake, the foods and the tails of a record.
type Counts = [u32; 3];

#[derive(Default)]
pub(crate) struct LevelTable(pub Vec<u32>);

/// One level of the table.
pub(crate) struct Record<'a> {
    pub walls: &'a [u32],
    /// The direction from each cell of the snake to the next, from the tail on. The head's is the
    /// heading.
    pub links: &'a [u32],
    /// Cells, as [`cell_of`] reads them.
    pub foods: &'a [u32],
    /// The cells on which the tail may start.
    pub tails: &'a [u32],
}

fn word_of(cell: Cell) -> u32 {
    cell.row << 16 | cell.column
}

#[inline(always)]
pub(crate) fn cell_of(word: u32) -> Cell {
    Cell::new(word >> 16, word & 0xffff)
}

impl LevelTable {
    pub fn new(rules: &Rules) -> Result<Self> {
        if !rules.has_levels() {
            return Ok(Self::default());
        }
        let (mut words, mut gauge) = (memory::zeroed(1 + rules.levels.len())?, Gauge::default());
        words[0] = rules.levels.len() as u32;
        for index in 0..rules.levels.len() {
            let (level, start) = (rules.level(index), words.len());
            let game = level.game(rules, level.heads[0], 0);
            let counts: Counts = [game.length(), level.food.len() as u32, level.heads.len() as u32];
            gauge.add(8 * (wall_words(rules) + counts.iter().sum::<u32>() as usize))?;
            words[1 + index] = start as u32;
            words.resize(start + wall_words(rules), 0);
            pack_walls(&level.walls, &mut words[start..]);
            words.extend(counts);
            words.extend(game.links(rules).chain([game.heading]).map(|link| link as u32));
            words.extend(game.food().map(word_of));
            // Wherever the snake starts, it has the same shape.
            let (head, tail) = (game.head(), game.tail());
            words.extend(level.heads.iter().map(|at| {
                let row = (at.row + tail.row + rules.height - head.row) % rules.height;
                let column = (at.column + tail.column + rules.width - head.column) % rules.width;
                word_of(Cell::new(row, column))
            }));
        }
        Ok(Self(words))
    }

    /// The level of the episode with this key.
    #[inline(always)]
    pub fn draw(&self, key: Key, layout: &Layout) -> Record<'_> {
        let start = self.0[1 + below(key.draw(0, LEVEL_SLOT), self.0[0]) as usize];
        let (walls, rest) = self.0[start as usize..].split_at(layout.wall_words);
        let (counts, rest) = rest.split_first_chunk().expect("a record has its counts");
        let [links, foods, tails]: Counts = *counts;
        let (links, rest) = rest.split_at(links as usize);
        let (foods, rest) = rest.split_at(foods as usize);
        Record { walls, links, foods, tails: &rest[..tails as usize] }
    }
}
