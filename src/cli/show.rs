//! What `watch` and `replay` share.

use super::{output, terminal};
use crate::draw::picture::Picture;
use crate::draw::terminal::Window;
use crate::game::Game;
use crate::playback::{Script, Speed};
use anyhow::Result;
use std::path::PathBuf;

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
        (Some(picture), _) => Ok(picture.draw(script, speed, output::tracker())?),
        (None, Some(window)) => terminal::view(script, speed, window),
        (None, None) => Ok(script.last_games()?),
    }
}
