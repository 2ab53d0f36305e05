//! `viperpit replay`: shows or draws a recorded game.

use super::show::{ShowFlags, show};
use super::{output, terminal};
use crate::draw::figure::headline;
use crate::draw::picture::Picture;
use crate::formats::out_file::check_apart;
use crate::formats::recording::Recording;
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
        let out = self.show.out.as_deref();
        check_apart([("the recording", Some(&self.file)), ("--out", out)])?;
        let recording = Recording::read(&self.file)?;
        let picture = out.map(|path| Picture::new(path, &recording.rules, recording.game, 1));
        let window = terminal::window().filter(|_| out.is_none());
        if out.is_none() && window.is_none() {
            output::note("note: this is not a terminal, so only the result follows; try --out");
        }
        let games = show(&recording.script()?, picture.transpose()?, window, self.show.speed)?;
        Ok(output::print(headline(recording.game, &games[0]))?)
    }
}
