//! A vector of either size of lane. Arithmetic wraps, and a `u32` stands for its low bits in every lane.

use super::vectors::{Digit, Vectors};
use crate::runtime::random::STIR;
use fearless_simd::prelude::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

#[derive(Clone, Copy)]
pub(crate) struct Lanes<V: Vectors>(pub(super) V::Vector);

pub(crate) type Mask<V> = <<V as Vectors>::Vector as SimdBase<<V as Vectors>::Simd>>::Mask;

/// A vector, or one number for all of its lanes.
pub(crate) trait Operand<V: Vectors> {
    fn beside(self, other: Lanes<V>) -> V::Vector;
}

impl<V: Vectors> Operand<V> for Lanes<V> {
    #[inline(always)]
    fn beside(self, _: Self) -> V::Vector {
        self.0
    }
}

impl<V: Vectors> Operand<V> for u32 {
    #[inline(always)]
    fn beside(self, other: Lanes<V>) -> V::Vector {
        V::Vector::splat(other.0.token(), Digit::of(self))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),+) => {$(
        impl<V: Vectors, T: Operand<V>> $operator<T> for Lanes<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                Self(self.0.$method(other.beside(self)))
            }
        }
    )+};
}
operators!(Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor);

/// Only wide lanes have an instruction to shift each by an amount of its own.
macro_rules! shifts {
    ($($operator:ident $method:ident),+) => {$(
        impl<V: Vectors> $operator<u32> for Lanes<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, bits: u32) -> Self {
                Self(self.0.$method(bits))
            }
        }

        impl<V: Vectors> $operator for Lanes<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, bits: Self) -> Self {
                Self(self.0.$method(bits.0))
            }
        }
    )+};
}
shifts!(Shl shl, Shr shr);

impl<V: Vectors> Lanes<V> {
    #[inline(always)]
    pub fn all(simd: V, value: u32) -> Self {
        Self(V::Vector::splat(simd.token(), Digit::of(value)))
    }

    #[inline(always)]
    pub fn from_fn(simd: V, value: impl Fn(usize) -> u32) -> Self {
        let mut digits = Self::all(simd, 0).0.to_array();
        for (lane, digit) in digits.as_mut().iter_mut().enumerate() {
            *digit = Digit::of(value(lane));
        }
        Self(V::Vector::load_array(simd.token(), digits))
    }

    /// The line with this number, of lines that follow one another in `digits`.
    #[inline(always)]
    pub fn load(simd: V, digits: &[V::Digit], line: usize) -> Self {
        Self(V::Vector::from_slice(simd.token(), &digits[line * V::LANES..][..V::LANES]))
    }

    #[inline(always)]
    pub fn store(self, digits: &mut [V::Digit], line: usize) {
        self.0.store_slice(&mut digits[line * V::LANES..][..V::LANES]);
    }

    #[inline(always)]
    pub fn to_array(self) -> impl AsRef<[V::Digit]> {
        self.0.to_array()
    }

    /// One lane of a vector that lies in memory.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> u32 {
        self.0.as_slice()[lane % V::LANES].into()
    }

    /// Puts the lanes in memory, to be read one by one.
    #[inline(always)]
    pub fn each(self) -> impl Fn(usize) -> u32 {
        let digits = self.0.to_array();
        #[inline(always)]
        move |lane| digits.as_ref()[lane % V::LANES].into()
    }

    /// The lanes whose bits are set. With `Mask::from_bitmask`, the compiler would do all later
    /// logic on AVX-512's masks in scalar registers, and the trips there and back are slow.
    #[inline(always)]
    pub fn mask_of(simd: V, bits: u64) -> Mask<V> {
        let own_bits = Self::from_fn(simd, |lane| 1 << (lane as u32 % V::BITS));
        if !V::IS_NARROW {
            return (own_bits & bits as u32).is(own_bits);
        }
        let bytes = <V::Simd as Simd>::u64s::splat(simd.token(), bits.to_le()).to_bytes();
        let own_bytes = Self::from_fn(simd, |lane| lane as u32 / 8).0.to_bytes();
        (own_bits & Self(bytes.swizzle_dyn_within_blocks(own_bytes).bitcast())).is(own_bits)
    }

    #[inline(always)]
    pub fn is(self, other: impl Operand<V>) -> Mask<V> {
        self.0.simd_eq(other.beside(self))
    }

    #[inline(always)]
    pub fn is_below(self, other: impl Operand<V>) -> Mask<V> {
        self.0.simd_lt(other.beside(self))
    }

    /// Whether all of `bits` are set.
    #[inline(always)]
    pub fn has(self, bits: u32) -> Mask<V> {
        (self & bits).is(bits)
    }

    /// `other` inside `mask`.
    #[inline(always)]
    pub fn but(self, mask: Mask<V>, other: impl Operand<V>) -> Self {
        Self(mask.select(other.beside(self), self.0))
    }

    /// Zero outside `mask`.
    #[inline(always)]
    pub fn only(self, mask: Mask<V>) -> Self {
        Self(self.0 & mask.to_vector().cast_unsigned())
    }

    /// One more inside `mask`.
    #[inline(always)]
    pub fn counting(self, mask: Mask<V>) -> Self {
        Self(self.0 - mask.to_vector().cast_unsigned())
    }

    /// A product that fits every lane. There is no instruction to multiply bytes, but with no carry
    /// they can go in pairs.
    #[inline(always)]
    pub fn times(self, factor: u32) -> Self {
        match V::IS_NARROW {
            true => Self((self.0.bitcast::<<V::Simd as Simd>::u16s>() * factor as u16).bitcast()),
            false => self * factor,
        }
    }

    /// The four pairs of bits of each narrow lane, the lowest first.
    #[inline(always)]
    pub fn unpacked(self) -> [Self; 4] {
        [self & 3, self >> 2 & 3, self >> 4 & 3, self >> 6]
    }

    /// What `table` gives for each narrow lane, which must be below 16.
    #[inline(always)]
    pub fn look_up(self, table: impl Fn(u8) -> u8) -> Self {
        let table = <V::Simd as Simd>::u8s::from_fn(
            self.0.token(),
            #[inline(always)]
            |lane| table(lane as u8 % 16),
        );
        Self(table.swizzle_dyn_within_blocks(self.0.to_bytes()).bitcast())
    }

    #[inline(always)]
    pub fn min(self, other: impl Operand<V>) -> Self {
        Self(self.0.min(other.beside(self)))
    }

    #[inline(always)]
    pub fn max(self, other: impl Operand<V>) -> Self {
        Self(self.0.max(other.beside(self)))
    }

    #[inline(always)]
    pub fn saturating_add(self, other: u32) -> Self {
        Self(self.0.saturating_add(other.beside(self)))
    }

    #[inline(always)]
    pub fn count_ones(self) -> Self {
        Self(self.0.count_ones())
    }

    /// The twin of `random::stir`, for wide lanes.
    #[inline(always)]
    pub fn stir(self) -> Self {
        let x = (self ^ self >> 16) * STIR[0];
        let x = (x ^ x >> 15) * STIR[1];
        x ^ x >> 16
    }

    /// Brings a value from `0..2 * side` into `0..side`.
    #[inline(always)]
    pub fn wrap_down(self, side: u32) -> Self {
        self.min(self - side)
    }

    /// Brings a value from `-side..side` into `0..side`, for a side of at most half a digit.
    #[inline(always)]
    pub fn wrap_up(self, side: u32) -> Self {
        self.min(self + side)
    }
}
