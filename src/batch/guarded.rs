//! Keeps a batch away from an engine that can no longer be trusted.

use crate::engine::Engine;
use crate::error::{Error, Result};

/// An engine that is shut off once its device fails, since its games may then be half stepped.
pub(crate) struct Guarded {
    /// `None` only while it is dropped.
    engine: Option<Box<dyn Engine>>,
    failure: Option<String>,
}

impl Guarded {
    pub fn new(engine: Box<dyn Engine>) -> Self {
        Self { engine: Some(engine), failure: None }
    }

    pub fn get(&self) -> &dyn Engine {
        self.engine.as_deref().expect("the engine is there")
    }

    pub fn call<T>(&mut self, work: impl FnOnce(&mut dyn Engine) -> Result<T>) -> Result<T> {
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

impl Drop for Guarded {
    fn drop(&mut self) {
        // Even freeing a buffer can hang in a forked child.
        std::mem::forget(self.engine.take_if(|engine| engine.is_orphaned()));
    }
}
