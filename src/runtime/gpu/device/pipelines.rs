//! Compiled kernels, kept by name.

use super::Pipeline;
use super::open::lock;
use crate::runtime::Result;
use rustc_hash::FxHashMap;
use std::sync::Mutex;

const KEPT: usize = 256;

/// A device keeps one by source, for all its batches. A channel keeps one by a short name, so that
/// a step need not put its source together again.
#[derive(Default)]
pub(crate) struct Pipelines(Mutex<FxHashMap<String, Pipeline>>);

impl Pipelines {
    pub fn get(&self, key: &str, compile: impl FnOnce() -> Result<Pipeline>) -> Result<Pipeline> {
        if let Some(pipeline) = lock(&self.0).get(key) {
            return Ok(pipeline.clone());
        }
        let (pipeline, mut kept) = (compile()?, lock(&self.0));
        if kept.len() == KEPT {
            kept.clear();
        }
        kept.insert(key.into(), pipeline.clone());
        Ok(pipeline)
    }
}
