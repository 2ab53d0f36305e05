//! What a game of several snakes is.

pub(super) mod flood;
mod observation;
mod outcome;
mod point;
mod position;
mod rules;
mod score;

pub use observation::Observation;
pub(crate) use observation::{PLANES, Plane};
pub use outcome::{Cause, Outcome, Rewards};
pub use point::{Move, Point};
pub(crate) use position::FULL_HEALTH;
pub use position::{Game, Position, Snake};
pub use rules::{Mode, Policy, Rules};
pub use score::{Elimination, Score, Standing, Status, Totals};
