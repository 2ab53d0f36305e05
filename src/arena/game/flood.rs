//! The numbers of [`Policy::Flood`](super::Policy::Flood). Changing one changes a seed's games.

use super::{FULL_HEALTH, Rules};

/// The moves ahead within which a cell counts as room.
pub const REACH: u32 = 16;
/// A snake wants food until it is so much longer than every rival.
pub const LEAD: u32 = 2;
/// The cells of room that a step towards food is then worth, and those when it is hungry.
pub const APPETITE: u32 = 8;
pub const HUNGER: u32 = 1000;
/// What a move with room for the whole snake is worth, so that no hazard puts it below a trap.
pub const ROOMY: u32 = REACH + FULL_HEALTH;

/// The health at which a snake is hungry: enough to cross the board, with a detour.
pub fn low_health(rules: &Rules) -> u32 {
    rules.width + rules.height + 8
}
