//! Vectors with one lane for each game, and threads. Nothing here knows what game it is.
//!
//! Whatever takes a vector is `#[inline(always)]`: only code that is inlined into [`vectorized!`]
//! is compiled for the instruction set of its [`Vectors`].

mod ops;
mod parts;
mod set;
mod square;
mod vectors;
mod workers;

pub(crate) use fearless_simd::SimdMask;
pub(crate) use ops::{Lanes, Mask};
pub(crate) use parts::{PARTS, Parts};
pub(crate) use set::{CHUNK, Set, ones};
pub(crate) use square::{Line, SQUARE, Square, unpack};
pub use vectors::Instructions;
pub(crate) use vectors::{Digit, MOST_LANES, Narrow, Vectors, Wide, WithSimd};
pub(crate) use workers::{Workers, lock};

/// Runs `$body` with the instructions of `$simd`.
macro_rules! vectorized {
    ($simd:expr => $body:expr) => {
        fearless_simd::Simd::vectorize(
            $crate::runtime::simd::Vectors::token($simd),
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorized;
