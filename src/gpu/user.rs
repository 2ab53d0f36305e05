//! Joins a user's WGSL policy to the rollout, and reports its errors in terms of the user's file.

use crate::error::{Error, Result};
use crate::policy::Shader;
use rustc_hash::FxHashSet;
use wgpu::naga::{self, valid};

/// The names that a policy can use. Adding one would break a policy that already declares it.
const PUBLIC: [&str; 14] = [
    "View",
    "WIDTH",
    "HEIGHT",
    "ACTION_COUNT",
    "UP",
    "RIGHT",
    "DOWN",
    "LEFT",
    "neighbor",
    "direction",
    "is_safe",
    "survives",
    "random",
    "parameter",
];
const SIGNATURE: &str = "fn policy(view: View) -> u32";
const BINDINGS: usize = 5;

/// The source of a rollout under `shader`, if it compiles.
pub(super) fn link(shader: &Shader, rollout: &str) -> Result<String> {
    let (name, own) = (&shader.name, shader.source.trim_start_matches('\u{feff}'));
    // The user's code comes first, so that its line numbers are those of the file.
    let source = format!("{own}\n{}", hide_names(rollout));
    let is_own = |place: naga::SourceLocation| (place.offset + place.length) as usize <= own.len();
    let blame = |place: Option<naga::SourceLocation>, message: String, shown: String| {
        Error::Policy(match place {
            Some(place) if is_own(place) => {
                format!("{name} does not compile\n{}", shown.trim_end())
            }
            _ => format!(
                "{name} does not compile: {message}. It must close every bracket and comment, and \
                 define `{SIGNATURE}`"
            ),
        })
    };
    let module = naga::front::wgsl::parse_str(&source).map_err(|error| {
        let taken =
            PUBLIC.iter().find(|name| error.message() == format!("redefinition of `{name}`"));
        let own_place =
            error.labels().map(|(span, _)| span.location(&source)).find(|&place| is_own(place));
        match (taken, own_place) {
            (Some(taken), Some(place)) => Error::Policy(format!(
                "{name}:{}: `{taken}` is a name that every policy is given: rename yours",
                place.line_number
            )),
            _ => blame(
                error.location(&source),
                error.message().into(),
                error.emit_to_string_with_path(&source, name),
            ),
        }
    })?;
    let mut validator =
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::empty());
    validator.validate(&module).map_err(|error| {
        blame(
            error.location(&source),
            "its `policy` has the wrong type".into(),
            error.emit_to_string_with_path(&source, name),
        )
    })?;
    let bindings = module.global_variables.iter().filter(|(_, global)| global.binding.is_some());
    if module.entry_points.len() != 1
        || bindings.count() != BINDINGS
        || !module.overrides.is_empty()
    {
        return Err(Error::Policy(format!(
            "{name} may not declare entry points, bindings or overrides: define `{SIGNATURE}`, and \
             read numbers with `parameter(i)`"
        )));
    }
    Ok(source)
}

/// Renames what the rollout declares at its top level, so the user is free to use those names.
fn hide_names(rollout: &str) -> String {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let declared = |line: &'_ str| {
        let line = if line.starts_with('@') { &line[line.find("var<")?..] } else { line };
        let (keyword, rest) =
            if line.starts_with("var<") { line.split_once("> ")? } else { line.split_once(' ')? };
        let declares =
            ["fn", "const", "struct", "alias"].contains(&keyword) || keyword.starts_with("var<");
        declares.then(|| rest.split(|c| !is_name(c)).next().unwrap_or(rest).to_owned())
    };
    let hidden: FxHashSet<String> = rollout
        .lines()
        .filter_map(declared)
        .filter(|name| !PUBLIC.contains(&name.as_str()))
        .collect();
    let rename = |piece: &str| {
        let word = piece.trim_end_matches(|c| !is_name(c));
        let prefix = if hidden.contains(word) { "viperpit_" } else { "" };
        format!("{prefix}{piece}")
    };
    rollout.split_inclusive(|c| !is_name(c)).map(rename).collect()
}
