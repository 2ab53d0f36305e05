//! Where the observations of a block are drawn.

use crate::runtime::simd::{Lanes, Mask, SimdMask, Vectors, ones};
use std::ops::Range;

/// The values of a window that are written at once.
pub(super) const PIECE: usize = 64;

/// The observations of some lanes of a block, one after another.
pub(super) struct Frames<'a, V: Vectors, T> {
    pub out: &'a mut [T],
    pub lanes: Range<usize>,
    /// The same lanes.
    pub mask: Mask<V>,
    /// The values for one game.
    pub size: usize,
}

impl<'a, V: Vectors, T: Copy + Default> Frames<'a, V, T> {
    #[inline(always)]
    pub fn new(simd: V, lanes: Range<usize>, size: usize, out: &'a mut [T]) -> Self {
        let mask = Lanes::mask_of(simd, V::ALL >> (V::LANES - lanes.len()) << lanes.start);
        Self { out, lanes, mask, size }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.out.fill(T::default());
    }

    /// Each lane, with its values.
    #[inline(always)]
    pub fn games(&mut self) -> impl Iterator<Item = (usize, &mut [T])> {
        self.lanes.clone().zip(self.out.chunks_exact_mut(self.size))
    }

    /// Sets one value in each game of `mask`, which lies within the frames'. `item` gives a lane's
    /// offset and value.
    #[inline(always)]
    pub fn put(&mut self, mask: Mask<V>, item: impl Fn(usize) -> (usize, T)) {
        let lanes = mask.to_bitmask();
        if lanes == V::ALL {
            return self.put_all(
                #[inline(always)]
                |lane| [item(lane)],
            );
        }
        let (first, size, out) = (self.lanes.start, self.size, &mut *self.out);
        for lane in ones(lanes) {
            let (offset, value) = item(lane);
            out[(lane - first) * size + offset] = value;
        }
    }

    /// Sets `N` values in every game, in order.
    #[inline(always)]
    pub fn put_all<const N: usize>(&mut self, items: impl Fn(usize) -> [(usize, T); N]) {
        let (size, mut out) = (self.size, &mut *self.out);
        for lane in self.lanes.start..self.lanes.end.min(V::LANES) {
            let values;
            (values, out) = out.split_at_mut(size);
            for (offset, value) in items(lane) {
                values[offset] = value;
            }
        }
    }

    /// Sets one piece of every game. A game's last piece runs over into the next game, so the last
    /// pieces must go first.
    #[inline(always)]
    pub fn put_piece(&mut self, piece: usize, values: impl Fn(usize) -> [T; PIECE]) {
        let (size, out, mut start) = (self.size, &mut *self.out, piece * PIECE);
        for lane in self.lanes.start..self.lanes.end.min(V::LANES) {
            match out[start..].first_chunk_mut() {
                Some(out) => *out = values(lane),
                None => copy_start(values(lane), &mut out[start..]),
            }
            start += size;
        }
    }
}

#[cold]
fn copy_start<T: Copy>(piece: [T; PIECE], out: &mut [T]) {
    out.copy_from_slice(&piece[..out.len()]);
}
