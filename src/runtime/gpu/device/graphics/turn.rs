//! Takes turns at OpenGL. It has one context, and wgpu panics if it waits long for that, also to
//! free an object.

use crate::runtime::gpu::device::open::lock;
use std::cell::Cell;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard};

static CONTEXT: Mutex<()> = Mutex::new(());

thread_local! {
    static HAS_TURN: Cell<bool> = const { Cell::new(false) };
}

pub(super) struct Turn {
    _context: MutexGuard<'static, ()>,
}

impl Turn {
    /// Waits for the context, unless this thread has it already or the API is another.
    pub fn take(is_opengl: bool) -> Option<Self> {
        (is_opengl && !HAS_TURN.replace(true)).then(|| Self { _context: lock(&CONTEXT) })
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        HAS_TURN.set(false);
    }
}

/// An object of wgpu's that takes a turn to be freed.
#[derive(PartialEq)]
pub(crate) struct FreedInTurn<T> {
    /// `None` only while it is dropped.
    object: Option<T>,
    is_opengl: bool,
}

impl<T> FreedInTurn<T> {
    pub fn new(object: T, is_opengl: bool) -> Arc<Self> {
        Arc::new(Self { object: Some(object), is_opengl })
    }
}

impl<T> Deref for FreedInTurn<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.object.as_ref().expect("the object is there")
    }
}

impl<T> Drop for FreedInTurn<T> {
    fn drop(&mut self) {
        let _turn = Turn::take(self.is_opengl);
        self.object = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Witness<'a>(&'a Cell<Option<bool>>);

    impl Drop for Witness<'_> {
        fn drop(&mut self) {
            self.0.set(Some(HAS_TURN.get() && CONTEXT.try_lock().is_err()));
        }
    }

    fn is_freed_in_turn(is_opengl: bool) -> bool {
        let seen = Cell::new(None);
        drop(FreedInTurn::new(Witness(&seen), is_opengl));
        seen.get().unwrap()
    }

    #[test]
    fn only_an_object_of_opengl_takes_a_turn_to_be_freed() {
        assert_eq!([true, false].map(is_freed_in_turn), [true, false]);
    }

    #[test]
    fn a_thread_that_frees_an_object_during_its_turn_keeps_the_turn() {
        let _turn = Turn::take(true);
        assert!(is_freed_in_turn(true) && HAS_TURN.get());
    }
}
