//! Games out of their blocks and back.
//!
//! A narrow game has one byte in each of dozens of lines, so to fetch it by its index is slow. As a
//! *row*, its digits are adjacent. Sixteen neighbours become rows at once, by transposing.

use super::single::Single;
use super::span::{Span, header_lines};
use crate::runtime::simd::{Line, SQUARE, Square, Vectors, vectorized};
use crate::snake::packed::Layout;
use std::hint::black_box;

/// The digits of a row: the header's, the board's, and for narrow games padding to whole squares.
pub(super) fn row_digits<V: Vectors>(layout: Layout) -> usize {
    let digits = header_lines::<V>() + V::DIGITS * layout.board_words();
    if V::IS_NARROW { digits.next_multiple_of(SQUARE) } else { digits }
}

impl<V: Vectors> Single<'_, V> {
    #[inline(always)]
    pub fn lift(&self, row: &mut [V::Digit]) {
        let (header, board) = row.split_at_mut(header_lines::<V>());
        let gather = |to: &mut [V::Digit], from: &[V::Digit]| {
            to.iter_mut().zip(from.chunks(V::LANES)).for_each(|(to, line)| *to = line[0]);
        };
        gather(header, self.header);
        if V::IS_NARROW { gather(board, self.board) } else { board.copy_from_slice(self.board) }
    }

    #[inline(always)]
    pub fn lay(&mut self, row: &[V::Digit]) {
        let (header, board) = row.split_at(header_lines::<V>());
        let scatter = |to: &mut [V::Digit], from: &[V::Digit]| {
            to.chunks_mut(V::LANES).zip(from).for_each(|(line, from)| line[0] = *from);
        };
        scatter(self.header, header);
        if V::IS_NARROW { scatter(self.board, board) } else { self.board.copy_from_slice(board) }
    }
}

impl<V: Vectors> Span<'_, V> {
    /// Writes a row for each game.
    pub fn lift(&mut self, simd: V, rows: &mut [V::Digit]) {
        let (digits, slots) = (row_digits::<V>(self.layout), self.slots());
        vectorized!(simd => {
            let mut slot = slots.start;
            while slot < slots.end {
                let rows = &mut rows[(slot - slots.start) * digits..];
                if !self.starts_square(slot) {
                    self.game(slot).lift(&mut rows[..digits]);
                    slot += 1;
                    continue;
                }
                let rows: &mut [Line] = bytemuck::cast_slice_mut(&mut rows[..SQUARE * digits]);
                for (at, lines) in self.squares(slot) {
                    let square = Square::load(simd, |line| *lines.get(line * V::LANES / SQUARE).unwrap_or(&[0; SQUARE]));
                    square.transposed().store(&mut rows[at..], digits / SQUARE);
                }
                slot += SQUARE;
            }
        })
    }

    /// Replaces each game by the one of `rows` that `picks` has for it.
    pub fn lay(&mut self, simd: V, rows: &[V::Digit], picks: &[usize]) {
        let (digits, slots) = (row_digits::<V>(self.layout), self.slots());
        // In a short loop many rows come from memory at once, and are then in the cache.
        black_box(
            picks.iter().fold(0u32, |sum, &pick| sum ^ Into::<u32>::into(rows[pick * digits])),
        );
        vectorized!(simd => {
            let mut slot = slots.start;
            while slot < slots.end {
                let picks = &picks[slot - slots.start..];
                if !self.starts_square(slot) {
                    self.game(slot).lay(&rows[picks[0] * digits..][..digits]);
                    slot += 1;
                    continue;
                }
                let (rows, picks): (&[Line], _) = (bytemuck::cast_slice(rows), &picks[..SQUARE]);
                for (at, lines) in self.squares(slot) {
                    let square = Square::load(simd, |game| rows[picks[game] * (digits / SQUARE) + at]);
                    square.transposed().store(lines, V::LANES / SQUARE);
                }
                slot += SQUARE;
            }
        })
    }

    #[inline(always)]
    fn starts_square(&self, slot: usize) -> bool {
        V::IS_NARROW && slot.is_multiple_of(SQUARE) && slot + SQUARE <= self.slots().end
    }

    /// The lines of the games from `slot` on, up to a square's at a time, with their place in a row.
    #[inline(always)]
    fn squares(&mut self, slot: usize) -> impl Iterator<Item = (usize, &mut [Line])> {
        let (header, board) = self.lines(slot);
        let squares = std::iter::once(header).chain(board.chunks_mut(SQUARE * V::LANES));
        squares.map(bytemuck::cast_slice_mut).enumerate()
    }
}
