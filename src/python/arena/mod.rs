//! The class behind `viperpit.Arena`.

pub mod functions;
pub mod matches;
mod options;
pub mod single_agent;

use super::arrays::{ActionArray, Object, borrow, copied, fill, new_array};
use super::batch::{PyFile, lock, seed_pairs};
use super::options::{Options, whole};
use super::table::{HoldsTable, NativeTable};
use crate::arena::{Arena, Cause, Game, Mode, Observation, Rewards, Rules, Status, no_such_move};
use crate::arena::{Entrant, Setting, USUAL_TIMEOUT};
use crate::draw::arena::{letters, scene, text};
use crate::draw::picture::Stills;
use crate::formats::out_file::OutFile;
use crate::formats::request;
use crate::runtime::{Error, Result, Tabular};
use numpy::PyReadonlyArray1;
use options::one_request;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use strum::VariantArray;

/// A run looks for Ctrl-C after so many turns of each game.
const TURNS_AT_ONCE: u32 = 128;

type Indices<'py> = PyReadonlyArray1<'py, usize>;

#[pyclass(name = "Arena", module = "viperpit._native", frozen)]
pub struct NativeArena {
    arena: Arc<Mutex<Arena>>,
    stills: Mutex<Option<Stills>>,
    rules: Rules,
    /// The games, and the seats of each.
    shape: [usize; 2],
}

impl From<Arena> for NativeArena {
    fn from(arena: Arena) -> Self {
        let (rules, shape) = (arena.rules().clone(), [arena.len(), arena.rules().snakes]);
        Self { arena: Arc::new(Mutex::new(arena)), stills: Mutex::default(), rules, shape }
    }
}

impl HoldsTable for Arena {
    fn tabular(&mut self) -> &mut dyn Tabular {
        self
    }
}

impl NativeArena {
    /// Does `work` while other Python threads run.
    fn detached<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Arena) -> Result<T> + Send,
    ) -> PyResult<T> {
        let arena = &mut *lock(&self.arena)?;
        Ok(py.detach(|| work(arena))?)
    }

    /// A new array with a byte for each seat. It comes first, so that no game moves without one.
    fn by_seat<'py>(
        &self,
        py: Python<'py>,
        work: impl FnOnce(&mut Arena, &mut [u8]) -> Result<()> + Send,
    ) -> PyResult<Object<'py>> {
        let array = new_array::<u8>(py, &self.shape)?;
        let mut bytes = borrow::<u8>(array.clone())?;
        let bytes = bytes.as_slice_mut()?;
        self.detached(py, |arena| work(arena, bytes))?;
        Ok(array)
    }

    fn game(&self, index: &Object) -> PyResult<Game> {
        let (py, index) = (index.py(), whole::<usize>("game", index)?);
        self.detached(py, |arena| Ok(arena.games(index..=index)?.remove(0)))
    }
}

#[pymethods]
impl NativeArena {
    #[new]
    fn new(py: Python, options: Bound<PyDict>) -> PyResult<Self> {
        let mut options = Options::new(options);
        let rules = options.arena_rules()?;
        let builder = options.builder_under(rules)?;
        Ok(py.detach(|| builder.build())?.into())
    }

    #[staticmethod]
    fn from_request(py: Python, request: &str, options: Bound<PyDict>) -> PyResult<Self> {
        let request = one_request(request)?;
        let builder = Options::new(options).builder_under(request.rules.clone())?;
        let native = Self::from(py.detach(|| builder.build())?);
        native.detached(py, |arena| arena.fill(&request.position))?;
        Ok(native)
    }

