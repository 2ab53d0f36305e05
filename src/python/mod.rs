//! `viperpit._native`, which does the work of the Python package. The package in
//! `python/viperpit` adds types and documentation.

mod arena;
mod arrays;
mod batch;
mod env;
mod evaluate;
mod leetcode;
mod levels;
mod options;
mod player;
mod run;
mod table;
mod watch;

use crate::runtime::Error;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::ffi::OsString;

#[pymodule(name = "_native")]
mod native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        adapters, arena::NativeArena, arena::functions::advise, arena::functions::arena_facts,
        arena::single_agent::NativeSingleAgent, batch::NativeBatch, decode, env::NativeEnv,
        evaluate::NativeEvaluation, leetcode::NativeGame, main, run::settle, run::summarize,
        table::NativeTable, table::cuda_adapter, watch::watch,
    };

    #[pymodule_export]
    use super::arena::matches::{arena_match, arena_replay};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        let folders: Vec<Bound<PyAny>> = module.py().import("sys")?.getattr("path")?.extract()?;
        crate::runtime::gpu::search_packages(
            folders.iter().filter_map(|it| it.extract().ok()).collect(),
        );
        Ok(())
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(text) | Error::Policy(text) => PyValueError::new_err(text),
            Error::Adapter(text) | Error::Device(text) => PyRuntimeError::new_err(text),
            Error::Memory(text) => PyMemoryError::new_err(text),
            Error::Io(error) => error.into(),
        }
    }
}

/// The adapters of this machine, as JSON.
#[pyfunction]
fn adapters(py: Python) -> String {
    serde_json::json!(py.detach(crate::runtime::gpu::adapters)).to_string()
}

/// The text of a file.
#[pyfunction]
fn decode(bytes: &[u8]) -> String {
    crate::formats::input::decode(bytes)
}

/// Runs the `viperpit` command, and returns its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::main(arguments))
}
