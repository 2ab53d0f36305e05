//! Moves a policy's module into the rollout's.

use super::turns::Meter;
use super::{function_named, visit};
use wgpu::naga::{
    Arena, Constant, Expression, Function, GlobalVariable, Handle, Module, Span, Statement, Type,
    TypeInner,
};

/// The new handles of a module's items, by their old indices.
type Handles<T> = Vec<Handle<T>>;

/// Where the policy's items now are in the rollout.
#[derive(Default)]
struct Moved {
    types: Handles<Type>,
    constants: Handles<Constant>,
    globals: Handles<GlobalVariable>,
}

/// What `own` declares past the offset `given_at` was given to it.
pub(super) fn join(mut rollout: Module, mut own: Module, given_at: usize) -> Module {
    let moved = move_data(&mut rollout, &mut own);
    let stand_in = function_named(&rollout, "policy").expect("view.wgsl has a `policy`");

    // A function must come after all that it calls. So the policy goes after those of the rollout
    // that do not lead to it, and before those that do.
    let (mut handles, mut waiting) = (vec![None; rollout.functions.len()], Vec::new());
    for (old, mut function, span) in rollout.functions.take().drain() {
        let mut is_ready = old != stand_in;
        calls(&mut function, &mut |callee| is_ready &= handles[callee.index()].is_some());
        if is_ready {
            redirect(&mut function, &handles);
            handles[old.index()] = Some(rollout.functions.append(function, span));
        } else if old != stand_in {
            waiting.push((old, function, span));
        }
    }
    handles[stand_in.index()] = move_functions(&mut rollout, own, &moved, given_at);
    for (old, mut function, span) in waiting {
        redirect(&mut function, &handles);
        handles[old.index()] = Some(rollout.functions.append(function, span));
    }
    rollout.entry_points.iter_mut().for_each(|entry| redirect(&mut entry.function, &handles));
    rollout
}

/// Moves the types, constants and private variables. Equal types, such as `View`, become one.
fn move_data(rollout: &mut Module, own: &mut Module) -> Moved {
    let mut moved = Moved::default();
    for (_, ty) in own.types.iter() {
        let mut ty = ty.clone();
        match &mut ty.inner {
            TypeInner::Array { base, .. }
            | TypeInner::BindingArray { base, .. }
            | TypeInner::Pointer { base, .. } => follow(base, &moved.types),
            TypeInner::Struct { members, .. } => {
                members.iter_mut().for_each(|member| follow(&mut member.ty, &moved.types));
            }
            _ => {}
        }
        moved.types.push(rollout.types.insert(ty, Span::UNDEFINED));
    }
    for (kind, ty) in own.special_types.predeclared_types.drain(..) {
        rollout.special_types.predeclared_types.insert(kind, moved.types[ty.index()]);
    }

    let values = move_all(&mut own.global_expressions, &mut rollout.global_expressions, |_| ());
    moved.constants = move_all(&mut own.constants, &mut rollout.constants, |constant| {
        follow(&mut constant.ty, &moved.types);
        follow(&mut constant.init, &values);
    });
    moved.globals = move_all(&mut own.global_variables, &mut rollout.global_variables, |global| {
        follow(&mut global.ty, &moved.types);
        global.init.iter_mut().for_each(|init| follow(init, &values));
    });
    for &value in &values {
        let value = rollout.global_expressions.get_mut(value);
        moved.update(value);
        // Parsing has evaluated all other kinds away.
        match value {
            Expression::Compose { components, .. } => {
                components.iter_mut().for_each(|component| follow(component, &values));
            }
            Expression::Splat { value, .. } => follow(value, &values),
            _ => {}
        }
    }
    moved
}

/// Returns the new handle of `policy`.
fn move_functions(
    rollout: &mut Module,
    mut own: Module,
    moved: &Moved,
    given_at: usize,
) -> Option<Handle<Function>> {
    let mut meter = Meter::new(function_named(rollout, "is_out_of_turns")?);
    let (policy, mut handles) = (function_named(&own, "policy")?, Vec::new());
    for (_, mut function, span) in own.functions.drain() {
        if span.to_range()?.start > given_at {
            handles.push(function_named(rollout, &function.name?));
            continue;
        }
        let arguments = function.arguments.iter_mut().map(|argument| &mut argument.ty);
        let locals = function.local_variables.iter_mut().map(|(_, local)| &mut local.ty);
        let result = function.result.iter_mut().map(|result| &mut result.ty);
        arguments.chain(locals).chain(result).for_each(|ty| follow(ty, &moved.types));
        function.expressions.iter_mut().for_each(|(_, expression)| moved.update(expression));
        function.diagnostic_filter_leaf = None;
        redirect(&mut function, &handles);
        meter.fit(rollout, &mut function);
        handles.push(Some(rollout.functions.append(function, Span::UNDEFINED)));
    }
    handles[policy.index()]
}

impl Moved {
    fn update(&self, expression: &mut Expression) {
        match expression {
            Expression::Constant(constant) => follow(constant, &self.constants),
            Expression::GlobalVariable(global) => follow(global, &self.globals),
            Expression::ZeroValue(ty)
            | Expression::Compose { ty, .. }
            | Expression::Bitcast { ty, .. } => follow(ty, &self.types),
            _ => {}
        }
    }
}

fn follow<T>(handle: &mut Handle<T>, handles: &[Handle<T>]) {
    *handle = handles[handle.index()];
}

fn move_all<T>(from: &mut Arena<T>, to: &mut Arena<T>, update: impl Fn(&mut T)) -> Handles<T> {
    let append = |(_, mut item, _)| {
        update(&mut item);
        to.append(item, Span::UNDEFINED)
    };
    from.drain().map(append).collect()
}

/// Visits each mention of another function.
fn calls(function: &mut Function, each: &mut impl FnMut(&mut Handle<Function>)) {
    for (_, expression) in function.expressions.iter_mut() {
        if let Expression::CallResult(callee) = expression {
            each(callee);
        }
    }
    visit(&mut function.body, &mut |statement, _| {
        if let Statement::Call { function: callee, .. } = statement {
            each(callee);
        }
    });
}

fn redirect(function: &mut Function, handles: &[Option<Handle<Function>>]) {
    calls(function, &mut |callee| *callee = handles[callee.index()].expect("it was moved first"));
}
