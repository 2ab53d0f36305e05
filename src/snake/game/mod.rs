//! What a game is: its rules, its state, and what can be seen and counted of it.

mod grid;
mod level;
mod observation;
mod outcome;
mod position;
mod rules;
mod state;
pub(crate) mod totals;
mod walls;

pub use grid::Grid;
pub(crate) use level::Level;
pub use observation::{Element, Observation, Value};
pub use outcome::{Outcome, Status};
pub use position::Position;
pub use rules::*;
pub use state::Game;
pub use totals::{Episode, Extreme, Totals};
pub(crate) use walls::Walls;
