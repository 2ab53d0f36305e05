//! Sixteen lines of sixteen bytes, which every instruction set can transpose in its registers.

use super::vectors::Vectors;
use fearless_simd::prelude::*;
use fearless_simd::u8x16;

pub(crate) const SQUARE: usize = 16;

pub(crate) type Line = [u8; SQUARE];

pub(crate) struct Square<V: Vectors>([u8x16<V::Simd>; SQUARE]);

impl<V: Vectors> Square<V> {
    /// `line` gives the bytes of each line by its number.
    #[inline(always)]
    pub fn load(simd: V, line: impl Fn(usize) -> Line) -> Self {
        let mut lines = [u8x16::splat(simd.token(), 0); SQUARE];
        for (number, vector) in lines.iter_mut().enumerate() {
            *vector = u8x16::load_array(simd.token(), line(number));
        }
        Self(lines)
    }

    /// Writes every `stride`-th of `lines`, as far as they go.
    #[inline(always)]
    pub fn store(self, lines: &mut [Line], stride: usize) {
        for (number, vector) in self.0.iter().enumerate() {
            if let Some(line) = lines.get_mut(number * stride) {
                *line = vector.to_array();
            }
        }
    }

    /// A riffle rotates the eight bits of each byte's place by one, so four swap line and column.
    #[inline(always)]
    pub fn transposed(self) -> Self {
        self.riffled().riffled().riffled().riffled()
    }

    #[inline(always)]
    fn riffled(self) -> Self {
        let mut lines = self.0;
        for at in 0..SQUARE / 2 {
            (lines[2 * at], lines[2 * at + 1]) = self.0[at].interleave(self.0[at + SQUARE / 2]);
        }
        Self(lines)
    }
}

/// The lowest 2 bits of each byte of `line`, then the next 2 of each, and so on.
#[inline(always)]
pub(crate) fn unpack<V: Vectors>(simd: V, line: Line) -> [Line; 4] {
    let bytes = u8x16::load_array(simd.token(), line);
    [*(bytes & 3), *(bytes >> 2 & 3), *(bytes >> 4 & 3), *(bytes >> 6)]
}
