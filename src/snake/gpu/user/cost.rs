//! Refuses a policy that would take long to compile.
//!
//! Drivers copy a function into each of its calls, so a short file can make a vast program. The
//! weights come from timing lavapipe, which is the slowest.

use super::limits::{array_values, is_table};
use super::{Objection, function_named};
use wgpu::naga::BinaryOperator::{Divide, Modulo};
use wgpu::naga::front::Typifier;
use wgpu::naga::proc::ResolveContext;
use wgpu::naga::{Arena, Expression, Function, Handle, Literal, Module, Statement};

/// About ten seconds.
const MAX_OPERATIONS: u64 = 40_000;
const BUILT_IN: u64 = 4;
/// A loop, or what is done lane by lane: a division, or an index that is found at run time. To index
/// a constant is to copy it to a variable first, at this much for each value.
const HEAVY: u64 = 80;
/// Each value of an array in a variable.
const STORED: u64 = 36;

/// What `own` declares past the offset `given_at` stands for the rollout's function of that name.
pub(super) fn check(own: &Module, rollout: &Module, given_at: usize) -> Result<(), Objection> {
    // A function comes after all that it calls.
    let (mut of_rollout, mut counts) = (Vec::new(), Vec::new());
    for (_, function) in rollout.functions.iter() {
        of_rollout.push(operations(rollout, function, &of_rollout));
    }
    let tables = private_tables(own);
    for (handle, function) in own.functions.iter() {
        let span = own.functions.get_span(handle);
        let is_given = span.to_range().is_some_and(|range| range.start > given_at);
        let name = function.name.as_deref().filter(|_| is_given);
        let count = match name.and_then(|name| function_named(rollout, name)) {
            Some(real) => of_rollout[real.index()],
            None => operations(own, function, &counts),
        };
        if !is_given && count.saturating_add(tables) > MAX_OPERATIONS {
            let message = format!(
                "this function has more than {MAX_OPERATIONS} operations once its calls and \
                 tables are written out, and would take long to compile: call from a loop and not \
                 from many places, and read a large table with `parameter(i)`"
            );
            return Err(Objection(span, message));
        }
        counts.push(count);
    }
    Ok(())
}

/// The cost of the tables in private variables that some function uses, each of which is made once.
fn private_tables(own: &Module) -> u64 {
    let expressions = || own.functions.iter().flat_map(|(_, it)| it.expressions.iter());
    let tables = own.global_variables.iter().filter(|&(handle, global)| {
        global.init.is_some_and(|init| is_table(own, &own.global_expressions, init))
            && expressions().any(|(_, it)| *it == Expression::GlobalVariable(handle))
    });
    tables.map(|(_, table)| STORED * array_values(own, table.ty, false)).sum()
}

/// `counts` has the operations of the functions before this one.
fn operations(module: &Module, function: &Function, counts: &[u64]) -> u64 {
    let (expressions, locals) = (&function.expressions, &function.local_variables);
    let context = ResolveContext::with_locals(module, locals, &function.arguments);
    let mut types = Typifier::new();
    let mut weight = |handle: Handle<Expression>| match expressions[handle] {
        Expression::Access { base, .. } => {
            let ty =
                types.grow(base, expressions, &context).ok().and_then(|()| types[base].handle());
            HEAVY * (1 + ty.map_or(0, |ty| array_values(module, ty, false)))
        }
        Expression::Binary { op: Divide | Modulo, right, .. } => match expressions[right] {
            Expression::Literal(_) | Expression::Constant(_) => BUILT_IN,
            _ => HEAVY,
        },
        Expression::Math { .. } => BUILT_IN,
        _ => 1,
    };
    let stored = locals.iter().map(|(_, it)| STORED * array_values(module, it.ty, false));
    let (mut count, mut blocks) = (stored.sum::<u64>(), vec![&function.body]);
    while let Some(block) = blocks.pop() {
        for statement in block.iter() {
            count = count.saturating_add(match statement {
                Statement::Emit(range) => range.clone().map(&mut weight).sum(),
                Statement::Call { function, .. } => counts[function.index()].saturating_add(1),
                Statement::Loop { .. } => HEAVY,
                _ => 1,
            });
            match statement {
                // The rollout has a branch for each rule, and drivers drop those that do not apply.
                Statement::If { condition, reject, .. }
                    if is_false(module, expressions, *condition) =>
                {
                    blocks.push(reject);
                }
                Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                Statement::Switch { cases, .. } => blocks.extend(cases.iter().map(|it| &it.body)),
                Statement::Block(inner) => blocks.push(inner),
                _ => {}
            }
        }
    }
    count
}

fn is_false(module: &Module, expressions: &Arena<Expression>, value: Handle<Expression>) -> bool {
    match expressions[value] {
        Expression::Constant(constant) => {
            is_false(module, &module.global_expressions, module.constants[constant].init)
        }
        ref other => *other == Expression::Literal(Literal::Bool(false)),
    }
}
