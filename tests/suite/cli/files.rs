//! Outputs that are links, pipes and descriptors, that fail, or that would destroy something.

use super::command::{Folder, errors, exited};
use serde_json::Value;
use std::io::BufRead;
use std::os::unix::fs::symlink;
use viperpit::{Batch, Rules, Snapshot};

const POLICY: &str = "fn policy(view: View) -> u32 { return u32(parameter(1u)); }";

#[test]
fn a_pipe_that_closes_loses_neither_the_report_nor_the_snapshot() {
    let folder = Folder::new();
    let run = "viperpit run --games 10k --episodes 300 --size 2x2 --csv rows --save A --json";
    let output = exited(1, folder.shell(&format!("mkfifo rows; head -2 rows > seen & {run}")));
    assert!(errors(&output).contains("error: cannot write rows"), "{}", errors(&output));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["episodes"], 3_000_000);
    assert_eq!(folder.json("run --resume A")["checksum"], report["checksum"]);
}

#[test]
fn rows_that_nobody_reads_end_the_run_quietly() {
    let run = "viperpit run --games 10 --steps 4e9 --backend cpu --csv /dev/stdout";
    let output = Folder::new().shell(&format!("({run}; echo $? >&2) | head -1"));
    assert_eq!(errors(&output), "0\n");
    assert_eq!(output.stdout, b"game,episode,status,score,steps\n");
}

#[cfg(target_os = "linux")]
#[test]
fn each_output_that_fails_is_named_and_the_others_are_written() {
    let folder = Folder::new();
    for name in ["full", "full.png", "full.gif"] {
        symlink("/dev/full", folder.path(name)).unwrap();
    }
    for (line, written) in [
        ("run --games 9 --save full --csv kept.csv", "kept.csv"),
        ("run --games 9 --save kept --csv full", "kept"),
        ("watch --record full --out kept.png", "kept.png"),
        ("watch --record kept.json --out full.png", "kept.json"),
        ("replay kept.json --out full.png", "kept.json"),
        ("watch --game 0 --seed 1 --policy greedy --out full.gif", "kept.json"),
    ] {
        let output = exited(1, folder.command(line).output().unwrap());
        assert_eq!(
            errors(&output).matches("cannot write full").count(),
            1,
            "{line}: {}",
            errors(&output)
        );
        assert!(String::from_utf8_lossy(&output.stdout).contains("score"), "{line}");
        assert!(!folder.read(written).is_empty());
    }
    let output = exited(1, folder.shell("viperpit run --games 9 --csv rows > full"));
    assert_eq!(folder.read("rows").lines().count(), 10, "{}", errors(&output));
}

#[test]
fn an_output_that_is_an_input_or_another_output_is_refused() {
    let folder = Folder::new();
    folder.write("mine.wgsl", POLICY);
    symlink("mine.wgsl", folder.path("soft.gif")).unwrap();
    symlink("new", folder.path("dangling")).unwrap();
    symlink(".", folder.path("here")).unwrap();
    std::fs::hard_link(folder.path("mine.wgsl"), folder.path("hard")).unwrap();
    for line in [
        "run --policy mine.wgsl --csv mine.wgsl",
        "run --policy mine.wgsl --save hard",
        "run --resume hard --csv hard",
        "watch --policy mine.wgsl --record here/mine.wgsl",
        "watch --policy mine.wgsl --out soft.gif",
        "replay mine.wgsl --out soft.gif",
        "run --csv new --save dangling",
        "run --csv new --save here/new",
        "run --csv /dev/stdout --save /dev/fd/1",
    ] {
        folder.refuses(line, "give each its own file");
    }
    let output = exited(2, folder.shell("viperpit run --csv hard >> hard"));
    assert!(errors(&output).contains("standard output and --csv"));
    assert_eq!(folder.read("mine.wgsl"), POLICY.as_bytes());
    folder.text("run --games 9 --csv /dev/null --save /dev/null");
}

#[test]
fn a_link_is_written_through_whether_or_not_its_file_exists() {
    let folder = Folder::new();
    for (link, file) in [("link", "snapshot"), ("link.csv", "rows.csv"), ("loop", "loop")] {
        symlink(file, folder.path(link)).unwrap();
    }
    for games in [3, 4] {
        let mut batch = Batch::builder(Rules::torus()).games(games).build().unwrap();
        batch.save(folder.path("link"), "").unwrap();
        assert_eq!(Snapshot::open(folder.path("snapshot")).unwrap().load().unwrap().len(), games);
        folder.text(&format!("run --games {games} --csv link.csv"));
        assert_eq!(folder.read("rows.csv").lines().count(), games + 1);
    }
    folder.refuses("run --csv loop", "cannot write loop");
}

#[test]
fn a_file_that_the_shell_opened_keeps_what_it_has_and_gets_all_the_rest() {
    let folder = Folder::new();
    let run = "viperpit run --games 3 --seed 1 --json";
    exited(0, folder.shell(&format!("(echo first; {run} --csv /dev/stdout) > all")));
    exited(0, folder.shell(&format!("{run} --csv /dev/fd/3 3>> all")));
    let text = String::from_utf8(folder.read("all")).unwrap();
    let starts: String = text.lines().map(|line| &line[..1]).collect();
    assert_eq!(starts, "fg012{g012", "{text}");
}

#[test]
fn a_snapshot_that_is_sent_down_a_pipe_loads() {
    let folder = Folder::new();
    let run = "viperpit run --games 7 --save";
    exited(0, folder.shell(&format!("mkfifo pipe; cat pipe > A & {run} pipe && wait")));
    let output = exited(0, folder.shell(&format!("{run} /dev/stdout | cat > B")));
    assert!(errors(&output).contains("mean score"));
    for name in ["A", "B"] {
        assert_eq!(folder.json(&format!("run --resume {name}"))["episodes"], 7);
    }
    folder.refuses("run --save /dev/stdout --save-every 1", "one snapshot");
}

#[test]
fn the_printed_command_runs_as_printed_whatever_the_policy_is_called() {
    for name in ["-x.wgsl", "it's $mine.wgsl"] {
        let folder = Folder::new();
        folder.write(name, POLICY);
        let mut run = folder.command("run --games 4 --seed 1 --json");
        let run = run.args([&format!("--policy={name}"), "--parameters", "-1, 2"]);
        let report: Value =
            serde_json::from_slice(&exited(0, run.output().unwrap()).stdout).unwrap();
        let watch = report["best"]["watch"].as_str().unwrap();
        exited(0, folder.shell(&format!("{watch} --record game.json")));
        let game: Value = serde_json::from_slice(&folder.read("game.json")).unwrap();
        assert_eq!(game["score"], report["best"]["score"]);
        assert_eq!(game["actions"].as_str().unwrap().trim_matches('D'), "");
    }
}
