//! The class behind `viperpit.Batch`.

use super::arrays::{ActionArray, Dtype, Object, copied, fill, new_array};
use super::levels::levels;
use super::options::{Options, describe, named, whole};
use super::run;
use crate::formats::snapshot::Snapshot;
use crate::runtime::{Result, memory, simd};
use crate::snake::batch::{Batch, Copies};
use crate::snake::engine::Length;
use crate::snake::game::{Grid, Observation};
use crate::snake::policy::Policy;
use numpy::{PyArrayDescr, PyReadonlyArray1, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::borrow::Cow;
use std::io::{self, Cursor};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

/// A batch on its own, or an environment with its batch.
pub trait HoldsBatch: Send {
    fn batch(&mut self) -> &mut Batch;
}

impl HoldsBatch for Batch {
    fn batch(&mut self) -> &mut Batch {
        self
    }
}

/// Threads that hold a batch while they finish a compile that Ctrl-C left, by process.
static LEFT_COMPILING: Mutex<Vec<(u32, JoinHandle<()>)>> = Mutex::new(Vec::new());

/// Waits for nothing but those: in a signal handler or a forked child, any other holder would never
/// let go.
pub fn lock<T: ?Sized>(shared: &Mutex<T>) -> PyResult<MutexGuard<'_, T>> {
    let after_compiles = |_| {
        let mut left = simd::lock(&LEFT_COMPILING);
        let own = left.extract_if(.., |(process, _)| *process == std::process::id());
        own.for_each(|(_, thread)| _ = thread.join());
        shared.try_lock()
    };
    shared.try_lock().or_else(after_compiles).map_err(|_| {
        PyRuntimeError::new_err(
            "this batch is busy with another call: give each thread a batch of its own, \
             and start processes with `spawn`",
        )
    })
}

/// The index and seed of each of the `games` whose place in `seeds` does not hold `None`.
pub fn seed_pairs(seeds: &Object, games: usize) -> PyResult<Vec<(usize, u64)>> {
    let count = seeds.len()?;
    if count != games {
        let message = format!("got {count} seeds for {games} games: give one each");
        return Err(PyValueError::new_err(message));
    }
    let mut pairs = memory::reserved(games)?;
    for (game, seed) in (0..games).zip(seeds.try_iter()?) {
        if let Some(seed) = Some(seed?).filter(|seed| !seed.is_none()) {
            pairs.push((game, whole("a seed", &seed)?));
        }
    }
    Ok(pairs)
}

pub fn to_grids(grids: &PyReadonlyArray3<i32>) -> Result<Vec<Grid>> {
    let side = |axis: usize| u32::try_from(grids.shape()[axis]).unwrap_or(u32::MAX);
    let area = grids.shape()[1] * grids.shape()[2];
    memory::check(grids.shape()[0], size_of::<Grid>() + area * size_of::<i32>())?;
    (grids.as_array().outer_iter())
        .map(|grid| Grid::new(side(2), side(1), grid.iter().copied().collect()))
        .collect()
}

/// Writes to a Python file. One in memory raises `MemoryError` where a `Vec` would abort.
pub struct PyFile(Py<PyAny>);

impl PyFile {
    /// All that `write` writes, as `bytes`.
    pub fn bytes(py: Python, write: impl FnOnce(&Self) -> PyResult<()>) -> PyResult<Object> {
        let file = Self(py.import("io")?.call_method0("BytesIO")?.unbind());
        write(&file)?;
        file.0.bind(py).call_method0("getvalue")
    }
}

