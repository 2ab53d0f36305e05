//! Games that are played to be looked at.
//!
//! A [`Script`] says which games to play, and a [`Player`] plays it frame by frame. A
//! [`Sketch`](sketch::Sketch) is a game that someone has written down. An [`ArenaPlayer`] plays an
//! arena's games, and a [`Rerun`] shows one that was saved.

mod arena;
mod player;
mod rerun;
mod script;
pub mod sketch;

pub use arena::ArenaPlayer;
pub use player::{LINGER, Player, Speed};
pub use rerun::Rerun;
pub use script::{Mover, Script, skipped_to};
