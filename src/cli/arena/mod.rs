//! `viperpit arena`: several snakes on one board.

mod advise;
mod flags;
mod matches;
mod replay;
mod run;
pub(super) mod standings;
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
    /// Rate each move of `you` in a request by a search, and print the best
    Advise(advise::Advise),
    /// Play whole games under built-in policies, and report how they went
    Run(run::Run),
    /// Play bots, policies and the search against each other, and rank them
    Match(matches::MatchCommand),
    /// Show a saved game, and find where a snake threw it away
    Replay(replay::Replay),
    /// Show games, in the terminal or in a picture
    Watch(watch::Watch),
}

impl ArenaCommand {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Step(command) => command.run(),
            Self::Advise(command) => command.run(),
            Self::Run(command) => command.run(),
            Self::Match(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Watch(command) => command.run(),
        }
    }
}

/// What `make` makes of a file's requests, whose text goes in `text`. Its error gets the file's name.
fn read<'a, T>(
    path: &Path,
    text: &'a mut String,
    parse: fn(&str) -> crate::runtime::Result<Vec<Request>>,
    make: impl FnOnce(Vec<Request<'a>>) -> Result<T>,
) -> Result<T> {
    input::read(path, move |bytes| {
        *text = decode(bytes);
        make(parse(text)?)
    })
}
