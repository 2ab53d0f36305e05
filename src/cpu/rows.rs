//! Games out of their blocks and back.
//!
//! A narrow game has one byte in each of dozens of lines, so to fetch it by its index is slow. As a
//! *row*, its digits are adjacent. Sixteen neighbours become rows at once, by transposing.

use super::single::Single;
use super::span::{Span, header_lines};
use crate::lanes::{SQUARE, Square, Vectors, vectorized};
use crate::packed::Layout;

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
                let rows: &mut [u8] = bytemuck::cast_slice_mut(&mut rows[..SQUARE * digits]);
                for (at, lines) in self.squares(slot) {
                    let square = Square::load(simd, lines, |line| line * V::LANES);
                    square.transposed().store(&mut rows[at..], |game| game * digits);
                }
                slot += SQUARE;
            }
        })
    }

    /// Replaces each game by the one of `rows` that `picks` has for it.
    pub fn lay(&mut self, simd: V, rows: &[V::Digit], picks: &[usize]) {
        let (digits, slots) = (row_digits::<V>(self.layout), self.slots());
        vectorized!(simd => {
            let mut slot = slots.start;
            while slot < slots.end {
                let picks = &picks[slot - slots.start..];
                if !self.starts_square(slot) {
                    self.game(slot).lay(&rows[picks[0] * digits..][..digits]);
                    slot += 1;
                    continue;
                }
                let (rows, picks): (&[u8], _) = (bytemuck::cast_slice(rows), &picks[..SQUARE]);
                for (at, lines) in self.squares(slot) {
                    let square = Square::load(simd, &rows[at..], |game| picks[game] * digits);
                    square.transposed().store(lines, |line| line * V::LANES);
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
    fn squares(&mut self, slot: usize) -> impl Iterator<Item = (usize, &mut [u8])> {
        let (header, board) = self.lines(slot);
        let squares = std::iter::once(header).chain(board.chunks_mut(SQUARE * V::LANES));
        (0..).step_by(SQUARE).zip(squares.map(bytemuck::cast_slice_mut))
    }
}
