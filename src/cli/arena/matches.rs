//! `viperpit arena match`: plays bots against each other, and ranks them.

use super::flags::{ArenaRules, EffortFlags};
use super::standings::standings;
use crate::arena::{Match, Player};
use crate::cli::flags::{count, positive};
use crate::cli::interrupt::Interrupt;
use crate::cli::{files, output};
use crate::formats::records::{self, Recorded};
use anyhow::Result;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(after_help = "Seats rotate over the same starts. Ctrl-C reports the games so far.

Examples:
  viperpit arena match mine=http://127.0.0.1:8000 flood --games 200 --record games/
  viperpit arena match new=http://127.0.0.1:8000 old=http://127.0.0.1:8001 --concurrency 4
  viperpit arena match advise flood --snakes 4 --mode royale")]
#[command(mut_arg("snakes", |flag| flag.help("Snakes in a game, 1 to 8 [default: one for each player]")))]
#[command(mut_arg("ms", |flag| flag.help("Milliseconds for each move of advise")))]
#[command(mut_arg("rollouts", |flag| flag.help("Its work for each move instead [default: 20000]")))]
pub struct MatchCommand {
    /// A bot's URL, or random, safe, greedy, flood or advise; NAME=PLAYER names it
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,
    /// How many games
    #[arg(long, value_name = "N", default_value = "100", value_parser = count::<u64>)]
    games: u64,
    /// The same seed gives the same starts and food [default: random]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    seed: Option<u64>,
    /// Milliseconds that a bot has for each answer
    #[arg(long, value_name = "MS", default_value = "500", value_parser = positive)]
    timeout: u32,
    /// Games at once [default: 1 if a player is timed, and else one for each core]
    #[arg(long, value_name = "N", value_parser = count::<usize>, aliases = ["parallel", "jobs"])]
    concurrency: Option<usize>,
    /// Stop each game after this many turns [default: 5000, as the live platform does]
    #[arg(long, value_name = "N", value_parser = positive, alias = "max-turns")]
    turns: Option<u32>,
    /// Save each game in this folder, as the official command does
    #[arg(long, value_name = "FOLDER")]
    record: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    effort: EffortFlags,
    #[command(flatten)]
    rules: ArenaRules,
}

impl MatchCommand {
    pub fn run(self) -> Result<()> {
        let players = Player::named(self.players.iter().map(String::as_str))?;
        let mut games = Match::new(self.rules.rules_for(players.len())?, players);
        (games.games, games.concurrency) = (self.games, self.concurrency);
        games.rules.max_turns = self.turns;
        games.seed = self.seed.unwrap_or(games.seed);
        games.timeout = Duration::from_millis(self.timeout.into());
        games.effort = self.effort.effort().unwrap_or(games.effort);

        let (interrupt, bar) = (Interrupt::catch()?, output::progress(self.games));
        let Recorded { report, saved } =
            records::play(games, self.record.as_deref(), |has_ended| {
                bar.inc(has_ended.into());
                interrupt.is_requested()
            })?;
        drop(bar);
        if let Ok(Some(first)) = &saved {
            output::note(format_args!("The games are saved as {} and on.", first.display()));
        }
        let printed =
            if self.json { output::print_json(&report) } else { output::print(standings(&report)) };
        files::all_written([saved.map(drop).map_err(Into::into), printed.map_err(Into::into)])?;
        Ok(interrupt.check()?)
    }
}
