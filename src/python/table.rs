//! A learner's table, of either game. `viperpit._table` makes arrays of it, and `viperpit._tensors`
//! tensors.

use super::arrays::{ActionArray, Object};
use super::batch::lock;
use crate::runtime::gpu::dlpack::capsule;
use crate::runtime::gpu::{Adapter, CudaStream, Home, SharedTensors};
use crate::runtime::table::Order;
use crate::runtime::{Error, Result, Tabular};
use numpy::PyReadwriteArrayDyn;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::sync::{Arc, Mutex};

/// A column's name, shape and type, and whether only a step writes it.
type Field = (String, Vec<usize>, String, bool);

pub(crate) trait HoldsTable: Send {
    fn tabular(&mut self) -> &mut dyn Tabular;
}

#[pyclass(name = "Table", module = "viperpit._native", frozen)]
pub struct NativeTable(pub(crate) Arc<Mutex<dyn HoldsTable>>);

impl NativeTable {
    /// Does `work` while other Python threads run.
    fn detached<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut dyn Tabular) -> T + Send,
    ) -> PyResult<T> {
        let mut holder = lock(&self.0)?;
        let games = holder.tabular();
        Ok(py.detach(|| work(games)))
    }
}

#[pymethods]
impl NativeTable {
    fn fields(&self) -> PyResult<Vec<Field>> {
        let table = lock(&self.0)?.tabular().table();
        let fields = table.fields.into_iter().map(|field| {
            let shape = [vec![table.games], field.shape].concat();
            (field.name, shape, field.dtype.to_string(), field.is_result)
        });
        Ok(fields.collect())
    }

    fn fill(
        &self,
        py: Python,
        order: Order,
        given: ActionArray,
        mut columns: Vec<PyReadwriteArrayDyn<u8>>,
    ) -> PyResult<()> {
        let given =
            given.narrow(|action, at| Ok((lock(&self.0)?.tabular().spec().refusal)(action, at)))?;
        let columns = columns.iter_mut().map(|column| column.as_slice_mut());
        let mut columns = columns.collect::<Result<Vec<_>, _>>()?;
        Ok(self.detached(py, |games| games.fill(order, &given, &mut columns))??)
    }

    /// The capsules of the actions, of the mask and of each column, or why there can be none.
    fn share<'py>(&self, py: Python<'py>, cuda: Option<u32>) -> PyResult<Object<'py>> {
        let home = cuda.map_or(Home::Host, Home::Cuda);
        let SharedTensors { actions, mask, columns } =
            match self.detached(py, |games| games.share_table(home))? {
                Err(Error::Adapter(why)) => return why.into_bound_py_any(py),
                shared => shared?,
            };
        let all = [actions, mask].into_iter().chain(columns);
        all.map(capsule).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
    }

    fn run(&self, py: Python, order: Order) -> PyResult<()> {
        Ok(self.detached(py, |games| games.with_shared(&mut |table| table.run(order)))??)
    }

    /// The package vouches for the stream, and for the address of the actions.
    fn launch(
        &self,
        py: Python,
        order: Order,
        stream: usize,
        actions: Option<u64>,
    ) -> PyResult<()> {
        let stream = CudaStream(stream);
        Ok(self.detached(py, |games| {
            games.with_shared(&mut |table| table.launch(order, stream, actions))
        })??)
    }

    fn settle(&self, py: Python) -> PyResult<()> {
        Ok(self.detached(py, |games| games.with_shared(&mut |table| table.settle()))??)
    }
}

impl FromPyObject<'_, '_> for Order {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        name.extract::<&str>()?.parse().map_err(|_| PyValueError::new_err("there is no such order"))
    }
}

/// The index of the adapter that is CUDA's device of this number.
#[pyfunction]
pub fn cuda_adapter(py: Python, number: u32) -> PyResult<usize> {
    Ok(py.detach(|| Adapter::for_cuda(number))?.index)
}
