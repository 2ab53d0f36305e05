//! A policy's actions for a chunk, with no move: the twin of `shaders/snake/kernels/choose.wgsl`.

use super::chooser::Chooser;
use super::clock::Clock;
use super::context::Context;
use super::respawn;
use super::rows::row_digits;
use super::span::Span;
use super::step::ended;
use crate::runtime::simd::{Set, Vectors};
use crate::runtime::{Restart, Result, memory};
use crate::snake::policy::Policy;
use std::time::{Duration, Instant};

/// There is no report to make, so no deadline.
const NEVER: Duration = Duration::from_secs(1 << 30);

pub(super) fn choose<V: Vectors>(
    context: &Context<V>,
    chunk: &mut Span<V>,
    policy: &Policy,
    actions: &mut [u8],
) -> Result<()> {
    let ended = ended(context, chunk) & chunk.all();
    let due = if context.setup.restart == Restart::SameStep { ended } else { Set::default() };
    // Those games must stay as they are stored, so they are put back after their restart.
    let digits = row_digits::<V>(chunk.layout);
    let mut rows = memory::zeroed(due.len() * digits)?;
    for (slot, row) in due.slots().zip(rows.chunks_mut(digits)) {
        chunk.game(slot).lift(row);
        respawn::restart(context, chunk, slot);
    }
    let (mut chooser, idle) = (Chooser::new(context, policy, chunk), ended - due);
    let clock = &mut Clock::new(Instant::now() + NEVER);
    let chosen = chooser.choose(context, chunk, chunk.all() - idle, clock);
    due.slots().zip(rows.chunks(digits)).for_each(|(slot, row)| chunk.game(slot).lay(row));

    for (action, &digit) in actions.iter_mut().zip(&chooser.actions) {
        *action = Into::<u32>::into(digit) as u8;
    }
    idle.slots().for_each(|slot| actions[slot] = 0);
    chosen.map(drop)
}
