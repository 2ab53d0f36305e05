//! What `watch` and `replay` share.

use super::{files, output, terminal};
use crate::draw::picture::Picture;
use crate::draw::terminal::Window;
use crate::playback::{Player, Script, Speed};
use crate::runtime::Error;
use crate::snake::game::Game;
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

/// Plays a script in a picture, in a window or unseen, and prints a line on how it ended.
pub fn show(
    script: &Script,
    picture: Option<Picture>,
    window: Option<Window>,
    speed: Speed,
    line: impl FnOnce(&[Game]) -> String,
) -> Result<()> {
    let (games, drawn) = match (picture, window) {
        (Some(picture), _) => match picture.draw(script, speed, output::tracker()) {
            Err(Error::Io(cause)) => (script.last_games()?, Err(cause.into())),
            games => (games?, Ok(())),
        },
        (None, Some(window)) => {
            let mut player = Player::new(script)?;
            terminal::view(&mut player, speed, window)?;
            (player.games, Ok(()))
        }
        (None, None) => (script.last_games()?, Ok(())),
    };
    files::all_written([drawn, output::print(line(&games)).map_err(Into::into)])
}
