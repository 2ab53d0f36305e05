//! `viperpit run` under real faults: signals, a full disk and a closed pipe.

use super::command::{Folder, errors, eventually, exited};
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
    folder.shell(&format!("ulimit -c 0; ulimit -f 1; trap {trap} XFSZ; exec \"$0\" {line}"))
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
            for again in ["--save part", "--csv ./part"] {
                folder.refuses(
                    &format!("{run} {again}"),
                    "not finished: go on with `viperpit run --resume",
                );
            }
            let resumed = folder.json("run --resume part --save part");
            folder.text("run --games 1 --save part");
            assert_eq!(results(resumed), whole, "{name} in `{run}`");
        }
    }
}

#[test]
fn more_episodes_after_steps_can_be_saved_and_stopped_in_mid_episode() {
    let folder = Folder::new();
    // With no food, these episodes outlast any test.
    let rules = "--preset leetcode --max-hunger 4e9";
    folder.text(&format!("run --policy cycle {rules} --games 20 --steps 10 --save start"));
    for backend in ["reference", "cpu", "gpu"] {
        let saving = format!("--backend {backend} --save {backend} --save-every 0.01");
        let mut child = spawn(&folder, &format!("run --resume start --episodes 1 {saving}"));
        let has_saved = eventually(|| folder.path(backend).exists());
        signal(if has_saved { "INT" } else { "KILL" }, child.id());
        assert_eq!(child.wait().unwrap().code(), Some(130), "{backend}");
    }
}

#[test]
fn more_episodes_after_steps_come_out_the_same_however_they_are_cut() {
    let folder = Folder::new();
    folder.text("run --policy greedy --games 1000 --seed 1 --steps 150 --save start");
    let more = "run --resume start --episodes 3";
    let whole = results(folder.json(&format!("{more} --csv rows")));
    for backend in ["cpu", "gpu"] {
        let saving = format!("--backend {backend} --save end --save-every 1e-6 --csv {backend}");
        assert_eq!(results(folder.json(&format!("{more} {saving}"))), whole, "{backend}");
        assert!(folder.read(backend) == folder.read("rows"), "{backend}");
    }
    let mut child = spawn(&folder, &format!("{more} {SAVING}"));
    assert!(eventually(|| folder.path("part").exists()));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(results(folder.json("run --resume part")), whole);
}

#[test]
fn a_periodic_save_that_fails_stops_nothing() {
    let folder = Folder::new();
    let line = format!("{} {SAVING} --json", RUNS[0].replace("5000", "50"));
    let output = exited(1, with_tiny_disk(&folder, "''", &line));
    assert!(errors(&output).contains("will try again"), "{}", errors(&output));
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["steps"], 200 * 50);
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
fn more_episodes_of_snakes_that_circle_end_the_same_however_they_are_cut() {
    let folder = Folder::new();
    folder.text("run --policy cycle --preset leetcode --games 300 --steps 10 --save start");
    let more = "run --resume start --episodes 1";
    let whole = results(folder.json(more));
    assert_eq!((&whole["truncations"], &whole["steps"]), (&300.into(), &(300 * 1450).into()));
    assert!(folder.text(more).contains("after 1,440 steps without food"));
    let mut child = spawn(&folder, &format!("{more} {SAVING}"));
    assert!(eventually(|| folder.path("part").exists()));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(results(folder.json("run --resume part")), whole);
}
