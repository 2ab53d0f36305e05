//! Refuses what is valid WGSL, but has no place in a policy or in a lane's memory.

use super::parse::SIGNATURE;
use super::{Objection, visit};
use wgpu::naga::{
    AddressSpace, Arena, ArraySize, Expression, Handle, Module, Span, Statement, Type, TypeInner,
};

/// Lavapipe's time to compile an array that is indexed at run time grows with its length squared.
const MAX_ARRAY_VALUES: u64 = 768;

pub(super) fn check(own: &mut Module) -> Result<(), Objection> {
    declarations(own)?;
    arrays(own)?;
    company(own)
}

fn declarations(own: &Module) -> Result<(), Objection> {
    let globals = &own.global_variables;
    let shared = globals.fetch_if(|global| global.space != AddressSpace::Private);
    let overridden = own.overrides.iter().next().map(|(first, _)| own.overrides.get_span(first));
    // An entry point has no span of its own.
    let entry = own
        .entry_points
        .first()
        .map(|entry| Span::total_span(entry.function.body.span_iter().map(|(_, span)| *span)));
    match shared.map(|global| globals.get_span(global)).or(overridden).or(entry) {
        None => Ok(()),
        Some(span) => Err(Objection(
            span,
            format!(
                "a policy may not declare entry points, bindings, overrides or workgroup \
                 variables: define `{SIGNATURE}`, and read numbers with `parameter(i)`"
            ),
        )),
    }
}

/// Counts the arrays in variables. A table that is written out in the file is left to `cost.rs`.
fn arrays(own: &Module) -> Result<(), Objection> {
    let mut found = Vec::new();
    for (handle, global) in own.global_variables.iter() {
        if !global.init.is_some_and(|init| is_table(own, &own.global_expressions, init)) {
            found.push((global.ty, own.global_variables.get_span(handle)));
        }
    }
    for (_, function) in own.functions.iter() {
        for (handle, local) in function.local_variables.iter() {
            if !local.init.is_some_and(|init| is_table(own, &function.expressions, init)) {
                found.push((local.ty, function.local_variables.get_span(handle)));
            }
        }
    }
    let mut total = 0;
    for (ty, span) in found {
        total += array_values(own, ty, false);
        require_room(total, span)?;
    }
    // A driver makes a variable of `array<u32, N>()` too, in order to index it.
    let bodies = own.functions.iter().map(|(_, function)| &function.expressions);
    for expressions in bodies.chain([&own.global_expressions]) {
        for (handle, expression) in expressions.iter() {
            if let Expression::ZeroValue(ty) = *expression {
                require_room(array_values(own, ty, false), expressions.get_span(handle))?;
            }
        }
    }
    Ok(())
}

fn require_room(values: u64, span: Span) -> Result<(), Objection> {
    if values <= MAX_ARRAY_VALUES {
        return Ok(());
    }
    let message = format!(
        "the policy's arrays come to {values} values here, and may hold {MAX_ARRAY_VALUES} in all: \
         keep a set of cells as bits, in `array<u32, (WIDTH * HEIGHT + 31) / 32>`"
    );
    Err(Objection(span, message))
}

pub(super) fn is_table(
    own: &Module,
    expressions: &Arena<Expression>,
    value: Handle<Expression>,
) -> bool {
    match expressions[value] {
        Expression::Constant(constant) => {
            is_table(own, &own.global_expressions, own.constants[constant].init)
        }
        ref other => matches!(other, Expression::Compose { .. }),
    }
}

/// The scalars in a type that lie in an array.
pub(super) fn array_values(own: &Module, ty: Handle<Type>, is_in_array: bool) -> u64 {
    match own.types[ty].inner {
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            u64::from(length.get()) * array_values(own, base, true)
        }
        TypeInner::Struct { ref members, .. } => {
            members.iter().map(|member| array_values(own, member.ty, is_in_array)).sum()
        }
        _ if !is_in_array => 0,
        TypeInner::Vector { size, .. } => size as u64,
        TypeInner::Matrix { columns, rows, .. } => columns as u64 * rows as u64,
        _ => 1,
    }
}

/// Refuses what needs other invocations than this one.
fn company(own: &mut Module) -> Result<(), Objection> {
    for (_, function) in own.functions.iter_mut() {
        let expressions = &function.expressions;
        let derivative = expressions.fetch_if(|it| matches!(it, Expression::Derivative { .. }));
        let mut foreign = derivative.map(|it| expressions.get_span(it));
        visit(&mut function.body, &mut |statement, span| {
            if let Statement::Kill | Statement::ControlBarrier(_) | Statement::MemoryBarrier(_) =
                statement
            {
                foreign = foreign.or(Some(span));
            }
        });
        if let Some(span) = foreign {
            let message = "a policy plays one game by itself, so it has no barriers, derivatives \
                           or `discard`: remove this";
            return Err(Objection(span, message.into()));
        }
    }
    Ok(())
}
