//! Snail Mode's trails: the twin of `shaders/arena/trails.wgsl`.

use super::tile::{Row, Seat, Slot};
use super::turn::Kernel;
use crate::arena::game::Rules;
use crate::arena::packed::{Packing, STACK, TILE};
use crate::runtime::simd::ones;

/// A kernel that plays the `turn` and then the trails, so that no other arena's has a trace of them.
pub(super) fn after(turn: Kernel) -> Kernel {
    Box::new(move |constants, tile, policies, buffers| {
        let (packing, mut before) = (&constants.packing, [Row::ZERO; 2 * Rules::MAX_SNAKES]);
        let before = &mut before[..2 * packing.rules.snakes];
        before.copy_from_slice(&tile[packing.seats_at..packing.hazards_at]);
        let played = turn(constants, tile, policies, buffers);
        fade(packing, &mut tile[packing.hazards_at..], played.before);
        for lane in ones(played.before.into()) {
            let mut slot = Slot { constants, tile, lane };
            for [ends, vitals] in before.as_chunks().0 {
                slot.leave_trail(Seat { ends: ends.0[lane], vitals: vitals.0[lane] });
            }
        }
        played
    })
}

/// Takes one from each count that is not 0, in the games that have `played`.
fn fade(packing: &Packing, counts: &mut [Row], played: u32) {
    let top = packing.entry_bits - 1;
    let lowest = u32::MAX / ((2 << top) - 1);
    let below_top = !(lowest << top);
    let units: [u32; TILE] = std::array::from_fn(|lane| lowest * (played >> lane & 1));
    for row in counts {
        for (word, units) in row.0.iter_mut().zip(&units) {
            // Any bit of a count carries into its top one.
            *word -= (((*word & below_top) + below_top) | *word) >> top & units;
        }
    }
}

impl Slot<'_> {
    /// For a snake as it was before the turn.
    #[inline(always)]
    fn leave_trail(&mut self, snake: Seat) {
        if !snake.is_alive() || STACK.get(snake.ends) > 0 {
            return;
        }
        let (rules, cell) = (self.rules(), snake.tail());
        let mut seats = (0..rules.snakes).map(|seat| self.seat(seat));
        if !seats.any(|it| it.head() == cell && it.is_alive()) {
            let (word, field) = self.constants.packing.entries(rules.index(cell));
            let room = rules.most_entries() as u32 - field.get(self[word]);
            self[word] += field.put(snake.length().min(room));
        }
    }
}
