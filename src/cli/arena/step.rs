//! `viperpit arena step`: plays one turn of each request in a file.

use super::flags::Selection;
use crate::arena::{Game, Move};
use crate::cli::flags::{BackendFlags, count};
use crate::cli::output;
use crate::draw::arena::text;
use crate::formats::input::excerpt;
use crate::formats::request;
use crate::formats::request::Request;
use anyhow::{Result, ensure};
use std::path::PathBuf;

/// Requests are played and printed so many at a time.
const AT_ONCE: usize = 1024;

#[derive(clap::Args)]
#[command(
    after_help = "A snake with no valid move repeats its last. In a saved game, it makes the move that it made.

Examples:
  viperpit arena step request.json --moves up,left
  viperpit arena step turns.jsonl --json"
)]
pub struct Step {
    /// Requests, one a line or pretty-printed, or a saved game; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    selection: Selection,
    /// By id as a=up,b=left or as JSON, or up,left in the order of the snakes [default: `moves`]
    #[arg(long, value_parser = Moves::parse)]
    moves: Option<Moves>,
    /// The same seed puts out the same food and hazards
    #[arg(long, value_name = "N", default_value = "0", value_parser = count::<u64>)]
    seed: u64,
    /// Print a line of JSON for each: the next request, with `eliminated` and `over`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    backend: BackendFlags,
}

impl Step {
    pub fn run(self) -> Result<()> {
        let mut text = String::new();
        let requests = super::read(&self.file, &mut text, request::parse, |requests| {
            let mut requests = self.selection.apply(requests)?;
            self.moves.iter().try_for_each(|moves| moves.apply(&mut requests))?;
            Ok(requests)
        })?;
        note_slips(&requests);
        for (first, requests) in (0..).step_by(AT_ONCE).zip(requests.chunks(AT_ONCE)) {
            let games =
                request::play(requests, first, |it| self.backend.apply(it.seed(self.seed)))?;
            for (request, game) in requests.iter().zip(&games) {
                match self.json {
                    true => output::print_json(&request.next(game))?,
                    false => output::print(describe(request, game))?,
                }
            }
        }
        Ok(())
    }
}

/// Tells of the first of each kind of thing that the rules allow, but that may be a slip.
fn note_slips(requests: &[Request]) {
    let idle = requests.iter().find_map(|request| {
        Some((request.line, &request.players.iter().find(|player| player.way.is_none())?.id))
    });
    if let Some((line, id)) = idle {
        let id = excerpt(id);
        output::note(format_args!(
            "note: line {line}: `{id}` has no valid move, so repeats its last"
        ));
    }
    if let Some((line, id)) = requests.iter().find_map(|it| Some((it.line, it.strays.first()?))) {
        let id = excerpt(id);
        output::note(format_args!("note: line {line}: moves: there is no snake `{id}` to move"));
    }
}

/// The board, and a line for each snake.
fn describe(request: &Request, game: &Game) -> String {
    let over = if request.is_over(game) { ", and the game is over" } else { "" };
    let mut lines = format!("line {}: turn {}{over}\n", request.line, game.position.turn);
    lines += &text(&request.rules, &game.position);
    for ((player, standing), letter) in request.players.iter().zip(&game.standings).zip('A'..) {
        let state = match standing.elimination {
            None => format!("length {}, health {}", standing.length, standing.health),
            Some(end) => {
                let by = end.by.map(|by| format!(" by {}", request.players[by].label));
                format!("out: {}{}", end.cause, by.unwrap_or_default())
            }
        };
        lines += &format!("{letter}  {}: {state}\n", player.label);
    }
    lines
}

#[derive(Clone)]
enum Moves {
    InOrder(Vec<Move>),
    ById(Vec<(String, Move)>),
}

impl Moves {
    fn parse(text: &str) -> Result<Self, String> {
        let way = |word: &str| {
            let word = word.trim();
            let is_initial = |way: &Move| way.to_string()[..1].eq_ignore_ascii_case(word);
            (word.parse().ok().or(Move::ALL.into_iter().find(is_initial))).ok_or_else(|| {
                format!("`{}` is no move: use up, down, left or right", excerpt(word))
            })
        };
        let named = |(id, word): (&str, &str)| Ok((id.into(), way(word)?));
        if text.trim_start().starts_with('{') {
            let moves: std::collections::BTreeMap<String, String> = serde_json::from_str(text)
                .map_err(|error| format!(r#"give JSON such as {{"a": "up"}}: {error}"#))?;
            let pairs = moves.iter().map(|(id, word)| named((id, word)));
            return pairs.collect::<Result<_, _>>().map(Self::ById);
        }
        if !text.contains(['=', ':']) {
            let words = text.split(|c: char| c.is_whitespace() || ",;[]\"".contains(c));
            let moves = words.filter(|word| !word.is_empty()).map(way);
            return moves.collect::<Result<_, _>>().map(Self::InOrder);
        }
        let pair = |item: &str| {
            let (id, word) =
                item.rsplit_once(['=', ':']).ok_or("give an id with each move, or with none")?;
            named((id.trim(), word))
        };
        let items = text.split(',').filter(|item| !item.trim().is_empty());
        items.map(pair).collect::<Result<_, _>>().map(Self::ById)
    }

    /// Puts these in place of the requests' own.
    fn apply(&self, requests: &mut [Request]) -> Result<()> {
        match self {
            Self::InOrder(moves) => {
                for Request { line, players, .. } in requests {
                    let (snakes, given) = (players.len(), moves.len());
                    ensure!(
                        snakes == given,
                        "line {line}: board.snakes: there are {snakes}, and --moves has {given}: \
                         give one for each, or give ids as in a=up"
                    );
                    players.iter_mut().zip(moves).for_each(|(player, &way)| player.way = Some(way));
                }
            }
            Self::ById(moves) => {
                for (id, way) in moves {
                    let players = requests.iter_mut().flat_map(|request| &mut request.players);
                    let moved = players.filter(|it| it.id == *id).map(|it| it.way = Some(*way));
                    ensure!(
                        moved.count() > 0,
                        "--moves names `{}`, which is no id in board.snakes",
                        excerpt(id)
                    );
                }
            }
        }
        Ok(())
    }
}
