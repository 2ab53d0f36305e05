//! The one handle that users hold. It checks arguments and passes the work to an engine.

mod builder;
mod copy;
mod levels;
mod read;
mod reset;
mod run;
mod step;
#[cfg(feature = "cli")]
pub(crate) mod summary;

use crate::runtime::{Backend, Guarded, Restart, Result};
pub use builder::Builder;
pub use copy::Copies;
pub(crate) use step::out_of_range;

use crate::runtime::gpu::Adapter;
use crate::snake::engine::{Engine, Setup};
use crate::snake::game::{Outcome, Rules};

/// Many games under one set of rules, advanced together. It works the same on every backend.
///
/// Methods pick games by their *index*, from 0. Results name a game by its *number*, which is
/// [`first_game`](Self::first_game) plus its index. A call that is refused changes no game.
///
/// ```
/// use viperpit::{Batch, Direction, Rules};
///
/// let mut batch = Batch::builder(Rules::classic()).games(3).seed(7).build()?;
/// let outcomes = batch.step(&[Direction::Up as u8; 3])?;
/// assert_eq!(outcomes.len(), 3);
/// println!("{}", batch.games(..1)?[0].grid());
/// # Ok::<(), viperpit::Error>(())
/// ```
pub struct Batch {
    pub(crate) engine: Guarded<dyn Engine>,
    backend: Backend,
    seed: u64,
    outcomes: Vec<Outcome>,
    last_step: step::LastStep,
    loaded: Option<step::Loaded>,
}

impl Batch {
    /// Starts to describe a batch.
    pub fn builder(rules: Rules) -> Builder {
        Builder::new(rules)
    }

    /// The number of games, which is at least 1.
    #[expect(clippy::len_without_is_empty, reason = "a batch is never empty")]
    pub fn len(&self) -> usize {
        self.setup().games
    }

    /// The rules of every game.
    pub fn rules(&self) -> &Rules {
        &self.setup().rules
    }

    /// When a game that has ended restarts.
    pub fn restart(&self) -> Restart {
        self.setup().restart
    }

    /// The seed: the one given, or else the one that was drawn.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The number of the game at index 0.
    pub fn first_game(&self) -> u64 {
        self.setup().first_game
    }

    /// The backend in use, which is never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The adapter of the `gpu` backend.
    pub fn adapter(&self) -> Option<&Adapter> {
        self.engine.adapter()
    }

    /// The bytes of state that one game takes, without its action and outcome.
    pub fn bytes_per_game(&self) -> usize {
        self.engine.get().bytes_per_game()
    }

    /// Measures how many bytes a second the backend's memory reads and writes in a plain copy,
    /// which bounds the speed of [`step_loaded`](Self::step_loaded) on a large batch.
    pub fn copy_bandwidth(&mut self) -> Result<f64> {
        self.engine.call(|engine| engine.copy_bandwidth())
    }

    pub(crate) fn setup(&self) -> &Setup {
        self.engine.get().setup()
    }
}

impl std::fmt::Debug for Batch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Batch")
            .field("games", &self.len())
            .field("backend", &self.backend)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
