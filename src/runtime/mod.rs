//! What games are built on. Nothing here knows any game.

mod backend;
pub(crate) mod bandwidth;
mod builder;
mod error;
pub(crate) mod gpu;
mod guarded;
pub(crate) mod indices;
pub(crate) mod memory;
pub(crate) mod named;
pub(crate) mod random;
pub(crate) mod simd;
pub(crate) mod statistics;
pub(crate) mod table;
mod tabular;
mod tuning;
pub(crate) mod verify;

pub use backend::Backend;
pub(crate) use backend::Place;
pub use builder::{Builder, Restart};
pub(crate) use error::require;
pub use error::{Error, Result};
pub(crate) use guarded::{Guarded, Held};
pub(crate) use indices::pieces;
pub(crate) use tabular::Tabular;
pub use tuning::{Storage, Tuning};
