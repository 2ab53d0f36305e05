//! Many steps under a policy: the twin of `shaders/kernels/rollout.wgsl`.

use super::brief::Brief;
use super::chores;
use super::policy::Chooser;
use super::span::{Span, specialized};
use super::step::{advance, ended};
use crate::engine::Length;
use crate::game::{Episode, Restart, Status, Totals};
use crate::lanes::chunk::{CHUNK, Numbers, Set};
use crate::policy::Policy;
use bytemuck::Zeroable;

/// One turn at a run: every game plays up to `steps` steps.
pub(super) struct Pass<'a> {
    pub policy: &'a Policy,
    pub length: Length,
    pub restart: Restart,
    pub steps: u32,
    pub is_first: bool,
    pub logs: bool,
}

/// What a pass did.
#[derive(Default)]
pub(super) struct Tally {
    pub totals: Totals,
    pub episodes: Vec<Episode>,
    /// Whether a game still has steps or episodes to play after this pass's share.
    pub is_unfinished: bool,
    pub bad_action: Option<u32>,
}

/// Plays a pass. `lefts` carries the episodes that each game has yet to play, in a run of episodes.
pub(super) fn rollout(brief: &Brief, span: Span, pass: &Pass, lefts: &mut [u32]) -> Tally {
    let (mut tally, first) = (Tally::default(), span.range.start);
    for mut chunk in span.pieces(CHUNK) {
        let lefts = &mut lefts[chunk.range.start - first..chunk.range.end - first];
        play(brief, &mut chunk, pass, lefts, &mut tally);
    }
    tally
}

fn play(brief: &Brief, chunk: &mut Span, pass: &Pass, lefts: &mut [u32], tally: &mut Tally) {
    let (restart, mut ended) = (pass.restart, ended(brief, chunk));
    if pass.is_first {
        for (slot, left) in lefts.iter_mut().enumerate() {
            let episode = chunk.game(slot).header().episode;
            *left = pass.length.left(episode.saturating_add(ended.has(slot).into()));
        }
    }
    let mut playing = Set::of(lefts.len(), |slot| lefts[slot] > 0);
    let (mut chooser, mut actions) = (Chooser::new(brief, pass.policy, chunk), Numbers::zeroed());
    for _ in 0..pass.steps {
        if restart == Restart::Manual {
            playing = playing - ended;
        }
        if playing.is_empty() {
            break;
        }
        chores::restart(brief, chunk, playing & ended, |slot, key| chooser.set_key(slot, key));
        let moving = if restart == Restart::SameStep { playing } else { playing - ended };
        if let Err(action) = chooser.choose(brief, chunk, moving, &mut actions) {
            tally.bad_action = Some(action);
            return;
        }
        let just_ended = advance(brief, chunk, moving, Restart::SameStep, &mut actions);
        ended = (ended - playing).with(just_ended);
        tally.totals.steps += u64::from(moving.len());
        tally.record(brief, chunk, just_ended, pass.logs);
        if !pass.length.counts_steps() {
            just_ended.for_each(|slot| {
                lefts[slot] -= 1;
                if lefts[slot] == 0 {
                    playing.remove(slot);
                }
            });
        }
    }
    tally.is_unfinished |= !playing.is_empty();
}

impl Tally {
    fn record(&mut self, brief: &Brief, chunk: &mut Span, ended: Set, logs: bool) {
        specialized!(chunk => ended.for_each(|slot| {
            let game = chunk.game(slot);
            let header = game.header();
            let episode = Episode {
                game: brief.setup.number(game.index),
                episode: header.episode,
                status: Status::from_bits(header.status),
                score: header.score,
                steps: header.steps,
            };
            self.totals.add(episode);
            if logs {
                self.episodes.push(episode);
            }
        }))
    }
}
