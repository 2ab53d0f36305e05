//! Makes a module of a policy alone, and reports its errors in terms of the user's file.

use super::{Objection, function_named, text};
use crate::runtime::{Error, Result};
use crate::snake::game::{Direction, Rules};
use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
use wgpu::naga::{self, Function, Module, Scalar, SourceLocation, TypeInner};

pub(super) const SIGNATURE: &str = "fn policy(view: View) -> u32";

/// A valid module of `source` and then what it is given, with a `policy` of the right type.
pub(super) fn parse(name: &str, source: &str, rules: &Rules) -> Result<Module> {
    // The user's code comes first, so that its line numbers are those of the file.
    let given = given(rules);
    let shown = format!("{source}\n{given}");
    let is_own =
        |location: SourceLocation| (location.offset + location.length) as usize <= source.len();
    let blame = |location: Option<SourceLocation>, message: &str, report: String| {
        Error::Policy(if location.is_some_and(is_own) {
            format!("{name} does not compile\n{}", report.trim_end())
        } else {
            format!(
                "{name} does not compile: {message}. It must close every bracket and comment, and \
                 define `{SIGNATURE}`"
            )
        })
    };

    let parsed = naga::front::wgsl::parse_str(&format!("{}\n{given}", text::spare_types(source)));
    let module = parsed.map_err(|error| {
        let spans = error.labels().map(|(span, _)| span);
        let (own, others): (Vec<_>, Vec<_>) = spans.partition(|span| is_own(span.location(&shown)));
        if let (&[own], [_], true) = (&*own, &*others, error.message().starts_with("redefinition"))
        {
            let taken = &source[own];
            let message = format!("`{taken}` is a name that every policy is given: rename yours");
            return Objection(own, message).in_file(name, source);
        }
        let report = error.emit_to_string_with_path(&shown, name);
        blame(error.location(&shown), error.message(), report)
    })?;
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(
        |error| {
            let report = error.emit_to_string_with_path(&shown, name);
            blame(error.location(&shown), &error.to_string(), report)
        },
    )?;

    match function_named(&module, "policy") {
        Some(policy) if has_signature(&module, &module.functions[policy]) => Ok(module),
        Some(policy) => {
            let message = format!("`policy` has the wrong type: define `{SIGNATURE}`");
            Err(Objection(module.functions.get_span(policy), message).in_file(name, source))
        }
        None => Err(Error::Policy(format!("{name} has no policy: define `{SIGNATURE}`"))),
    }
}

fn given(rules: &Rules) -> String {
    // With no suffix, the sides serve as signed and unsigned numbers alike.
    let mut given = format!("const WIDTH = {};\nconst HEIGHT = {};\n", rules.width, rules.height);
    given += &format!("const ACTION_COUNT = {}u;\n", rules.action_count());
    for direction in Direction::ALL {
        let name = direction.to_string().to_uppercase();
        given += &format!("const {name} = {}u;\n", direction as u32);
    }
    given + include_str!("given.wgsl")
}

fn has_signature(module: &Module, policy: &Function) -> bool {
    let ([view], Some(action)) = (&*policy.arguments, &policy.result) else { return false };
    module.types[view.ty].name.as_deref() == Some("View")
        && module.types[action.ty].inner == TypeInner::Scalar(Scalar::U32)
}
