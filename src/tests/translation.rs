//! Every shader translates for the back ends that cannot be run here.

use super::{fxc, parse};
use crate::runtime::gpu::{Report, validate_actions};
use crate::snake::gpu::samples::{kernels, plans};
use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, TypeInner};
use rayon::prelude::*;
use std::mem::offset_of;

/// With no capability, naga also refuses 64-bit integers and subgroups.
pub(super) fn validate(module: &Module) -> ModuleInfo {
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module).unwrap()
}

/// The kernels of an arena, for boards of each kind.
pub(super) fn arena_kernels() -> Vec<(String, Module, Option<String>)> {
    crate::arena::samples()
        .into_iter()
        .chain([("validate-actions".into(), validate_actions(4))])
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
    crate::runtime::gpu::translate(module).unwrap();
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
fn the_report_lies_in_rust_as_it_does_in_wgsl() {
    let module = parse(&validate_actions(4));
    let (_, found) =
        module.types.iter().find(|(_, it)| it.name.as_deref() == Some("Report")).unwrap();
    let TypeInner::Struct { members, span } = &found.inner else { panic!() };
    let offsets = members.iter().map(|it| (it.name.as_deref().unwrap(), it.offset as usize));
    macro_rules! offsets {
        ($($field:ident)+) => { vec![$((stringify!($field), offset_of!(Report, $field))),+] };
    }
    let expected =
        offsets!(finished unfinished cut_short bad_action out_of_turns logged best worst sums);
    assert_eq!((Vec::from_iter(offsets), *span as usize), (expected, size_of::<Report>()));
}
