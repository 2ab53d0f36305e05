//! A kernel as CUDA's C++.
//!
//! naga writes Metal's C++, with its bounds checks. `prelude.cuh` gives that Metal's library, and
//! what the two languages mean differently is mended here.

use crate::runtime::{Error, Result};
use naga::back::msl;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Expression, Function, MathFunction, Module, TypeInner};
use std::collections::BTreeSet;
use std::ffi::CStr;

pub(super) const ENTRY: &CStr = c"entry";

fn bug(error: impl std::fmt::Debug) -> Error {
    Error::Device(format!("a kernel cannot be translated for CUDA: {error:?}"))
}

pub(crate) fn translate(mut module: Module) -> Result<String> {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
    validator.validate(&module).map_err(bug)?;
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    rename(&mut module);
    let swizzles = swizzles(&module)?;
    let restrict = BoundsCheckPolicy::Restrict;
    let options = msl::Options {
        lang_version: (2, 0),
        fake_missing_bindings: true,
        bounds_check_policies: BoundsCheckPolicies {
            index: restrict,
            buffer: restrict,
            ..Default::default()
        },
        // Every loop ends, a policy's too, and only our kernels have workgroup memory.
        force_loop_bounding: false,
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let info = validator.validate(&module).map_err(bug)?;
    let (metal, _) =
        msl::write_string(&module, &info, &options, &Default::default()).map_err(bug)?;

    let parts = metal.split_once("using metal::uint;").and_then(|(_, code)| {
        let (before, rest) = code.split_once("kernel void main_(\n")?;
        Some((before, rest.split_once("\n) {")?))
    });
    let (before, (parameters, body)) = parts.ok_or_else(|| bug("it has no entry point"))?;
    // An array of unknown length is given one item, which a C++ compiler may believe.
    let lengthen = |line: &str| match line.strip_suffix("[1];\n") {
        Some(start) if line.starts_with("typedef") => format!("{start}[{}];\n", u32::MAX),
        _ => line.into(),
    };
    let before: String = before.split_inclusive('\n').map(lengthen).collect();
    let code = format!("{before}{}{body}", entry(&module, parameters)?)
        .replace("\nconstant ", "\nconstexpr ")
        .replace("\n    uint size", "\n    BufferSize size")
        // A dot product of signed integers must wrap.
        .replace(" * b.", " * (uint)b.")
        // WGSL takes the low five bits of a shift's amount, where C++ leaves the result open.
        .replace(" << ", " << Shift() % ")
        .replace(" >> ", " >> Shift() % ");
    Ok(format!("{}{swizzles}{}", include_str!("prelude.cuh"), with_float_literals(&code)))
}

/// Puts a prefix before every name, so that none of a policy's can be one of CUDA's or the prelude's.
fn rename(module: &mut Module) {
    fn prefix(name: &mut Option<String>) {
        name.iter_mut().for_each(|name| name.insert_str(0, "w_"));
    }
    for (handle, mut ty) in Vec::from_iter(module.types.iter().map(|(it, ty)| (it, ty.clone()))) {
        if let TypeInner::Struct { members, .. } = &mut ty.inner {
            members.iter_mut().for_each(|member| prefix(&mut member.name));
        }
        // The number keeps it apart from a type that has yet to be renamed.
        if let Some(name) = &ty.name {
            ty.name = Some(format!("w{}_{name}", handle.index()));
            module.types.replace(handle, ty);
        }
    }
    module.constants.iter_mut().for_each(|(_, constant)| prefix(&mut constant.name));
    for (_, global) in module.global_variables.iter_mut() {
        prefix(&mut global.name);
        if let Some(resource) = &global.binding {
            global.name = Some(format!("binding{}", resource.binding));
        }
    }
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in module.functions.iter_mut().map(|(_, function)| function).chain(entries) {
        prefix(&mut function.name);
        function.arguments.iter_mut().for_each(|argument| prefix(&mut argument.name));
        function.local_variables.iter_mut().for_each(|(_, local)| prefix(&mut local.name));
        function.named_expressions.values_mut().for_each(|name| name.insert_str(0, "w_"));
    }
}

/// A macro for each swizzle, since C++ has none. This also refuses what the prelude lacks.
fn swizzles(module: &Module) -> Result<String> {
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    let functions = module.functions.iter().map(|(_, function)| function).chain(entries);
    let mut macros = BTreeSet::new();
    for (_, expression) in functions.flat_map(|function: &Function| function.expressions.iter()) {
        if let Expression::Swizzle { size, pattern, .. } = expression {
            let parts = Vec::from_iter(pattern[..*size as usize].iter().map(|&part| part as usize));
            let name = String::from_iter(parts.iter().map(|&part| ['x', 'y', 'z', 'w'][part]));
            let parts = Vec::from_iter(parts.iter().map(usize::to_string)).join(", ");
            macros.insert(format!("#define {name} swizzle<{parts}>()\n"));
        } else if let Expression::Math { fun, .. } = expression
            && let Some(name) = untranslated(*fun)
        {
            return Err(Error::Policy(format!(
                "the built-in function `{name}` cannot be translated for CUDA: write it out, or \
                 use the card's Vulkan adapter"
            )));
        }
    }
    Ok(macros.into_iter().collect())
}

/// WGSL's name for a built-in function, if the prelude lacks it. naga writes the first two without
/// brackets, so that an operator beside them would bind wrongly.
fn untranslated(function: MathFunction) -> Option<&'static str> {
    use MathFunction::*;
    use naga::common::wgsl::TryToWgsl;
    let is_lacking = matches!(
        function,
        Pack4xU8
            | Pack4xU8Clamp
            | Modf
            | Frexp
            | Refract
            | Determinant
            | QuantizeToF16
            | Pack4x8snorm
            | Pack4x8unorm
            | Pack2x16snorm
            | Pack2x16unorm
            | Pack2x16float
            | Unpack4x8snorm
            | Unpack4x8unorm
            | Unpack2x16snorm
            | Unpack2x16unorm
            | Unpack2x16float
    );
    function.try_to_wgsl().filter(|_| is_lacking)
}

