//! An environment's tensors, as DLPack capsules.

use super::Learner;
use crate::device::{Adapter, Home, Tensor, dlpack::capsule};
use crate::engine::Column;
use crate::error::Error;
use crate::python::arrays::Object;
use pyo3::prelude::*;
use strum::VariantArray;

/// The index of the adapter that is CUDA's device of this number.
#[pyfunction]
pub fn cuda_adapter(py: Python, number: u32) -> PyResult<usize> {
    Ok(py.detach(|| Adapter::for_cuda(number))?.index)
}

/// The columns by name, the observations and the final observations, or why there can be none.
pub(super) fn share<'py>(
    py: Python<'py>,
    learner: &mut Learner,
    cuda: Option<u32>,
) -> PyResult<Object<'py>> {
    let (env, observations) = (&mut learner.env, learner.panes.observations());
    let tensors = match py.detach(|| env.share(&observations, cuda.map_or(Home::Host, Home::Cuda)))
    {
        Err(Error::Adapter(why)) => return Ok(why.into_pyobject(py)?.into_any()),
        shared => shared?,
    };
    let named =
        |&column: &Column| Ok((column.to_string(), capsule(py, tensors.column(column).clone())?));
    let columns = Column::VARIANTS.iter().map(named).collect::<PyResult<Vec<_>>>()?;
    let all = |list: Vec<Tensor>| {
        list.into_iter().map(|one| capsule(py, one)).collect::<PyResult<Vec<_>>>()
    };
    Ok((columns, all(tensors.observations)?, all(tensors.final_observations)?)
        .into_pyobject(py)?
        .into_any())
}
