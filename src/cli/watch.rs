//! `viperpit watch`: games under a policy, in the terminal, in a picture or in a recording.

use super::files;
use super::flags::{BackendFlags, GameFlags, LengthFlags, PolicyFlags, RuleFlags, count};
use super::output::{self, bad_input};
use super::show::{ShowFlags, show};
use super::terminal::require_window;
use crate::draw::figure::headline;
use crate::draw::picture::Picture;
use crate::draw::terminal::{Wall, Window};
use crate::formats::recording::Recording;
use crate::playback::{Mover, Script};
use crate::snake::batch::Batch;
use crate::snake::engine::Length;
use crate::snake::game::Rules;
use crate::snake::policy::Policy;
use anyhow::Result;
use std::path::PathBuf;

const AFTER_HELP: &str = "\
By default the policy is random, one game plays one episode, and a wall plays until you quit, or
200 steps in a picture.

Examples:
  viperpit watch --policy shortcut
  viperpit watch --policy greedy --seed 1 --game 9360 --record game.json
  viperpit watch --policy greedy --games 8 --steps 100 --out wall.gif";

const MAX_GAMES: usize = 1024;
const GAMES_IN_A_PICTURE: usize = 18;
const STEPS_IN_A_PICTURE: u32 = 200;

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Watch {
    /// Show only this game: the one that `run` plays with the same flags
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    #[arg(conflicts_with_all = ["games", "first_game"])]
    game: Option<u64>,
    /// Begin with this episode
    #[arg(long, value_name = "N", default_value = "0", value_parser = count::<u32>)]
    episode: u32,
    /// Save one game for `viperpit replay`, instead of showing it in the terminal
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    show: ShowFlags,
    #[command(flatten)]
    policy: PolicyFlags,
    #[command(flatten)]
    games: GameFlags,
    #[command(flatten)]
    length: LengthFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    backend: BackendFlags,
}

impl Watch {
    pub fn run(self) -> Result<()> {
        let outputs = [("--out", self.show.out.as_deref()), ("--record", self.record.as_deref())];
        let inputs = [("--policy", self.policy.file()), ("--levels", self.rules.levels())];
        let [out, record] = files::create(&inputs, outputs)?;
        let rules = self.length.limited(self.rules.rules()?);
        let policy = self.policy.policy(Policy::Random)?;
        policy.validate(&rules)?;
        let window = (out.is_none() && record.is_none())
            .then(|| require_window("draw a picture with --out FILE.gif or --out FILE.png"))
            .transpose()?;
        let games = self.count(&rules, window)?;
        let (seed, first_game) =
            (self.games.seed(), self.game.or(self.games.first_game).unwrap_or(0));
        let picture = out.map(|file| Picture::new(file, &rules, games)).transpose()?;

        let builder = Batch::builder(rules).games(games).seed(seed).first_game(first_game);
        let script = Script {
            builder: self.backend.apply(builder).for_policy(&policy),
            episode: self.episode,
            mover: Mover::Policy(policy),
            length: self.length.length().unwrap_or(match (games, window) {
                (1, _) => Length::Episodes(1),
                (_, None) => Length::Steps(STEPS_IN_A_PICTURE),
                (_, Some(_)) => Length::Steps(u32::MAX),
            }),
        };
        let recorded = match record {
            Some(file) => Recording::of(&script, output::tracker())?.write(file),
            None => Ok(()),
        };
        let shown =
            show(&script, picture, window, self.show.speed, |last_games| match last_games {
                [game] => format!("seed {seed}, {}", headline(first_game, game)),
                _ => format!("seed {seed}, {games} games from {first_game} on"),
            });
        files::all_written([recorded.map_err(Into::into), shown])
    }

    /// How many games to show.
    fn count(&self, rules: &Rules, window: Option<Window>) -> Result<usize> {
        let games = self.games.games.unwrap_or(match window {
            _ if self.game.is_some() || self.record.is_some() => 1,
            Some(window) => Wall::games_to_fill(rules, window).min(MAX_GAMES),
            None => GAMES_IN_A_PICTURE,
        });
        if !(1..=MAX_GAMES).contains(&games) {
            return Err(bad_input(format!(
                "a wall has 1 to {MAX_GAMES} games: give fewer --games, or pick one with --game"
            )));
        }
        if games > 1 && self.record.is_some() {
            return Err(bad_input("a recording holds one game: pick it with --game"));
        }
        if let Some(window) = window {
            Wall::new(rules, games, window)?;
        }
        Ok(games)
    }
}
