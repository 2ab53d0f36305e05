//! The slot of each random draw. Changing one changes the games that a seed gives.
//!
//! A draw's step is the number of turns played before it, which is 0 at the start.

/// A policy takes 16 bits, so two seats share each slot from here on.
pub(super) const POLICY: u32 = 0;
pub(super) const CHANCE: u32 = 8;
pub(super) const SHRINK: u32 = 9;
pub(super) const COIN: u32 = 10;
/// One for each seat, from here on.
pub(super) const POINT: u32 = 16;
pub(super) const FIRST_FOOD: u32 = 24;
/// One for each food of a turn, from here on.
pub(super) const FOOD: u32 = 32;
