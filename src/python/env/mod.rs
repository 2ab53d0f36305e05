//! The class behind the Gymnasium and Stable-Baselines3 environments. Each has a step of its own,
//! which is one call from the actions to the tuple that its library expects.

mod info;
mod observations;
mod pool;
mod sb3;
mod single;
mod vector;

use super::arrays::{ActionArray, Object, borrow, copied, fill, new_array};
use super::batch::{HoldsBatch, NativeBatch, lock, seed_pairs, to_grids};
use super::options::{Options, whole};
use super::table::{HoldsTable, NativeTable};
use crate::draw::picture::Stills;
use crate::draw::scene::Scene;
use crate::formats::snapshot::Snapshot;
use crate::runtime::{Result, Tabular, memory};
use crate::snake::batch::Batch;
use crate::snake::engine::Reset;
use crate::snake::env::{Env, Rewards, Sight, Transition};
use crate::snake::game::Observation;
use numpy::{PyArrayDescr, PyReadonlyArray1, PyReadonlyArray3};
use observations::{Observations, Outputs};
use pool::Pool;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use std::io::Cursor;
use std::sync::{Arc, Mutex};

/// What a learner sees and gets. `viperpit._games.Games` has these attributes.
#[derive(FromPyObject)]
pub struct Requested<'py> {
    #[pyo3(attribute("_names"))]
    names: Vec<Object<'py>>,
    #[pyo3(attribute("_window"))]
    window: Object<'py>,
    #[pyo3(attribute("_is_dict"))]
    is_dict: bool,
    #[pyo3(attribute("_rewards"))]
    rewards: [f64; 4],
    #[pyo3(attribute("_copy"))]
    copy: bool,
}

struct Learner {
    env: Env,
    layouts: Observations,
    pool: Pool,
    /// `true` for each game.
    everywhere: Vec<bool>,
    stills: Option<Stills>,
}

impl HoldsBatch for Learner {
    fn batch(&mut self) -> &mut Batch {
        self.env.batch()
    }
}

impl HoldsTable for Learner {
    fn tabular(&mut self) -> &mut dyn Tabular {
        &mut self.env
    }
}

impl Learner {
    /// Steps while other Python threads run. Returns the games that ended and restarted.
    fn step(
        &mut self,
        py: Python,
        actions: &[u8],
        outputs: &mut Outputs,
        transition: Transition,
    ) -> PyResult<Vec<usize>> {
        let (env, mut sights) = (&mut self.env, self.layouts.sights(outputs)?);
        Ok(py.detach(|| copied(env.step(actions, &mut sights, transition)?))?)
    }
}

#[pyclass(name = "Env", module = "viperpit._native", frozen)]
pub struct NativeEnv(Arc<Mutex<Learner>>);

impl NativeEnv {
    fn detached(
        &self,
        py: Python,
        work: impl FnOnce(&mut Env) -> Result<()> + Send,
    ) -> PyResult<()> {
        let env = &mut lock(&self.0)?.env;
        Ok(py.detach(|| work(env))?)
    }
}

#[pymethods]
impl NativeEnv {
    /// With a `snapshot`, the `options` only say where its games go on.
    #[new]
    fn new(
        options: Bound<PyDict>,
        snapshot: Option<&[u8]>,
        requested: Requested,
    ) -> PyResult<Self> {
        let (py, [food, death, win, step]) = (options.py(), requested.rewards);
        let (options, rewards) = (Options::new(options), Rewards { food, death, win, step });
        let mut env = match snapshot {
            Some(bytes) => {
                let batch = options.load(|| Snapshot::from_reader(Cursor::new(bytes)))?;
                py.detach(|| Env::resume(batch, rewards))?
            }
            None => {
                let builder = options.builder()?;
                py.detach(|| Env::new(builder, rewards))?
            }
        };
        let layouts = Observations::new(env.batch(), &requested)?;
        let mut everywhere = memory::zeroed(env.batch().len())?;
        everywhere.fill(true);
        let pool = Pool::new(!requested.copy);
        Ok(Self(Arc::new(Mutex::new(Learner { env, layouts, pool, everywhere, stills: None }))))
    }

    /// The same games, as a batch.
    fn batch(&self) -> NativeBatch {
        NativeBatch(self.0.clone())
    }

    /// The shape and type of one game's part of each observation, and then of the action mask.
    fn layouts(&self, py: Python) -> PyResult<Vec<(Vec<usize>, Py<PyArrayDescr>)>> {
        Ok(lock(&self.0)?.layouts.layouts(py))
    }

