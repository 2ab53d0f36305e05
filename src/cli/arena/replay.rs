//! `viperpit arena replay`: shows a saved game, and finds where a snake threw it away.

use super::advise::ratings;
use super::flags::EffortFlags;
use crate::arena::Proof;
use crate::cli::output::bad_input;
use crate::cli::show::ShowFlags;
use crate::cli::{files, output, terminal};
use crate::draw::arena::{standing, text};
use crate::draw::picture::Picture;
use crate::formats::out_file::OutFile;
use crate::formats::request::{self, Review, SavedGame};
use crate::playback::Rerun;
use anyhow::Result;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  viperpit arena replay games/match1-game07.jsonl --out game.gif
  viperpit arena replay download.json --snake mine --request blunder.json")]
#[command(mut_arg("speed", |flag| flag.help("Turns a second")))]
#[command(mut_arg("ms", |flag| flag.help("Milliseconds of search for each turn that is looked at")))]
#[command(mut_arg("rollouts", |flag| flag.help("The work for each instead [default: 200000]")))]
pub struct Replay {
    /// A game from `match --record`, the official command or the platform; - is standard input
    file: PathBuf,
    /// Find the turn on which this snake threw the game away, by its name or id
    #[arg(long, value_name = "NAME", alias = "you")]
    snake: Option<String>,
    /// Write the request of that turn to this file
    #[arg(long, value_name = "FILE", requires = "snake")]
    request: Option<PathBuf>,
    /// Print the result as JSON, and show nothing in the terminal
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    effort: EffortFlags,
    #[command(flatten)]
    show: ShowFlags,
}

impl Replay {
    pub fn run(self) -> Result<()> {
        let [out, request_file] = files::create(
            &[("the game", Some(&self.file))],
            [("--out", self.show.out.as_deref()), ("--request", self.request.as_deref())],
        )?;
        let mut source = String::new();
        let (game, seat) =
            super::read(&self.file, &mut source, request::parse_on_any_map, |requests| {
                let game = SavedGame::new(requests)?;
                let seat = self.snake.as_deref().map(|snake| game.seat(snake)).transpose()?;
                Ok((game, seat))
            })?;
        let mut rerun = Rerun::new(&game.rules, &game.positions, &game.labels);
        let end = rerun.last();
        let is_shown = match (out, terminal::window().filter(|_| !self.json)) {
            (Some(file), _) => {
                Picture::new(file, &game.rules, 1)?.rerun(rerun, self.show.speed).map(|()| true)?
            }
            (None, Some(window)) => {
                terminal::view(&mut rerun, self.show.speed, window).map(|()| true)?
            }
            (None, None) => false,
        };

        let effort = self.effort.effort().unwrap_or(SavedGame::EFFORT);
        let review = seat.map(|seat| game.review(seat, effort, || false)).transpose()?;
        if let Some(assumed) = game.assumption().filter(|_| review.is_some()) {
            output::note(format_args!("note: {assumed}"));
        }
        let printed = match (self.json, &review) {
            (true, _) => output::print_json(&game.summary(review.as_ref())),
            (false, Some(review)) => output::print(format_args!(
                "{}\n{}",
                standing(&end, &game.labels),
                describe(&game, review)
            )),
            (false, None) => {
                let board = if is_shown { String::new() } else { text(&game.rules, &end.position) };
                output::print(board + &standing(&end, &game.labels))
            }
        };
        let written = request_file.zip(review).map_or(Ok(()), |(file, it)| write(file, &game, &it));
        files::all_written([written, printed.map_err(Into::into)])
    }
}

fn write(mut file: OutFile, game: &SavedGame, review: &Review) -> Result<()> {
    let Some(request) = game.request_of(review) else {
        let (name, path) = (&game.labels[review.seat], file.path().display());
        return Err(bad_input(format!("{path} is not written, since {name} threw nothing away")));
    };
    writeln!(file, "{request}")?;
    Ok(file.commit()?)
}

fn describe(game: &SavedGame, Review { seat, out_on, blunder }: &Review) -> String {
    let name = &game.labels[*seat];
    let Some(out_on) = out_on else { return format!("{name} never went out.") };
    let Some(blunder) = blunder else {
        return format!("{name} went out on turn {out_on}, and was lost from the first turn here.");
    };
    let (position, letter) = (&game.positions[blunder.index], char::from(b'A' + *seat as u8));
    let played = blunder.played.map_or("its move was fatal".into(), |way| format!("it went {way}"));
    let is_foreseen = |way| matches!(blunder.advice.proofs[way as usize], Some(Proof::LosesIn(_)));
    let caveat = match blunder.played.is_none_or(is_foreseen) {
        true => "",
        false => {
            "\nThe search sees no loss from here: it lay far off, or came with new food or hazards."
        }
    };
    format!(
        "{name} ({letter}) went out on turn {out_on}. It threw the game away on turn {}: {played}, \
         and {} would have held.\n{}{}{caveat}",
        position.turn,
        blunder.advice.best,
        text(&game.rules, position),
        ratings(&blunder.advice)
    )
}
