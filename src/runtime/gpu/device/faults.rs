//! Lets a test make the device go wrong, for its own thread alone.

use super::find::Handle;
use super::graphics::Gpu;
use super::{Adapter, Device};
use std::cell::{Cell, RefCell};
use std::sync::Arc;

thread_local! {
    /// How many submissions run before one is dropped. It is `None` again once that has happened.
    pub(crate) static DROP_AFTER: Cell<Option<usize>> = const { Cell::new(None) };
    /// The bytes of storage that can still be allocated.
    pub(crate) static FREE_BYTES: Cell<usize> = const { Cell::new(usize::MAX) };
    static WANTS_OWN_DEVICE: Cell<bool> = const { Cell::new(false) };
    static OWN_DEVICE: RefCell<Option<(Arc<Device>, Arc<Gpu>)>> = const { RefCell::new(None) };
}

pub(super) fn drops_submission() -> bool {
    DROP_AFTER.replace(DROP_AFTER.get().and_then(|after| after.checked_sub(1))) == Some(0)
}

pub(super) fn allocates(bytes: usize) -> bool {
    FREE_BYTES.get().checked_sub(bytes).map(|left| FREE_BYTES.set(left)).is_some()
}

/// From now on, this thread gets a new device of its own, with only the downlevel limits.
pub(crate) fn use_own_device() {
    WANTS_OWN_DEVICE.set(true);
}

pub(super) fn own_device(adapter: &Adapter, handle: &Handle) -> Option<Arc<Device>> {
    if let (true, Handle::Wgpu(handle)) = (WANTS_OWN_DEVICE.take(), handle) {
        let gpu = Arc::new(Gpu::open(adapter, handle, wgpu::Limits::downlevel_defaults()).unwrap());
        assert!(gpu.device.limits().check_limits(&wgpu::Limits::downlevel_defaults()));
        assert!((gpu.device.features() - wgpu::Features::CORE_FEATURES_AND_LIMITS).is_empty());
        OWN_DEVICE.set(Some((Device::new(adapter, gpu.clone()), gpu)));
    }
    OWN_DEVICE.with_borrow(|own| own.as_ref().map(|(device, _)| device.clone()))
}

/// Destroys the thread's own device, and goes back to the shared one.
pub(crate) fn lose_own_device() {
    OWN_DEVICE.take().inspect(|(_, gpu)| gpu.device.destroy());
}

thread_local! {
    /// Text to find and to put in its place, in every shader that this thread compiles.
    pub static SABOTAGE: Cell<Option<(&'static str, &'static str)>> = const { Cell::new(None) };
}

pub fn sabotage(source: &mut String) {
    if let Some((find, replacement)) = SABOTAGE.get() {
        *source = source.replace(find, replacement);
    }
}
