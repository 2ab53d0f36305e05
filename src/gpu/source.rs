//! Puts a kernel's WGSL together: its constants, its files, and the files that those import.
//!
//! A line `// import common/job: lane` takes a name from a file under `shaders/`. A source with no
//! slash is `constants` or `generated`, or the `kernel`, `board` or `policy` that is picked here.

use super::constants::constants;
use super::copy::Stage;
use super::plan::Plan;
use crate::engine::Output;
use crate::game::Observation;
use crate::policy::Policy;

macro_rules! files {
    ($($name:literal)+) => { &[$(($name, include_str!(concat!("../../shaders/", $name, ".wgsl")))),+] };
}

pub(super) const FILES: &[(&str, &str)] = files! {
    "arena/store" "arena/game" "arena/food" "arena/start" "arena/collisions" "arena/turn"
    "arena/step" "arena/totals" "arena/policy" "arena/rows" "arena/observations/action_mask"
    "arena/observations/planes" "arena/kernels/carry" "arena/kernels/choose"
    "arena/kernels/env_step" "arena/kernels/reset" "arena/kernels/rollout" "arena/kernels/step"
    "common/bits" "common/columns" "common/job" "common/random" "common/sums" "common/table"
    "common/validate_actions"
    "snake/game" "snake/header" "snake/rules" "snake/chores" "snake/vacancies" "snake/step"
    "snake/levels" "snake/results" "snake/observations/cells"
    "snake/board/in_place" "snake/board/registers"
    "snake/kernels/checksum" "snake/kernels/env_step" "snake/kernels/reset" "snake/kernels/rollout"
    "snake/kernels/step" "snake/kernels/tally" "snake/kernels/choose" "snake/kernels/copy"
    "snake/observations/action_mask" "snake/observations/features" "snake/observations/grid"
    "snake/observations/planes" "snake/observations/positions" "snake/observations/window"
    "snake/policies/cheapest" "snake/policies/greedy" "snake/policies/random" "snake/policies/tour"
    "snake/policies/view"
};

#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel<'a> {
    Step,
    Reset,
    Checksum,
    Copy(Stage),
    Rollout(&'a Policy),
    Choose(&'a Policy),
    EnvStep(&'a [Output]),
}

impl Kernel<'_> {
    /// Tells apart the kernels of one batch, more cheaply than their sources would.
    pub fn key(self) -> String {
        match self {
            Self::Rollout(Policy::Wgsl(shader)) => format!("Wgsl {}", shader.source),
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
            Self::Rollout(policy) => vec!["snake/kernels/rollout", policy_file(policy)],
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

/// Each import of a file: where from, and the names.
pub(super) fn imports(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|line| line.strip_prefix("// import ")?.split_once(": "))
}

/// The whole source of a kernel.
pub(super) fn source(plan: &Plan, own_streams: bool, kernel: Kernel) -> String {
    let (source, mut files) = (constants(plan, own_streams, kernel), kernel.files());
    files.push(if plan.layout.in_place { "snake/board/in_place" } else { "snake/board/registers" });
    join(source, files)
}

/// Adds these files to `source`, and all that they import.
pub(crate) fn join(mut source: String, mut files: Vec<&'static str>) -> String {
    let mut joined = Vec::new();
    while let Some(name) = files.pop() {
        if name.contains('/') && !joined.contains(&name) {
            let (_, text) = FILES.iter().find(|file| file.0 == name).expect("the file is listed");
            source += text;
            joined.push(name);
            files.extend(imports(text).map(|(from, _)| from));
        }
    }
    #[cfg(test)]
    super::tests::sabotage(&mut source);
    source
}
