//! The `viperpit` command: one file for each subcommand. They parse, call and print.

mod adapters;
mod arena;
mod bench;
mod files;
mod flags;
mod input;
mod interrupt;
mod judge;
mod output;
mod play;
mod replay;
mod rule_flags;
mod run;
mod show;
mod solve;
mod step;
mod terminal;
mod verify;
mod watch;

#[cfg(feature = "python")]
pub(crate) use arena::standings::standings;

use crate::runtime::Error;
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::io::Write;

/// Plays up to a billion games of Snake at once, on any GPU or on CPU vector lanes
#[derive(Parser)]
#[command(name = "viperpit", bin_name = "viperpit", version, max_term_width = 100)]
#[command(after_help = "Example:\n  viperpit run --policy greedy --games 1M")]
struct Arguments {
    #[command(subcommand)]
    command: Verb,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Verb {
    /// Measure how many steps a second each backend plays
    Bench(bench::Bench),
    /// Play a policy in many games, and report how it did
    Run(run::RunCommand),
    /// Play LeetCode 353 cases, and print the answer to each
    Judge(judge::Judge),
    /// Find moves that eat all the food of LeetCode 353 cases, or show that there are none
    Solve(solve::Solve),
    /// Play a sequence of actions on each integer grid in a file, and print the grids
    Step(step::Step),
    /// Show games under a policy, in the terminal or in a picture
    Watch(watch::Watch),
    /// Play a game yourself, with the arrow keys or WASD
    Play(play::Play),
    /// Show a recorded game, in the terminal or in a picture
    Replay(replay::Replay),
    /// Several snakes on one board, under the rules of Battlesnake
    #[command(subcommand, after_help = "Example:\n  viperpit arena run --games 1M")]
    Arena(arena::ArenaCommand),
    /// Check this machine's adapter against the reference, step by step
    ///
    /// It sweeps the rule options, sizes, policies and observations, unless you give rules of your
    /// own. The seed is 0 unless you give one, so that checksums compare between machines.
    Verify(verify::Verify),
    /// List the adapters, their limits, and how many games fit on each
    Adapters(adapters::Adapters),
    /// Print a script that makes your shell complete viperpit's commands and flags
    #[command(after_help = "Example:\n  source <(viperpit completions bash)")]
    Completions {
        /// The shell to write for
        shell: clap_complete::Shell,
    },
}

impl Verb {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Bench(command) => command.run(),
            Self::Run(command) => command.run(),
            Self::Judge(command) => command.run(),
            Self::Solve(command) => command.run(),
            Self::Step(command) => command.run(),
            Self::Watch(command) => command.run(),
            Self::Play(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Arena(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Adapters(command) => command.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "viperpit", &mut script);
                Ok(std::io::stdout().write_all(&script)?)
            }
        }
    }
}

const DONE: u8 = 0;
const FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const INTERRUPTED: u8 = 130;

/// Runs the command, and returns its exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let result = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments.command.run(),
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { BAD_INPUT } else { DONE };
        }
    };
    let Err(error) = result.and_then(|()| Ok(std::io::stdout().flush()?)) else { return DONE };
    if files::is_unread(&error) {
        return DONE;
    }
    if error.is::<interrupt::Interrupted>() {
        return INTERRUPTED;
    }
    output::note(format_args!("error: {error:#}"));
    match error.downcast_ref() {
        None | Some(Error::Device(_) | Error::Io(_)) => FAILED,
        Some(_) => BAD_INPUT,
    }
}
