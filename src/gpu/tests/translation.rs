//! Every shader translates for the back ends that cannot be run here.

use super::fxc;
use crate::engine::{Column, Output, Storage, Tuning};
use crate::game::{Food, Observation, Rules};
use crate::gpu::copy::Stage;
use crate::gpu::job::{Job, Report};
use crate::gpu::plan::{MAX_WALKED_AREA, Plan};
use crate::gpu::source::{Kernel, source};
use crate::gpu::user;
use crate::policy::{Policy, Shader};
use crate::verify;
use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, TypeInner};
use rayon::prelude::*;
use std::mem::offset_of;
use strum::{IntoEnumIterator, VariantArray};

fn parse(source: &str) -> Module {
    naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
}

/// With no capability, naga also refuses 64-bit integers and subgroups.
pub(super) fn validate(module: &Module) -> ModuleInfo {
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module).unwrap()
}

pub(super) fn plans() -> Vec<Plan> {
    let side = Rules::MAX_SIDE;
    let extremes = [
        Rules { length: side, max_hunger: Some(u32::MAX), ..Rules::torus().with_size(side, side) },
        Rules { food: Food::Random(side * side - 1), ..Rules::classic().with_size(side, side) },
        Rules::classic().with_size(128, 128),
        Rules::classic().with_size(1, side),
    ];
    let in_place = Tuning { storage: Some(Storage::InPlace), ..Tuning::default() };
    let plan = |rules: Rules| Plan::new(rules.into(), &Tuning::default()).unwrap();
    let plans = verify::rules().into_iter().chain(extremes).map(plan);
    plans.chain(Plan::new(Rules::torus().into(), &in_place)).collect()
}

/// Every kind of kernel under a plan: its name, its module and, unless it is linked, its text.
pub(super) fn kernels(plan: &Plan, own_streams: bool) -> Vec<(String, Module, Option<String>)> {
    let own = Shader::new("own", include_str!("../../../examples/evolve.wgsl"));
    let policies = Vec::from_iter(Policy::portable().chain([Policy::Wgsl(own)]));
    let windows = [1, Observation::MAX_WINDOW].map(Observation::Window);
    let observations = Observation::iter().filter(|kind| kind.validate().is_ok()).chain(windows);
    let mut tables = Vec::from_iter(observations.map(|it| vec![Output::Observation(it)]));
    let columns = Column::VARIANTS[1..].iter().copied().map(Output::Column);
    let finals = [Output::Ended, Output::Final(Observation::Grid)];
    tables.push(
        [Output::Observation(Observation::Grid)].into_iter().chain(columns).chain(finals).collect(),
    );
    tables.push(vec![Output::Observation(Observation::Features), Output::Outcomes]);
    let mut kernels = vec![Kernel::Step, Kernel::Reset];
    kernels.extend(policies.iter().map(Kernel::Rollout));
    // The policies' own files are the rollout's, so the first and the last stand for all.
    kernels.extend(policies.iter().step_by(policies.len() - 1).map(Kernel::Choose));
    kernels.extend(Stage::VARIANTS.iter().copied().map(Kernel::Copy));
    if plan.rules.area() <= MAX_WALKED_AREA {
        kernels.extend(tables.iter().map(|it| Kernel::EnvStep(it)).chain([Kernel::Checksum]));
    }
    let make = |kernel| {
        let text = source(plan, own_streams, kernel);
        match kernel {
            Kernel::Rollout(Policy::Wgsl(shader)) | Kernel::Choose(Policy::Wgsl(shader)) => {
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

/// The same of an arena, for boards of each kind.
pub(super) fn arena_kernels() -> Vec<(String, Module, Option<String>)> {
    crate::arena::samples()
        .into_iter()
        .chain([("validate-actions".into(), crate::gpu::shared_table::validate_actions(4))])
        .map(|(name, text)| (name, parse(&text), Some(text)))
        .collect()
}

fn translate(module: Module) {
    let info = validate(&module);
    assert_eq!(fxc::objection(&module), None);
    let options = msl::Options { lang_version: (2, 0), ..Default::default() };
    let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
    assert!(metal.entry_point_names.iter().all(Result::is_ok));
    let (options, pipeline) = Default::default();
    let written = hlsl::Writer::new(String::new(), &options, &pipeline).write(&module, &info, None);
    assert!(written.unwrap().entry_point_names.iter().all(Result::is_ok));
    validate_spirv(&spv::write_vec(&module, &info, &Default::default(), None).unwrap());
    crate::device::translate(module).unwrap();
}

fn validate_spirv(words: &[u32]) {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&file, bytemuck::cast_slice(words)).unwrap();
    let mut command = std::process::Command::new("spirv-val");
    let output = command.args(["--target-env", "vulkan1.1"]).arg(&file).output();
    let output = output.expect("spirv-val, from SPIRV-Tools, is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn every_shader_translates_to_cuda_spirv_msl_and_hlsl_that_fxc_can_take() {
    plans().par_iter().enumerate().for_each(|(index, plan)| {
        kernels(plan, index % 2 == 1).into_iter().for_each(|(_, module, _)| translate(module));
    });
}

#[test]
fn so_does_every_shader_of_the_arena() {
    arena_kernels().into_par_iter().for_each(|(_, module, _)| translate(module));
}

#[test]
fn the_structs_lie_in_rust_as_they_do_in_wgsl() {
    let module = parse(&source(&plans()[0], false, Kernel::Step));
    let layout = |name: &str| {
        let (_, found) =
            module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
        let TypeInner::Struct { members, span } = &found.inner else { panic!("{name}") };
        let offsets = members.iter().map(|m| (m.name.as_deref().unwrap(), m.offset as usize));
        (Vec::from_iter(offsets), *span as usize)
    };
    macro_rules! compare {
        ($name:ident: $($field:ident)+) => {
            let offsets = vec![$((stringify!($field), offset_of!($name, $field))),+];
            assert_eq!(layout(stringify!($name)), (offsets, size_of::<$name>()));
        };
    }
    compare!(Job: stream number games first stored_at restart resumes input_at lists_at reset unit amount
        steps logs into_group group_games group_parameters output_at order capacity spare_at own_streams two levels_at max_hunger);
    compare!(Report: finished unfinished cut_short bad_action out_of_turns logged best worst sums);
}
