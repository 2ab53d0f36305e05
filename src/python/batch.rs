//! The class behind `viperpit.Batch`.

use super::arrays::{ActionArray, Buffer, Column, Request, dtype};
use super::options::{Options, Place, describe, named, whole};
use super::run;
use crate::batch::Batch;
use crate::error::Result;
use crate::formats::snapshot::Snapshot;
use crate::game::{Grid, Observation, Outcome, Restart};
use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::io::{Cursor, Read, Seek};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

#[pyclass(name = "Batch", module = "viperpit._native", frozen)]
pub struct NativeBatch(Mutex<Batch>);

impl NativeBatch {
    /// Never waits: in a signal handler or a forked child, the holder would never let go.
    pub fn lock(&self) -> PyResult<MutexGuard<'_, Batch>> {
        self.0.try_lock().map_err(|_| {
            PyRuntimeError::new_err(
                "this batch is busy with another call: give each thread a batch of its own, \
                 and start processes with `spawn`",
            )
        })
    }

    /// Does `work` while other Python threads run.
    fn detached<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Batch) -> Result<T> + Send,
    ) -> PyResult<T> {
        let batch = &mut *self.lock()?;
        Ok(py.detach(|| work(batch))?)
    }

    fn restore<R: Read + Seek>(
        options: Bound<PyDict>,
        open: impl FnOnce() -> Result<Snapshot<R>> + Send,
    ) -> PyResult<Self> {
        let (py, mut options) = (options.py(), Options::new(options));
        let Place { backend, adapter, tuning } = options.place()?;
        options.finish()?;
        let batch = py.detach(|| {
            let snapshot = open()?.backend(backend).tuning(tuning);
            adapter.into_iter().fold(snapshot, Snapshot::adapter).load()
        })?;
        Ok(Self(batch.into()))
    }
}

#[pymethods]
impl NativeBatch {
    #[new]
    fn new(py: Python, options: Bound<PyDict>) -> PyResult<Self> {
        let mut options = Options::new(options);
        let (rules, Place { backend, adapter, tuning }) = (options.rules()?, options.place()?);
        let mut builder = Batch::builder(rules)
            .backend(backend)
            .tuning(tuning)
            .restart(options.get("restart", named)?.unwrap_or(Restart::SameStep))
            .first_game(options.get("first_game", whole)?.unwrap_or(0));
        if let Some(games) = options.get("games", whole)? {
            builder = builder.games(games);
        }
        if let Some(seed) = options.get("seed", whole)? {
            builder = builder.seed(seed);
        }
        if let Some(adapter) = adapter {
            builder = builder.adapter(adapter);
        }
        options.finish()?;
        Ok(Self(py.detach(|| builder.build())?.into()))
    }

    #[staticmethod]
    fn load(path: PathBuf, options: Bound<PyDict>) -> PyResult<Self> {
        Self::restore(options, || Snapshot::open(path))
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8], options: Bound<PyDict>) -> PyResult<Self> {
        Self::restore(options, || Snapshot::from_reader(Cursor::new(bytes)))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.detached(py, |batch| batch.save(path, ""))
    }

    fn to_bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        self.detached(py, |batch| batch.save_to(&mut bytes, ""))?;
        Ok(bytes)
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (batch, settings) = (self.lock()?, PyDict::new(py));
        settings.set_item("games", batch.len())?;
        settings.set_item("seed", batch.seed())?;
        settings.set_item("backend", batch.backend().to_string())?;
        settings.set_item("adapter", batch.adapter().map(|adapter| &adapter.name))?;
        settings.set_item("action_count", batch.rules().action_count())?;
        Ok(settings)
    }

    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        describe(py, self.lock()?.rules())
    }

    /// The shape and the type of one game's observation.
    fn layout(&self, observation: Observation) -> PyResult<(Vec<usize>, &'static str)> {
        let batch = self.lock()?;
        Ok((observation.shape(batch.rules()), dtype(observation, batch.rules())))
    }

    fn observe(
        &self,
        py: Python,
        observation: Observation,
        games: Option<PyReadonlyArray1<usize>>,
        last: bool,
        mut out: Buffer,
    ) -> PyResult<()> {
        let games = games.map(|games| games.to_vec()).transpose()?;
        let request = Request { observation, games: games.as_deref(), last };
        let out = out.as_slice_mut()?;
        self.detached(py, |batch| request.fill(batch, out))
    }

    /// Returns each game's status, whether it ate, and its score.
    fn step(
        &self,
        py: Python,
        actions: ActionArray,
    ) -> PyResult<(Column<u8>, Column<bool>, Column<i32>)> {
        let actions = actions.to_bytes(self.lock()?.rules())?;
        self.detached(py, |batch| {
            let outcomes = batch.step(&actions)?.iter().copied();
            Ok((
                outcomes.clone().map(|outcome| outcome.status() as u8).collect(),
                outcomes.clone().map(Outcome::ate).collect(),
                outcomes.map(|outcome| outcome.score() as i32).collect(),
            ))
        })
    }

    fn reset(&self, py: Python, games: Option<PyReadonlyArray1<usize>>) -> PyResult<()> {
        match games.map(|games| games.to_vec()).transpose()? {
            Some(games) => self.detached(py, |batch| batch.reset_games(&games)),
            None => self.detached(py, Batch::reset),
        }
    }

    fn reseed(&self, seed: Bound<PyAny>) -> PyResult<()> {
        let number = whole("a seed", &seed)?;
        self.detached(seed.py(), |batch| batch.reseed(number))
    }

    fn reseed_games(&self, py: Python, seeds: Vec<(usize, Bound<PyAny>)>) -> PyResult<()> {
        let read = |(game, seed): &(usize, _)| Ok((*game, whole("a seed", seed)?));
        let seeds = seeds.iter().map(read).collect::<PyResult<Vec<_>>>()?;
        self.detached(py, |batch| batch.reseed_games(&seeds))
    }

    fn set_grids(
        &self,
        grids: PyReadonlyArray3<i32>,
        first: Bound<PyAny>,
        heading: Option<Bound<PyAny>>,
    ) -> PyResult<()> {
        let (py, first) = (first.py(), whole("first", &first)?);
        let heading = heading.map(|heading| named("heading", &heading)).transpose()?;
        let side = |axis: usize| u32::try_from(grids.shape()[axis]).unwrap_or(u32::MAX);
        let grids = (grids.as_array().outer_iter())
            .map(|grid| Grid::new(side(2), side(1), grid.iter().copied().collect()))
            .collect::<Result<Vec<_>>>()?;
        self.detached(py, |batch| batch.set_grids(first, &grids, heading))
    }

    fn checksum(&self, py: Python) -> PyResult<u64> {
        self.detached(py, Batch::checksum)
    }

    /// Returns the totals as JSON, and the mean score of each group of games.
    fn run(
        &self,
        policy: run::PolicyArgument,
        length: Bound<PyDict>,
    ) -> PyResult<(String, Vec<f64>)> {
        run::run(length.py(), &mut *self.lock()?, policy, run::length(length)?)
    }
}
