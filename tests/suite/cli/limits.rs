//! Small files that would take much memory, under a cap on it.

use super::command::{Folder, errors, exited};

/// Runs a command with 300 MB of address space.
fn capped(folder: &Folder, line: &str) -> std::process::Output {
    folder.shell(&format!("ulimit -v 300000; viperpit {line}"))
}

#[test]
fn a_file_is_refused_for_its_fault_or_its_size_before_memory_runs_out() {
    let folder = Folder::new();
    for (start, item, reason) in [
        ("[", r#"{"a":0},"#, "there is no grid"),
        ("[", "[],", "more than 10000 rows"),
        ("", "0\n", "more than 10000 rows"),
        ("", "0,", "more than 20000 cells"),
        ("", "[[1]]", "grids needs"),
        ("", "1\n\n", "grids needs"),
    ] {
        folder.write("grids", start.to_string() + &item.repeat((6 << 20) / item.len()));
        let message = errors(&exited(2, capped(&folder, "step grids")));
        assert!(message.contains(reason), "{item}: {message}");
    }
}

#[test]
fn the_solver_gives_up_at_the_memory_that_is_free() {
    let folder = Folder::new();
    let food = "[0,0],".repeat(80);
    folder.write("cases", format!(r#"["SnakeGame"] [[9,9,[{food}[0,1]]]]"#));
    let output = exited(0, capped(&folder, "solve cases --max-seconds 600 --json"));
    assert!(String::from_utf8_lossy(&output.stdout).contains(r#""gave_up":"memory""#));
}
