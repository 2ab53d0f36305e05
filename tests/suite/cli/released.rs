//! The flags and the JSON keys of release 1.0.0. Scripts depend on them, so these lists only grow.

use super::command::Folder;
use serde_json::Value;

// A flag that takes a value has `=`, and then each of its named values or each way to write one.
const RULES: &str = "preset=classic|torus|leetcode edges=walls|wrap tail=vacates|blocks \
    reverse=allow|ignore|fatal start=3,4|random heading=up|right|down|left length=2 \
    food=2|[[1,2]] foods=2 max-steps=1k max-hunger=1e3";
const BOARD: &str = "size=8x6|8 actions=absolute|relative";
const GAMES: &str = "games=1_000 seed=7 first-game=1M";
const LENGTH: &str = "episodes=2 steps=2";
const POLICY: &str = "policy=greedy parameters=-1,0.5";
const BACKEND: &str = "backend=auto|gpu|cpu|reference adapter=0 threads=2";
const SHOW: &str = "out=a.gif speed=12.5";
const BENCH: &str = "json sweep mode=step|rollout|host|step,host seconds=0.5 \
    storage=registers|in-place workgroup-size=64 steps-per-dispatch=16";
const RUN: &str = "json csv=a save=a save-every=0.5 resume=a";

const FLAGS: [(&str, &[&str]); 10] = [
    ("bench", &[BENCH, BOARD, RULES, GAMES, POLICY, BACKEND]),
    ("run", &[RUN, POLICY, GAMES, LENGTH, BOARD, RULES, BACKEND]),
    ("judge", &["json", BACKEND]),
    ("solve", &["json max-seconds=0.5 max-memory=64"]),
    ("step", &["json actions=RD scheme=absolute|relative seed=7", RULES, BACKEND]),
    ("watch", &["game=1 episode=1 record=a", SHOW, POLICY, GAMES, LENGTH, BOARD, RULES, BACKEND]),
    ("play", &["speed=7 seed=7 record=a", BOARD, RULES]),
    ("replay", &[SHOW]),
    ("verify", &["json", BOARD, RULES, GAMES, BACKEND]),
    ("adapters", &["json", BOARD, RULES]),
];

const RULE_KEYS: &str = "width height edges actions tail reverse start heading length food/random \
    max_steps max_hunger";
const ADAPTER_KEYS: &str = "index name kind api driver vendor_id device_id pci_address \
    max_buffer_bytes max_workgroups";

#[test]
fn every_released_flag_is_still_taken() {
    let folder = Folder::new();
    for (command, groups) in FLAGS {
        for flag in groups.iter().flat_map(|group| group.split_whitespace()) {
            let (name, values) = flag.split_once('=').unwrap_or((flag, ""));
            for value in values.split('|') {
                // What comes before `--help` is parsed, and nothing is run.
                folder.text(&format!("{command} --{name} {value} --help"));
            }
        }
    }
    folder.refuses("run --nonesuch --help", "--nonesuch");
    folder.refuses("run --edges nonesuch --help", "nonesuch");
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(folder.text(&format!("completions {shell}")).contains("max-hunger"));
    }
}

#[test]
fn every_released_way_to_write_a_rule_means_the_same() {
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

#[track_caller]
fn has_keys(value: &Value, objects: &[(&str, &str)]) {
    for (object, keys) in objects {
        for key in keys.split_whitespace() {
            assert!(value.pointer(&format!("{object}/{key}")).is_some(), "{object}/{key}: {value}");
        }
    }
}

#[test]
fn every_released_json_key_is_still_printed() {
    let folder = Folder::new();
    folder.write("cases", r#"["SnakeGame","move"] [[3,2,[[0,1]]],["R"]]"#);
    folder.write("grid", "1 0 -1");
    folder.text("watch --record game");
    let run = "backend adapter policy seed first_game games complete steps episodes wins deaths \
        wall_deaths self_deaths truncations mean_score score_margin mean_episode_steps seconds \
        steps_per_second checksum best/game best/score best/watch worst/game worst/score \
        worst/watch histogram/0/from histogram/0/to histogram/0/episodes";
    has_keys(&folder.json("run --games 5"), &[("", run), ("/rules", RULE_KEYS)]);
    assert_eq!(folder.text("judge cases --json"), "[null,1]\n");
    has_keys(&folder.json("solve cases"), &[("", "solvable moves gave_up")]);
    has_keys(&folder.json("step grid"), &[("/0", "grid score status heading owes_growth food")]);
    has_keys(
        &serde_json::from_slice(&folder.read("game")).unwrap(),
        &[("", "version seed game episode actions score status"), ("/rules", RULE_KEYS)],
    );
    has_keys(
        &folder.json("adapters"),
        &[("/adapters/0", ADAPTER_KEYS), ("/adapters/0", "games games_per_gigabyte")],
    );
    let verify = "ok backend cases steps checksum mismatch error seed version os arch";
    has_keys(
        &folder.json("verify --size 2x2 --backend cpu"),
        &[("", verify), ("", "adapter"), ("/adapters/0", ADAPTER_KEYS)],
    );
    let result = "backend adapter adapter_kind driver mode games bytes_per_game steps_per_second \
        ms_per_step spread compile_seconds bandwidth_share copy_bytes_per_second tuning/storage \
        tuning/workgroup_size tuning/steps_per_dispatch tuning/games_per_shard tuning/threads";
    has_keys(
        &folder.json("bench --games 64 --seconds 0.01 --mode rollout --backend cpu"),
        &[("", "policy"), ("/rules", RULE_KEYS), ("/results/0", result)],
    );
}
