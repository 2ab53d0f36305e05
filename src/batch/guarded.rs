//! Keeps a batch away from an engine that can no longer be trusted.

use crate::engine::Engine;
use crate::error::{Error, Result};

/// An engine of either game.
pub(crate) trait Held {
    /// Whether it belongs to the parent of this process.
    fn is_orphaned(&self) -> bool;
}

impl Held for dyn Engine {
    fn is_orphaned(&self) -> bool {
        Engine::is_orphaned(self)
    }
}

/// An engine that is shut off once its device fails, since its games may then be half stepped.
pub(crate) struct Guarded<E: Held + ?Sized = dyn Engine> {
    /// `None` only while it is dropped.
    engine: Option<Box<E>>,
    failure: Option<String>,
}

impl<E: Held + ?Sized> Guarded<E> {
    pub fn new(engine: Box<E>) -> Self {
        Self { engine: Some(engine), failure: None }
    }

    pub fn get(&self) -> &E {
        self.engine.as_deref().expect("the engine is there")
    }

    pub fn call<T>(&mut self, work: impl FnOnce(&mut E) -> Result<T>) -> Result<T> {
        if let Some(failure) = &self.failure {
            return Err(Error::Device(format!(
                "this batch cannot be used since its device failed; make a new one, or load a \
                 snapshot. The failure was: {failure}"
            )));
        }
        let result = work(self.engine.as_deref_mut().expect("the engine is there"));
        if let Err(Error::Device(failure)) = &result {
            self.failure = Some(failure.clone());
        }
        result
    }
}

impl<E: Held + ?Sized> Drop for Guarded<E> {
    fn drop(&mut self) {
        // Even freeing a buffer can hang in a forked child.
        std::mem::forget(self.engine.take_if(|engine| engine.is_orphaned()));
    }
}
