//! What `play`, `watch` and `replay` share.
//!
//! A [`Script`] says which games to play, and a `Reel` plays it frame by frame, for the terminal
//! or for a picture. A [`Recording`] is a script of one game, kept in a file.

mod figure;
pub mod picture;
mod recording;
mod reel;
mod script;
pub mod terminal;

pub use figure::summary;
pub use recording::Recording;
pub use reel::Speed;
pub use script::{MAX_EPISODE, Mover, Script};

use crate::game::Game;
use anyhow::Result;
use picture::Picture;
use std::path::PathBuf;
use terminal::Window;

/// Where and how fast games are shown.
#[derive(clap::Args)]
pub struct ShowFlags {
    /// Draw every step in a .gif, or the last one in a .png, instead of in the terminal
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Steps a second
    #[arg(long, value_name = "N", default_value = "12.5")]
    pub speed: Speed,
}

/// Plays a script in a picture, in a window or unseen, and returns the games as they were left.
pub fn show(
    script: &Script,
    picture: Option<Picture>,
    window: Option<Window>,
    speed: Speed,
) -> Result<Vec<Game>> {
    match (picture, window) {
        (Some(picture), _) => picture.draw(script, speed),
        (None, Some(window)) => terminal::view(script, speed, window),
        (None, None) => script.last_games(),
    }
}
