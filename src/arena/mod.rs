//! Several snakes on one board, under the rules of Battlesnake.
//!
//! ```
//! use viperpit::arena::{Arena, Mode, Policy, Rules};
//!
//! let duel = Rules::new(Mode::Standard).with_snakes(2);
//! let mut arena = Arena::builder(duel).games(1000).seed(1).build()?;
//! arena.run(&[Policy::Greedy, Policy::Random], u32::MAX)?;
//! assert!(arena.totals()?.wins[0] > 900);
//! # Ok::<(), viperpit::Error>(())
//! ```

// What a game is, and its specification as code.
mod game;
mod reference;
mod slots;

// What the engines have in common, and the engines.
mod engine;
mod output;
mod packed;

mod cpu;
mod gpu;
mod plain;

// The handle that users hold.
mod advise;
mod builder;
mod play;
mod read;
mod snapshot;
mod tensors;
mod write;

#[cfg(feature = "python")]
pub(crate) use advise::advise_until;
pub use advise::{Advice, Effort, advise};
pub use builder::Builder;
pub use game::{
    Cause, Elimination, Game, Mode, Move, Observation, Outcome, Point, Policy, Position, Rewards,
    Rules, Score, Snake, Standing, Status, Totals,
};
#[cfg(test)]
pub(crate) use gpu::samples;
pub(crate) use play::no_such_move;
pub use tensors::Tensors;

use crate::batch::{Backend, Guarded, Held};
use crate::device::{Adapter, Device};
use crate::engine::Tuning;
use crate::error::{Result, require};
use crate::game::Restart;
use engine::{Engine, Setup};
use std::sync::Arc;

/// Many games under one set of [`Rules`], advanced together. It works the same on every backend.
///
/// Arrays have the games first and then the seats, so seat `s` of game `g` is item
/// `g * rules.snakes + s`. A call that is refused changes no game.
pub struct Arena {
    engine: Guarded<dyn Engine>,
    setup: Setup,
    seed: u64,
    first_game: u64,
    backend: Backend,
    adapter: Option<Adapter>,
    tuning: Tuning,
    outcomes: Vec<Outcome>,
    /// The games that have ended and restarted, but for those that the engine has yet to hand over.
    restarted: Totals,
    requested: tensors::Requested,
}

impl Arena {
    /// Starts to describe an arena.
    pub fn builder(rules: Rules) -> Builder {
        Builder::new(rules)
    }

    /// The number of games, which is at least 1.
    #[expect(clippy::len_without_is_empty, reason = "an arena is never empty")]
    pub fn len(&self) -> usize {
        self.setup.games
    }

    /// The rules of every game.
    pub fn rules(&self) -> &Rules {
        &self.setup.packing.rules
    }

    /// When a step restarts a game that is over.
    pub fn restart(&self) -> Restart {
        self.setup.restart
    }

    /// The seed: the one given, or else the one that was drawn.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The number of the game at index 0.
    pub fn first_game(&self) -> u64 {
        self.first_game
    }

    /// The backend in use, which is never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The adapter of the `gpu` backend.
    pub fn adapter(&self) -> Option<&Adapter> {
        self.adapter.as_ref()
    }

    /// The bytes of one game's packed state. The first position with hazards other than those of
    /// royale adds a byte for each cell.
    pub fn bytes_per_game(&self) -> usize {
        self.setup.packing.bytes()
    }

    fn check_indices(&self, indices: &[usize]) -> Result<()> {
        let last = self.len() - 1;
        for &index in indices {
            require!(index <= last, "there is no game {index}: the arena has games 0 to {last}");
        }
        Ok(())
    }
}

impl Held for dyn Engine {
    fn device(&self) -> Option<&Arc<Device>> {
        Engine::device(self)
    }
}

impl std::fmt::Debug for Arena {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Arena")
            .field("games", &self.len())
            .field("backend", &self.backend)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
