//! Snake's kernels: which files each is made of, and its pipeline.

use super::constants::constants;
use super::copy::Stage;
use super::plan::Plan;
use super::{GpuEngine, user};
use crate::runtime::Result;
use crate::runtime::gpu::wgsl::{Files, files};
use crate::runtime::gpu::{Pipeline, ShaderSource};
use crate::snake::engine::Output;
use crate::snake::game::Observation;
use crate::snake::policy::Policy;

pub(crate) const FILES: Files = files! { "snake":
    "game" "header" "respawn" "results" "rules" "step" "streams" "vacancies"
    "board/in_place" "board/registers" "walls/levels" "walls/none"
    "kernels/checksum" "kernels/choose" "kernels/copy" "kernels/env_step" "kernels/reset"
    "kernels/rollout" "kernels/step" "kernels/tally"
    "observations/action_mask" "observations/cells" "observations/features" "observations/grid"
    "observations/planes" "observations/positions" "observations/window"
    "policies/cheapest" "policies/greedy" "policies/random" "policies/tour" "policies/view"
};

#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel<'a> {
    Step,
    Reset,
    Checksum,
    Copy(Stage),
    /// With whether the run has a limit on hunger of its own.
    Rollout(&'a Policy, bool),
    Choose(&'a Policy),
    EnvStep(&'a [Output]),
}

impl Kernel<'_> {
    /// Tells apart the kernels of one batch, more cheaply than their sources would.
    pub fn key(self) -> String {
        match self {
            Self::Rollout(Policy::Wgsl(shader), limits) => {
                format!("Wgsl {limits} {}", shader.source)
            }
            Self::Choose(Policy::Wgsl(shader)) => format!("Choose Wgsl {}", shader.source),
            _ => format!("{self:?}"),
        }
    }

    /// Whether it fills a learner's tensors.
    pub fn has_tensors(self) -> bool {
        matches!(self, Self::EnvStep(outputs) if outputs.iter().any(|it| matches!(it, Output::Column(_))))
    }

    /// Its entry point's file, and those of its policy or observations.
    fn files(self) -> Vec<&'static str> {
        match self {
            Self::Step => vec!["snake/kernels/step"],
            Self::Reset => vec!["snake/kernels/reset"],
            Self::Checksum => vec!["snake/kernels/checksum"],
            Self::Rollout(policy, _) => vec!["snake/kernels/rollout", policy_file(policy)],
            Self::Choose(policy) => vec!["snake/kernels/choose", policy_file(policy)],
            Self::Copy(_) => vec!["snake/kernels/copy"],
            Self::EnvStep(outputs) => {
                let observations = outputs.iter().filter_map(|output| output.observation());
                observations.map(observation_file).chain(["snake/kernels/env_step"]).collect()
            }
        }
    }
}

fn policy_file(policy: &Policy) -> &'static str {
    match policy {
        Policy::Random => "snake/policies/random",
        Policy::Greedy => "snake/policies/greedy",
        Policy::Cycle | Policy::Shortcut => "snake/policies/tour",
        Policy::Wgsl(_) | Policy::Rust(_) => "snake/policies/view",
        Policy::Planner => unreachable!("a batch keeps the planner off the gpu backend"),
    }
}

pub(super) fn observation_file(observation: Observation) -> &'static str {
    match observation {
        Observation::Grid => "snake/observations/grid",
        Observation::Planes | Observation::PlaneBytes => "snake/observations/planes",
        Observation::Window(_) => "snake/observations/window",
        Observation::Features => "snake/observations/features",
        Observation::ActionMask => "snake/observations/action_mask",
        Observation::Positions => "snake/observations/positions",
    }
}

/// The whole source of a kernel.
pub(super) fn source(plan: &Plan, own_streams: bool, kernel: Kernel) -> String {
    let mut files = kernel.files();
    files.push(if plan.layout.in_place { "snake/board/in_place" } else { "snake/board/registers" });
    files.push(if plan.rules.has_levels() { "snake/walls/levels" } else { "snake/walls/none" });
    constants(plan, own_streams, kernel).join(FILES, files)
}

impl GpuEngine {
    pub(super) fn pipeline(&self, kernel: Kernel) -> Result<Pipeline> {
        // A CUDA graph keeps its kernel, which must therefore serve both kinds of streams.
        let own_streams = kernel.has_tensors() || !self.setup.streams.are_consecutive();
        let (device, key) = (&self.channel.device, format!("{own_streams} {}", kernel.key()));
        self.channel.pipelines.get(&key, || {
            let text = source(&self.plan, own_streams, kernel);
            match kernel {
                Kernel::Rollout(Policy::Wgsl(shader), _) | Kernel::Choose(Policy::Wgsl(shader)) => {
                    user::build(shader, &self.plan.rules, &text, |module| {
                        device
                            .pipeline(&format!("{text}{key}"), || ShaderSource::Naga(module.into()))
                    })
                }
                _ => device.compile(text),
            }
        })
    }
}
