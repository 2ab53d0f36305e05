//! Joins a user's WGSL policy to the rollout.
//!
//! The two are parsed apart and joined in naga's IR, where names no longer count. So a policy sees
//! only what `given.wgsl` declares, and nothing that it declares can change the rollout.

mod cost;
mod counter;
mod join;
mod limits;
mod parse;
mod text;
mod turns;

use crate::runtime::{Error, Result};
use crate::snake::game::Rules;
use crate::snake::policy::Shader;
use std::thread;
use wgpu::naga::{self, Block, Function, Handle, Module, Span, Statement};

/// The most turns that a policy's loops may take, all together, in one step.
pub(super) const MAX_TURNS: u32 = 4_000_000;

/// What is wrong with a policy, and where.
struct Objection(Span, String);

impl Objection {
    fn in_file(self, name: &str, source: &str) -> Error {
        Error::Policy(format!("{name}:{}: {}", self.0.location(source).line_number, self.1))
    }
}

/// Hands `compile` the rollout, with `shader` in place of the `policy` that it has.
///
/// Compilers recurse, so this all happens on a thread whose stack suits the shader.
pub(super) fn build<T: Send>(
    shader: &Shader,
    rules: &Rules,
    rollout: &str,
    compile: impl FnOnce(Module) -> Result<T> + Send,
) -> Result<T> {
    let (name, source) = (&shader.name, shader.source.trim_start_matches('\u{feff}'));
    let blame = |objection: Objection| objection.in_file(name, source);
    let depth = text::depth(source).map_err(blame)?;
    let work = || {
        let mut own = parse::parse(name, source, rules)?;
        limits::check(&mut own).map_err(blame)?;
        let rollout = naga::front::wgsl::parse_str(rollout)
            .map_err(|error| Error::Device(error.emit_to_string(rollout)))?;
        cost::check(&own, &rollout, source.len()).map_err(blame)?;
        compile(join::join(rollout, own, source.len()))
    };
    // Sized for a build without optimisation. Declarations that use each other make chains too,
    // which only the file's length bounds.
    let stack = (32 << 20) + (depth << 16) + (source.len() << 8);
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(stack).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| {
            Error::Memory(format!("cannot start the thread that compiles {name}: {error}"))
        })?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The error of a run in which `shader` went past [`MAX_TURNS`].
pub(super) fn out_of_turns(shader: &Shader) -> Error {
    Error::Policy(format!(
        "{} took more than {MAX_TURNS} turns of its loops in one step: make sure that each loop \
         ends",
        shader.name
    ))
}

/// The same where the adapter gave up first. The games are then half stepped.
pub(super) fn cut_short(shader: &Shader) -> Error {
    Error::Device(format!(
        "{} has a loop that never ends, or is too long: make sure that each loop ends, within \
         about 4,000 turns a step, after which this adapter cuts loops short",
        shader.name
    ))
}

fn function_named(module: &Module, name: &str) -> Option<Handle<Function>> {
    module.functions.fetch_if(|function| function.name.as_deref() == Some(name))
}

fn inner_blocks(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        _ => Vec::new(),
    }
}

/// Visits every statement of a block, each after those that it holds.
fn visit(block: &mut Block, each: &mut impl FnMut(&mut Statement, Span)) {
    for (statement, span) in block.span_iter_mut() {
        inner_blocks(statement).into_iter().for_each(|inner| visit(inner, each));
        each(statement, span.copied().unwrap_or_default());
    }
}
