//! The cells of a block's games.

use crate::runtime::simd::{Digit, Lanes, Mask, PARTS, Vectors};
use crate::snake::packed::{CELLS_PER_WORD, Layout};

/// Narrow boards are gone through whole, a word of four lines at a time, and each lane keeps what
/// is its own. Wide boards are served lane by lane.
///
/// A *mark* is a cell's code where it lies in its digit, so it too is 0 for an empty cell.
pub(super) struct Codes<'a, V: Vectors> {
    pub digits: &'a mut [V::Digit],
    pub layout: Layout,
}

#[inline(always)]
fn word_of<V: Vectors>(cell: Lanes<V>) -> Lanes<V> {
    cell >> CELLS_PER_WORD.ilog2()
}

#[inline(always)]
fn shift_of<V: Vectors>(cell: Lanes<V>) -> Lanes<V> {
    (cell & (CELLS_PER_WORD - 1)) << 1
}

#[inline(always)]
pub(super) fn mark_of<V: Vectors>(code: Lanes<V>, cell: Lanes<V>) -> Lanes<V> {
    match V::IS_NARROW {
        true => (code.times(4) | cell & 3).look_up(|both| (both / 4) << (both % 4 * 2)),
        false => code << shift_of(cell),
    }
}

#[inline(always)]
pub(super) fn code_of<V: Vectors>(mark: Lanes<V>, cell: Lanes<V>) -> Lanes<V> {
    match V::IS_NARROW {
        true => ((mark | mark >> 4) & 15).look_up(|pair| pair % 4 + pair / 4),
        false => mark >> shift_of(cell),
    }
}

impl<V: Vectors> Codes<'_, V> {
    /// The digits of a narrow block that come before its walls.
    #[inline(always)]
    fn grid_digits(&self) -> usize {
        self.layout.grid_words * PARTS * V::LANES
    }

    /// The marks of `N` cells in each game.
    #[inline(always)]
    pub fn marks<const N: usize>(&self, simd: V, cells: [Lanes<V>; N]) -> [Lanes<V>; N] {
        let (mut first, mut found) = (Lanes::all(simd, 0), [Lanes::all(simd, 0); N]);
        if V::IS_NARROW {
            // The byte is picked once, after the word: a blend costs more than a mask.
            let mut words = [[Lanes::all(simd, 0); PARTS]; N];
            for lines in self.digits[..self.grid_digits()].chunks_exact(PARTS * V::LANES) {
                for (word, cell) in words.iter_mut().zip(cells) {
                    let is_own = first.is(cell & !(CELLS_PER_WORD - 1));
                    for (at, byte) in word.iter_mut().enumerate() {
                        *byte = *byte | Lanes::load(simd, lines, at).only(is_own);
                    }
                }
                first = first + CELLS_PER_WORD;
            }
            for ((digit, [a, b, c, d]), cell) in found.iter_mut().zip(words).zip(cells) {
                *digit = a.but(cell.has(4), b).but(cell.has(8), c.but(cell.has(4), d));
            }
        }
        for (digit, cell) in found.iter_mut().zip(cells) {
            *digit = match V::IS_NARROW {
                true => *digit & (cell & 3).look_up(|at| 3 << (at % 4 * 2)),
                false => self.gather(simd, word_of(cell)) & mark_of(Lanes::all(simd, 3), cell),
            };
        }
        found
    }

    /// Toggles bits in `N` pairs of cell and mark. A mark of 0 changes nothing.
    #[inline(always)]
    pub fn flip<const N: usize>(&mut self, simd: V, flips: [(Lanes<V>, Lanes<V>); N]) {
        if !V::IS_NARROW {
            for (cell, mark) in flips {
                let (offset, mark) = (self.offsets(simd, word_of(cell)), mark.each());
                for lane in 0..V::LANES {
                    self.digits[offset(lane) as usize] ^= V::Digit::of(mark(lane));
                }
            }
            return;
        }
        let mut words = [[Lanes::all(simd, 0); PARTS]; N];
        for (bytes, (cell, mark)) in words.iter_mut().zip(flips) {
            for (line, byte) in (0..).zip(bytes) {
                *byte = mark.only((cell & 12).is(4 * line));
            }
        }
        // Or the compiler would move the comparisons above into the loop.
        let (words, mut first) = (std::hint::black_box(&words), Lanes::all(simd, 0));
        let grid = self.grid_digits();
        for lines in self.digits[..grid].chunks_exact_mut(PARTS * V::LANES) {
            for at in 0..PARTS {
                let mut line = Lanes::load(simd, lines, at);
                for (bytes, (cell, _)) in words.iter().zip(flips) {
                    line = line ^ bytes[at].only(first.is(cell & !(CELLS_PER_WORD - 1)));
                }
                line.store(lines, at);
            }
            first = first + CELLS_PER_WORD;
        }
    }

    #[inline(always)]
    pub fn has_several_foods(&self) -> bool {
        !V::IS_NARROW && self.layout.food_words > 0
    }

    /// Whether the food plane marks each cell.
    #[inline(always)]
    pub fn has_food(&self, simd: V, cell: Lanes<V>) -> Mask<V> {
        let bits = self.gather(simd, (word_of(cell) >> 1) + self.layout.grid_words as u32);
        (bits >> (shift_of(cell) | word_of(cell) & 1)).has(1)
    }

    /// One game's food plane, where the rules have several foods.
    #[inline(always)]
    pub fn food_plane(&self, lane: usize) -> &[u32] {
        let start = lane * self.layout.board_words() + self.layout.grid_words;
        bytemuck::cast_slice(&self.digits[start..][..self.layout.food_words])
    }

    /// Where each lane's word is. A lane with no game is given the last word of the block.
    #[inline(always)]
    fn offsets(&self, simd: V, word: Lanes<V>) -> impl Fn(usize) -> u32 + use<V> {
        let firsts = Lanes::from_fn(simd, |lane| lane as u32) * self.layout.board_words() as u32;
        (firsts + word).min(self.digits.len() as u32 - 1).each()
    }

    #[inline(always)]
    pub fn gather(&self, simd: V, word: Lanes<V>) -> Lanes<V> {
        let offset = self.offsets(simd, word);
        Lanes::from_fn(
            simd,
            #[inline(always)]
            |lane| self.digits[offset(lane) as usize].into(),
        )
    }
}