/// The start of the entry point, where Metal's parameters are variables that come from a `Record`.
fn entry(module: &Module, parameters: &str) -> Result<String> {
    let (name, lanes) = (ENTRY.to_string_lossy(), module.entry_points[0].workgroup_size[0]);
    let mut text = format!(
        "extern \"C\" __global__ void __launch_bounds__({lanes}) {name}(const Record* __restrict__ \
         record, void* input) {{"
    );
    for parameter in parameters.split("\n, ") {
        let (declared, attribute) = parameter.split_once(" [[").unwrap_or((parameter, ""));
        let (ty, name) = declared.trim().rsplit_once(' ').ok_or_else(|| bug(parameter))?;
        let ty = ty.trim_end_matches('&');
        let binding = name.strip_prefix("binding").map(|number| number.trim_end_matches('_'));
        text += "\n    ";
        text += &match (attribute.trim_end_matches(']'), binding) {
            ("thread_position_in_grid", _) => {
                format!("{declared}(blockIdx.x * {lanes}u + threadIdx.x, 0u, 0u);")
            }
            ("threadgroup_position_in_grid", _) => format!("{declared}(blockIdx.x, 0u, 0u);"),
            ("thread_index_in_threadgroup", _) => format!("{declared} = threadIdx.x;"),
            (_, Some(number)) => format!("{declared} = *({ty}*)bound(record, input, {number});"),
            _ if ty.starts_with("threadgroup") => format!("__shared__ {ty} {name};"),
            _ if name == "_buffer_sizes" => format!("{ty} {name} = {{{}}};", sizes(module)),
            _ => return Err(bug(parameter)),
        };
    }
    Ok(text)
}

/// The size of each buffer that ends in an array of unknown length, in naga's order.
fn sizes(module: &Module) -> String {
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let open =
        globals.filter(|global| module.types[global.ty].inner.is_dynamically_sized(&module.types));
    let bindings = open.filter_map(|global| global.binding.as_ref());
    bindings.map(|resource| format!("{{record->words[{}]}}, ", resource.binding - 1)).collect()
}

/// To Metal `0.1` is a float, and to CUDA a double. No name starts with a digit.
fn with_float_literals(code: &str) -> String {
    let is_break = |c: char| !c.is_alphanumeric() && c != '_' && c != '.';
    let mut text = String::with_capacity(code.len());
    for piece in code.split_inclusive(is_break) {
        let (word, after) = piece.split_at(piece.trim_end_matches(is_break).len());
        let is_float = word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
        text.extend([word, if is_float { "f" } else { "" }, after]);
    }
    text
}
