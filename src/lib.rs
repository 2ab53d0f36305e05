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

// A map of the crate, from the bottom up. Each group imports only from those before it.

// What knows no game.
mod runtime;

// Two games of one shape. Neither knows the other.
pub mod arena;
mod snake;

// What is said of both games.
#[cfg(feature = "cli")]
mod settings;
mod verify;

// Games to show, files and pictures.
#[cfg(feature = "cli")]
mod playback;

mod formats;

#[cfg(feature = "cli")]
mod draw;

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
#[doc = include_str!("../docs/evaluating.md")]
#[doc = include_str!("../docs/leetcode.md")]
#[doc = include_str!("../docs/policies.md")]
#[doc = include_str!("../docs/rust.md")]
#[doc = include_str!("../docs/search.md")]
struct Manual;

#[cfg(test)]
mod tests;

pub use formats::snapshot::Snapshot;
pub use runtime::gpu::{Adapter, AdapterKind, CudaStream, Home, Tensor, adapters};
pub use runtime::simd::Instructions;
pub use runtime::table::DataType;
pub use runtime::{Backend, Builder as GamesBuilder, Error, Restart, Result, Storage, Tuning};
pub use snake::batch::{Batch, Builder, Copies};
pub use snake::engine::{Column, Hooks, Length};
pub use snake::env::{
    Difference, Env, EpisodeTotals, Estimate, Evaluation, Evaluator, Rewards, Sight, Tensors,
    Transition, evaluate,
};
pub use snake::game::{
    Actions, Cell, Direction, Edges, Element, Episode, Extreme, Food, Game, Grid, Observation,
    Outcome, Position, Preset, Reverse, Rules, Status, Tail, Totals, Turn, Value,
};
pub use snake::gpu::Capacity;
pub use snake::leetcode::{Budget, SnakeGame, Solution};
pub use snake::policy::{Closure, Policy, Shader};
pub use snake::reference::View;
pub use verify::{Verdict, Verification};
