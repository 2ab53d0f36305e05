//! Tests that reach inside the backend: to break it on purpose, and to read its shaders.

mod faults;
mod fxc;
mod translation;

use super::device::Device;
use crate::error::Result;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

thread_local! {
    /// Text to find and to put in its place, in every shader that this thread compiles.
    static SABOTAGE: Cell<Option<(&'static str, &'static str)>> = const { Cell::new(None) };
    /// The limits of a device that this thread wants for itself, and that device once it is open.
    static OWN_LIMITS: RefCell<Option<wgpu::Limits>> = const { RefCell::new(None) };
    static OWN_DEVICE: RefCell<Option<Arc<Device>>> = const { RefCell::new(None) };
}

pub(super) fn sabotage(source: &mut String) {
    if let Some((find, replacement)) = SABOTAGE.get() {
        *source = source.replace(find, replacement);
    }
}

pub(super) fn own_device(
    open: impl FnOnce(wgpu::Limits) -> Result<Arc<Device>>,
) -> Option<Result<Arc<Device>>> {
    if let Some(limits) = OWN_LIMITS.take() {
        OWN_DEVICE.set(Some(open(limits).unwrap()));
    }
    OWN_DEVICE.with_borrow(Clone::clone).map(Ok)
}
