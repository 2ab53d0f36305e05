//! Describes a batch, and picks its engine.

use super::Batch;
use super::guarded::Guarded;
use crate::cpu;
use crate::device::{self, Adapter};
use crate::engine::{Engine, PlainEngine, Reset, Resets, Setup, Tuning};
use crate::error::{Error, Result, require};
use crate::game::{Food, Restart, Rules};
use crate::gpu::GpuEngine;
use crate::memory;
use crate::named::named_option;
use crate::random::{Streams, stream};
use std::sync::Arc;

/// The `cpu` backend steps this many games in about the time of one round trip to a device.
/// docs/performance.md has the measurement.
const GAMES_FOR_A_GPU: usize = 1 << 16;

named_option! {
    /// What plays the games. All backends give the same results, bit for bit.
    Backend {
        /// `gpu` if there is a hardware adapter and the batch is large enough to gain from it and fits
        /// on it, or if an adapter was named; otherwise `cpu`.
        Auto,
        /// Compute shaders, one lane a game, on a hardware or software adapter.
        Gpu,
        /// Native code on vector lanes and all cores. It needs no driver.
        Cpu,
        /// The specification as plain code, one game at a time.
        Reference,
    }
}

impl Backend {
    /// What `on_gpu` makes, if so many games are to be played there.
    pub(crate) fn settle<T>(
        self,
        names_adapter: bool,
        games: usize,
        on_gpu: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        match self {
            Self::Gpu => on_gpu().map(Some),
            Self::Auto if names_adapter => on_gpu().map(Some),
            Self::Auto if games >= GAMES_FOR_A_GPU && device::hardware_is_available()? => {
                match on_gpu() {
                    Err(Error::Memory(_)) => Ok(None),
                    made => made.map(Some),
                }
            }
            Self::Auto | Self::Cpu | Self::Reference => Ok(None),
        }
    }
}

/// The settings of a batch that is yet to be made. See [`Batch::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    rules: Rules,
    games: Option<usize>,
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
            games: None,
            seed: None,
            first_game: 0,
            restart: Restart::SameStep,
            backend: Backend::Auto,
            adapter: None,
            tuning: Tuning::default(),
        }
    }

    /// The number of games. By default 1, or one for each of the [`Food::Lists`].
    pub fn games(self, games: usize) -> Self {
        Self { games: Some(games), ..self }
    }

    /// The seed. By default a random one, which [`Batch::seed`] tells.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The number of the first game, 0 by default. A game depends on its number and not on its
    /// batch, so a run can be split by ranges of numbers.
    pub fn first_game(self, first_game: u64) -> Self {
        Self { first_game, ..self }
    }

    /// When a game that has ended restarts. By default, on the same step.
    pub fn restart(self, restart: Restart) -> Self {
        Self { restart, ..self }
    }

    /// The backend, [`Backend::Auto`] by default. One that is named is never swapped for another.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The adapter: its index in [`adapters`](crate::adapters), its PCI address, or a part of its
    /// name, driver or API. By default, the fastest kind that there is, and of NVIDIA's
    /// cards only the first in `CUDA_VISIBLE_DEVICES`, if that is set.
    pub fn adapter(self, adapter: impl Into<String>) -> Self {
        Self { adapter: Some(adapter.into()), ..self }
    }

    /// Overrides choices that affect only speed.
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// Settles `auto` for a loop that carries every observation to the host.
    pub(crate) fn for_the_host(self) -> Self {
        let is_open = self.backend == Backend::Auto && self.adapter.is_none();
        if is_open { self.backend(Backend::Cpu) } else { self }
    }

    pub(crate) fn with_default_hunger(self) -> Self {
        Self { rules: self.rules.with_default_hunger(), ..self }
    }

    /// Makes the batch, with every game at the start of episode 0.
    pub fn build(&self) -> Result<Batch> {
        let seed = self.seed.unwrap_or_else(rand::random);
        let setup = self.setup(seed)?;
        let games = setup.games;
        let (backend, adapter, mut engine) = self.engine(setup)?;
        let outcomes = memory::zeroed(games)?;
        engine.reset(Resets::All(Reset::FirstEpisode))?;
        Ok(Batch {
            engine: Guarded::new(engine),
            backend,
            adapter,
            seed,
            outcomes,
            last_step: Default::default(),
            loaded: Default::default(),
        })
    }

    fn setup(&self, seed: u64) -> Result<Setup> {
        self.rules.validate()?;
        self.tuning.validate()?;
        let lists = match &self.rules.food {
            Food::Lists(lists) => Some(lists.len()),
            _ => None,
        };
        let (games, first_game) = (self.games.or(lists).unwrap_or(1), self.first_game);
        require!(games > 0, "a batch of 0 games cannot be made: give at least 1");
        require!(
            lists.is_none_or(|lists| lists == games),
            "there are {} food lists for {games} games: give one for each game",
            lists.unwrap_or(0)
        );
        require!(
            first_game.checked_add(games as u64 - 1).is_some(),
            "{games} games from number {first_game} on do not fit in 64 bits: start lower"
        );
        require!(
            self.adapter.is_none() || matches!(self.backend, Backend::Auto | Backend::Gpu),
            "the {} backend uses no adapter: leave the adapter out, or use the gpu backend",
            self.backend
        );
        Ok(Setup {
            rules: Arc::new(self.rules.clone()),
            restart: self.restart,
            games,
            first_game,
            streams: Streams::From(stream(seed, first_game)),
        })
    }

    fn engine(&self, setup: Setup) -> Result<(Backend, Option<Adapter>, Box<dyn Engine>)> {
        let on_gpu = || {
            let engine = GpuEngine::new(setup.clone(), self.adapter.as_deref(), &self.tuning)?;
            Ok((Backend::Gpu, Some(engine.adapter().clone()), Box::new(engine) as Box<dyn Engine>))
        };
        match self.backend.settle(self.adapter.is_some(), setup.games, on_gpu)? {
            Some(made) => Ok(made),
            None if self.backend == Backend::Reference => {
                Ok((self.backend, None, Box::new(PlainEngine::new(setup)?)))
            }
            None => Ok((Backend::Cpu, None, cpu::engine(setup, &self.tuning)? as _)),
        }
    }
}