    #[staticmethod]
    fn from_bytes(py: Python, bytes: &[u8], options: Bound<PyDict>) -> PyResult<Self> {
        let builder =
            Arena::builder(Rules::new(Mode::Standard)).at(Options::new(options).only_place()?);
        Ok(py.detach(|| builder.load(bytes))?.into())
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        PyFile::bytes(py, |file| self.detached(py, |arena| arena.save(file)))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.detached(py, |arena| {
            let mut file = OutFile::create(&path)?;
            arena.save(&mut file)?;
            Ok(file.commit()?)
        })
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let arena = lock(&self.arena)?;
        let settings = json!({
            "games": arena.len(),
            "rules": arena.rules(),
            "restart": arena.restart(),
            "seed": arena.seed(),
            "backend": arena.backend(),
            "adapter": arena.adapter().map(|adapter| &adapter.name),
        });
        py.import("json")?.call_method1("loads", (settings.to_string(),))
    }

    /// Returns the byte of each seat's outcome.
    fn step<'py>(&self, py: Python<'py>, moves: ActionArray) -> PyResult<Object<'py>> {
        let moves = moves.narrow(|way, at| Ok(no_such_move(self.rules.snakes, way, at)))?;
        self.by_seat(py, |arena, out| {
            out.copy_from_slice(bytemuck::cast_slice(arena.step(&moves)?));
            Ok(())
        })
    }

    fn choose<'py>(&self, py: Python<'py>, policies: Vec<Object>) -> PyResult<Object<'py>> {
        let policies = options::policies(&policies)?;
        self.by_seat(py, |arena, moves| arena.choose(&policies, moves))
    }

    fn run(&self, py: Python, policies: Vec<Object>, turns: Option<Object>) -> PyResult<u64> {
        let policies = options::policies(&policies)?;
        let mut left = turns.map_or(Ok(self.rules.most_turns()), |turns| whole("turns", &turns))?;
        let mut all = 0;
        loop {
            let turns = left.min(TURNS_AT_ONCE);
            let played = self.detached(py, |arena| arena.run(&policies, turns))?;
            (all, left) = (all + played, left - turns);
            if left == 0 || played < turns.into() {
                return Ok(all);
            }
            py.check_signals()?;
        }
    }

    /// The shape of one seat's observation.
    fn layout(&self, name: Object, window: Object) -> PyResult<Vec<usize>> {
        Ok(options::observation(&name, &window)?.shape(&self.rules))
    }

    fn observe(&self, py: Python, name: Object, window: Object, out: Object) -> PyResult<()> {
        let (observation, mut out) = (options::observation(&name, &window)?, borrow::<u8>(out)?);
        let out = out.as_slice_mut()?;
        self.detached(py, |arena| arena.observe(observation, out))
    }

    fn reset(&self, py: Python, games: Option<Indices>) -> PyResult<()> {
        let Some(games) = games else { return self.detached(py, Arena::reset) };
        let games = copied(games.as_slice()?)?;
        self.detached(py, |arena| arena.reset_games(&games))
    }

    fn reseed(&self, seed: Object) -> PyResult<()> {
        let number = whole("a seed", &seed)?;
        self.detached(seed.py(), |arena| arena.reseed(number))
    }

    /// `seeds` has one for each game, or `None` to leave it as it is.
    fn reseed_games(&self, seeds: Object) -> PyResult<()> {
        let pairs = seed_pairs(&seeds, self.shape[0])?;
        self.detached(seeds.py(), |arena| arena.reseed_games(&pairs))
    }

    fn copy_games(&self, sources: Indices, targets: Indices, seed: Option<Object>) -> PyResult<()> {
        let (py, seed) = (sources.py(), seed.map(|seed| whole("a seed", &seed)).transpose()?);
        let (sources, targets) = (copied(sources.as_slice()?)?, copied(targets.as_slice()?)?);
        self.detached(py, |arena| arena.copy_games(&sources, &targets, seed))
    }

    /// `requests` has one a line.
    fn set_requests(&self, requests: &str, first: Object) -> PyResult<()> {
        let (py, first) = (first.py(), whole("first", &first)?);
        self.detached(py, |arena| {
            let mut positions = Vec::new();
            for request in request::parse(requests)? {
                request.check_suits(&self.rules)?;
                positions.push(request.position);
            }
            arena.set_positions(first, &positions)
        })
    }

    /// As JSON.
    fn request(&self, game: Object, seat: Object) -> PyResult<String> {
        let (Game { position, episode, .. }, seat) = (self.game(&game)?, whole("seat", &seat)?);
        if seat >= self.rules.snakes {
            let last = self.rules.snakes - 1;
            return Err(Error::Input(format!("there is no seat {seat}: give 0 to {last}")).into());
        }
        let id = format!("{}-{game}-{episode}", lock(&self.arena)?.seed());
        let entrant = |id: String| Entrant { name: id.clone(), id, ..Entrant::default() };
        let entrants = letters(&self.rules).into_iter().map(entrant).collect();
        let setting = Setting { rules: &self.rules, id, timeout: USUAL_TIMEOUT, entrants };
        Ok(setting.request(&position, seat).to_string())
    }

    /// Each game's turn, end and winner, and each seat's health and length.
    fn scores<'py>(&self, py: Python<'py>) -> PyResult<[Object<'py>; 5]> {
        let scores = self.detached(py, |arena| arena.scores(..))?;
        let [turn, winner] = [(); 2].map(|()| new_array::<i64>(py, &self.shape[..1]));
        let [health, length] = [(); 2].map(|()| new_array::<i32>(py, &self.shape));
        let arrays = [turn?, new_array::<bool>(py, &self.shape[..1])?, winner?, health?, length?];
        let winner = |status| match status {
            Status::Won(seat) => seat as i64,
            Status::Playing | Status::Drawn | Status::Truncated => -1,
        };
        let standings = scores.iter().flat_map(|score| score.standings());
        fill(&arrays[0], scores.iter().map(|score| i64::from(score.turn)))?;
        fill(&arrays[1], scores.iter().map(|score| score.status.is_over()))?;
        fill(&arrays[2], scores.iter().map(|score| winner(score.status)))?;
        fill(&arrays[3], standings.clone().map(|standing| standing.health as i32))?;
        fill(&arrays[4], standings.map(|standing| standing.length as i32))?;
        Ok(arrays)
    }

    /// As JSON.
    fn totals(&self, py: Python) -> PyResult<String> {
        let totals = self.detached(py, Arena::totals)?;
        let deaths = |&cause: &Cause| (cause.to_string(), totals.eliminations(cause));
        let totals = json!({
            "games": totals.games,
            "turns": totals.turns,
            "wins": totals.wins,
            "draws": totals.draws,
            "unfinished": totals.unfinished,
            "causes": BTreeMap::from_iter(Cause::VARIANTS.iter().map(deaths)),
        });
        Ok(totals.to_string())
    }

    fn checksum(&self, py: Python) -> PyResult<u64> {
        self.detached(py, Arena::checksum)
    }

    /// The table of an observation and of the action mask.
    fn table(
        &self,
        name: Object,
        window: Object,
        rewards: [f32; 5],
        dense: bool,
    ) -> PyResult<NativeTable> {
        let observations = [options::observation(&name, &window)?, Observation::ActionMask];
        let [win, loss, draw, food, step] = rewards;
        lock(&self.arena)?.ask_for(
            &observations,
            Rewards { win, loss, draw, food, step },
            dense,
        )?;
        Ok(NativeTable(self.arena.clone()))
    }

    fn text(&self, game: Object) -> PyResult<String> {
        Ok(text(&self.rules, &self.game(&game)?.position))
    }

    /// One game as an array of RGB pixels.
    fn picture<'py>(&self, game: Object<'py>) -> PyResult<Object<'py>> {
        let scene = scene(&self.rules, 0, &self.game(&game)?, &letters(&self.rules));
        let mut stills = lock(&self.stills)?;
        let stills = stills.get_or_insert_with(|| Stills::new(&self.rules));
        let frame = new_array::<u8>(game.py(), &stills.shape())?;
        stills.draw(&scene, borrow(frame.clone())?.as_slice_mut()?);
        Ok(frame)
    }
}
