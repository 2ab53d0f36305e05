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

// What knows nothing of Snake.
mod error;
mod memory;
mod named;
mod random;
mod table;

mod device;
mod lanes;

// What a game is, its specification as code, and the strategies that play it.
mod game;

mod reference;

mod policy;

// What the engines have in common, and the engines.
mod engine;

mod packed;

mod cpu;
mod gpu;

// The handles that users hold. The arena is a second game, with engines of its own.
pub mod arena;
mod batch;
mod leetcode;
mod verify;

// A batch as a learner sees it.
mod env;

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
#[doc = include_str!("../docs/leetcode.md")]
#[doc = include_str!("../docs/policies.md")]
#[doc = include_str!("../docs/rust.md")]
#[doc = include_str!("../docs/search.md")]
struct Manual;

pub use batch::{Backend, Batch, Builder, Copies};
pub use device::{Adapter, AdapterKind, CudaStream, Home, Tensor, adapters};
pub use engine::{Column, Hooks, Length, Storage, Tuning};
pub use env::{Env, EpisodeTotals, Evaluation, Rewards, Sight, Tensors, Transition, evaluate};
pub use error::{Error, Result};
pub use formats::snapshot::Snapshot;
pub use game::{
    Actions, Cell, Direction, Edges, Element, Episode, Extreme, Food, Game, Grid, Observation,
    Outcome, Position, Preset, Restart, Reverse, Rules, Status, Tail, Totals, Turn, Value,
};
pub use gpu::Capacity;
pub use lanes::Instructions;
pub use leetcode::{Budget, SnakeGame, Solution};
pub use policy::{Closure, Policy, Shader};
pub use reference::View;
pub use table::DataType;
pub use verify::{Verdict, Verification};
