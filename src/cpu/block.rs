//! A block of games, loaded into lanes, and the questions that can be asked of it.

use super::brief::{Brief, Terms};
use super::codes::Codes;
use crate::game::Status;
use crate::lanes::*;
use crate::packed::{COMPACT, COMPACT_WORDS, Field, Header, STRAIGHT, WIDE, WIDE_WORDS};

/// A cell in each lane.
#[derive(Clone, Copy)]
pub(super) struct Cells<S: Simd> {
    pub row: Lanes<S>,
    pub column: Lanes<S>,
}

impl<S: Simd> Cells<S> {
    #[inline(always)]
    pub fn set(&mut self, mask: Mask<S>, cells: Self) {
        self.row.set(mask, cells.row);
        self.column.set(mask, cells.column);
    }
}

pub(super) struct Block<'a, S: Simd> {
    pub simd: S,
    pub terms: Terms,
    pub game: Header<Lanes<S>>,
    pub board: Codes<'a>,
}

#[inline(always)]
fn unpack<S: Simd, const WORDS: usize>(
    simd: S,
    fields: &Header<Field>,
    lines: &[Line],
) -> Header<Lanes<S>> {
    let lines = &lines[..WORDS];
    fields.map(
        #[inline(always)]
        |field| (lines[field.word].load(simd) >> field.shift) & field.mask(),
    )
}

#[inline(always)]
fn pack<S: Simd, const WORDS: usize>(
    game: &Header<Lanes<S>>,
    fields: &Header<Field>,
    lines: &mut [Line],
) {
    let mut words = [Lanes::splat(game.steps.simd, 0); WORDS];
    fields.write(
        game,
        #[inline(always)]
        |field, value| words[field.word] |= value << field.shift,
    );
    for (word, line) in words.iter().zip(&mut lines[..WORDS]) {
        line.store(*word);
    }
}

impl<'a, S: Simd> Block<'a, S> {
    #[inline(always)]
    pub fn load(simd: S, brief: &Brief, header: &[Line], board: Codes<'a>) -> Self {
        let game = match board.layout.is_compact {
            true => unpack::<S, COMPACT_WORDS>(simd, &COMPACT, header),
            false => unpack::<S, WIDE_WORDS>(simd, &WIDE, header),
        };
        Self { simd, terms: brief.terms, game, board }
    }

    #[inline(always)]
    pub fn store(&self, header: &mut [Line]) {
        match self.board.layout.is_compact {
            true => pack::<S, COMPACT_WORDS>(&self.game, &COMPACT, header),
            false => pack::<S, WIDE_WORDS>(&self.game, &WIDE, header),
        }
    }

    #[inline(always)]
    pub fn all(&self, value: u32) -> Lanes<S> {
        Lanes::splat(self.simd, value)
    }

    #[inline(always)]
    pub fn nowhere(&self) -> Mask<S> {
        Mask::splat(self.simd, false)
    }

    #[inline(always)]
    pub fn head(&self) -> Cells<S> {
        Cells { row: self.game.head_row, column: self.game.head_column }
    }

    #[inline(always)]
    pub fn tail(&self) -> Cells<S> {
        Cells { row: self.game.tail_row, column: self.game.tail_column }
    }

    #[inline(always)]
    pub fn food(&self) -> Cells<S> {
        Cells { row: self.game.food_row, column: self.game.food_column }
    }

    #[inline(always)]
    pub fn lacks_food(&self) -> Mask<S> {
        self.game.food_row.is(self.terms.height)
    }

    #[inline(always)]
    pub fn has_several_foods(&self) -> bool {
        self.board.layout.food_words > 0
    }

    #[inline(always)]
    pub fn has_ended(&self) -> Mask<S> {
        !self.game.status.is(Status::Alive as u32)
    }

    #[inline(always)]
    pub fn index(&self, cells: Cells<S>) -> Lanes<S> {
        cells.row * self.terms.width + cells.column
    }

