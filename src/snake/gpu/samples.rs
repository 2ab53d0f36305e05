//! Every kind of kernel under many rules, for the tests that translate them.

use super::copy::Stage;
use super::plan::{MAX_WALKED_AREA, Plan};
use super::source::{Kernel, source};
use super::user;
use crate::runtime::{Storage, Tuning};
use crate::snake::engine::{Column, Output};
use crate::snake::game::{Food, Observation, Rules};
use crate::snake::policy::{Policy, Shader};
use crate::snake::verify::cases;
use crate::tests::parse;
use naga::Module;
use strum::{IntoEnumIterator, VariantArray};

pub(crate) fn plans() -> Vec<Plan> {
    let side = Rules::MAX_SIDE;
    let extremes = [
        Rules { length: side, max_hunger: Some(u32::MAX), ..Rules::torus().with_size(side, side) },
        Rules { food: Food::Random(side * side - 1), ..Rules::classic().with_size(side, side) },
        Rules::classic().with_size(128, 128),
        Rules::classic().with_size(1, side),
    ];
    let in_place = Tuning { storage: Some(Storage::InPlace), ..Tuning::default() };
    let plan = |rules: Rules| Plan::new(rules.into(), &Tuning::default()).unwrap();
    let plans = cases::rules().into_iter().chain(extremes).map(plan);
    plans.chain(Plan::new(Rules::torus().into(), &in_place)).collect()
}

/// Every kind of kernel under a plan: its name, its module and, unless it is linked, its text.
pub(crate) fn kernels(plan: &Plan, own_streams: bool) -> Vec<(String, Module, Option<String>)> {
    let own = Shader::new("own", include_str!("../../../examples/evolve.wgsl"));
    let policies = Vec::from_iter(Policy::portable().chain([Policy::Wgsl(own)]));
    let windows = [1, Observation::MAX_WINDOW].map(Observation::Window);
    let observations = Observation::iter().filter(|kind| kind.validate().is_ok()).chain(windows);
    let mut tables = Vec::from_iter(observations.map(|it| vec![Output::Observation(it)]));
    let columns = Column::VARIANTS[1..].iter().copied().map(Output::Column);
    let now = [Output::Observation(Observation::Grid), Output::Levels];
    let finals = [Output::Ended, Output::Final(Observation::Grid), Output::FinalLevels];
    tables.push(now.into_iter().chain(columns).chain(finals).collect());
    tables.push(vec![Output::Observation(Observation::Features), Output::Outcomes]);
    let mut kernels = vec![Kernel::Step, Kernel::Reset];
    kernels.extend(policies.iter().map(|policy| Kernel::Rollout(policy, true)));
    // The policies' own files are the rollout's, so the first and the last stand for all.
    kernels.extend(policies.iter().step_by(policies.len() - 1).map(Kernel::Choose));
    kernels.extend(Stage::VARIANTS.iter().copied().map(Kernel::Copy));
    if plan.rules.area() <= MAX_WALKED_AREA {
        kernels.extend(tables.iter().map(|it| Kernel::EnvStep(it)).chain([Kernel::Checksum]));
    }
    let make = |kernel| {
        let text = source(plan, own_streams, kernel);
        match kernel {
            Kernel::Rollout(Policy::Wgsl(shader), _) | Kernel::Choose(Policy::Wgsl(shader)) => {
                let name = if let Kernel::Choose(_) = kernel { "Choose" } else { "Rollout" };
                let module = user::build(shader, &plan.rules, &text, Ok).unwrap();
                (format!("{name}(Wgsl)"), module, None)
            }
            Kernel::EnvStep(outputs) => {
                (format!("EnvStep({}, {:?})", outputs.len(), outputs[0]), parse(&text), Some(text))
            }
            _ => (kernel.key(), parse(&text), Some(text)),
        }
    };
    kernels.into_iter().map(make).collect()
}
