//! A shader can be read by itself: it names all that it takes from elsewhere.

use crate::runtime::gpu::wgsl::{COMMON, imports};
use std::collections::BTreeSet;

/// The words of a file's code, each with the text before it and after it on its line.
fn words(text: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    text.lines().flat_map(|line| {
        let code = line.split("//").next().unwrap();
        let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.filter(|word| word.starts_with(char::is_alphabetic)).map(move |word| {
            let start = word.as_ptr() as usize - code.as_ptr() as usize;
            (&code[..start], word, &code[start + word.len()..])
        })
    })
}

/// The names that a file declares, at its top level alone or anywhere.
fn declared(text: &str, anywhere: bool) -> BTreeSet<&str> {
    let is_declared = |&(before, _, after): &(&str, &str, &str)| {
        let is_global = ["fn ", "const ", "struct ", "alias "].contains(&before)
            || (before.contains("var<") && after.starts_with(':'));
        let is_parameter = before.starts_with("fn ") && after.starts_with(':');
        let is_local = is_parameter || before.ends_with("let ") || before.ends_with("var ");
        is_global || (anywhere && is_local)
    };
    words(text).filter(is_declared).map(|(_, word, _)| word).collect()
}

#[test]
fn each_shader_imports_exactly_the_names_that_it_uses_from_where_they_are_declared() {
    // The files of one game know nothing of the other's.
    for files in [crate::snake::gpu::source::FILES, crate::arena::FILES] {
        check(&[COMMON, files].concat());
    }
}

fn check(files: &[(&str, &str)]) {
    let mut globals: BTreeSet<&str> =
        files.iter().flat_map(|(_, text)| declared(text, false)).collect();
    globals.extend(["Params", "draw_finals", "draw_observations", "flush_columns"]);
    for (file, text) in files {
        let own = declared(text, true);
        let is_foreign = |&(before, word, after): &(&str, &str, &str)| {
            let is_constant = word.len() > 1 && word == word.to_uppercase();
            let is_member = before.ends_with(['.', '@']) || after.starts_with(':');
            !is_member && !own.contains(word) && (is_constant || globals.contains(word))
        };
        let used: BTreeSet<&str> =
            words(text).filter(is_foreign).map(|(_, word, _)| word).collect();
        let mut imported = BTreeSet::new();
        for (from, names) in imports(text) {
            let folder = from.split_once('/').map_or("common", |(folder, _)| folder);
            assert!(folder == "common" || file.starts_with(folder), "{file}");
            let source = files.iter().find(|(name, _)| *name == from);
            for name in names.split(", ") {
                let is_there = source.is_none_or(|(_, text)| declared(text, false).contains(name));
                assert!(
                    is_there && (from == "constants") != globals.contains(name),
                    "{file}: {name}"
                );
                imported.insert(name);
            }
        }
        assert_eq!(imported, used, "{file}");
    }
}
