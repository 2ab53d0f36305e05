//! A chunk under a policy: the twin of `shaders/snake/kernels/rollout.wgsl`.

use super::chooser::Chooser;
use super::clock::Clock;
use super::context::Context;
use super::respawn;
use super::span::Span;
use super::step::{advance, ended};
use crate::runtime::simd::{CHUNK, Set, Vectors};
use crate::runtime::{Restart, Result};
use crate::snake::engine::Length;
use crate::snake::game::{Episode, Status, Totals};
use crate::snake::packed::Header;
use crate::snake::policy::Policy;

/// What some games have done.
pub(super) struct Tally {
    pub totals: Totals,
    /// Only in a run that logs them.
    pub episodes: Option<Vec<Episode>>,
}

/// A chunk and how far it has got. It can be put down between any two games, in mid step too.
pub(super) struct Rollout<'a, V: Vectors> {
    chunk: Span<'a, V>,
    chooser: Chooser<'a, V>,
    /// The steps that the chunk has yet to begin, or the episodes that each game has yet to end.
    steps_left: Option<u32>,
    episodes_left: [u32; CHUNK],
    restart: Restart,
    playing: Set,
    /// Those that have yet to play the step that has begun.
    waiting: Set,
    ended: Set,
}

impl<'a, V: Vectors> Rollout<'a, V> {
    pub fn new(
        context: &Context<V>,
        mut chunk: Span<'a, V>,
        policy: &'a Policy,
        length: Length,
        restart: Restart,
    ) -> Box<Self> {
        let (mut playing, mut episodes_left) = (chunk.all(), [0; CHUNK]);
        for slot in chunk.slots().filter(|_| !length.counts_steps()) {
            let game = chunk.game(slot).header();
            let has_ended = game.status != Status::Alive as u32;
            episodes_left[slot] = length.left(game.episode.saturating_add(has_ended.into()));
            if episodes_left[slot] == 0 {
                playing.remove(slot);
            }
        }
        Box::new(Self {
            chooser: Chooser::new(context, policy, &mut chunk),
            steps_left: length.counts_steps().then(|| length.left(0)),
            episodes_left,
            restart,
            playing,
            waiting: Set::default(),
            ended: ended(context, &mut chunk),
            chunk,
        })
    }

    pub fn is_finished(&self) -> bool {
        self.waiting.is_empty() && (self.steps_left == Some(0) || self.playing.is_empty())
    }

    /// Plays a step, or as much of it as there is time for.
    pub fn step(
        &mut self,
        context: &Context<V>,
        clock: &mut Clock,
        tally: &mut Tally,
    ) -> Result<()> {
        if self.waiting.is_empty() {
            if self.restart == Restart::Manual {
                self.playing = self.playing - self.ended;
            }
            self.steps_left = self.steps_left.map(|steps| steps - 1);
            self.waiting = self.playing;
        }
        // At worst a respawn goes over the whole board, and a restart puts out all the food.
        let ticks_per_meal = self.chunk.layout.board_words() / 1000;
        let ticks_per_restart = ticks_per_meal + context.setup.rules.food.at_once() as usize / 50;
        let restarted = (self.waiting & self.ended).visit_until(|slot| {
            self.chooser.set_key(slot, respawn::restart(context, &mut self.chunk, slot));
            clock.tick(ticks_per_restart)
        });
        self.ended = self.ended - restarted;
        if self.restart == Restart::NextStep {
            self.waiting = self.waiting - restarted;
        }
        let moving =
            self.chooser.choose(context, &mut self.chunk, self.waiting - self.ended, clock)?;
        let (ate, ended) = advance(context, &mut self.chunk, &moving, &self.chooser.actions);
        (self.waiting, self.ended) = (self.waiting - moving, self.ended | ended);
        tally.totals.steps += moving.len() as u64;
        ended.slots().for_each(|slot| self.record(context, slot, tally));
        clock.tick(1 + if ticks_per_meal > 0 { ticks_per_meal * ate.len() } else { 0 });
        Ok(())
    }

    #[inline(always)]
    fn record(&mut self, context: &Context<V>, slot: usize, tally: &mut Tally) {
        let game = self.chunk.game(slot).header();
        // A run's own limit leaves no count behind.
        if game.hunger > 0 && context.constants.max_hunger != context.setup.rules.max_hunger {
            self.chunk.game(slot).set_header(&Header { hunger: 0, ..game });
        }
        let episode = Episode {
            game: context.setup.number(self.chunk.index(slot)),
            episode: game.episode,
            status: Status::from_bits(game.status),
            score: game.score,
            steps: game.steps,
        };
        tally.totals.add(episode);
        if let Some(episodes) = &mut tally.episodes {
            episodes.push(episode);
        }
        if self.steps_left.is_none() {
            self.episodes_left[slot] -= 1;
            if self.episodes_left[slot] == 0 {
                self.playing.remove(slot);
            }
        }
    }
}
