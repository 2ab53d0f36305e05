//! Makes a batch, with the engine of its backend.

use super::Batch;
use crate::runtime::random::{Streams, stream};
use crate::runtime::{self, Backend, Guarded, Place, Result, memory, require};
use crate::snake::cpu;
use crate::snake::engine::{Engine, PlainEngine, Reset, Resets, Setup};
use crate::snake::game::{Food, Rules};
use crate::snake::gpu::GpuEngine;
use crate::snake::policy::Policy;
use std::sync::Arc;

/// The settings of a batch that is yet to be made. See [`Batch::builder`].
pub type Builder = runtime::Builder<Rules>;

impl Builder {
    pub(crate) fn with_default_hunger(self) -> Self {
        Self { rules: self.rules.with_default_hunger(), ..self }
    }

    pub(crate) fn for_policy(self, policy: &Policy) -> Self {
        Self { place: self.place.for_policy(policy), ..self }
    }

    /// The number of games, which is `usual` unless it is given or each has a list, and the seed.
    pub(crate) fn games_or(&self, usual: usize) -> Result<(usize, u64)> {
        let food = &self.rules.food;
        let lists = if let Food::Lists(lists) = food { Some(lists.len()) } else { None };
        let (games, seed) = self.games_and_seed(lists.unwrap_or(usual))?;
        require!(
            lists.is_none_or(|lists| lists == games),
            "there are {} food lists for {games} games: give one for each game",
            lists.unwrap_or(0)
        );
        Ok((games, seed))
    }

    /// Makes the batch, with every game at the start of episode 0.
    pub fn build(&self) -> Result<Batch> {
        let Self { ref rules, restart, first_game, ref place, .. } = *self;
        rules.validate()?;
        let (games, seed) = self.games_or(1)?;
        let streams = Streams::From(stream(seed, first_game));
        let setup = Setup { rules: Arc::new(rules.clone()), restart, games, first_game, streams };
        let (backend, mut engine) = place.engine(games, |on| engine(on, setup.clone(), place))?;
        let outcomes = memory::zeroed(games)?;
        engine.reset(Resets::All(Reset::FirstEpisode))?;
        Ok(Batch {
            engine: Guarded::new(engine),
            backend,
            seed,
            outcomes,
            last_step: Default::default(),
            loaded: Default::default(),
        })
    }
}

fn engine(backend: Backend, setup: Setup, place: &Place) -> Result<Box<dyn Engine>> {
    Ok(match backend {
        Backend::Gpu => Box::new(GpuEngine::new(setup, place)?),
        Backend::Reference => Box::new(PlainEngine::new(setup)?),
        Backend::Auto | Backend::Cpu => cpu::engine(setup, &place.tuning)?,
    })
}
