//! The cells of a block's games, in either storage.

use crate::lanes::*;
use crate::packed::{CELLS_PER_WORD, Layout};

/// In registers, the same word of every game is adjacent, and a cell is found by comparing each
/// word's index. In place, each game's words are adjacent, and lanes are served one by one.
pub(super) struct Codes<'a> {
    pub words: &'a mut [u32],
    pub layout: Layout,
}

#[inline(always)]
fn word_and_shift<S: Simd>(cell: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    (cell >> CELLS_PER_WORD.ilog2(), (cell & (CELLS_PER_WORD - 1)) << 1)
}

#[allow(clippy::explicit_counter_loop, reason = "the counter is a vector")]
impl Codes<'_> {
    /// The codes of `N` cells in each game, found in one pass.
    #[inline(always)]
    pub fn get<S: Simd, const N: usize>(&self, cells: [Lanes<S>; N]) -> [Lanes<S>; N] {
        let simd = cells[0].simd;
        let mut found = [Lanes::splat(simd, 0); N];
        if self.layout.in_place {
            for n in 0..N {
                found[n] = self.gather(word_and_shift(cells[n]).0);
            }
        } else {
            let mut index = Lanes::splat(simd, 0);
            for line in self.words.as_chunks::<LANES>().0 {
                let line = Lanes::load_array_ref(simd, line);
                for n in 0..N {
                    found[n].set(word_and_shift(cells[n]).0.is(index), line);
                }
                index += 1;
            }
        }
        for n in 0..N {
            found[n] = (found[n] >> word_and_shift(cells[n]).1) & 3;
        }
        found
    }

    /// Toggles bits in `N` pairs of cell and code. A code of 0 changes nothing.
    #[inline(always)]
    pub fn flip<S: Simd, const N: usize>(&mut self, mut flips: [(Lanes<S>, Lanes<S>); N]) {
        let simd = flips[0].0.simd;
        for (cell, code) in &mut flips {
            let (word, shift) = word_and_shift(*cell);
            (*cell, *code) = (word, *code << shift);
        }
        if self.layout.in_place {
            for (word, bits) in flips {
                for (offset, bits) in self.offsets(word).into_iter().zip(bits.to_array()) {
                    if let Some(word) = self.words.get_mut(offset as usize) {
                        *word ^= bits;
                    }
                }
            }
        } else {
            let mut index = Lanes::splat(simd, 0);
            for stored in self.words.as_chunks_mut::<LANES>().0 {
                let mut line = Lanes::load_array_ref(simd, stored);
                for (word, bits) in flips {
                    line ^= bits.only(word.is(index));
                }
                line.store_array(stored);
                index += 1;
            }
        }
    }

    /// Whether the food plane marks each cell.
    #[inline(always)]
    pub fn has_food<S: Simd>(&self, cell: Lanes<S>) -> Mask<S> {
        let (word, shift) = word_and_shift(cell);
        let bits = self.gather((word >> 1) + self.layout.grid_words as u32);
        ((bits >> (shift | (word & 1))) & 1).is(1)
    }

    /// One game's food plane, which is empty unless the rules have several foods.
    #[inline(always)]
    pub fn food_plane(&self, lane: usize) -> &[u32] {
        let end = (lane + 1) * self.layout.board_words();
        &self.words[end - self.layout.food_words..end]
    }

    /// Where each lane's word is in `words`. A lane with no game points past the end.
    #[inline(always)]
    fn offsets<S: Simd>(&self, word: Lanes<S>) -> [u32; LANES] {
        (indices(word.simd) * self.layout.board_words() as u32 + word).to_array()
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, word: Lanes<S>) -> Lanes<S> {
        let mut found = self.offsets(word);
        for offset in &mut found {
            *offset = self.words.get(*offset as usize).copied().unwrap_or(0);
        }
        Lanes::load_array(word.simd, found)
    }
}
