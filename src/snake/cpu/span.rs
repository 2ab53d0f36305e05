//! Games in memory, which can be split up and taken block by block or game by game.
//!
//! A game is stored as [`packed`](crate::snake::packed) says, cut into digits. The same digit of every
//! game of a block makes a line, which is one vector. Wide boards are the exception: they are too
//! large to be loaded whole, so each game's words are adjacent.

use super::codes::Codes;
use super::single::Single;
use crate::runtime::simd::{Set, Vectors};
use crate::runtime::{Result, memory};
use crate::snake::packed::{COMPACT, COMPACT_WORDS, Field, Header, Layout, WIDE, WIDE_WORDS};
use std::ops::Range;

#[inline(always)]
pub(super) const fn fields<V: Vectors>() -> &'static Header<Field> {
    if V::IS_NARROW { &COMPACT } else { &WIDE }
}

#[inline(always)]
pub(super) const fn header_lines<V: Vectors>() -> usize {
    V::DIGITS * if V::IS_NARROW { COMPACT_WORDS } else { WIDE_WORDS }
}

/// The line in which a field starts, and its shift there.
#[inline(always)]
pub(super) fn line_of<V: Vectors>(field: Field) -> (usize, u32) {
    (field.word * V::DIGITS + (field.shift / V::BITS) as usize, field.shift % V::BITS)
}

/// The digits that the headers of `games` take, and those that their boards take.
#[inline(always)]
fn digits<V: Vectors>(layout: Layout, games: usize) -> (usize, usize) {
    let padded = games.next_multiple_of(V::LANES);
    let boards = if V::IS_NARROW { padded * V::DIGITS } else { games };
    (padded * header_lines::<V>(), boards * layout.board_words())
}

/// Keeps a vector from straddling two lines of the cache.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Aligned([u8; 64]);

pub(super) struct Store {
    pub layout: Layout,
    pub games: usize,
    headers: Vec<Aligned>,
    boards: Vec<Aligned>,
}

impl Store {
    pub fn new<V: Vectors>(layout: Layout, games: usize) -> Result<Self> {
        let (headers, boards) = digits::<V>(layout, games);
        let zeroed = |digits: usize| {
            memory::zeroed((digits * size_of::<V::Digit>()).div_ceil(size_of::<Aligned>()))
        };
        Ok(Self { layout, games, headers: zeroed(headers)?, boards: zeroed(boards)? })
    }

    #[inline]
    pub fn span<V: Vectors>(&mut self, range: Range<usize>) -> Span<'_, V> {
        let start = digits::<V>(self.layout, range.start / V::LANES * V::LANES);
        let end = digits::<V>(self.layout, range.end);
        Span {
            range,
            layout: self.layout,
            headers: &mut bytemuck::cast_slice_mut(&mut self.headers)[start.0..end.0],
            boards: &mut bytemuck::cast_slice_mut(&mut self.boards)[start.1..end.1],
        }
    }
}

/// Consecutive games, with the memory of the blocks that hold them. A game's slot counts from the
/// start of the first of these blocks.
pub(super) struct Span<'a, V: Vectors> {
    pub range: Range<usize>,
    pub layout: Layout,
    headers: &'a mut [V::Digit],
    boards: &'a mut [V::Digit],
}

/// One block of a span.
pub(super) struct Stored<'a, V: Vectors> {
    /// Counted from the start of the span.
    pub number: usize,
    pub header: &'a mut [V::Digit],
    pub codes: Codes<'a, V>,
}

impl<'a, V: Vectors> Span<'a, V> {
    /// The batch's index of the game in a slot.
    #[inline(always)]
    pub fn index(&self, slot: usize) -> usize {
        self.range.start / V::LANES * V::LANES + slot
    }

    #[inline(always)]
    pub fn slots(&self) -> Range<usize> {
        self.range.start - self.index(0)..self.range.end - self.index(0)
    }

    /// All the games of a chunk.
    #[inline]
    pub fn all(&self) -> Set {
        Set::of(self.slots())
    }

    /// Takes the games before the next index that is a multiple of `games`, which is whole blocks.
    #[inline]
    pub fn take(&mut self, games: usize) -> Option<Self> {
        let Range { start, end } = self.range;
        let end = end.min((start / games + 1) * games);
        let (headers, boards) = digits::<V>(self.layout, end - self.index(0));
        self.range.start = end;
        (start < end).then_some(())?;
        Some(Self {
            range: start..end,
            layout: self.layout,
            headers: self.headers.split_off_mut(..headers)?,
            boards: self.boards.split_off_mut(..boards)?,
        })
    }

    #[inline(always)]
    pub fn blocks(&mut self) -> impl Iterator<Item = Stored<'_, V>> {
        let (layout, mut boards) = (self.layout, &mut *self.boards);
        let (header, board) = digits::<V>(layout, V::LANES);
        self.headers.chunks_exact_mut(header).enumerate().map(
            #[inline(always)]
            move |(number, header)| {
                // The last block of wide boards has them only for the lanes in use.
                let digits = boards.split_off_mut(..board.min(boards.len())).unwrap_or_default();
                Stored { number, header, codes: Codes { digits, layout } }
            },
        )
    }

    /// The header's lines and the board's of a narrow block, from the lane of a slot on.
    #[inline(always)]
    pub fn lines(&mut self, slot: usize) -> (&mut [V::Digit], &mut [V::Digit]) {
        let lane = slot % V::LANES;
        let (start, end) =
            (digits::<V>(self.layout, slot - lane), digits::<V>(self.layout, slot + 1));
        (&mut self.headers[start.0 + lane..end.0], &mut self.boards[start.1 + lane..end.1])
    }

    #[inline(always)]
    pub fn game(&mut self, slot: usize) -> Single<'_, V> {
        let (layout, lane) = (self.layout, slot % V::LANES);
        let (header, board) = digits::<V>(layout, slot - lane);
        let board = match V::IS_NARROW {
            true => {
                &mut self.boards[board + lane..]
                    [..=(layout.board_words() * V::DIGITS - 1) * V::LANES]
            }
            false => &mut self.boards[slot * layout.board_words()..][..layout.board_words()],
        };
        let header = &mut self.headers[header + lane..][..=(header_lines::<V>() - 1) * V::LANES];
        Single { layout, header, board }
    }
}
