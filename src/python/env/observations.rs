//! An environment's observations, as NumPy arrays.

use super::Requested;
use super::pool::Taker;
use crate::python::arrays::{Bytes, Dtype, Object};
use crate::runtime::{Restart, memory};
use crate::snake::batch::Batch;
use crate::snake::env::Sight;
use crate::snake::game::{Element, Observation};
use numpy::PyArrayDescr;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// One observation.
struct Layout {
    name: Py<PyAny>,
    observation: Observation,
    element: Element,
    dtype: Dtype,
    /// The games, and then the shape for one.
    shape: Vec<usize>,
    bytes_each: usize,
    /// The last observations of the games that a step restarted. Words align any value.
    finals: Vec<u32>,
}

/// The observations that were asked for, and then the action mask.
pub struct Observations {
    layouts: Vec<Layout>,
    is_dict: bool,
}

/// An observation's array, and its bytes.
pub type Output<'py> = (Object<'py>, Box<dyn Bytes + 'py>);
pub type Outputs<'py> = Vec<Output<'py>>;

impl Observations {
    pub fn new(batch: &Batch, requested: &Requested) -> PyResult<Self> {
        let (py, rules, games) = (requested.window.py(), batch.rules(), batch.len());
        let layout = |name: &Object| {
            let observation: Observation =
                (name, &requested.window).into_pyobject(py)?.extract()?;
            let dtype = Dtype::for_a_learner(observation, rules);
            let bytes_each = observation.bytes(rules);
            let finals = if batch.restart() == Restart::SameStep { games } else { 0 };
            memory::check(games, bytes_each)?;
            Ok(Layout {
                name: name.clone().unbind(),
                observation,
                element: observation.element(rules),
                dtype,
                shape: [vec![games], observation.shape(rules)].concat(),
                bytes_each,
                finals: memory::zeroed((finals * bytes_each).div_ceil(size_of::<u32>()))?,
            })
        };
        let mask = "action_mask".into_pyobject(py)?.into_any();
        let layouts = requested.names.iter().chain([&mask]).map(layout).collect::<PyResult<_>>()?;
        Ok(Self { layouts, is_dict: requested.is_dict })
    }

    pub fn observations(&self) -> Vec<Observation> {
        self.layouts.iter().map(|layout| layout.observation).collect()
    }

    pub fn layouts(&self, py: Python) -> Vec<(Vec<usize>, Py<PyArrayDescr>)> {
        let layout =
            |layout: &Layout| (layout.shape[1..].to_vec(), (layout.dtype.describe)(py).unbind());
        self.layouts.iter().map(layout).collect()
    }

    /// The arrays of a single environment have no axis for the games.
    pub fn outputs<'py>(
        &self,
        taker: &mut Taker<'_, 'py>,
        is_single: bool,
    ) -> PyResult<Outputs<'py>> {
        let py = taker.py;
        let output = |Layout { dtype, shape, .. }: &Layout| {
            let array = taker.take(|| (dtype.new_array)(py, &shape[usize::from(is_single)..]))?;
            (dtype.borrow)(&array).map(|bytes| (array, bytes))
        };
        self.layouts.iter().map(output).collect()
    }

    /// A new array for the action masks, and its bytes.
    pub fn new_masks<'py>(&self, py: Python<'py>) -> PyResult<Output<'py>> {
        let Layout { dtype, shape, .. } = self.masks();
        let array = (dtype.new_array)(py, shape)?;
        (dtype.borrow)(&array).map(|bytes| (array, bytes))
    }

    pub fn sights<'a>(&'a mut self, outputs: &'a mut Outputs) -> PyResult<Vec<Sight<'a>>> {
        let sight = |(layout, (_, bytes)): (&'a mut Layout, &'a mut Output)| {
            let (bytes, finals) = (bytes.bytes()?, bytemuck::cast_slice_mut(&mut layout.finals));
            let finals = finals.get_mut(..bytes.len()).unwrap_or_default();
            Ok(Sight { observation: layout.observation, element: layout.element, bytes, finals })
        };
        self.layouts.iter_mut().zip(outputs).map(sight).collect()
    }

    /// The observations as the learner gets them, and the action masks.
    pub fn pack<'py>(&self, outputs: Outputs<'py>) -> PyResult<(Object<'py>, Object<'py>)> {
        let masks = outputs[outputs.len() - 1].0.clone();
        let arrays = outputs.into_iter().map(|(array, _)| Ok(array));
        Ok((self.join(masks.py(), arrays)?, masks))
    }

    /// The last observation of each of the `games` that the step restarted.
    pub fn finals<'py>(&self, py: Python<'py>, games: usize) -> PyResult<Vec<Object<'py>>> {
        let rows = |layout: &Layout| {
            let array = (layout.dtype.new_array)(py, &[&[games], &layout.shape[1..]].concat())?;
            let finals = &bytemuck::cast_slice(&layout.finals)[..games * layout.bytes_each];
            (layout.dtype.borrow)(&array)?.bytes()?.copy_from_slice(finals);
            array.try_iter()
        };
        let mut rows = self.asked_for().iter().map(rows).collect::<PyResult<Vec<_>>>()?;
        (0..games).map(|_| self.join(py, rows.iter_mut().filter_map(Iterator::next))).collect()
    }

    /// The last action mask of each game that the step restarted, and then whatever is left over.
    pub fn final_masks(&self) -> impl Iterator<Item = &[u8]> {
        bytemuck::cast_slice(&self.masks().finals).chunks_exact(self.masks().bytes_each)
    }

    pub fn mask_type(&self) -> Dtype {
        self.masks().dtype
    }

    fn masks(&self) -> &Layout {
        &self.layouts[self.layouts.len() - 1]
    }

    fn asked_for(&self) -> &[Layout] {
        &self.layouts[..self.layouts.len() - 1]
    }

    /// The only array, or a dictionary if the observations were given as a list.
    fn join<'py>(
        &self,
        py: Python<'py>,
        mut arrays: impl Iterator<Item = PyResult<Object<'py>>>,
    ) -> PyResult<Object<'py>> {
        if !self.is_dict {
            return arrays.next().expect("there is an array for each observation");
        }
        let joined = PyDict::new(py);
        for (layout, array) in self.asked_for().iter().zip(arrays) {
            joined.set_item(&layout.name, array?)?;
        }
        Ok(joined.into_any())
    }
}
