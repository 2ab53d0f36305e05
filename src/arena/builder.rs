//! Describes an arena, and picks its engine.

use super::Arena;
use super::cpu::CpuEngine;
use super::engine::{Engine, Setup};
use super::game::Rules;
use super::gpu::GpuEngine;
use super::packed::Packing;
use super::plain::PlainEngine;
use crate::batch::{Backend, Guarded};
use crate::device::Adapter;
use crate::engine::Tuning;
use crate::error::{Result, require};
use crate::game::Restart;
use crate::memory;

/// The settings of an arena that is yet to be made. See [`Arena::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    rules: Rules,
    games: usize,
    seed: Option<u64>,
    first_game: u64,
    restart: Restart,
    backend: Backend,
    adapter: Option<String>,
    tuning: Tuning,
}

impl Builder {
    pub(super) fn new(rules: Rules) -> Self {
        Self {
            rules,
            games: 1,
            seed: None,
            first_game: 0,
            restart: Restart::SameStep,
            backend: Backend::Auto,
            adapter: None,
            tuning: Tuning::default(),
        }
    }

    pub(super) fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// The number of games, 1 by default.
    pub fn games(self, games: usize) -> Self {
        Self { games, ..self }
    }

    /// As for a [batch](crate::Builder::seed).
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// As for a [batch](crate::Builder::first_game).
    pub fn first_game(self, first_game: u64) -> Self {
        Self { first_game, ..self }
    }

    /// When a [step](Arena::step) restarts a game that is over. By default, the same one does.
    pub fn restart(self, restart: Restart) -> Self {
        Self { restart, ..self }
    }

    /// As for a [batch](crate::Builder::backend).
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// As for a [batch](crate::Builder::adapter).
    pub fn adapter(self, adapter: impl Into<String>) -> Self {
        Self { adapter: Some(adapter.into()), ..self }
    }

    /// As for a [batch](crate::Builder::tuning). An arena has no choice of storage.
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// Makes the arena, with every game at the start of episode 0.
    pub fn build(&self) -> Result<Arena> {
        let mut arena = self.blank(false)?;
        arena.reseed(arena.seed)?;
        Ok(arena)
    }

    /// An arena whose games are yet to be started or written.
    pub(super) fn blank(&self, lists_hazards: bool) -> Result<Arena> {
        let Self { games, first_game, restart, .. } = *self;
        self.validate()?;
        let setup =
            Setup { packing: Packing::new(self.rules.clone(), lists_hazards), restart, games };
        let (backend, adapter, engine) = self.engine(setup.clone())?;
        Ok(Arena {
            engine: Guarded::new(engine),
            outcomes: memory::zeroed(games * self.rules.snakes)?,
            setup,
            seed: self.seed.unwrap_or_else(rand::random),
            first_game,
            backend,
            adapter,
            tuning: self.tuning.clone(),
            restarted: Default::default(),
            requested: Default::default(),
        })
    }

    fn validate(&self) -> Result<()> {
        let Self { games, first_game, backend, .. } = *self;
        self.rules.validate()?;
        self.tuning.validate()?;
        require!(games > 0, "an arena of 0 games cannot be made: give at least 1");
        require!(
            first_game.checked_add(games as u64 - 1).is_some(),
            "{games} games from number {first_game} on do not fit in 64 bits: start lower"
        );
        require!(
            self.adapter.is_none() || matches!(backend, Backend::Auto | Backend::Gpu),
            "the {backend} backend uses no adapter: leave the adapter out, or use the gpu backend"
        );
        Ok(())
    }

    fn engine(&self, setup: Setup) -> Result<(Backend, Option<Adapter>, Box<dyn Engine>)> {
        let on_gpu = || {
            let engine = GpuEngine::new(setup.clone(), self.adapter.as_deref(), &self.tuning)?;
            Ok((Backend::Gpu, Some(engine.adapter().clone()), Box::new(engine) as Box<dyn Engine>))
        };
        match self.backend.settle(self.adapter.is_some(), self.games, on_gpu)? {
            Some(made) => Ok(made),
            None if self.backend == Backend::Reference => {
                Ok((self.backend, None, Box::new(PlainEngine::new(setup)?)))
            }
            None => Ok((Backend::Cpu, None, Box::new(CpuEngine::new(setup, &self.tuning)?))),
        }
    }
}
