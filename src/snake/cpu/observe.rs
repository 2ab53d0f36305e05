//! Observes games that are due for a restart, or that lie far apart, through copies of them.

use super::context::Context;
use super::observations::{Tables, draw};
use super::respawn;
use super::span::{Span, Store};
use super::step::ended;
use crate::runtime::Result;
use crate::runtime::simd::{Vectors, lock};
use crate::snake::game::{Observation, Status};
use crate::snake::packed::Layout;
use std::sync::Mutex;

/// Observations, each with room for the same games.
pub(super) type Outs<'a, 'b> = &'a mut [(Observation, &'b mut [u8])];

/// What observing keeps from call to call.
#[derive(Default)]
pub(super) struct Scratch {
    pub tables: Tables,
    spares: Mutex<Vec<Spare>>,
}

/// One thread's room for copies of games: a narrow block, or one wide game.
struct Spare {
    store: Store,
    /// The observations of a narrow block. Words, so that values of any type are aligned.
    drawn: Vec<u32>,
}

impl Scratch {
    /// Draws a chunk, from game `skipped` of each of the `outs` on. With `restarts`, an ended game
    /// shows the start of its next episode, but stays as it is stored.
    pub fn observe<V: Vectors>(
        &self,
        context: &Context<V>,
        chunk: &mut Span<V>,
        restarts: bool,
        outs: Outs,
        skipped: usize,
    ) -> Result<()> {
        self.draw(context, chunk, outs, skipped);
        let mut due = if restarts { ended(context, chunk) & chunk.all() } else { return Ok(()) };
        if due.is_empty() {
            return Ok(());
        }
        let first = chunk.slots().start;
        self.with_spare::<V>(chunk.layout, |Spare { store, drawn }| {
            while !due.is_empty() {
                let (mut copies, mut count) = (store.span(0..store.games), 0);
                let copied = due.visit_until(|slot| {
                    restart_into(context, chunk, slot, &mut copies, count);
                    count += 1;
                    count == copies.range.len()
                });
                due = due - copied;
                let mut copies = store.span(0..count);
                if !V::IS_NARROW {
                    copied.slots().for_each(|slot| {
                        self.draw(context, &mut copies, outs, skipped + slot - first)
                    });
                    continue;
                }
                for (observation, out) in outs.iter_mut() {
                    let bytes = observation.bytes(&context.setup.rules);
                    drawn.resize(drawn.len().max(V::LANES * bytes / size_of::<u32>()), 0);
                    let drawn = &mut bytemuck::cast_slice_mut(drawn)[..count * bytes];
                    draw(context, &mut copies, *observation, &self.tables, drawn);
                    for (slot, drawn) in copied.slots().zip(drawn.chunks(bytes)) {
                        out[(skipped + slot - first) * bytes..][..bytes].copy_from_slice(drawn);
                    }
                }
            }
        })
    }

    /// Draws the games at `indices`, which come in any order.
    pub fn observe_picked<V: Vectors>(
        &self,
        context: &Context<V>,
        store: &mut Store,
        indices: &[usize],
        restarts: bool,
        outs: Outs,
    ) -> Result<()> {
        if !V::IS_NARROW {
            return indices.iter().enumerate().try_for_each(|(skipped, &index)| {
                self.observe(context, &mut store.span(index..index + 1), restarts, outs, skipped)
            });
        }
        self.with_spare::<V>(store.layout, |spare| {
            let mut all = store.span(0..store.games);
            for (indices, skipped) in indices.chunks(V::LANES).zip((0..).step_by(V::LANES)) {
                let mut copies = spare.store.span(0..indices.len());
                for (slot, &index) in indices.iter().enumerate() {
                    match restarts && all.game(index).header().status != Status::Alive as u32 {
                        true => restart_into(context, &mut all, index, &mut copies, slot),
                        false => copies.game(slot).copy_from(&all.game(index)),
                    }
                }
                self.draw(context, &mut copies, outs, skipped);
            }
        })
    }

    fn draw<V: Vectors>(
        &self,
        context: &Context<V>,
        span: &mut Span<V>,
        outs: Outs,
        skipped: usize,
    ) {
        for (observation, out) in outs {
            let bytes = observation.bytes(&context.setup.rules);
            let out = &mut out[skipped * bytes..][..span.range.len() * bytes];
            draw(context, span, *observation, &self.tables, out);
        }
    }

    fn with_spare<V: Vectors>(&self, layout: Layout, work: impl FnOnce(&mut Spare)) -> Result<()> {
        let kept = lock(&self.spares).pop();
        let mut spare = match kept {
            Some(spare) => spare,
            None => Spare {
                store: Store::new::<V>(layout, if V::IS_NARROW { V::LANES } else { 1 })?,
                drawn: Vec::new(),
            },
        };
        work(&mut spare);
        lock(&self.spares).push(spare);
        Ok(())
    }
}

/// Writes the next episode of a game of `from` over a slot of `copies`.
fn restart_into<V: Vectors>(
    context: &Context<V>,
    from: &mut Span<V>,
    slot: usize,
    copies: &mut Span<V>,
    to: usize,
) {
    let episode = from.game(slot).header().episode.wrapping_add(1);
    respawn::start(context, copies, to, from.index(slot), episode);
}
