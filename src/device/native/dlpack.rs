//! Hands a tensor's bytes to Python by DLPack. The layout is that of `dlpack.h`.

use crate::device::{Home, Tensor};
use pyo3::{Bound, PyAny, PyResult, Python, ffi};
use std::ffi::CStr;

const UNUSED: &CStr = c"dltensor";

/// The kind of value, its bits and its lanes.
#[repr(C)]
struct DataType(u8, u8, u16);

/// A `DLManagedTensor`, and behind it what that points to.
#[repr(C)]
struct Managed {
    data: usize,
    /// The kind of device, and its number.
    device: [i32; 2],
    dimensions: i32,
    dtype: DataType,
    shape: *const i64,
    strides: *const i64,
    byte_offset: u64,
    context: usize,
    deleter: unsafe extern "C" fn(*mut Managed),
    length_and_stride: [i64; 2],
    _owner: Tensor,
}

unsafe extern "C" fn delete(managed: *mut Managed) {
    // SAFETY: DLPack calls this once, with the pointer that `capsule` made.
    drop(unsafe { Box::from_raw(managed) });
}

/// A consumer renames the capsule, and then calls the deleter itself.
unsafe extern "C" fn delete_if_unused(capsule: *mut ffi::PyObject) {
    // SAFETY: Python calls this with the capsule, and holds its lock.
    unsafe {
        if ffi::PyCapsule_IsValid(capsule, UNUSED.as_ptr()) == 1 {
            delete(ffi::PyCapsule_GetPointer(capsule, UNUSED.as_ptr()).cast());
        }
    }
}

/// The tensor as a vector of bytes, which keeps its memory alive.
pub fn capsule(py: Python<'_>, tensor: Tensor) -> PyResult<Bound<'_, PyAny>> {
    let managed = Box::into_raw(Box::new(Managed {
        data: tensor.address() as usize,
        device: match tensor.home() {
            Home::Host => [1, 0],
            Home::Cuda(number) => [2, number as i32],
        },
        dimensions: 1,
        dtype: DataType(1, 8, 1),
        shape: std::ptr::null(),
        strides: std::ptr::null(),
        byte_offset: 0,
        context: 0,
        deleter: delete,
        length_and_stride: [tensor.bytes() as i64, 1],
        _owner: tensor,
    }));
    // SAFETY: the box stays where it is until it is deleted, and the name is static.
    unsafe {
        (*managed).shape = &raw const (*managed).length_and_stride[0];
        (*managed).strides = &raw const (*managed).length_and_stride[1];
        let capsule = ffi::PyCapsule_New(managed.cast(), UNUSED.as_ptr(), Some(delete_if_unused));
        Bound::from_owned_ptr_or_err(py, capsule).inspect_err(|_| delete(managed))
    }
}
