//! The one way to an engine of any game, which keeps its calls in order and safe.

use super::gpu::{
    Adapter, Commands, Device, Home, LearnerSpec, SharedTable, SharedTensors, is_forked,
};
use super::table::Table;
use super::{Error, Result};
use std::sync::Arc;

/// An engine of any game.
pub(crate) trait Held {
    fn device(&self) -> Option<&Arc<Device>> {
        None
    }
}

/// Has an engine write down how it fills its shared table.
type Recorder<E> = Box<dyn Fn(&mut E, &mut Commands) -> Result<()> + Send + Sync>;

/// An engine that is shut off once its device fails, since its games may then be half stepped.
pub(crate) struct Guarded<E: Held + ?Sized> {
    /// `None` only while it is dropped.
    engine: Option<Box<E>>,
    shared: Option<(SharedTable, Recorder<E>)>,
    failure: Option<String>,
}

impl<E: Held + ?Sized> Guarded<E> {
    pub fn new(engine: Box<E>) -> Self {
        Self { engine: Some(engine), shared: None, failure: None }
    }

    pub fn get(&self) -> &E {
        self.engine.as_deref().expect("the engine is there")
    }

    pub fn adapter(&self) -> Option<&Adapter> {
        self.get().device().map(|device| &device.adapter)
    }

    /// The call comes after any steps that a learner has launched, and before its later ones.
    pub fn call<T>(&mut self, work: impl FnOnce(&mut E) -> Result<T>) -> Result<T> {
        self.guard(|engine, shared| {
            let Some((table, record)) = shared else { return work(engine) };
            table.settle()?;
            let result = work(engine);
            // It may have changed a seed or a buffer, and a CUDA graph will not call us again.
            let recorded = table.record(|commands| record(engine, commands));
            result.and_then(|value| recorded.map(|()| value))
        })
    }

    /// Goes on with the engine of `other`, which has the same games on the same device.
    pub fn replace(&mut self, mut other: Self) -> Result<()> {
        std::mem::swap(&mut self.engine, &mut other.engine);
        self.call(|_| Ok(()))
    }

    /// Puts a table in memory that the device shares with `home`, in place of any earlier one.
    pub fn share(
        &mut self,
        table: Table,
        spec: LearnerSpec,
        home: Home,
        record: Recorder<E>,
    ) -> Result<SharedTensors> {
        let table = self.call(|engine| {
            let device = engine.device().ok_or_else(|| {
                Error::Adapter("this backend has no memory on a device to share: use gpu".into())
            })?;
            let mut table = SharedTable::new(device.clone(), table, spec, home)?;
            table.record(|commands| record(engine, commands)).map(|()| table)
        })?;
        Ok(self.shared.insert((table, record)).0.tensors())
    }

    pub fn with_shared(&mut self, work: impl FnOnce(&mut SharedTable) -> Result<()>) -> Result<()> {
        self.guard(|_, shared| match shared {
            Some((table, _)) => work(table),
            None => Err(Error::Input("there are no tensors: call `share` first".into())),
        })
    }

    fn guard<T>(
        &mut self,
        work: impl FnOnce(&mut E, &mut Option<(SharedTable, Recorder<E>)>) -> Result<T>,
    ) -> Result<T> {
        if let Some(failure) = &self.failure {
            return Err(Error::Device(format!(
                "this batch cannot be used since its device failed; make a new one, or load a \
                 snapshot. The failure was: {failure}"
            )));
        }
        let result =
            work(self.engine.as_deref_mut().expect("the engine is there"), &mut self.shared);
        if let Err(Error::Device(failure)) = &result {
            self.failure = Some(failure.clone());
        }
        result
    }
}

impl<E: Held + ?Sized> Drop for Guarded<E> {
    fn drop(&mut self) {
        // Even freeing a buffer can hang in a forked child.
        if self.get().device().is_some() && is_forked() {
            std::mem::forget((self.engine.take(), self.shared.take()));
        }
    }
}
