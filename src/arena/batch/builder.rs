//! Makes an arena, with the engine of its backend.

use super::Arena;
use crate::arena::cpu::CpuEngine;
use crate::arena::engine::{Engine, PlainEngine, Setup};
use crate::arena::game::Rules;
use crate::arena::gpu::GpuEngine;
use crate::arena::packed::Packing;
use crate::runtime::{self, Backend, Guarded, Place, Result, memory};

/// The settings of an arena that is yet to be made. See [`Arena::builder`].
pub type Builder = runtime::Builder<Rules>;

impl Builder {
    /// Makes the arena, with every game at the start of episode 0.
    pub fn build(&self) -> Result<Arena> {
        let mut arena = self.blank(false)?;
        arena.reseed(arena.seed)?;
        Ok(arena)
    }

    /// An arena whose games are yet to be started or written.
    pub(super) fn blank(&self, lists_hazards: bool) -> Result<Arena> {
        let Self { ref rules, restart, first_game, ref place, .. } = *self;
        rules.validate()?;
        let (games, seed) = self.games_and_seed(1)?;
        let setup = Setup { packing: Packing::new(rules.clone(), lists_hazards), restart, games };
        let (backend, engine) = place.engine(games, |on| engine(on, setup.clone(), place))?;
        Ok(Arena {
            engine: Guarded::new(engine),
            outcomes: memory::zeroed(games * rules.snakes)?,
            setup,
            seed,
            first_game,
            place: Place { backend, ..place.clone() },
            restarted: Default::default(),
            requested: Default::default(),
        })
    }
}

fn engine(backend: Backend, setup: Setup, place: &Place) -> Result<Box<dyn Engine>> {
    Ok(match backend {
        Backend::Gpu => Box::new(GpuEngine::new(setup, place)?),
        Backend::Reference => Box::new(PlainEngine::new(setup)?),
        Backend::Auto | Backend::Cpu => Box::new(CpuEngine::new(setup, &place.tuning)?),
    })
}
