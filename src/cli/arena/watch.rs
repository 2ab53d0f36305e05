//! `viperpit arena watch`: games under built-in policies, in the terminal or in a picture.

use super::flags::{ArenaRules, Seats};
use crate::arena::{Arena, Position, Rules};
use crate::cli::flags::{BackendFlags, GameFlags, count};
use crate::cli::output::bad_input;
use crate::cli::show::ShowFlags;
use crate::cli::{files, output, terminal};
use crate::draw::arena::{letters, standing};
use crate::draw::picture::{Picture, too_long};
use crate::draw::scene::Film;
use crate::formats::out_file::OutFile;
use crate::formats::request::{self, SavedGame};
use crate::playback::{ArenaPlayer, Rerun};
use anyhow::{Result, ensure};
use std::path::PathBuf;

const MAX_GAMES: usize = 1024;
const FIX: &str = "draw a picture with --out FILE.gif or --out FILE.png";

#[derive(clap::Args)]
#[command(after_help = "By default, one game is shown.

Examples:
  viperpit arena watch --policy greedy
  viperpit arena watch --mode royale --games 6 --out royale.gif
  viperpit arena watch request.json --turns 0 --out board.png")]
#[command(mut_arg("speed", |flag| flag.help("Turns a second")))]
pub struct Watch {
    /// A request to play on from, or a saved game; - is standard input [default: a new game]
    #[arg(conflicts_with = "ArenaRules")]
    file: Option<PathBuf>,
    /// Play on from this turn of the saved game
    #[arg(long, value_name = "N", value_parser = count::<u32>, requires = "file")]
    turn: Option<u32>,
    /// Show only this game: the one that `arena run` plays with the same flags
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    #[arg(conflicts_with_all = ["games", "first_game"])]
    game: Option<u64>,
    #[command(flatten)]
    show: ShowFlags,
    #[command(flatten)]
    games: GameFlags,
    #[command(flatten)]
    seats: Seats,
    #[command(flatten)]
    rules: ArenaRules,
    #[command(flatten)]
    backend: BackendFlags,
}

impl Watch {
    pub fn run(self) -> Result<()> {
        let [out] = files::create(
            &[("the request", self.file.as_deref())],
            [("--out", self.show.out.as_deref())],
        )?;
        let mut text = String::new();
        let (rules, position, names) = match self.opening(&mut text)? {
            Opening::Saved(game) => return self.show_saved(&game, out),
            Opening::Play(rules, position, names) => (rules, position, names),
        };
        let (games, seed, speed) =
            (self.games.games.unwrap_or(1), self.games.seed(), self.show.speed);
        if !(1..=MAX_GAMES).contains(&games) {
            return Err(bad_input(format!("a wall has 1 to {MAX_GAMES} games: change --games")));
        }
        let first_game = self.game.or(self.games.first_game).unwrap_or(0);
        let builder = Arena::builder(rules.clone()).games(games).seed(seed).first_game(first_game);
        let start = || {
            let mut arena = self.backend.apply(builder.clone()).build()?;
            position.iter().try_for_each(|position| arena.fill(position))?;
            ArenaPlayer::new(arena, &self.seats.policies, &names, self.seats.turns(&rules))
        };

        let mut player = start()?;
        if let Some(file) = out {
            let picture = Picture::new(file, &rules, games)?;
            let limit = picture.most_steps(speed);
            player.advance(limit.map_or(u32::MAX, |limit| limit as u32))?;
            match limit {
                None => picture.png(&player.scenes())?,
                Some(limit) if !player.is_over() => return Err(too_long(limit, "turns").into()),
                Some(_) => {
                    let turn = |it: &ArenaPlayer| it.games.iter().map(|it| it.position.turn).max();
                    let bar = output::progress(turn(&player).unwrap_or(0).into());
                    picture.gif(&mut start()?, speed, |it| {
                        bar.set_position(turn(it).unwrap_or(0).into())
                    })?;
                }
            }
        } else {
            terminal::view(&mut player, speed, terminal::require_window(FIX)?)?;
        }
        Ok(output::print(match &player.games[..] {
            [game] => format!("seed {seed}, game {first_game}: {}", standing(game, &names)),
            _ => format!("seed {seed}, {games} games from {first_game} on"),
        })?)
    }

    /// A saved game if the file is one and no turn of it is picked, and else what to play on from.
    fn opening<'a>(&self, text: &'a mut String) -> Result<Opening<'a>> {
        let Some(path) = &self.file else {
            let rules = self.rules.rules()?;
            return Ok(Opening::Play(rules.clone(), None, letters(&rules)));
        };
        super::read(path, text, request::parse_on_any_map, |mut requests| {
            if requests[0].is_saved && self.turn.is_none() {
                return Ok(Opening::Saved(SavedGame::new(requests)?));
            }
            request::select(&mut requests, self.turn, None)?;
            ensure!(requests.len() == 1, "there are {} requests: give one", requests.len());
            let request = requests.remove(0);
            // To draw a board takes no rules.
            if self.seats.turns != Some(0) {
                request.check_map()?;
            }
            let names = request.players.into_iter().map(|player| player.label).collect();
            Ok(Opening::Play(request.rules, Some(request.position), names))
        })
    }

    fn show_saved(&self, game: &SavedGame, out: Option<OutFile>) -> Result<()> {
        let turns = (self.seats.turns.unwrap_or(u32::MAX) as usize).min(game.positions.len() - 1);
        let mut rerun = Rerun::new(&game.rules, &game.positions[..=turns], &game.labels);
        let end = standing(&rerun.last(), &game.labels);
        match out {
            Some(file) => Picture::new(file, &game.rules, 1)?.rerun(rerun, self.show.speed)?,
            None => terminal::view(&mut rerun, self.show.speed, terminal::require_window(FIX)?)?,
        }
        output::note("note: this is the game as it was saved: --turn N plays on from a turn of it");
        Ok(output::print(end)?)
    }
}

enum Opening<'a> {
    Saved(SavedGame<'a>),
    /// The rules, the position unless the games are new, and the name of each seat.
    Play(Rules, Option<Position>, Vec<String>),
}
