//! Where the observations of a block are drawn.

use crate::lanes::*;

/// The observations of some lanes of a block, one after another.
pub(super) struct Slate<'a, T> {
    pub out: &'a mut [T],
    pub lanes: std::ops::Range<usize>,
    /// The values for one game.
    pub size: usize,
}

impl<T> Slate<'_, T> {
    /// Sets one value in each game.
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, offsets: Lanes<S>, value: impl Fn(usize) -> T) {
        let offsets = offsets.to_array();
        if self.lanes.len() == LANES {
            // A loop of known length is unrolled.
            for (lane, offset) in offsets.into_iter().enumerate() {
                self.out[lane * self.size + offset as usize] = value(lane);
            }
        } else {
            for lane in self.lanes.clone() {
                self.set(lane, offsets[lane] as usize, value(lane));
            }
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, offset: usize, value: T) {
        self.out[(lane - self.lanes.start) * self.size + offset] = value;
    }
}
