//! `viperpit run` under real faults: signals, a full disk and a closed pipe.

use super::command::{Folder, PROGRAM, errors, eventually, exited};
use super::run::results;
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};

/// Each lasts for several saves, on any machine: the reference reports progress by steps.
const RUNS: [&str; 2] = [
    "run --policy greedy --games 200 --seed 1 --steps 5000",
    "run --policy greedy --games 2500 --seed 1 --episodes 2",
];
const SAVING: &str = "--backend reference --save part --save-every 1e-6";

pub fn signal(name: &str, process: u32) {
    let kill = format!("kill -{name} {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

fn spawn(folder: &Folder, line: &str) -> Child {
    folder.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Runs a command whose files cannot grow past one block. `trap` says what the signal then does.
fn with_tiny_disk(folder: &Folder, trap: &str, line: &str) -> Output {
    let script = format!("ulimit -c 0; ulimit -f 1; trap {trap} XFSZ; exec \"$0\" {line}");
    Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder.path("")).output().unwrap()
}

#[test]
fn a_run_that_is_stopped_or_killed_and_resumed_ends_as_one_that_was_not() {
    for run in RUNS {
        let whole = results(Folder::new().json(run));
        for name in ["KILL", "INT"] {
            let folder = Folder::new();
            let mut child = spawn(&folder, &format!("{run} {SAVING}"));
            assert!(eventually(|| folder.path("part").exists()));
            signal(name, child.id());
            child.wait().unwrap();
            assert_eq!(results(folder.json("run --resume part")), whole, "{name} in `{run}`");
        }
    }
}

#[test]
fn ctrl_c_prints_the_results_so_far_and_keeps_their_rows() {
    for length in ["--steps 4e9", "--episodes 4e9"] {
        let folder = Folder::new();
        let mut child = spawn(&folder, &format!("run --games 100 {length} --json --csv rows.csv"));
        // The note on the backend comes once the signal is caught.
        let mut notes = BufReader::new(child.stderr.take().unwrap());
        notes.read_line(&mut String::new()).unwrap();
        signal("INT", child.id());
        let output = exited(130, child.wait_with_output().unwrap());
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["complete"], false);
        assert_eq!(report["episodes"], folder.read("rows.csv").lines().count() - 1);
    }
}

#[test]
fn a_kill_in_mid_save_leaves_the_old_snapshot() {
    let folder = Folder::new();
    folder.text("run --games 500 --save part");
    let old = folder.read("part");
    let output = with_tiny_disk(&folder, "-", "run --resume part --steps 5 --save part");
    assert_eq!(output.status.code(), None, "the signal should kill it");
    assert_eq!(folder.read("part"), old);
}

#[test]
fn a_full_disk_is_an_error_that_leaves_the_old_file_and_the_report() {
    for flag in ["--save", "--csv"] {
        let folder = Folder::new();
        folder.write("old", "kept");
        let output =
            exited(1, with_tiny_disk(&folder, "''", &format!("run --games 500 {flag} old")));
        assert!(errors(&output).contains("cannot write old"), "{}", errors(&output));
        assert!(String::from_utf8_lossy(&output.stdout).contains("checksum"));
        assert_eq!(folder.read("old"), b"kept");
        assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit_that_still_saves() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command("run --games 10 --backend cpu --save part");
    assert_eq!(errors(&exited(0, command.stdout(writer).output().unwrap())), "");
    assert_eq!(folder.json("run --resume part")["episodes"], 10);
}

#[test]
fn a_link_is_written_through_and_not_replaced() {
    let folder = Folder::new();
    folder.write("rows.csv", "");
    std::os::unix::fs::symlink("rows.csv", folder.path("link.csv")).unwrap();
    folder.text("run --games 10 --csv link.csv");
    assert_eq!(folder.read("rows.csv").lines().count(), 11);
}
