//! Writes the kernels out for `scripts/test-compilers`, as each compiler would be given them.

use super::translation::{arena_kernels, validate};
use crate::snake::gpu::samples::{kernels, plans};
use naga::back::hlsl::{self, ShaderModel};
use naga::back::wgsl;
use naga::compact::{KeepUnused, compact};
use rustc_hash::FxHashSet;
use std::path::PathBuf;

#[test]
#[ignore = "scripts/test-compilers runs this"]
fn write_the_kernels_for_other_compilers() {
    let folder = PathBuf::from(std::env::var_os("VIPERPIT_KERNELS").unwrap());
    let is_all = std::env::var("VIPERPIT_KERNEL_RULES").unwrap() == "all";
    let mut kinds = FxHashSet::default();
    let mut chosen = arena_kernels();
    chosen.retain(|(name, ..)| is_all || !name.contains("-1x1-") && !name.contains("Window(1)"));
    for (index, plan) in plans().iter().enumerate() {
        // The choices that select a kernel's code, and not only its constants.
        let food = &plan.rules.food;
        let kind = (plan.layout.in_place, food.at_once() > 1 || !food.is_random());
        if !kinds.insert(kind) && !is_all {
            continue;
        }
        for (kernel, module, text) in kernels(plan, index % 2 == 1) {
            let name = format!("{index}-{}x{}-{kernel}", plan.rules.width, plan.rules.height);
            chosen.push((name, module, text));
        }
    }
    for (name, mut module, text) in chosen {
        let write = |extension, text: String| {
            std::fs::write(folder.join(&name).with_extension(extension), text).unwrap();
        };
        compact(&mut module, KeepUnused::No);
        let info = validate(&module);
        let linked = || wgsl::write_string(&module, &info, wgsl::WriterFlags::empty()).unwrap();
        write("wgsl", text.unwrap_or_else(linked));
        for (compiler, shader_model) in [("fxc", ShaderModel::V5_1), ("dxc", ShaderModel::V6_0)] {
            let zero_initialize_workgroup_memory = false;
            let options = hlsl::Options {
                shader_model,
                zero_initialize_workgroup_memory,
                ..Default::default()
            };
            let (mut text, pipeline) = Default::default();
            hlsl::Writer::<&mut String>::new(&mut text, &options, &pipeline)
                .write(&module, &info, None)
                .unwrap();
            write(compiler, text);
        }
    }
}
