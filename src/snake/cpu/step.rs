//! Steps and resets of a chunk: the twin of `shaders/snake/kernels/step.wgsl` and `reset.wgsl`.

use super::block::Block;
use super::context::Context;
use super::respawn;
use super::span::Span;
use crate::runtime::Restart;
use crate::runtime::simd::{CHUNK, Digit, Lanes, Parts, Set, Vectors, vectorized};
use crate::snake::engine::{PAUSE, Reset, Resets};
use crate::snake::game::{Outcome, Status};

/// A digit for each slot of a chunk.
pub(super) type Digits<V> = [<V as Vectors>::Digit; CHUNK];

pub(super) fn step<V: Vectors>(
    context: &Context<V>,
    chunk: &mut Span<V>,
    actions: &[u8],
    outcomes: &mut [Outcome],
) {
    let (restart, mut digits) = (context.setup.restart, [Digit::of(0); CHUNK]);
    let stepping = spread(context, actions, PAUSE, &mut digits);
    let ended = stepping & ended(context, chunk);
    if restart != Restart::Manual {
        ended.slots().for_each(|slot| _ = respawn::restart(context, chunk, slot));
    }
    let (moving, idle) = match restart {
        // Here a game that does not move is not stepping at all, and has no outcome.
        Restart::SameStep => (stepping, Status::Alive),
        Restart::NextStep => (stepping - ended, Status::Restarted),
        Restart::Manual => (stepping - ended, Status::AlreadyEnded),
    };
    let (ate, _) = advance(context, chunk, &moving, &digits);
    report(context, chunk, (&moving, &ate), idle, bytemuck::cast_slice_mut(outcomes));
}

/// Copies a byte for each game into `digits`, and returns the games whose byte is not `none`.
fn spread<V: Vectors>(context: &Context<V>, bytes: &[u8], none: u8, digits: &mut Digits<V>) -> Set {
    vectorized!(context.simd => {
        let (mut games, padded) = (Set::default(), bytes.len().next_multiple_of(V::LANES));
        digits[padded - V::LANES..padded].fill(none.into());
        digits.iter_mut().zip(bytes).for_each(|(digit, &byte)| *digit = byte.into());
        for block in 0..padded / V::LANES {
            games.add_block::<V>(block, !Lanes::load(context.simd, digits, block).is(u32::from(none)));
        }
        games
    })
}

/// The games whose episode has ended.
pub(super) fn ended<V: Vectors>(context: &Context<V>, chunk: &mut Span<V>) -> Set {
    vectorized!(context.simd => {
        let mut ended = Set::default();
        for stored in chunk.blocks() {
            ended.add_block::<V>(stored.number, Block::new(context, stored).has_ended());
        }
        ended
    })
}

/// Moves the `moving` games. Returns those that ate, and those that this ended.
pub(super) fn advance<V: Vectors>(
    context: &Context<V>,
    chunk: &mut Span<V>,
    moving: &Set,
    actions: &Digits<V>,
) -> (Set, Set) {
    let (ate, ended) = vectorized!(context.simd => {
        let (mut ate, mut ended) = (Set::default(), Set::default());
        for stored in chunk.blocks() {
            let number = stored.number;
            if moving.in_block::<V>(number) != 0 {
                let (mut block, moving) = (Block::new(context, stored), moving.mask(context.simd, number));
                let (eats, ends) = block.advance(moving, Lanes::load(context.simd, actions, number));
                ate.add_block::<V>(number, eats);
                ended.add_block::<V>(number, ends);
            }
        }
        (ate, ended)
    });
    respawn::feed(context, chunk, &ate);
    (ate, ended)
}

/// Writes the outcomes. A game that did not move reports `idle`.
fn report<V: Vectors>(
    context: &Context<V>,
    chunk: &mut Span<V>,
    (moved, ate): (&Set, &Set),
    idle: Status,
    outcomes: &mut [u32],
) {
    vectorized!(context.simd => {
        for (stored, outcomes) in chunk.blocks().zip(outcomes.chunks_mut(V::LANES)) {
            let (moved, ate) = (moved.mask(context.simd, stored.number), ate.mask(context.simd, stored.number));
            let block = Block::new(context, stored);
            let event = block.status().but(!moved, idle as u32) | block.all(Outcome::ATE).only(ate);
            let ([low, high, ..], shift) = (block.digits(Block::<V>::AT.score), Outcome::SCORE_SHIFT);
            Parts::of([low << shift | event, high << shift | low >> (V::BITS - shift)]).store(outcomes);
        }
    })
}

pub(super) fn reset<V: Vectors>(context: &Context<V>, chunk: &mut Span<V>, resets: Resets) {
    let games = match resets {
        Resets::All(_) => chunk.all(),
        Resets::Each(resets) => {
            let bytes = bytemuck::cast_slice(&resets[chunk.range.clone()]);
            spread(context, bytes, Reset::Keep as u8, &mut [Digit::of(0); CHUNK])
        }
    };
    for slot in games.slots() {
        let (index, old) = (chunk.index(slot), chunk.game(slot).header());
        // To the caller, a game with a same-step restart is already in its next episode.
        let is_due =
            old.status != Status::Alive as u32 && context.setup.restart == Restart::SameStep;
        let episode = match resets.get(index) {
            Reset::IfDue if is_due => old.episode.wrapping_add(1),
            Reset::Keep | Reset::IfDue => continue,
            Reset::FirstEpisode => 0,
            Reset::NextEpisode => old.episode.wrapping_add(1 + u32::from(is_due)),
        };
        respawn::start(context, chunk, slot, index, episode);
    }
}
