//! Imports run one way, and name the module that they take from.

use std::path::{Path, PathBuf};

/// From the bottom up. A module may use those of earlier rows, and those before it in its own.
const LAYERS: [&str; 8] = [
    "error named random memory table",
    "device lanes",
    "game reference policy",
    "engine packed",
    "cpu gpu",
    "batch arena env verify leetcode",
    "playback formats draw",
    "cli python",
];

/// Modules that the order allows to meet, and that must not.
const APART: [(&str, &str); 2] = [("gpu", "cpu"), ("lanes", "device")];

fn files(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// Each source file, with its top module and its code. Comments and tests may reach anywhere.
fn sources() -> Vec<(PathBuf, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let source = |path: PathBuf| {
        let inside = path.strip_prefix(&root).unwrap().with_extension("");
        let module = inside.iter().next().unwrap().to_str().unwrap().to_owned();
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code = Vec::from_iter(lines.filter(|line| !line.trim().starts_with("//"))).join("\n");
        let is_left_out =
            inside.iter().any(|part| part == "tests" || part == "lib" || part == "main");
        (!is_left_out).then_some((inside, module, code))
    };
    files(root.clone()).into_iter().filter_map(source).collect()
}

/// The first name of each path that starts with `crate::`.
fn imported(code: &str) -> Vec<&str> {
    let first = |path| str::split(path, |c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let names = |rest| match str::strip_prefix(rest, '{') {
        Some(list) => {
            list.split('}').next().unwrap().split(',').map(str::trim).map(first).collect()
        }
        None => vec![first(rest)],
    };
    code.split("crate::").skip(1).flat_map(names).filter(|name| !name.is_empty()).collect()
}

#[test]
fn a_module_imports_only_from_modules_below_it() {
    let rank =
        |name: &str| LAYERS.iter().flat_map(|row| row.split(' ')).position(|one| one == name);
    for (file, module, code) in sources() {
        let own = rank(&module).unwrap_or_else(|| panic!("`{module}` is in no layer"));
        for name in imported(&code) {
            let is_allowed =
                rank(name).is_some_and(|it| it <= own) && !APART.contains(&(&module, name));
            assert!(is_allowed, "{} may not use `crate::{name}`", file.display());
        }
    }
}

#[test]
fn only_the_device_layer_calls_wgpu_and_only_one_module_of_it_is_unsafe() {
    for (file, module, code) in sources() {
        let calls_wgpu = code.replace("wgpu::naga", "").contains("wgpu::");
        assert!(!calls_wgpu || module == "device", "{}", file.display());
        assert!(
            !code.contains("unsafe") || file.starts_with("device/native"),
            "{}",
            file.display()
        );
    }
}