    /// The next cell, and whether a wall is in the way. The cell wraps even then, so that it can
    /// always be looked up.
    #[inline(always)]
    pub fn neighbor(&self, from: Cells<S>, direction: Lanes<S>) -> (Cells<S>, Mask<S>) {
        let Terms { width, height, walls, .. } = self.terms;
        // -1 for up and right, and 1 for down and left.
        let sign = (direction & 2) - 1;
        let is_level = (direction & 1).is(1);
        let (row, column) = (from.row + sign.only(!is_level), from.column - sign.only(is_level));
        let to = Cells {
            row: row.min(row + height).wrap(height),
            column: column.min(column + width).wrap(width),
        };
        (to, !((to.row ^ row | to.column ^ column) & walls).is(0))
    }

    /// Whether `direction` differs from the heading by `turn`, in a snake that has a neck.
    #[inline(always)]
    pub fn turns_by(&self, direction: Lanes<S>, turn: u32) -> Mask<S> {
        (direction ^ turn).is(self.game.heading) & !self.game.length.is(1)
    }

    /// The direction in which `action` moves each snake.
    #[inline(always)]
    pub fn direction(&self, action: Lanes<S>) -> Lanes<S> {
        let direction = (action + ((self.game.heading + 3) & self.terms.relative)) & 3;
        self.turns_by(direction, self.terms.reverse_ignored).select(self.game.heading, direction)
    }

    /// Whether going in `direction` to the cell at `index`, which holds `code`, hits the body.
    #[inline(always)]
    pub fn bites(&self, direction: Lanes<S>, index: Lanes<S>, code: Lanes<S>) -> Mask<S> {
        let is_body = !code.is(0) | index.is(self.index(self.head()));
        let stays = self.game.owes_growth | self.terms.tail_blocks;
        let is_vacated = (index ^ self.index(self.tail()) | stays).is(0);
        (is_body & !is_vacated) | self.turns_by(direction, self.terms.reverse_fatal)
    }

    /// Whether there is food on `cells`, whose indices are given too.
    #[inline(always)]
    pub fn is_food(&self, cells: Cells<S>, index: Lanes<S>) -> Mask<S> {
        if self.has_several_foods() {
            return self.board.has_food(index);
        }
        (cells.row ^ self.game.food_row | cells.column ^ self.game.food_column).is(0)
    }

    /// Where `direction` leads, and whether going there kills.
    #[inline(always)]
    pub fn probe(&self, direction: Lanes<S>) -> (Cells<S>, Mask<S>) {
        let (cells, hits_wall) = self.neighbor(self.head(), direction);
        let index = self.index(cells);
        let [code] = self.board.get([index]);
        (cells, hits_wall | self.bites(direction, index, code))
    }

    /// A walk along every body, which starts at the tail.
    #[inline(always)]
    pub fn walk(&self) -> Walk<S> {
        Walk { cells: self.tail(), heading: self.game.tail_heading, number: self.all(1) }
    }
}

/// A cell of each body. A lane that has reached the head stays there.
pub(super) struct Walk<S: Simd> {
    pub cells: Cells<S>,
    pub heading: Lanes<S>,
    /// The cell's number in the integer grid.
    pub number: Lanes<S>,
}

impl<S: Simd> Walk<S> {
    /// The lanes that have not reached the head.
    #[inline(always)]
    pub fn unfinished(&self, block: &Block<S>) -> Mask<S> {
        self.number.is_below(block.game.length)
    }

    /// Moves on by the turn in `code`.
    #[inline(always)]
    pub fn follow(&mut self, block: &Block<S>, mask: Mask<S>, code: Lanes<S>) {
        self.heading.set(mask, (self.heading + code - STRAIGHT) & 3);
        self.cells.set(mask, block.neighbor(self.cells, self.heading).0);
        self.number.count(mask);
    }

    /// Moves on, and returns the lanes that did, or `None` once all are at the head.
    #[inline(always)]
    pub fn next(&mut self, block: &Block<S>) -> Option<Mask<S>> {
        let mask = self.unfinished(block);
        if !mask.any_true() {
            return None;
        }
        let [code] = block.board.get([block.index(self.cells)]);
        self.follow(block, mask, code);
        Some(mask)
    }
}
