//! The kernels that a batch has compiled.

use super::GpuEngine;
use super::pace::Pace;
use super::source::{self, Kernel};
use super::user;
use crate::device::{Pipeline, ShaderSource};
use crate::error::Result;
use crate::policy::Policy;
use rustc_hash::FxHashMap;

const KEPT: usize = 64;

#[derive(Default)]
pub(super) struct Kernels {
    /// By [`Kernel::key`], and whether the games may have streams of their own.
    pipelines: FxHashMap<(String, bool), Pipeline>,
    pub paces: FxHashMap<String, Pace>,
}

impl GpuEngine {
    pub(super) fn pipeline(&mut self, kernel: Kernel) -> Result<Pipeline> {
        let Kernels { pipelines, paces } = &mut self.kernels;
        // A CUDA graph keeps its kernel, which must therefore serve both kinds of streams.
        let key = (kernel.key(), kernel.has_tensors() || !self.setup.streams.are_consecutive());
        if let Some(pipeline) = pipelines.get(&key) {
            return Ok(pipeline.clone());
        }
        let text = source::source(&self.plan, key.1, kernel);
        let (device, whole) = (&*self.channel.device, format!("{text}{}", key.0));
        let pipeline = match kernel {
            Kernel::Rollout(Policy::Wgsl(shader)) | Kernel::Choose(Policy::Wgsl(shader)) => {
                user::build(shader, &self.plan.rules, &text, |module| {
                    device.pipeline(&whole, || ShaderSource::Naga(module.into()))
                })?
            }
            _ => device.pipeline(&whole, || ShaderSource::Wgsl(text))?,
        };
        if pipelines.len() == KEPT {
            pipelines.clear();
            paces.clear();
        }
        pipelines.insert(key, pipeline.clone());
        Ok(pipeline)
    }
}
