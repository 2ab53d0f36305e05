//! `viperpit run`: the report, the CSV file, and saving and resuming.

use super::command::{Folder, errors, exited};
use serde_json::Value;
use viperpit::{Batch, Length, Policy, Rules};

/// A report without what may differ between two runs of the same games.
pub fn results(mut report: Value) -> Value {
    for key in ["backend", "adapter", "seconds", "steps_per_second"] {
        report.as_object_mut().unwrap().remove(key).unwrap();
    }
    report
}

fn checksum(report: &Value) -> u64 {
    let digits = report["checksum"].as_str().unwrap();
    assert_eq!(digits.len(), 16);
    u64::from_str_radix(digits, 16).unwrap()
}

#[test]
fn the_report_has_the_totals_of_the_library() {
    let report = Folder::new().json("run --policy greedy --games 300 --seed 5 --episodes 2");
    let rules = Rules::classic().with_default_hunger();
    let mut batch = Batch::builder(rules).games(300).seed(5).build().unwrap();
    let totals = batch.run(&Policy::Greedy, Length::Episodes(2)).unwrap();
    assert_eq!(checksum(&report), batch.checksum().unwrap());
    assert_eq!(report["episodes"], 600);
    assert_eq!(report["steps"], totals.steps);
    assert_eq!(report["deaths"], totals.deaths());
    assert_eq!(report["best"]["game"], totals.best.unwrap().game);
    assert!((report["mean_score"].as_f64().unwrap() - totals.mean_score().unwrap()).abs() < 1e-9);
}

#[test]
fn auto_says_what_it_picked_and_a_named_backend_says_nothing() {
    let notes = |line| errors(&exited(0, Folder::new().command(line).output().unwrap()));
    assert!(notes("run --games 10").contains("auto picked cpu"));
    assert_eq!(notes("run --games 10 --backend cpu"), "");
}

#[test]
fn the_report_names_the_limit_that_truncated() {
    let folder = Folder::new();
    let circling = folder.text("run --preset leetcode --policy cycle --size 4x4 --games 3");
    assert!(circling.contains("100.0%  after 160 steps without food (--max-hunger)"), "{circling}");
    let short = folder.text("run --policy cycle --max-steps 9 --games 3");
    assert!(short.contains("100.0%  after 9 steps (--max-steps)\n"), "{short}");
}

#[test]
fn the_checksums_of_a_split_run_add_up() {
    let part = |games| checksum(&Folder::new().json(&format!("run --seed 1 {games}")));
    let sum = part("--games 30").wrapping_add(part("--games 70 --first-game 30"));
    assert_eq!(sum, part("--games 100"));
}

#[test]
fn the_csv_is_the_same_on_every_backend_and_changes_no_result() {
    let folder = Folder::new();
    for length in ["--episodes 3", "--steps 1100"] {
        let run = format!("run --policy greedy --size 5x4 --games 70 --seed 2 {length}");
        let plain = results(folder.json(&run));
        let files = ["reference", "cpu", "gpu"].map(|backend| {
            let report = folder.json(&format!("{run} --backend {backend} --csv out.csv"));
            assert_eq!(results(report), plain);
            String::from_utf8(folder.read("out.csv")).unwrap()
        });
        assert!(files.iter().all(|file| *file == files[0]), "{length}");
        assert!(files[0].starts_with("game,episode,status,score,steps\n0,0,"));
        assert_eq!(plain["episodes"], files[0].lines().count() - 1);
    }
}

#[test]
fn a_resumed_run_plays_that_many_more_on_any_backend() {
    let folder = Folder::new();
    for (unit, first, more) in [("--steps", 37, 63), ("--episodes", 1, 2)] {
        let run = format!("run --policy greedy --preset torus --games 50 --seed 3 {unit}");
        let whole = results(folder.json(&format!("{run} {}", first + more)));
        folder.json(&format!("{run} {first} --save part"));
        for backend in ["reference", "cpu", "gpu"] {
            let resumed = format!("run --resume part {unit} {more} --backend {backend}");
            assert_eq!(results(folder.json(&resumed)), whole, "{resumed}");
        }
    }
}

