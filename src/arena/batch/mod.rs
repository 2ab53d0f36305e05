//! The handle that users hold. It checks arguments and passes the work to an engine.

mod builder;
mod play;
mod read;
mod snapshot;
mod write;

pub use builder::Builder;
pub(crate) use play::no_such_move;

use super::engine::output::Requested;
use super::engine::{Engine, Setup};
use super::game::{Outcome, Rules, Totals};
use crate::runtime::gpu::Adapter;
use crate::runtime::{Backend, Guarded, Place, Restart};

/// Many games under one set of [`Rules`], advanced together. It works the same on every backend.
///
/// Arrays have the games first and then the seats, so seat `s` of game `g` is item
/// `g * rules.snakes + s`. A call that is refused changes no game.
pub struct Arena {
    pub(super) engine: Guarded<dyn Engine>,
    setup: Setup,
    seed: u64,
    first_game: u64,
    /// With its backend settled.
    place: Place,
    pub(super) outcomes: Vec<Outcome>,
    /// The games that have ended and restarted, but for those that the engine has yet to hand over.
    restarted: Totals,
    pub(super) requested: Requested,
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
        self.place.backend
    }

    /// The adapter of the `gpu` backend.
    pub fn adapter(&self) -> Option<&Adapter> {
        self.engine.adapter()
    }

    /// The bytes of one game's packed state. The first position with hazards other than those of
    /// royale adds a byte for each cell, which Snail Mode has from the start.
    pub fn bytes_per_game(&self) -> usize {
        self.setup.packing.bytes()
    }
}

impl std::fmt::Debug for Arena {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Arena")
            .field("games", &self.len())
            .field("backend", &self.backend())
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
