//! `match` and `replay`.

use super::options::{effort, milliseconds};
use crate::arena::{Answer, Bot, Fault, Match, Player};
use crate::draw::picture::Picture;
use crate::formats::out_file::OutFile;
use crate::formats::records::{self, Recorded};
use crate::formats::request::{self, SavedGame};
use crate::playback::{Rerun, Speed};
use crate::python::arrays::Object;
use crate::python::options::{Options, whole};
use crate::python::run::Signals;
use crate::settings::seated;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// It takes a request and gives an answer, both as JSON.
struct Function(Py<PyAny>);

impl Bot for Function {
    fn choose(&self, request: &Value, _: Duration) -> Result<Answer, Fault> {
        let request = request.to_string();
        let answer = Python::attach(|py| {
            let answer = self.0.call1(py, (request,)).and_then(|it| it.extract::<String>(py));
            answer.map_err(|error| Fault::Bad(error.to_string()))
        })?;
        Answer::read(&serde_json::from_str(&answer).map_err(|it| Fault::Bad(it.to_string()))?)
    }

    /// Two at once would each be timed while it waits for the GIL.
    fn is_concurrent(&self) -> bool {
        false
    }
}

/// Each player is its name or `None`, and its text or a function with a name to go by. Returns the
/// report as JSON and as text.
#[pyfunction]
pub fn arena_match(
    py: Python,
    given: Vec<(Option<String>, String, Option<Object>)>,
    record: Option<PathBuf>,
    options: Bound<PyDict>,
) -> PyResult<(String, String)> {
    let mut players = Vec::new();
    for (name, text, function) in given {
        let (own_name, player) = match function {
            Some(it) => {
                (Player::free_name(&text, &players), Player::Bot(Arc::new(Function(it.unbind()))))
            }
            None => Player::parse_named(&text, &players)?,
        };
        players.push((name.unwrap_or(own_name), player));
    }
    let has_snakes = options.get_item("snakes")?.is_some_and(|it| !it.is_none());
    let mut options = Options::new(options);
    let mut games = Match::new(seated(options.arena_rules()?, has_snakes, players.len()), players);
    games.games = options.get("games", whole)?.unwrap_or(games.games);
    games.seed = options.get("seed", whole)?.unwrap_or(games.seed);
    games.timeout = options.get("timeout", milliseconds)?.unwrap_or(games.timeout);
    games.effort = effort(&mut options)?.unwrap_or(games.effort);
    games.concurrency = options.get("concurrency", whole)?;
    options.finish()?;

    let mut signals = Signals::default();
    let Recorded { report, saved } =
        py.detach(|| records::play(games, record.as_deref(), |_| signals.have_raised()))?;
    saved?;
    match signals.or(()) {
        Err(error) if !error.is_instance_of::<PyKeyboardInterrupt>(py) => Err(error),
        _ => Ok((json!(report).to_string(), crate::cli::standings(&report))),
    }
}

/// What `replay --json` prints.
#[pyfunction]
pub fn arena_replay(
    py: Python,
    game: &str,
    snake: Option<&str>,
    out: Option<PathBuf>,
    speed: &str,
    options: Bound<PyDict>,
) -> PyResult<String> {
    let mut options = Options::new(options);
    let effort = effort(&mut options)?.unwrap_or(SavedGame::EFFORT);
    options.finish()?;
    let speed: Speed =
        speed.parse().map_err(|why| crate::runtime::Error::Input(format!("speed: {why}")))?;
    let mut signals = Signals::default();
    let summary = py.detach(|| -> crate::runtime::Result<Value> {
        let game = SavedGame::new(request::parse_on_any_map(game)?)?;
        let seat = snake.map(|snake| game.seat(snake)).transpose()?;
        if let Some(path) = out {
            let rerun = Rerun::new(&game.rules, &game.positions, &game.labels);
            Picture::new(OutFile::create(&path)?, &game.rules, 1)?.rerun(rerun, speed)?;
        }
        let review = seat.map(|seat| game.review(seat, effort, || signals.have_raised()));
        Ok(game.summary(review.transpose()?.as_ref()))
    })?;
    signals.or(summary.to_string())
}
