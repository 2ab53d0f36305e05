//! The kernels that a batch has compiled.

use super::GpuEngine;
use super::pace::Pace;
use super::source::{self, Kernel};
use crate::device::{Pipeline, ShaderSource};
use crate::error::Result;
use crate::policy::Policy;
use crate::random::Streams;
use rustc_hash::FxHashMap;

const KEPT: usize = 64;

#[derive(Default)]
pub(super) struct Kernels {
    /// By [`Kernel::key`], and whether the games have streams of their own.
    pipelines: FxHashMap<(String, bool), Pipeline>,
    pub paces: FxHashMap<String, Pace>,
}

impl GpuEngine {
    pub(super) fn pipeline(&mut self, kernel: Kernel) -> Result<Pipeline> {
        let Kernels { pipelines, paces } = &mut self.kernels;
        let key = (kernel.key(), matches!(self.setup.streams, Streams::Each(_)));
        if let Some(pipeline) = pipelines.get(&key) {
            return Ok(pipeline.clone());
        }
        let text = source::source(&self.plan, key.1, kernel);
        let pipeline = self.channel.device.pipeline(&format!("{text}{}", key.0), || {
            Ok(match kernel {
                Kernel::Rollout(Policy::Wgsl(shader)) => {
                    ShaderSource::Wgsl(super::user::link(shader, &text)?.into())
                }
                _ => ShaderSource::Wgsl(text.clone().into()),
            })
        })?;
        if pipelines.len() == KEPT {
            pipelines.clear();
            paces.clear();
        }
        pipelines.insert(key, pipeline.clone());
        Ok(pipeline)
    }
}
