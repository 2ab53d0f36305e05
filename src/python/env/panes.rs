//! An environment's observations, as NumPy arrays.

use super::Wishes;
use super::shelf::Taker;
use crate::batch::Batch;
use crate::env::Sight;
use crate::game::{Element, Observation, Restart};
use crate::memory;
use crate::python::arrays::{Bytes, Object, borrow_bytes, dtype, empty};
use numpy::PyArrayDescr;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

/// One observation.
struct Pane {
    name: Py<PyAny>,
    observation: Observation,
    element: Element,
    dtype: Py<PyAny>,
    /// The shape and the bytes for one game.
    each: (Vec<usize>, usize),
    /// The shapes for all games and for one, made once since they are dear.
    shapes: [Py<PyAny>; 2],
    /// The last observations of the games that a step restarted. Words align any value.
    finals: Vec<u32>,
}

impl Pane {
    /// The array of a single environment has no axis for the games.
    fn new_array<'py>(&self, py: Python<'py>, is_single: bool) -> PyResult<Object<'py>> {
        empty(self.shapes[usize::from(is_single)].bind(py), self.dtype.bind(py))
    }
}

/// The observations that were asked for, and then the action mask.
pub struct Panes {
    panes: Vec<Pane>,
    is_dict: bool,
}

/// An array for each pane, and its bytes.
pub type Outputs<'py> = Vec<(Object<'py>, Bytes<'py>)>;

impl Panes {
    pub fn new(batch: &Batch, wishes: &Wishes) -> PyResult<Self> {
        let (py, rules, games) = (wishes.window.py(), batch.rules(), batch.len());
        let pane = |name: &Object| {
            let observation: Observation = (name, &wishes.window).into_pyobject(py)?.extract()?;
            let each = (observation.shape(rules), observation.bytes(rules));
            // Gymnasium's masked sampling takes no other type.
            let is_signed = observation == Observation::ActionMask && wishes.version > 0;
            let dtype = if is_signed { "int8" } else { dtype(observation, rules) };
            let finals = if batch.restart() == Restart::SameStep { games } else { 0 };
            memory::check(games + finals, each.1)?;
            Ok(Pane {
                name: name.clone().unbind(),
                observation,
                element: observation.element(rules),
                dtype: PyArrayDescr::new(py, dtype)?.into_any().unbind(),
                shapes: [
                    shape(py, Some(games), &each.0)?.unbind(),
                    shape(py, None, &each.0)?.unbind(),
                ],
                finals: memory::zeroed((finals * each.1).div_ceil(size_of::<u32>()))?,
                each,
            })
        };
        let mask = "action_mask".into_pyobject(py)?.into_any();
        let panes = wishes.names.iter().chain([&mask]).map(pane).collect::<PyResult<_>>()?;
        Ok(Self { panes, is_dict: wishes.is_dict })
    }

    pub fn layouts(&self, py: Python) -> Vec<(Vec<usize>, Py<PyAny>)> {
        self.panes.iter().map(|pane| (pane.each.0.clone(), pane.dtype.clone_ref(py))).collect()
    }

    pub fn outputs<'py>(
        &self,
        taker: &mut Taker<'_, 'py>,
        is_single: bool,
    ) -> PyResult<Outputs<'py>> {
        let py = taker.py;
        let output = |pane: &Pane| {
            let array = taker.take(|| pane.new_array(py, is_single))?;
            borrow_bytes(&array).map(|bytes| (array, bytes))
        };
        self.panes.iter().map(output).collect()
    }

    pub fn new_masks<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.masks().new_array(py, false)
    }

    pub fn sights<'a>(&'a mut self, outputs: &'a mut Outputs) -> PyResult<Vec<Sight<'a>>> {
        let sight = |(pane, (_, bytes)): (&'a mut Pane, &'a mut (_, Bytes))| {
            let (bytes, finals) =
                (bytes.as_slice_mut()?, bytemuck::cast_slice_mut(&mut pane.finals));
            let finals = finals.get_mut(..bytes.len()).unwrap_or_default();
            Ok(Sight { observation: pane.observation, element: pane.element, bytes, finals })
        };
        self.panes.iter_mut().zip(outputs).map(sight).collect()
    }

    /// The observations as the learner gets them, and the action masks.
    pub fn pack<'py>(&self, outputs: Outputs<'py>) -> PyResult<(Object<'py>, Object<'py>)> {
        let masks = outputs[outputs.len() - 1].0.clone();
        let arrays = outputs.into_iter().map(|(array, _)| Ok(array));
        Ok((self.join(masks.py(), arrays)?, masks))
    }

    /// The last observation of each of the `games` that the step restarted.
    pub fn finals<'py>(&self, py: Python<'py>, games: usize) -> PyResult<Vec<Object<'py>>> {
        let rows = |pane: &Pane| {
            let array = empty(&shape(py, Some(games), &pane.each.0)?, pane.dtype.bind(py))?;
            let finals = &bytemuck::cast_slice(&pane.finals)[..games * pane.each.1];
            borrow_bytes(&array)?.as_slice_mut()?.copy_from_slice(finals);
            array.try_iter()
        };
        let mut rows = self.asked_for().iter().map(rows).collect::<PyResult<Vec<_>>>()?;
        (0..games).map(|_| self.join(py, rows.iter_mut().filter_map(Iterator::next))).collect()
    }

    /// The last action mask of each game that the step restarted, and then whatever is left over.
    pub fn final_masks(&self) -> impl Iterator<Item = &[u8]> {
        bytemuck::cast_slice(&self.masks().finals).chunks_exact(self.masks().each.1)
    }

    fn masks(&self) -> &Pane {
        &self.panes[self.panes.len() - 1]
    }

    fn asked_for(&self) -> &[Pane] {
        &self.panes[..self.panes.len() - 1]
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
        for (pane, array) in self.asked_for().iter().zip(arrays) {
            joined.set_item(&pane.name, array?)?;
        }
        Ok(joined.into_any())
    }
}

fn shape<'py>(py: Python<'py>, games: Option<usize>, each: &[usize]) -> PyResult<Object<'py>> {
    Ok(PyTuple::new(py, [games.as_slice(), each].concat())?.into_any())
}
