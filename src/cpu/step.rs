//! Steps and resets: the twin of `shaders/kernels/step.wgsl` and `reset.wgsl`.

use super::block::Block;
use super::brief::Brief;
use super::chores;
use super::span::{Span, specialized};
use crate::engine::{PAUSE, Reset, Resets};
use crate::game::{Outcome, Restart, Status};
use crate::lanes::chunk::{CHUNK, Numbers, Set, by_slot};
use crate::lanes::*;
use bytemuck::Zeroable;

/// Steps the span by `actions`, which has one for each game of the batch.
pub(super) fn step(brief: &Brief, span: Span, actions: &[u8], outcomes: &mut [u32]) {
    let (restart, first, mut numbers) = (brief.setup.restart, span.range.start, Numbers::zeroed());
    for mut chunk in span.pieces(CHUNK) {
        let range = chunk.range.clone();
        let stepping =
            vectorized!(brief.level, simd => widen(simd, &actions[range.clone()], &mut numbers));
        let ended = stepping & ended(brief, &mut chunk);
        if restart != Restart::Manual {
            restart_games(brief, &mut chunk, ended);
        }
        let moving = if restart == Restart::SameStep { stepping } else { stepping - ended };
        advance(brief, &mut chunk, moving, restart, &mut numbers);
        outcomes[range.start - first..range.end - first]
            .copy_from_slice(&by_slot(&mut numbers)[..range.len()]);
    }
}

pub(super) fn restart_games(brief: &Brief, chunk: &mut Span, games: Set) {
    chores::restart(brief, chunk, games, |_, _| ());
}

/// Copies actions into lanes, and returns the games that have one.
#[inline(always)]
fn widen<S: Simd>(simd: S, actions: &[u8], numbers: &mut Numbers) -> Set {
    let (mut padded, mut stepping) = ([PAUSE; CHUNK], Set::default());
    padded[..actions.len()].copy_from_slice(actions);
    for (block, (bytes, line)) in padded.as_chunks::<LANES>().0.iter().zip(numbers).enumerate() {
        line.0 = std::array::from_fn(|lane| bytes[lane].into());
        stepping.add_block(block, !line.load(simd).is(u32::from(PAUSE)));
    }
    stepping
}

/// The games of a chunk whose episode has ended.
pub(super) fn ended(brief: &Brief, chunk: &mut Span) -> Set {
    vectorized!(brief.level, simd, chunk => {
        let mut ended = Set::default();
        for stored in chunk.blocks() {
            ended.add_block(stored.number, Block::load(simd, brief, stored.header, stored.board).has_ended());
        }
        ended
    })
}

/// Moves the `moving` games by the actions in `numbers`, and leaves the outcomes there instead.
/// Returns the games that this ended.
pub(super) fn advance(
    brief: &Brief,
    chunk: &mut Span,
    moving: Set,
    restart: Restart,
    numbers: &mut Numbers,
) -> Set {
    let idle = if restart == Restart::Manual { Status::AlreadyEnded } else { Status::Restarted };
    let (ate, ended) = vectorized!(brief.level, simd, chunk => {
        let (mut ate, mut ended) = (Set::default(), Set::default());
        for (stored, line) in chunk.blocks().zip(numbers) {
            let moving = moving.in_block(stored.number);
            // Here a game that does not move is not stepping at all, and has no outcome.
            if moving == 0 && restart == Restart::SameStep {
                continue;
            }
            let moving = mask_of(simd, moving);
            let mut block = Block::load(simd, brief, stored.header, stored.board);
            let eats = block.advance(moving, line.load(simd));
            block.store(stored.header);
            ate.add_block(stored.number, eats);
            ended.add_block(stored.number, block.has_ended());
            line.store(
                moving.select(block.game.status, block.all(idle as u32))
                    | block.all(Outcome::ATE).only(eats)
                    | block.game.score << Outcome::SCORE_SHIFT,
            );
        }
        (ate, ended)
    });
    chores::feed(brief, chunk, ate);
    ended & moving
}

pub(super) fn reset(brief: &Brief, mut span: Span, resets: Resets) {
    specialized!(span => {
        for (slot, index) in span.range.clone().enumerate() {
            let mut game = span.game(slot);
            let episode = match resets.get(index) {
                Reset::Keep => continue,
                Reset::FirstEpisode => 0,
                Reset::NextEpisode => {
                    // To the caller, a game with a same-step restart is already in its next episode.
                    let old = game.header();
                    let is_due = old.status != Status::Alive as u32 && brief.setup.restart == Restart::SameStep;
                    old.episode.wrapping_add(1 + u32::from(is_due))
                }
            };
            game.start(brief, episode);
        }
    })
}
