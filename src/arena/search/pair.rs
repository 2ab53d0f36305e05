//! Two sets of cells side by side in vectors, so that one instruction spreads both.

use super::board::{Board, Shape};
use super::cells::Cells;
use fearless_simd::prelude::*;
use fearless_simd::{mask64x2, u64x2};
use std::ops::{BitAnd, BitOr, Sub};

/// Each vector has the same word of both sets.
#[derive(Clone, Copy)]
pub struct Pair<S: Simd, const WORDS: usize>([u64x2<S>; WORDS]);

/// `$word` for each `$at`. A closure might not be inlined, and so lose the instruction set.
macro_rules! words {
    ($simd:expr, |$at:ident| $word:expr) => {{
        let mut words = [u64x2::splat($simd, 0); WORDS];
        for ($at, word) in words.iter_mut().enumerate() {
            *word = $word;
        }
        Pair(words)
    }};
}

impl<S: Simd, const WORDS: usize> Pair<S, WORDS> {
    #[inline(always)]
    pub fn new(simd: S, [first, second]: [Cells<WORDS>; 2]) -> Self {
        words!(simd, |at| u64x2::simd_from(simd, [first.0[at], second.0[at]]))
    }

    #[inline(always)]
    pub fn twice(simd: S, cells: Cells<WORDS>) -> Self {
        words!(simd, |at| u64x2::splat(simd, cells.0[at]))
    }

    #[inline(always)]
    fn simd(self) -> S {
        self.0[0].simd
    }

    #[inline(always)]
    pub fn side(self, side: usize) -> Cells<WORDS> {
        let mut cells = Cells::NONE;
        for at in 0..WORDS {
            cells.0[at] = self.0[at][side];
        }
        cells
    }

    #[inline(always)]
    pub fn swapped(self) -> Self {
        words!(self.simd(), |at| self.0[at].reverse())
    }

    /// Each set's words under a mask of its own.
    #[inline(always)]
    pub fn masked(self, masks: u64x2<S>) -> Self {
        words!(self.simd(), |at| self.0[at] & masks)
    }

    #[inline(always)]
    pub fn are_empty(self) -> mask64x2<S> {
        let mut any = self.0[0];
        for at in 1..WORDS {
            any |= self.0[at];
        }
        any.simd_eq(0)
    }

    /// The cells one move from any of these, and perhaps bits beyond the board.
    #[inline(always)]
    pub fn around(self, board: &Board<WORDS>, shape: Shape) -> Self {
        let left = Self::twice(self.simd(), board.left_column);
        let right = Self::twice(self.simd(), board.right_column);
        // The remainder changes nothing, but tells the compiler that a row is within a word.
        let width = shape.width % 64;
        let near = (self - right).up(1) | (self - left).down(1) | self.up(width) | self.down(width);
        if !shape.wrapped {
            return near;
        }
        let (across, along) = ((width - 1) % 64, width * (shape.height - 1));
        let round = (self & right).down(across) | (self & left).up(across);
        near | round | self.up(along) | self.down(along)
    }

    #[inline(always)]
    fn word(self, at: usize) -> u64x2<S> {
        if at < WORDS { self.0[at] } else { u64x2::splat(self.simd(), 0) }
    }

    #[inline(always)]
    fn up(self, cells: usize) -> Self {
        let (skipped, bits) = (cells / 64, cells as u32 % 64);
        words!(self.simd(), |at| {
            let from = at.wrapping_sub(skipped);
            self.word(from) << bits | self.word(from.wrapping_sub(1)) >> 1 >> (63 - bits)
        })
    }

    #[inline(always)]
    fn down(self, cells: usize) -> Self {
        let (skipped, bits) = (cells / 64, cells as u32 % 64);
        words!(self.simd(), |at| {
            self.word(at + skipped) >> bits | self.word(at + skipped + 1) << 1 << (63 - bits)
        })
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $word:expr),+) => {$(
        impl<S: Simd, const WORDS: usize> $operator for Pair<S, WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                words!(self.simd(), |at| {
                    let ($a, $b) = (self.0[at], other.0[at]);
                    $word
                })
            }
        }
    )+};
}
operators!(BitAnd bitand |a, b| a & b, BitOr bitor |a, b| a | b, Sub sub |a, b| a & !b);
