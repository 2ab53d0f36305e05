//! The slot of each random draw. Changing one changes the games that a seed gives.

/// The policy has the slots below this.
pub(crate) const START_SLOT: u32 = 1 << 16;
pub(crate) const FOOD_SLOT: u32 = START_SLOT + 2;
pub(crate) const SLOTS_PER_FOOD: u32 = 16;
/// Cells tried at random before food falls back on counting the free cells.
pub(crate) const FOOD_TRIES: u32 = 7;
/// The one slot of the first food's that no food draws from.
pub(crate) const LEVEL_SLOT: u32 = FOOD_SLOT + SLOTS_PER_FOOD - 1;
const _: () = assert!(FOOD_SLOT + 2 * FOOD_TRIES < LEVEL_SLOT);
