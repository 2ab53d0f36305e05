//! The small networks that turn features into the log-odds of a win.
//!
//! They only add and multiply, in a fixed order, so every processor gets the same bits.

use super::features::{FEATURES, Features};
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

pub const HIDDEN: usize = 64;
/// In groups of one vector.
pub type Layer = [[f32; 8]; HIDDEN / 8];

/// One hidden layer of rectified units.
#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    /// A row for each feature, then the biases, and then the weights of the output.
    pub rows: Vec<Layer>,
}

/// The kinds of game that have a network of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Kind {
    /// Two snakes on the usual board, under the standard rules.
    Duel,
    /// Two snakes under any other rules.
    Variant,
    /// Three or more.
    Melee,
}

/// A network for each [`Kind`].
pub type Networks = [Network; 3];

/// `examples/tune.rs` writes these.
pub static TUNED: LazyLock<Networks> =
    LazyLock::new(|| serde_json::from_str(include_str!("weights.json")).expect("a test reads it"));

impl Network {
    pub const BIAS: usize = FEATURES;
    pub const OUTPUT: usize = FEATURES + 1;

    #[inline(always)]
    pub fn hidden<S: Simd>(&self, simd: S, features: &Features) -> [f32x8<S>; HIDDEN / 8] {
        let (rows, zero) = (&self.rows[..=Self::BIAS], f32x8::splat(simd, 0.0));
        let mut sums = [zero; HIDDEN / 8];
        for (row, &feature) in rows.iter().zip(features) {
            for (at, sum) in sums.iter_mut().enumerate() {
                *sum += part(simd, row, at) * feature;
            }
        }
        for (at, sum) in sums.iter_mut().enumerate() {
            *sum = (*sum + part(simd, &rows[Self::BIAS], at)).max(zero);
        }
        sums
    }

    #[inline(always)]
    pub fn output<S: Simd>(&self, simd: S, hidden: &[f32x8<S>; HIDDEN / 8]) -> f32 {
        let mut sums = f32x8::splat(simd, 0.0);
        for (at, &units) in hidden.iter().enumerate() {
            sums += units * part(simd, &self.rows[Self::OUTPUT], at);
        }
        let [a, b, c, d, e, f, g, h] = sums.to_array();
        ((a + e) + (b + f)) + ((c + g) + (d + h))
    }
}

#[inline(always)]
fn part<S: Simd>(simd: S, layer: &Layer, at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &layer[at])
}

const _: () = assert!(HIDDEN.is_multiple_of(8));
