//! Work on 32-bit numbers, for games in lanes of either size.

use super::ops::Lanes;
use super::vectors::{Vectors, Wide};
use fearless_simd::prelude::*;

/// The bytes of a 32-bit word, and so the wide vectors that it takes to hold a narrow one's lanes.
pub(crate) const PARTS: usize = size_of::<u32>();

/// A 32-bit number for each lane of `V`, in the first [`Vectors::DIGITS`] of these vectors.
pub(crate) struct Parts<V: Vectors>(pub [Lanes<Wide<V::Simd>>; PARTS]);

impl<V: Vectors> Parts<V> {
    /// The numbers with these digits, the lowest first. Wide lanes have only one.
    #[inline(always)]
    pub fn of<const N: usize>(digits: [Lanes<V>; N]) -> Self {
        if !V::IS_NARROW {
            return Self([Lanes(digits[0].0.bitcast()); PARTS]);
        }
        let mut bytes = [<V::Simd as Simd>::u8s::splat(digits[0].0.token(), 0); PARTS];
        for (byte, digit) in bytes.iter_mut().zip(digits) {
            *byte = digit.0.to_bytes();
        }
        if cfg!(target_endian = "big") {
            bytes.reverse();
        }
        let (even, odd) = (bytes[0].interleave(bytes[2]), bytes[1].interleave(bytes[3]));
        let ((a, b), (c, d)) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        Self([Lanes(a.bitcast()), Lanes(b.bitcast()), Lanes(c.bitcast()), Lanes(d.bitcast())])
    }

    /// The same numbers, which must fit a digit.
    #[inline(always)]
    pub fn to_lanes(&self) -> Lanes<V> {
        let [a, b, c, d] = self.0;
        Lanes(V::Vector::from_bytes(match V::IS_NARROW {
            true => a.0.relaxed_narrow(b.0).relaxed_narrow(c.0.relaxed_narrow(d.0)),
            false => a.0.to_bytes(),
        }))
    }

    /// Stores as many numbers as `out` has room for.
    #[inline(always)]
    pub fn store(&self, out: &mut [u32]) {
        if out.len() == V::LANES {
            for part in 0..V::DIGITS {
                self.0[part].store(out, part);
            }
        } else {
            for (part, out) in self.0.iter().zip(out.chunks_mut(V::LANES / V::DIGITS)) {
                out.copy_from_slice(&part.to_array().as_ref()[..out.len()]);
            }
        }
    }
}
