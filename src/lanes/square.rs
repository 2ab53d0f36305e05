//! Sixteen lines of sixteen bytes, which every instruction set can transpose in its registers.

use super::vectors::Vectors;
use fearless_simd::prelude::*;
use fearless_simd::u8x16;

pub(crate) const SQUARE: usize = 16;

pub(crate) struct Square<V: Vectors>([u8x16<V::Simd>; SQUARE]);

impl<V: Vectors> Square<V> {
    /// `start` tells where each line is. One that lies beyond the end of `bytes` is zeros.
    #[inline(always)]
    pub fn load(simd: V, bytes: &[u8], start: impl Fn(usize) -> usize) -> Self {
        let mut lines = [u8x16::splat(simd.token(), 0); SQUARE];
        for (number, line) in lines.iter_mut().enumerate() {
            if let Some(bytes) = bytes.get(start(number)..start(number) + SQUARE) {
                *line = u8x16::from_slice(simd.token(), bytes);
            }
        }
        Self(lines)
    }

    /// As [`load`](Self::load). A line that would lie beyond the end is left out.
    #[inline(always)]
    pub fn store(self, bytes: &mut [u8], start: impl Fn(usize) -> usize) {
        for (number, line) in self.0.iter().enumerate() {
            if let Some(bytes) = bytes.get_mut(start(number)..start(number) + SQUARE) {
                line.store_slice(bytes);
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
