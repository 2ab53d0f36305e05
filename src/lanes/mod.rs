//! Vectors with one lane for each game, and the choice of instruction set.
//!
//! Whatever takes a vector is `#[inline(always)]`: only code that is inlined into [`vectorized!`]
//! is compiled for the instruction set that it picks.

pub(crate) mod chunk;
pub(crate) mod workers;

pub(crate) use fearless_simd::prelude::*;
use fearless_simd::{Level, mask32x16, u32x16};

/// The games in a block.
pub(crate) const LANES: usize = 16;

pub(crate) type Lanes<S> = u32x16<S>;
pub(crate) type Mask<S> = mask32x16<S>;

/// The same word of every game in a block: one cache line.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [u32; LANES]);

impl Line {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Lanes<S> {
        Lanes::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, lanes: Lanes<S>) {
        lanes.store_array(&mut self.0);
    }
}

/// Runs `$body` with `$simd` bound to the best token that `$level` allows. Given a `$span`, it also
/// does what `specialized!` does.
///
/// `fearless_simd::dispatch!` would compile an SSE4.2 copy of every kernel too, which still lacks
/// the variable shifts that they live on.
macro_rules! vectorized {
    ($level:expr, $simd:ident $(, $span:ident)? => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        match ($level.as_avx512(), $level.as_avx2(), $level.as_sse2()) {
            (Some($simd), ..) => vectorized!(@with $simd $($span)? => $body),
            (_, Some($simd), _) => vectorized!(@with $simd $($span)? => $body),
            (.., sse2) => {
                let $simd = sse2.expect("every x86-64 processor has SSE2");
                vectorized!(@with $simd => $body)
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($level, $simd => vectorized!(@with $simd $($span)? => $body))
    }};
    (@with $simd:ident => $body:expr) => {
        $simd.vectorize(#[inline(always)] || $body)
    };
    (@with $simd:ident $span:ident => $body:expr) => {
        if $span.is_small() {
            vectorized!(@with $simd => { let mut $span = $span.as_small(); $body })
        } else {
            vectorized!(@with $simd => { let mut $span = $span.reborrow(); $body })
        }
    };
}
pub(crate) use vectorized;

#[cfg(test)]
thread_local!(pub static FORCED_LEVEL: std::cell::Cell<Option<Level>> = None.into());

/// The best instruction set of this processor.
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = FORCED_LEVEL.get() {
        return level;
    }
    Level::new()
}

/// Shorthands that the kernels use throughout.
pub(crate) trait LanesExt<S: Simd>: Copy {
    fn is(self, other: impl SimdInto<Self, S>) -> Mask<S>;
    /// For values below 2³¹, since AVX2 compares only signed numbers in one instruction.
    #[allow(clippy::wrong_self_convention, reason = "vectors are `Copy`")]
    fn is_below(self, other: impl SimdInto<Self, S>) -> Mask<S>;
    /// Zero outside `mask`.
    fn only(self, mask: Mask<S>) -> Self;
    fn set(&mut self, mask: Mask<S>, value: impl SimdInto<Self, S>);
    /// Adds 1 inside `mask`.
    fn count(&mut self, mask: Mask<S>);
    /// Brings a value from `0..2 * side` into `0..side`.
    fn wrap(self, side: u32) -> Self;
}

impl<S: Simd> LanesExt<S> for Lanes<S> {
    #[inline(always)]
    fn is(self, other: impl SimdInto<Self, S>) -> Mask<S> {
        self.simd_eq(other)
    }

    #[inline(always)]
    fn is_below(self, other: impl SimdInto<Self, S>) -> Mask<S> {
        self.cast_signed().simd_lt(other.simd_into(self.simd).cast_signed())
    }

    #[inline(always)]
    fn only(self, mask: Mask<S>) -> Self {
        self & mask.to_vector().cast_unsigned()
    }

    #[inline(always)]
    fn set(&mut self, mask: Mask<S>, value: impl SimdInto<Self, S>) {
        *self = mask.select(value.simd_into(self.simd), *self);
    }

    #[inline(always)]
    fn count(&mut self, mask: Mask<S>) {
        *self -= mask.to_vector().cast_unsigned();
    }

    #[inline(always)]
    fn wrap(self, side: u32) -> Self {
        self.min(self - side)
    }
}

/// Each lane's own index.
#[inline(always)]
pub(crate) fn indices<S: Simd>(simd: S) -> Lanes<S> {
    Lanes::load_array(simd, std::array::from_fn(|lane| lane as u32))
}

/// The lanes whose bits are set. With `Mask::from_bitmask`, the compiler would do all later logic
/// on masks in scalar registers, and the trips there and back are slow.
#[inline(always)]
pub(crate) fn mask_of<S: Simd>(simd: S, bits: u64) -> Mask<S> {
    let own_bits = Lanes::load_array(simd, std::array::from_fn(|lane| 1 << lane));
    (own_bits & bits as u32).is(own_bits)
}
