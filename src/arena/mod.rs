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
mod packed;

mod cpu;
mod gpu;

// The handle that users hold, and what is built on it.
mod batch;

mod env;
mod search;

mod advise;
mod matches;
mod review;

pub(crate) mod verify;

#[cfg(feature = "cli")]
pub(crate) use advise::Adviser;
pub use advise::{Advice, Effort, Proof, advise};
pub(crate) use batch::no_such_move;
pub use batch::{Arena, Builder};
pub use env::{SingleAgent, Tensors, Transition};
pub use game::{
    Cause, Elimination, Game, Mode, Move, Observation, Outcome, Point, Policy, Position, Rewards,
    Rules, Score, Snake, Standing, Status, Totals,
};
#[cfg(test)]
pub(crate) use gpu::{FILES, samples};
pub use matches::{
    Answer, Bot, Fault, HeadToHead, Latency, Look, Match, Played, Player, PlayerReport, Rating,
    Report, Verdict,
};
#[cfg(feature = "cli")]
pub(crate) use matches::{Entrant, Setting, USUAL_TIMEOUT};
#[cfg(feature = "cli")]
pub(crate) use review::fill_in_fatal_moves;
pub use review::{Blunder, find_blunder};
#[cfg(feature = "tuner")]
pub use search::tune::SelfPlay;
