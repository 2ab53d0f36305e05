//! Games that are played to be looked at.
//!
//! A [`Script`] says which games to play, and a [`Reel`] plays it frame by frame. A
//! [`Sketch`](sketch::Sketch) is a game that someone has written down. [`Bouts`] are an
//! arena's games.

mod bouts;
mod reel;
mod script;
pub mod sketch;

pub use bouts::Bouts;
pub use reel::{LINGER, Reel, Speed};
pub use script::{Mover, Script, skipped_to};
