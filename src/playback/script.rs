//! Games that can be played again and again, the same each time.

use crate::runtime::Result;
use crate::snake::batch::{Batch, Builder};
use crate::snake::engine::{Hooks, Length};
use crate::snake::game::Game;
use crate::snake::policy::Policy;
use crate::snake::reference::Snake;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct Script {
    /// It must have a seed.
    pub builder: Builder,
    /// The episode to begin with.
    pub episode: u32,
    pub mover: Mover,
    /// Steps or episodes.
    pub length: Length,
}

pub enum Mover {
    Policy(Policy),
    /// One action for each step of a single game.
    Actions(Arc<[u8]>),
}

impl Script {
    /// The games at their start, and the policy that moves them.
    pub fn start(&self) -> Result<(Batch, Policy)> {
        let policy = match &self.mover {
            Mover::Policy(policy) => policy.clone(),
            Mover::Actions(actions) => {
                let (actions, next) = (actions.clone(), AtomicUsize::new(0));
                Policy::from_fn(move |_| actions[next.fetch_add(1, Ordering::Relaxed)])
            }
        };
        Ok((skipped_to(self.episode, &self.builder)?, policy))
    }

    /// The games at the end, reached at the backend's full speed.
    pub fn last_games(&self) -> Result<Vec<Game>> {
        self.ended()?.last_games(..)
    }

    /// The batch that holds the [`last_games`](Self::last_games).
    pub fn ended(&self) -> Result<Batch> {
        let (mut batch, policy) = self.start()?;
        batch.run(&policy, self.length)?;
        Ok(batch)
    }

    /// The steps of the longest game, if that is at most `limit`.
    pub fn steps_within(&self, limit: u64) -> Result<Option<u64>> {
        if let Length::Steps(steps) = self.length {
            return Ok(Some(steps.into()).filter(|&steps| steps <= limit));
        }
        let (mut batch, policy) = self.start()?;
        let (first_game, mut steps) = (batch.first_game(), vec![0; batch.len()]);
        let budget = limit * batch.len() as u64;
        let hooks = Hooks::new()
            .on_episode(|ended| steps[(ended.game - first_game) as usize] += u64::from(ended.steps))
            .on_progress(|totals| match totals.steps > budget {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            });
        let played = batch.run_with(&policy, self.length, hooks)?.steps;
        Ok(steps.into_iter().max().filter(|&longest| played <= budget && longest <= limit))
    }
}

/// An episode does not depend on how the earlier ones went, so they need not be played.
pub fn skipped_to(episode: u32, builder: &Builder) -> Result<Batch> {
    let mut batch = builder.build()?;
    let setup = batch.setup().clone();
    for piece in setup.pieces(0..if episode > 0 { setup.games } else { 0 }) {
        let start = |index| Snake::start(&setup.rules, index, setup.streams.get(index), episode);
        let games: Vec<Game> = piece.clone().map(|index| start(index).game).collect();
        batch.engine.call(|engine| engine.write(piece.start, &games))?;
    }
    Ok(batch)
}
