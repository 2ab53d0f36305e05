//! Finds what FXC, the old HLSL compiler of most DX12 users, rejects and naga accepts.

use naga::{ArraySize, Block, Expression, Function, Handle, Module, Statement, TypeInner};

/// The most items of a constant table that may be indexed at run time.
const SMALL_TABLE: usize = 16;
const LONGEST_ARRAY: u32 = 65_536;

/// The first construct of a module that FXC would reject.
pub fn objection(module: &Module) -> Option<&'static str> {
    if module.types.iter().any(|(_, ty)| {
        matches!(ty.inner, TypeInner::Array { size: ArraySize::Constant(items), .. }
            if items.get() > LONGEST_ARRAY)
    }) {
        return Some("an array of over 65,536 items");
    }
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    module.functions.iter().map(|(_, function)| function).chain(entries).find_map(|function| {
        let mut has_returned = false;
        let in_body = flatten(&function.body).into_iter().find_map(|statement| {
            has_returned |= matches!(statement, Statement::Return { .. });
            match *statement {
                Statement::Store { pointer, .. } => bad_store(module, function, pointer),
                _ if has_returned && waits(module, statement) => Some("a barrier after a return"),
                _ => None,
            }
        });
        let indexes_table = function.expressions.iter().any(|(_, expression)| {
            matches!(*expression, Expression::Access { base, .. } if is_table(module, function, base))
        });
        in_body.or(indexes_table.then_some("a large constant table indexed at run time"))
    })
}

/// Every statement of a block, in the order of the source.
fn flatten(block: &Block) -> Vec<&Statement> {
    fn inner(statement: &Statement) -> Vec<&Block> {
        match statement {
            Statement::Block(block) => vec![block],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            _ => Vec::new(),
        }
    }
    let with_inner =
        |statement| [statement].into_iter().chain(inner(statement).into_iter().flat_map(flatten));
    block.iter().flat_map(with_inner).collect()
}

fn waits(module: &Module, statement: &Statement) -> bool {
    match *statement {
        Statement::ControlBarrier(_) | Statement::MemoryBarrier(_) => true,
        Statement::Call { function, .. } => {
            flatten(&module.functions[function].body).into_iter().any(|inner| waits(module, inner))
        }
        _ => false,
    }
}

/// Follows a pointer back to its variable, which buffers and workgroup memory are exempt from.
fn bad_store(
    module: &Module,
    function: &Function,
    mut pointer: Handle<Expression>,
) -> Option<&'static str> {
    let mut is_dynamic = false;
    let variable = loop {
        pointer = match function.expressions[pointer] {
            Expression::Access { base, .. } => {
                is_dynamic = true;
                base
            }
            Expression::AccessIndex { base, .. } => base,
            Expression::LocalVariable(local) => break function.local_variables[local].ty,
            Expression::GlobalVariable(global) => match &module.global_variables[global] {
                global if global.space == naga::AddressSpace::Private => break global.ty,
                _ => return None,
            },
            _ => return is_dynamic.then_some("a dynamic store through a pointer"),
        };
    };
    let is_plain_array = matches!(module.types[variable].inner, TypeInner::Array { base, .. }
        if matches!(module.types[base].inner, TypeInner::Scalar(_)));
    (is_dynamic && !is_plain_array).then_some("a dynamic store into a vector or a struct")
}

fn is_table(module: &Module, function: &Function, value: Handle<Expression>) -> bool {
    let expression = match function.expressions[value] {
        Expression::Constant(constant) => {
            &module.global_expressions[module.constants[constant].init]
        }
        ref local => local,
    };
    matches!(expression, Expression::Compose { components, .. } if components.len() > SMALL_TABLE)
}

#[test]
fn each_construct_that_fxc_rejects_is_found() {
    let table = format!("const TABLE = array({});", "1u, 2u, ".repeat(SMALL_TABLE));
    for (body, expected) in [
        ("var v = vec4(0u); v[i] = 1u;", Some("a dynamic store into a vector or a struct")),
        ("var s: Holder; s.items[i] = 1u;", Some("a dynamic store into a vector or a struct")),
        ("if i == 0u { return; } wait();", Some("a barrier after a return")),
        ("let x = TABLE[i];", Some("a large constant table indexed at run time")),
        ("var a: array<u32, 4>; a[i] = TABLE[1]; wait(); if i == 0u { return; }", None),
    ] {
        let source = format!(
            "{table} struct Holder {{ items: array<u32, 4> }} fn wait() {{ workgroupBarrier(); }}
             fn run(i: u32) {{ {body} }}"
        );
        assert_eq!(objection(&naga::front::wgsl::parse_str(&source).unwrap()), expected, "{body}");
    }
}