#[test]
fn flags_may_repeat_a_snapshot_but_not_contradict_it() {
    let folder = Folder::new();
    let run = "run --policy greedy --preset torus --size 6x6 --games 20 --seed 3";
    let saved = results(folder.json(&format!("{run} --save part")));
    assert_eq!(results(folder.json(&format!("{run} --resume part"))), saved);
    folder.refuses("run --resume part --seed 4", "--seed 3");
    folder.refuses("run --resume part --games 21", "--games 20");
    folder.refuses("run --resume part --policy cycle", "--policy greedy");
    folder.refuses("run --resume part --edges walls", "--preset torus --size 6x6");
    folder.refuses("run --resume part --edges walls", "the rule `edges`");
}

#[test]
fn a_snapshot_from_the_library_resumes_whatever_its_note() {
    let folder = Folder::new();
    let mut batch = Batch::builder(Rules::torus()).games(20).seed(1).build().unwrap();
    batch.step(&[0; 20]).unwrap();
    batch.save(folder.path("mine"), "after the first step").unwrap();
    batch.run(&Policy::Greedy, Length::Episodes(2)).unwrap();
    let report = folder.json("run --resume mine --policy greedy --episodes 2 --save again");
    assert_eq!(checksum(&report), batch.checksum().unwrap());
    assert_eq!(report["best"]["watch"], Value::Null);
}

#[test]
fn a_saved_run_without_the_steps_of_its_wins_resumes_and_claims_no_mean() {
    let folder = Folder::new();
    let run = "run --policy greedy --size 4x4 --games 30 --seed 1";
    let mut whole = folder.json(&format!("{run} --episodes 3"));
    assert!(whole["mean_win_steps"].as_f64().unwrap() > 15.0);
    folder.json(&format!("{run} --episodes 2 --save new"));
    let snapshot = viperpit::Snapshot::open(folder.path("new")).unwrap();
    let mut note: Value = serde_json::from_str(snapshot.note()).unwrap();
    let mut remove = |from, key| note.pointer_mut(from)?.as_object_mut()?.remove(key);
    remove("/totals", "win_steps").and(remove("/totals", "timed_wins")).unwrap();
    remove("/totals/best", "episode").and(remove("/totals/worst", "episode")).unwrap();
    snapshot.load().unwrap().save(folder.path("old"), &note.to_string()).unwrap();

    for name in ["new", "old"] {
        let resumed = folder.json(&format!("run --resume {name} --episodes 1"));
        for key in ["mean_win_steps", "wins", "best", "worst", "checksum"] {
            assert_eq!(resumed[key], whole[key], "{key} of {name}");
        }
        whole["mean_win_steps"] = Value::Null;
    }
}

#[test]
fn bad_files_are_refused_before_any_play() {
    let folder = Folder::new();
    folder.write("rows.csv", "kept");
    let endless = "run --steps 4e9 --games 1000";
    folder.refuses(&format!("{endless} --csv missing/out.csv"), "cannot write missing/out.csv");
    folder.refuses(&format!("{endless} --save missing/out"), "cannot write missing/out");
    folder.refuses(&format!("{endless} --save ."), "cannot write .");
    folder.refuses(&format!("{endless} --save same --csv ./same"), "its own file");
    folder.refuses("run --resume rows.csv", "not a viperpit snapshot");
    folder.refuses("run --resume part --csv rows.csv", "a new name");
    assert_eq!(folder.read("rows.csv"), b"kept");
}

#[test]
fn each_rule_has_a_flag() {
    let flags = "--size 8x6 --edges wrap --actions relative --tail blocks --reverse fatal \
        --start 3,4 --heading up --length 2 --foods [[1,2]] --max-steps 1k --max-hunger 1e2";
    let rules = serde_json::json!({
        "width": 8, "height": 6, "edges": "wrap", "actions": "relative", "tail": "blocks",
        "reverse": "fatal", "start": [3, 4], "heading": "up", "length": 2,
        "food": {"list": [[1, 2]]}, "max_steps": 1000, "max_hunger": 100,
    });
    let report = Folder::new().json(&format!("run --games 1 {flags}"));
    for (name, value) in rules.as_object().unwrap() {
        assert_eq!(&report["rules"][name], value, "{name}");
    }
}
