//! Observes games picked by index, on an engine that observes only ranges.

use super::{Engine, Look};
use crate::runtime::{Result, memory};
use crate::snake::game::Observation;

/// What a round trip to a device costs, in bytes of observation.
const CALL_BYTES: usize = 1 << 20;

/// Goes through the games in order, and observes those that lie close together in one call.
pub(super) fn observe_by_ranges(
    engine: &mut (impl Engine + ?Sized),
    observation: Observation,
    indices: &[usize],
    restarts: bool,
    out: &mut [u8],
) -> Result<()> {
    let each = observation.bytes(&engine.setup().rules);
    let (widest_gap, most) = (CALL_BYTES / each, 16 * CALL_BYTES / each + 1);
    let mut wanted: Vec<[usize; 2]> = memory::zeroed(indices.len())?;
    for (slot, (pair, &game)) in wanted.iter_mut().zip(indices).enumerate() {
        *pair = [game, slot];
    }
    wanted.sort_unstable_by_key(|&[game, _]| game);
    // Words, so that values of any type are aligned.
    let mut words: Vec<u32> = memory::zeroed((most.min(engine.setup().games) * each).div_ceil(4))?;
    let is_near =
        |&[a, _]: &[usize; 2], &[b, _]: &[usize; 2]| b - a <= widest_gap && a / most == b / most;
    for near in wanted.chunk_by(is_near) {
        let range = near[0][0]..near[near.len() - 1][0] + 1;
        let (first, bytes) = (range.start, bytemuck::cast_slice_mut(&mut words));
        let seen = &mut bytes[..range.len() * each];
        engine.observe(&Look { observation, range, restarts }, seen)?;
        for &[game, slot] in near {
            out[slot * each..][..each].copy_from_slice(&seen[(game - first) * each..][..each]);
        }
    }
    Ok(())
}
