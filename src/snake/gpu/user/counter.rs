//! Knows a loop such as `for (var i = 0; i < 4; i++)` in naga's IR, and how long it can take.

use super::visit;
use rustc_hash::FxHashMap;
use wgpu::naga::BinaryOperator::{Add, Less, LessEqual};
use wgpu::naga::{Arena, Expression, Function, Handle, Literal, LocalVariable, Module, Statement};

type Expressions = Arena<Expression>;

/// The variables of a function that can count a loop.
pub(super) struct Counters<'a> {
    module: &'a Module,
    /// The least value of each variable that is only ever set to a constant, or counted up in one
    /// place.
    least: FxHashMap<Handle<LocalVariable>, i64>,
}

impl<'a> Counters<'a> {
    pub fn new(module: &'a Module, function: &mut Function) -> Self {
        let (expressions, mut least) = (&function.expressions, FxHashMap::default());
        for (handle, local) in function.local_variables.iter() {
            let first = local.init.map_or(Some(0), |init| integer(module, expressions, init));
            least.extend(first.map(|first| (handle, first)));
        }
        let mut steps = FxHashMap::default();
        visit(&mut function.body, &mut |statement, _| {
            for local in written(expressions, statement) {
                let set_to = match *statement {
                    Statement::Store { value, .. } => integer(module, expressions, value),
                    _ => None,
                };
                match set_to {
                    Some(value) => _ = least.entry(local).and_modify(|it| *it = value.min(*it)),
                    None => *steps.entry(local).or_insert(0) += 1,
                }
            }
        });
        least.retain(|local, _| steps.get(local) == Some(&1));
        Self { module, least }
    }

    /// The most turns of a loop that counts up by one to a constant.
    pub fn most_turns(&self, expressions: &Expressions, statement: &mut Statement) -> Option<u32> {
        use Statement::{Break, If, Loop, Store};
        let Loop { body, continuing, .. } = statement else { return None };
        let ((tested, [If { condition, reject, .. }, ..]), (added, [Store { pointer, value }])) =
            (split_emits(body), split_emits(continuing))
        else {
            return None;
        };
        let counter = local(expressions, *pointer)?;
        // The operator and the constant of `counter op constant`, with the counter read just then.
        let parts = |whole: Handle<Expression>, emitted: &[Handle<Expression>]| {
            let Expression::Binary { op, left, right } = expressions[whole] else { return None };
            let Expression::Load { pointer } = expressions[left] else { return None };
            let is_fresh = emitted.contains(&left);
            (is_fresh && local(expressions, pointer) == Some(counter)).then_some(())?;
            Some((op, integer(self.module, expressions, right)?))
        };
        let end = match (parts(*condition, &tested)?, &**reject, parts(*value, &added)?) {
            ((Less, end), [Break], (Add, 1)) => end,
            ((LessEqual, last), [Break], (Add, 1)) => last + 1,
            _ => return None,
        };
        let mut is_set_within = false;
        visit(body, &mut |inner, _| {
            is_set_within |= written(expressions, inner).contains(&counter)
        });
        // Past the largest integer a counter starts again.
        let is_sound = !is_set_within && end < i32::MAX.into();
        u32::try_from((end - self.least.get(&counter)?).max(0)).ok().filter(|_| is_sound)
    }
}

/// The expressions that a block evaluates before it does anything, and the rest of the block.
fn split_emits(mut block: &[Statement]) -> (Vec<Handle<Expression>>, &[Statement]) {
    let mut emitted = Vec::new();
    while let [Statement::Emit(range), rest @ ..] = block {
        emitted.extend(range.clone());
        block = rest;
    }
    (emitted, block)
}

fn local(expressions: &Expressions, pointer: Handle<Expression>) -> Option<Handle<LocalVariable>> {
    match expressions[pointer] {
        Expression::LocalVariable(local) => Some(local),
        _ => None,
    }
}

/// The whole variables that a statement may write.
fn written(expressions: &Expressions, statement: &Statement) -> Vec<Handle<LocalVariable>> {
    let pointers = match statement {
        Statement::Store { pointer, .. } => std::slice::from_ref(pointer),
        Statement::Call { arguments, .. } => arguments,
        _ => &[],
    };
    pointers.iter().filter_map(|&pointer| local(expressions, pointer)).collect()
}

fn integer(module: &Module, expressions: &Expressions, value: Handle<Expression>) -> Option<i64> {
    match expressions[value] {
        Expression::Literal(Literal::U32(value)) => Some(value.into()),
        Expression::Literal(Literal::I32(value)) => Some(value.into()),
        Expression::Constant(constant) => {
            integer(module, &module.global_expressions, module.constants[constant].init)
        }
        _ => None,
    }
}