impl io::Write for &PyFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let some = &bytes[..bytes.len().min(1 << 16)];
        Ok(Python::attach(|py| self.0.bind(py).call_method1("write", (some,))?.extract())?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[pyclass(name = "Batch", module = "viperpit._native", frozen)]
pub struct NativeBatch(pub Arc<Mutex<dyn HoldsBatch>>);

impl From<Batch> for NativeBatch {
    fn from(batch: Batch) -> Self {
        Self(Arc::new(Mutex::new(batch)))
    }
}

impl NativeBatch {
    pub fn with<T>(&self, work: impl FnOnce(&mut Batch) -> PyResult<T>) -> PyResult<T> {
        work(lock(&self.0)?.batch())
    }

    /// Does `work` while other Python threads run.
    fn detached<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Batch) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.with(|batch| Ok(py.detach(|| work(batch))?))
    }

    /// Compiles the kernel of a run, if the policy is a shader.
    pub fn compile_run(&self, py: Python, policy: &Policy) -> PyResult<()> {
        let shader @ Policy::Wgsl(_) = policy.clone() else { return Ok(()) };
        self.compiling(py, move |batch| batch.run(&shader, Length::Steps(0)).map(drop))
    }

    /// Does `work`, which compiles a shader and moves no game. Nothing can stop a driver that
    /// compiles, so it gets a thread of its own while this one answers signals.
    pub fn compiling<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Batch) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        drop(lock(&self.0)?);
        let (shared, (sender, done)) = (self.0.clone(), mpsc::channel());
        let thread = std::thread::Builder::new().spawn(move || {
            let result = work(shared.lock().unwrap_or_else(PoisonError::into_inner).batch());
            _ = sender.send(result);
        })?;
        py.detach(move || {
            loop {
                match done.recv_timeout(Duration::from_millis(50)) {
                    Ok(result) => return Ok(result?),
                    Err(RecvTimeoutError::Disconnected) => {
                        std::panic::resume_unwind(thread.join().expect_err("it sent nothing"))
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                }
                if let Err(raised) = Python::attach(|py| py.check_signals()) {
                    simd::lock(&LEFT_COMPILING).push((std::process::id(), thread));
                    return Err(raised);
                }
            }
        })
    }
}

#[pymethods]
impl NativeBatch {
    #[new]
    fn new(py: Python, options: Bound<PyDict>) -> PyResult<Self> {
        let builder = Options::new(options).builder()?;
        Ok(py.detach(|| builder.build())?.into())
    }

