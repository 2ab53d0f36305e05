//! Imports run one way, and name the module that they take from.

use std::path::{Path, PathBuf};

/// For the crate and for each game, its modules from the bottom up. A module may use those before
/// it, except those that it is joined to by `|`.
const LAYERS: [(&str, &str); 3] = [
    ("", "runtime arena|snake settings verify playback formats draw cli python"),
    ("snake", "game slots reference policy engine packed cpu|gpu batch env leetcode verify"),
    (
        "arena",
        "game slots reference packed engine cpu|gpu batch env search advise matches review verify",
    ),
];

fn files(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// Each source file, with the path of its module and its code. Comments and tests may reach anywhere.
fn sources() -> Vec<(Vec<String>, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let source = |path: PathBuf| {
        let inside = path.strip_prefix(&root).unwrap().with_extension("");
        let module = Vec::from_iter(inside.iter().map(|it| it.to_str().unwrap().to_owned()));
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code = Vec::from_iter(lines.filter(|line| !line.trim().starts_with("//"))).join("\n");
        let is_left_out =
            module.iter().any(|it| ["tests", "samples", "lib", "main"].contains(&&**it));
        (!is_left_out).then_some((module, code))
    };
    files(root.clone()).into_iter().filter_map(source).collect()
}

/// The first name of each path that goes on from `prefix`.
fn imported<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let first = |path| str::split(path, |c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let names = |rest| match str::strip_prefix(rest, '{') {
        Some(list) => {
            list.split('}').next().unwrap().split(',').map(str::trim).map(first).collect()
        }
        None => vec![first(rest)],
    };
    code.split(prefix).skip(1).flat_map(names).filter(|name| !name.is_empty()).collect()
}

#[test]
fn a_module_imports_only_from_modules_below_it() {
    for (module, code) in sources() {
        for (parent, layers) in LAYERS {
            let rank =
                |name: &str| layers.split(' ').position(|it| it.split('|').any(|it| it == name));
            let (own, prefix) = match (parent, &module[..]) {
                ("", [own, ..]) => (own, "crate::".into()),
                (_, [game, own, ..]) if game == parent && own != "mod" => {
                    (own, format!("crate::{game}::"))
                }
                _ => continue,
            };
            let own_rank = rank(own).unwrap_or_else(|| panic!("`{own}` is in no layer"));
            // A game's own exports, such as `arena::Rules`, are no modules.
            let is_module = |name: &&str| parent.is_empty() || rank(name).is_some();
            for name in imported(&code, &prefix).into_iter().filter(is_module) {
                let is_allowed = name == own || rank(name).is_some_and(|it| it < own_rank);
                assert!(is_allowed, "{} may not use `{prefix}{name}`", module.join("/"));
            }
        }
    }
}

#[test]
fn the_runtime_names_no_shader_of_a_game() {
    for (module, code) in sources().into_iter().filter(|(module, _)| module[0] == "runtime") {
        assert!(!code.contains("\"snake/") && !code.contains("\"arena/"), "{}", module.join("/"));
    }
}

#[test]
fn only_the_device_layer_calls_wgpu_and_only_one_module_of_it_is_unsafe() {
    for (module, code) in sources() {
        let (file, calls_wgpu) =
            (module.join("/"), code.replace("wgpu::naga", "").contains("wgpu::"));
        assert!(!calls_wgpu || file.starts_with("runtime/gpu/device/"), "{file}");
        assert!(
            !code.contains("unsafe") || file.starts_with("runtime/gpu/device/native/"),
            "{file}"
        );
    }
}
