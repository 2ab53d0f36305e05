//! The choice of instruction set, and of what a lane holds. A vector is always one register.

use crate::runtime::named::named_option;
use crate::runtime::{Error, Result};
use fearless_simd::prelude::*;
use fearless_simd::{Level, SimdIntElement};

named_option! {
    /// The vector instructions of the `cpu` backend.
    Instructions {
        /// 512 bits, on x86-64 from Ice Lake and Zen 4 on.
        Avx512,
        /// 256 bits, on x86-64.
        Avx2,
        /// 128 bits: SSE2 on x86-64, and NEON on ARM. Every processor has this one.
        Baseline,
    }
}

/// Work that is compiled once for each instruction set.
pub(crate) trait WithSimd {
    type Output;

    fn with<S: Simd>(self, simd: S) -> Self::Output;
}

impl Instructions {
    /// Those that this processor has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        struct Nothing;
        impl WithSimd for Nothing {
            type Output = ();

            fn with<S: Simd>(self, _: S) {}
        }
        let all = <Self as strum::VariantArray>::VARIANTS.iter().copied();
        all.filter(|instructions| instructions.dispatch(Nothing).is_ok())
    }

    /// `fearless_simd::dispatch!` alone would compile an SSE4.2 copy of every kernel too.
    pub(crate) fn dispatch<T: WithSimd>(self, work: T) -> Result<T::Output> {
        let level = Level::new();
        #[cfg(target_arch = "x86_64")]
        let output = match self {
            Self::Avx512 => level.as_avx512().map(|simd| work.with(simd)),
            Self::Avx2 => level.as_avx2().map(|simd| work.with(simd)),
            Self::Baseline => level.as_sse2().map(|simd| work.with(simd)),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let output = (self == Self::Baseline)
            .then(|| fearless_simd::dispatch!(level, simd => work.with(simd)));
        output.ok_or_else(|| {
            Error::Input(format!("this processor has no {self}: leave the instructions out"))
        })
    }
}

/// The lanes of the widest vector.
pub(crate) const MOST_LANES: usize = 64;

/// What a lane holds.
pub(crate) trait Digit:
    SimdIntElement<Mask: SimdIntElement> + bytemuck::Pod + From<u8> + Into<u32> + Send + Sync
{
    /// The low bits of `value`.
    fn of(value: u32) -> Self;
}

impl Digit for u8 {
    #[inline(always)]
    fn of(value: u32) -> Self {
        value as Self
    }
}

impl Digit for u32 {
    #[inline(always)]
    fn of(value: u32) -> Self {
        value
    }
}

/// An instruction set that this processor has, with a size of lane.
pub(crate) trait Vectors: Copy + Send + Sync + 'static {
    type Simd: Simd;
    type Digit: Digit;
    type Vector: SimdInt<
            Self::Simd,
            Element = Self::Digit,
            ByteVector = <Self::Simd as Simd>::u8s,
            Mask: SimdMask<Self::Simd, Ints: SimdInt<Self::Simd, Unsigned = Self::Vector>>,
        >;

    const LANES: usize = Self::Vector::LEN;
    /// A bit for each lane.
    const ALL: u64 = u64::MAX >> (64 - Self::LANES);
    /// The bits of a digit, and the digits of a 32-bit word.
    const BITS: u32 = 8 * size_of::<Self::Digit>() as u32;
    const DIGITS: usize = size_of::<u32>() / size_of::<Self::Digit>();
    const IS_NARROW: bool = Self::DIGITS > 1;

    fn token(self) -> Self::Simd;
}

/// Lanes of 8 bits: 64 with AVX-512, 32 with AVX2, and otherwise 16.
#[derive(Clone, Copy)]
pub(crate) struct Narrow<S>(pub S);

/// Lanes of 32 bits: 16 with AVX-512, 8 with AVX2, and otherwise 4.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S>(pub S);

impl<S: Simd> Vectors for Narrow<S> {
    type Simd = S;
    type Digit = u8;
    type Vector = S::u8s;

    #[inline(always)]
    fn token(self) -> S {
        self.0
    }
}

impl<S: Simd> Vectors for Wide<S> {
    type Simd = S;
    type Digit = u32;
    type Vector = S::u32s;

    #[inline(always)]
    fn token(self) -> S {
        self.0
    }
}
