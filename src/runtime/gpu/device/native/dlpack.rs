//! Hands a tensor to Python, in DLPack's versioned capsule.

use crate::runtime::gpu::device::{Home, Tensor};
use crate::runtime::table::DataType;
use dlpark::ffi::{DLDataType, DLDevice};
use dlpark::{metadata::Dynamic, versioned::Dlpack};
use pyo3::PyResult;
use pyo3::exceptions::PyValueError;

/// It keeps the tensor's memory alive.
pub fn capsule(tensor: Tensor) -> PyResult<Dlpack> {
    let data = std::ptr::with_exposed_provenance_mut(tensor.address() as usize);
    let device = match tensor.home() {
        Home::Host => DLDevice::CPU,
        Home::Cuda(number) => DLDevice::cuda(number as i32),
    };
    let dtype = match tensor.dtype() {
        DataType::Bool => DLDataType::BOOL,
        DataType::U8 => DLDataType::U8,
        DataType::I8 => DLDataType::I8,
        DataType::I16 => DLDataType::I16,
        DataType::I32 => DLDataType::I32,
        DataType::I64 => DLDataType::I64,
        DataType::F32 => DLDataType::F32,
    };
    let described = Dynamic::compact(tensor.shape().to_vec()).initialize(Box::new(tensor));
    let mut described = described.map_err(|error| PyValueError::new_err(error.to_string()))?;
    described.set_data(data).set_device(device).set_dtype(dtype);
    // SAFETY: the memory is dense, has this type and shape, and lives as long as the boxed tensor.
    Ok(unsafe { described.finish() })
}