    /// The observations and the action masks, in new arrays.
    fn observe<'py>(
        &self,
        py: Python<'py>,
        is_single: bool,
    ) -> PyResult<(Object<'py>, Object<'py>)> {
        let Learner { env, layouts, .. } = &mut *lock(&self.0)?;
        let mut outputs = layouts.outputs(&mut Pool::new(false).open(py), is_single)?;
        let mut sights = layouts.sights(&mut outputs)?;
        py.detach(|| env.observe(&mut sights))?;
        layouts.pack(outputs)
    }

    fn action_masks<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let Learner { env, layouts, .. } = &mut *lock(&self.0)?;
        let (masks, mut bytes) = layouts.new_masks(py)?;
        let sight = Sight::new(Observation::ActionMask, bytes.bytes()?);
        py.detach(|| env.observe(&mut [sight]))?;
        Ok(masks)
    }

    /// One game as an array of RGB pixels.
    fn picture<'py>(&self, py: Python<'py>, game: usize) -> PyResult<Object<'py>> {
        let Learner { env, stills, .. } = &mut *lock(&self.0)?;
        let stills = stills.get_or_insert_with(|| Stills::new(env.batch().rules()));
        let frame = new_array::<u8>(py, &stills.shape())?;
        let game = env.batch().games(game..=game)?.remove(0);
        let scene = Scene::of(env.batch().rules(), 0, &game);
        stills.draw(&scene, borrow(frame.clone())?.as_slice_mut()?);
        Ok(frame)
    }

    /// Starts the next episode of some games or of all, or else episode 0.
    fn reset(
        &self,
        py: Python,
        games: Option<PyReadonlyArray1<usize>>,
        from_the_start: bool,
    ) -> PyResult<()> {
        let games = games.map(|games| PyResult::Ok(copied(games.as_slice()?)?)).transpose()?;
        let reset = if from_the_start { Reset::FirstEpisode } else { Reset::NextEpisode };
        self.detached(py, |env| env.start_episodes(games.as_deref(), reset))
    }

    fn has_own_seeds(&self) -> PyResult<bool> {
        Ok(!lock(&self.0)?.batch().setup().streams.are_consecutive())
    }

    fn check_start(
        &self,
        games: PyReadonlyArray1<usize>,
        grids: PyReadonlyArray3<i32>,
    ) -> PyResult<()> {
        Ok(lock(&self.0)?.env.starts(games.as_slice()?, &to_grids(&grids)?).map(drop)?)
    }

    fn start_from(
        &self,
        py: Python,
        games: PyReadonlyArray1<usize>,
        grids: PyReadonlyArray3<i32>,
    ) -> PyResult<()> {
        let (games, grids) = (copied(games.as_slice()?)?, to_grids(&grids)?);
        self.detached(py, |env| env.start_from(&games, &grids))
    }

    fn reseed(&self, seed: Object) -> PyResult<()> {
        let number = whole("a seed", &seed)?;
        self.detached(seed.py(), |env| env.reseed(number))
    }

    fn reseed_games(&self, seeds: Object) -> PyResult<()> {
        let pairs = seed_pairs(&seeds, lock(&self.0)?.batch().len())?;
        self.detached(seeds.py(), |env| env.reseed_games(&pairs))
    }

    /// The table of the same observations, and then of the action mask.
    fn table(&self) -> PyResult<NativeTable> {
        let Learner { env, layouts, .. } = &mut *lock(&self.0)?;
        env.ask_for(&layouts.observations())?;
        Ok(NativeTable(self.0.clone()))
    }

    /// Each game's level. With `last`, before any same-step restart.
    fn levels<'py>(&self, py: Python<'py>, last: bool) -> PyResult<Object<'py>> {
        let env = &mut lock(&self.0)?.env;
        let levels = if last { env.final_levels() } else { env.levels() }?;
        let array = new_array::<i32>(py, &[levels.len()])?;
        fill(&array, levels.iter().copied()).map(|()| array)
    }

    fn step_single<'py>(&self, action: Object<'py>) -> PyResult<Bound<'py, PyTuple>> {
        single::step(&mut *lock(&self.0)?, action)
    }

    fn step_vector<'py>(
        &self,
        py: Python<'py>,
        actions: ActionArray,
    ) -> PyResult<Bound<'py, PyTuple>> {
        vector::step(py, &mut *lock(&self.0)?, actions)
    }

    fn step_sb3<'py>(
        &self,
        py: Python<'py>,
        actions: ActionArray,
        first_infos: Vec<Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        sb3::step(py, &mut *lock(&self.0)?, actions, &first_infos)
    }
}
