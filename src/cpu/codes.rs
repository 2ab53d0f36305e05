//! The cells of a block's games.

use crate::lanes::{Digit, Lanes, Mask, PARTS, Vectors};
use crate::packed::{CELLS_PER_WORD, Layout};

/// Narrow boards are gone through whole, a word of four lines at a time, and each lane keeps what
/// is its own. Wide boards are served lane by lane.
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

impl<V: Vectors> Codes<'_, V> {
    /// The codes of `N` cells in each game.
    #[inline(always)]
    pub fn get<const N: usize>(&self, simd: V, mut cells: [Lanes<V>; N]) -> [Lanes<V>; N] {
        if !V::IS_NARROW {
            for cell in &mut cells {
                *cell = self.gather(simd, word_of(*cell)) >> shift_of(*cell) & 3;
            }
            return cells;
        }
        let (mut word, mut bytes) = (Lanes::all(simd, 0), [Lanes::all(simd, 0); N]);
        for lines in self.digits.chunks_exact(PARTS * V::LANES) {
            for (byte, cell) in bytes.iter_mut().zip(cells) {
                let low = Lanes::load(simd, lines, 0).but(cell.has(4), Lanes::load(simd, lines, 1));
                let high =
                    Lanes::load(simd, lines, 2).but(cell.has(4), Lanes::load(simd, lines, 3));
                *byte = *byte | low.but(cell.has(8), high).only(word_of(cell).is(word));
            }
            word = word + 1;
        }
        for (byte, cell) in bytes.iter_mut().zip(cells) {
            let pair = byte.but(cell.has(2), *byte >> 4);
            *byte = pair.but(cell.has(1), pair >> 2) & 3;
        }
        bytes
    }

    /// Toggles bits in `N` pairs of cell and code. A code of 0 changes nothing.
    #[inline(always)]
    pub fn flip<const N: usize>(&mut self, simd: V, flips: [(Lanes<V>, Lanes<V>); N]) {
        if !V::IS_NARROW {
            for (cell, code) in flips {
                let (offset, bits) =
                    (self.offsets(simd, word_of(cell)), (code << shift_of(cell)).each());
                for lane in 0..V::LANES {
                    if let Some(word) = self.digits.get_mut(offset(lane) as usize) {
                        *word ^= V::Digit::of(bits(lane));
                    }
                }
            }
            return;
        }
        let mut words = [[Lanes::all(simd, 0); PARTS]; N];
        for (bytes, (cell, code)) in words.iter_mut().zip(flips) {
            let pair = code.but(cell.has(1), code.times(4));
            for (line, byte) in (0..).zip(bytes) {
                *byte = pair.but(cell.has(2), pair.times(16)).only((cell & 12).is(4 * line));
            }
        }
        // Or the compiler would move the comparisons above into the loop.
        let (words, mut word) = (std::hint::black_box(&words), Lanes::all(simd, 0));
        for lines in self.digits.chunks_exact_mut(PARTS * V::LANES) {
            for at in 0..PARTS {
                let mut line = Lanes::load(simd, lines, at);
                for (bytes, (cell, _)) in words.iter().zip(flips) {
                    line = line ^ bytes[at].only(word_of(cell).is(word));
                }
                line.store(lines, at);
            }
            word = word + 1;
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
        let end = (lane + 1) * self.layout.board_words();
        bytemuck::cast_slice(&self.digits[end - self.layout.food_words..end])
    }

    /// Where each lane's word is. A lane with no game points past the end.
    #[inline(always)]
    fn offsets(&self, simd: V, word: Lanes<V>) -> impl Fn(usize) -> u32 + use<V> {
        (Lanes::from_fn(simd, |lane| lane as u32) * self.layout.board_words() as u32 + word).each()
    }

    #[inline(always)]
    fn gather(&self, simd: V, word: Lanes<V>) -> Lanes<V> {
        let offset = self.offsets(simd, word);
        Lanes::from_fn(
            simd,
            #[inline(always)]
            |lane| self.digits.get(offset(lane) as usize).map_or(0, |&word| word.into()),
        )
    }
}
