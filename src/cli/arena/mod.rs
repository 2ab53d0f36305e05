//! `viperpit arena`: several snakes on one board.

mod advise;
mod flags;
mod run;
mod step;
mod watch;

use super::input;
use crate::formats::input::decode;
use crate::formats::request::Request;
use anyhow::Result;
use std::path::Path;

#[derive(clap::Subcommand)]
pub enum ArenaCommand {
    /// Play one turn of each Battlesnake request in a file, and print what follows
    Step(step::Step),
    /// Rate each move of `you` in a request by rollouts, and print the best
    Advise(advise::Advise),
    /// Play whole games under built-in policies, and report how they went
    Run(run::Run),
    /// Show games, in the terminal or in a picture
    Watch(watch::Watch),
}

impl ArenaCommand {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Step(command) => command.run(),
            Self::Advise(command) => command.run(),
            Self::Run(command) => command.run(),
            Self::Watch(command) => command.run(),
        }
    }
}

/// The requests of a file, whose text goes in `text`. An error of `check` gets the file's name too.
fn read<'a>(
    path: &Path,
    text: &'a mut String,
    parse: fn(&str) -> crate::runtime::Result<Vec<Request>>,
    check: impl FnOnce(&mut [Request]) -> Result<()>,
) -> Result<Vec<Request<'a>>> {
    input::read(path, move |bytes| {
        *text = decode(bytes);
        let mut requests = parse(text)?;
        check(&mut requests)?;
        Ok(requests)
    })
}
