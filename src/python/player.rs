//! Whoever plays in `evaluate`, `compare` and `watch`.

use super::arrays::{ActionArray, Dtype};
use crate::snake::env::Rows;
use crate::snake::game::Observation;
use crate::snake::policy::Policy;
use pyo3::prelude::*;

pub enum Player {
    Policy(Policy),
    Function(Function),
}

/// It is called with a list of arrays, one for each observation.
pub struct Function {
    call: Py<PyAny>,
    observations: Vec<Observation>,
}

/// A policy, or a function and what it sees.
impl FromPyObject<'_, '_> for Player {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        if object.get_item(0).is_ok_and(|first| first.is_callable()) {
            let (call, observations) = object.extract()?;
            return Ok(Self::Function(Function { call, observations }));
        }
        object.extract().map(Self::Policy)
    }
}

impl Function {
    pub fn choose(&self, mut rows: Rows) -> PyResult<Vec<u8>> {
        Python::attach(|py| {
            let mut arrays = Vec::new();
            for &observation in &self.observations {
                let rules = rows.batch.rules();
                let dtype = Dtype::for_a_learner(observation, rules);
                let shape = [vec![rows.count()], observation.shape(rules)].concat();
                crate::runtime::memory::check(rows.count(), observation.bytes(rules))?;
                let array = (dtype.new_array)(py, &shape)?;
                let mut borrowed = (dtype.borrow)(&array)?;
                let bytes = borrowed.bytes()?;
                py.detach(|| rows.observe(observation, bytes))?;
                arrays.push(array);
            }
            let actions: ActionArray = self.call.bind(py).call1((arrays,))?.extract()?;
            actions.to_bytes_for(rows.batch.rules(), rows.indices)
        })
    }
}