    #[staticmethod]
    fn load(path: PathBuf, options: Bound<PyDict>) -> PyResult<Self> {
        Options::new(options).load(|| Snapshot::open(path)).map(Self::from)
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8], options: Bound<PyDict>) -> PyResult<Self> {
        Options::new(options).load(|| Snapshot::from_reader(Cursor::new(bytes))).map(Self::from)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.detached(py, |batch| batch.save(path, ""))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        PyFile::bytes(py, |file| self.detached(py, |batch| batch.save_to(file, "")))
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let mut holder = lock(&self.0)?;
        let (batch, settings) = (holder.batch(), PyDict::new(py));
        settings.set_item("games", batch.len())?;
        settings.set_item("seed", batch.seed())?;
        settings.set_item("backend", batch.backend().to_string())?;
        settings.set_item("adapter", batch.adapter().map(|adapter| &adapter.name))?;
        settings.set_item("action_count", batch.rules().action_count())?;
        settings.set_item("has_levels", batch.rules().has_levels())?;
        Ok(settings)
    }

    fn seed(&self) -> PyResult<u64> {
        self.with(|batch| Ok(batch.seed()))
    }

    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.with(|batch| describe(py, batch.rules().clone()))
    }

    /// The shape and the type of one game's observation.
    fn layout(
        &self,
        py: Python,
        observation: Observation,
    ) -> PyResult<(Vec<usize>, Py<PyArrayDescr>)> {
        self.with(|batch| {
            let dtype = Dtype::of_observation(observation, batch.rules());
            Ok((observation.shape(batch.rules()), (dtype.describe)(py).unbind()))
        })
    }

    fn observe(
        &self,
        py: Python,
        observation: Observation,
        games: Option<PyReadonlyArray1<usize>>,
        last: bool,
        out: Object,
    ) -> PyResult<()> {
        let games = games.map(|games| PyResult::Ok(copied(games.as_slice()?)?)).transpose()?;
        let dtype = self.with(|batch| Ok(Dtype::of_observation(observation, batch.rules())))?;
        let mut out = (dtype.borrow)(&out)?;
        let out = out.bytes()?;
        self.detached(py, |batch| batch.observe_bytes(observation, games.as_deref(), last, out))
    }

    /// Returns each game's status, whether it ate, and its score.
    fn step<'py>(
        &self,
        py: Python<'py>,
        actions: ActionArray,
        picked: Option<PyReadonlyArray1<usize>>,
    ) -> PyResult<[Object<'py>; 3]> {
        let picked = picked.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        self.with(|batch| {
            let actions = actions.to_bytes_for(batch.rules(), picked)?;
            let games = picked.map_or(batch.len(), <[_]>::len);
            // These come first, so that no game moves if there is no memory for them.
            let arrays = [
                new_array::<u8>(py, &[games])?,
                new_array::<bool>(py, &[games])?,
                new_array::<i32>(py, &[games])?,
            ];
            let outcomes = py.detach(|| match picked {
                Some(picked) => batch.step_games(&actions, picked).map(Cow::Owned),
                None => batch.step(&actions).map(Cow::Borrowed),
            })?;
            let outcomes = outcomes.iter();
            fill(&arrays[0], outcomes.clone().map(|outcome| outcome.status() as u8))?;
            fill(&arrays[1], outcomes.clone().map(|outcome| outcome.ate()))?;
            fill(&arrays[2], outcomes.map(|outcome| outcome.score() as i32))?;
            Ok(arrays)
        })
    }

    fn choose<'py>(&self, py: Python<'py>, policy: Policy) -> PyResult<Object<'py>> {
        let is_shader = matches!(policy, Policy::Wgsl(_));
        let choose = move |batch: &mut Batch| batch.choose(&policy);
        let actions =
            if is_shader { self.compiling(py, choose) } else { self.detached(py, choose) }?;
        let array = new_array::<u8>(py, &[actions.len()])?;
        fill(&array, actions.into_iter()).map(|()| array)
    }

    /// The package has made the arrays of indices, so no other thread can change them.
    fn copy_games(
        &self,
        sources: PyReadonlyArray1<usize>,
        targets: Option<PyReadonlyArray1<usize>>,
        origin: Option<Bound<Self>>,
        seed: Option<Object>,
    ) -> PyResult<()> {
        let targets = targets.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        let seed = seed.map(|seed| whole("a seed", &seed)).transpose()?;
        let origin = origin.as_ref().map(|origin| &origin.get().0);
        let origin = origin.filter(|origin| !Arc::ptr_eq(origin, &self.0));
        let mut origin = origin.map(|origin| lock(origin)).transpose()?;
        let copies = targets.into_iter().fold(Copies::new(sources.as_slice()?), Copies::targets);
        let copies = origin.iter_mut().fold(copies, |copies, origin| copies.origin(origin.batch()));
        let copies = seed.into_iter().fold(copies, Copies::seed);
        self.detached(sources.py(), |batch| batch.copy_games(copies))
    }

    fn reset(&self, py: Python, games: Option<PyReadonlyArray1<usize>>) -> PyResult<()> {
        let Some(games) = games else { return self.detached(py, Batch::reset) };
        let games = copied(games.as_slice()?)?;
        self.detached(py, |batch| batch.reset_games(&games))
    }

    fn reseed(&self, seed: Bound<PyAny>) -> PyResult<()> {
        let number = whole("a seed", &seed)?;
        self.detached(seed.py(), |batch| batch.reseed(number))
    }

    fn reseed_games(&self, seeds: Object) -> PyResult<()> {
        let pairs = self.with(|batch| seed_pairs(&seeds, batch.len()))?;
        self.detached(seeds.py(), |batch| batch.reseed_games(&pairs))
    }

    fn set_grids(
        &self,
        grids: PyReadonlyArray3<i32>,
        first: Bound<PyAny>,
        heading: Option<Bound<PyAny>>,
    ) -> PyResult<()> {
        let (py, first) = (first.py(), whole("first", &first)?);
        let heading = heading.map(|heading| named("heading", &heading)).transpose()?;
        let grids = to_grids(&grids)?;
        self.detached(py, |batch| batch.set_grids(first, &grids, heading))
    }

    fn set_levels(&self, given: Object) -> PyResult<()> {
        let levels = levels("levels", &given)?;
        self.detached(given.py(), |batch| batch.set_levels(levels))
    }

    fn checksum(&self, py: Python) -> PyResult<u64> {
        self.detached(py, Batch::checksum)
    }

    /// Returns this batch's portion of the run, as JSON.
    fn run(&self, policy: Policy, length: Length, py: Python) -> PyResult<String> {
        self.compile_run(py, &policy)?;
        self.with(|batch| run::run(py, batch, &policy, length))
    }
}
