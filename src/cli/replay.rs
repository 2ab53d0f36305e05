//! `viperpit replay`: shows or draws a recorded game.

use super::show::{ShowFlags, show};
use super::{files, output, terminal};
use crate::draw::figure::headline;
use crate::draw::picture::Picture;
use crate::formats::recording::Recording;
use crate::snake::game::Game;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  viperpit replay game.json --out game.gif")]
pub struct Replay {
    /// What `play --record` or `watch --record` saved
    file: PathBuf,
    #[command(flatten)]
    show: ShowFlags,
}

impl Replay {
    pub fn run(self) -> Result<()> {
        let [out] = files::create(
            &[("the recording", Some(&self.file))],
            [("--out", self.show.out.as_deref())],
        )?;
        let recording = Recording::read(&self.file)?;
        let picture = out.map(|file| Picture::new(file, &recording.rules, 1));
        let window = terminal::window().filter(|_| picture.is_none());
        if picture.is_none() && window.is_none() {
            output::note("note: this is not a terminal, so only the result follows; try --out");
        }
        let line = |games: &[Game]| headline(recording.game, &games[0]);
        show(&recording.script()?, picture.transpose()?, window, self.show.speed, line)
    }
}
