//! Plays up to a billion games of Snake at once, on any GPU or on CPU vector lanes.
//!
//! Describe the game with [`Rules`] and make a [`Batch`]. Then [`step`](Batch::step) it with your
//! own actions and [`observe`](Batch::observe) it, or [`run`](Batch::run) a [`Policy`] where the
//! games are.
//!
//! ```
//! use viperpit::{Batch, Length, Policy, Rules};
//!
//! let rules = Rules::classic().with_default_hunger();
//! let mut batch = Batch::builder(rules).games(10_000).seed(1).build()?;
//! let totals = batch.run(&Policy::Greedy, Length::Episodes(1))?;
//! assert_eq!(totals.episodes(), 10_000);
//! # Ok::<(), viperpit::Error>(())
//! ```

// A map of the crate. Each group imports only from those above it.

// What a game is.
mod error;
mod game;
mod grid;
mod memory;
mod observation;
mod outcome;
mod policy;
mod position;
mod random;
mod rules;
mod totals;

// The specification as code, and the files.
mod formats;
mod reference;

// The backends, and what they have in common.
mod cpu;
mod engine;
mod gpu;
mod packed;

// The handles that users hold.
mod batch;
mod leetcode;
mod verify;

// The command. It is in the library so that the Python wheel can carry it too.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

// The extension module behind the Python package in `python/`.
#[cfg(feature = "python")]
mod python;

// The manual's code runs with the documentation tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/leetcode.md")]
#[doc = include_str!("../docs/policies.md")]
#[doc = include_str!("../docs/rust.md")]
struct Manual;

pub use batch::{Backend, Batch, Builder, Snapshot};
pub use engine::{Hooks, Length, Storage, Tuning};
pub use error::{Error, Result};
pub use game::Game;
pub use gpu::{Adapter, AdapterKind, Capacity, adapters};
pub use grid::Grid;
pub use leetcode::{Budget, SnakeGame, Solution};
pub use observation::{Element, Observation, Value};
pub use outcome::{Outcome, Status};
pub use policy::{Closure, Policy, Shader, View};
pub use position::Position;
pub use rules::{
    Actions, Cell, Direction, Edges, Food, Preset, Restart, Reverse, Rules, Tail, Turn,
};
pub use totals::{Episode, Extreme, Totals};
pub use verify::{Verdict, Verification};
