//! `watch` and `replay` without a terminal: pictures and recordings.

use super::command::Folder;
use serde_json::{Value, json};
use std::io::Cursor;

const VERSION_1: &str = include_str!("../../data/recording-v1.json");

/// The palette indices of a PNG.
pub fn png_pixels(file: Vec<u8>) -> Vec<u8> {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

/// The palette indices that each frame of a GIF leaves in view.
fn gif_frames(file: Vec<u8>) -> Vec<Vec<u8>> {
    let mut decoder = gif::Decoder::new(Cursor::new(file)).unwrap();
    let width = usize::from(decoder.width());
    let (mut view, mut frames) = (vec![0; width * usize::from(decoder.height())], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert_eq!(usize::from(frame.width), width);
        for (at, &pixel) in (usize::from(frame.top) * width..).zip(frame.buffer.iter()) {
            if Some(pixel) != frame.transparent {
                view[at] = pixel;
            }
        }
        frames.push(view.clone());
    }
    frames
}

#[test]
fn the_command_in_a_report_shows_the_episode_that_it_names() {
    let folder = Folder::new();
    for flags in [
        "--policy greedy",
        "--policy greedy --episodes 5 --preset torus --size 7x5 --food 2 --first-game 1e12",
        "--policy greedy --episodes 2 --max-hunger 6 --tail blocks --start 3,3 --heading up",
        // These episodes go hungry for longer than the default limit, which `--steps` turns off.
        "--policy random --steps 2000 --size 5x5 --edges wrap --max-steps 900 --food [[1,1]]",
    ] {
        let report = folder.json(&format!("run --games 40 --seed 9 {flags} --csv rows.csv"));
        let rows = String::from_utf8(folder.read("rows.csv")).unwrap();
        for notable in [&report["best"], &report["worst"]] {
            let command = notable["watch"].as_str().unwrap().replace('\'', "");
            let command = command.strip_prefix("viperpit ").unwrap();
            folder.text(&format!("{command} --record game.json"));
            let seen: Value = serde_json::from_slice(&folder.read("game.json")).unwrap();
            assert_eq!((&seen["game"], &seen["score"]), (&notable["game"], &notable["score"]));
            let (status, steps) = (seen["status"].as_str(), seen["actions"].as_str());
            let (status, steps) = (status.unwrap(), steps.unwrap().len());
            let row =
                format!("{},{},{status},{},{steps}", seen["game"], seen["episode"], seen["score"]);
            assert!(rows.lines().any(|line| line == row), "`{command}` gave {row}");
        }
    }
}

#[test]
fn a_recording_replays_the_game_under_any_rules_and_from_any_backend() {
    let folder = Folder::new();
    let cases = [
        "--size 3x3 --backend gpu",
        "--size 2x2 --edges wrap --tail blocks --reverse ignore",
        "--size 4x3 --length 2 --reverse fatal",
        "--size 4x3 --length 3 --reverse ignore --max-hunger 3",
        "--size 3x1 --preset torus",
        "--size 4x4 --actions relative --length 4 --food 5",
    ];
    for (seed, rules) in cases.iter().enumerate() {
        let watch = format!("watch {rules} --seed {seed} --game 3 --episode 2 --episodes 20");
        let watched = folder.text(&format!("{watch} --record game.json --out watched.gif"));
        let replayed = folder.text("replay game.json --out replayed.gif");
        assert!(watched.ends_with(&replayed) && replayed.contains("episode 21"), "{rules}");
        assert!(folder.read("watched.gif") == folder.read("replayed.gif"), "{rules}");
    }
}

#[test]
fn any_episode_is_reached_at_once_and_is_the_one_that_a_run_plays() {
    let folder = Folder::new();
    let flags = "--policy greedy --size 3x3 --seed 1";
    folder.text(&format!("run {flags} --games 1 --episodes 5001 --csv rows"));
    let rows = String::from_utf8(folder.read("rows")).unwrap();
    let last: Vec<_> = rows.lines().last().unwrap().split(',').collect();
    let expected = format!("episode 5000: score {}, step {}", last[3], last[4]);
    let [cpu, gpu] = ["cpu", "gpu"].map(|backend| {
        let watch = format!("watch {flags} --backend {backend} --record game.json --episode");
        assert!(folder.text(&format!("{watch} 5000")).contains(&expected), "{expected}");
        folder.text(&format!("{watch} 4e9"))
    });
    assert!(cpu == gpu && cpu.ends_with(&folder.text("replay game.json")), "{cpu}{gpu}");
}

#[test]
fn a_version_1_recording_replays_for_good() {
    let folder = Folder::new();
    let pretty = format!("{:#}", serde_json::from_str::<Value>(VERSION_1).unwrap());
    for text in [VERSION_1.into(), format!("\u{feff}{}", pretty.replace('\n', "\r\n"))] {
        folder.write("game.json", text);
        assert_eq!(
            folder.text("replay game.json"),
            "game 7, episode 1: score 21, step 135, hit itself\n"
        );
    }
}

#[test]
fn a_damaged_recording_is_refused_with_the_reason() {
    let folder = Folder::new();
    let changes = [
        ("/version", json!(3), "upgrade viperpit"),
        ("/seed", json!(2), "not what was recorded"),
        ("/actions", json!("RRX"), "step 3 is 'X'"),
        ("/rules/width", json!(0), "each side"),
        ("/episode", json!(1u64 << 32), "not a valid recording"),
        ("", json!("a game"), "not a valid recording"),
    ];
    for (key, value, reason) in changes {
        let mut recording: Value = serde_json::from_str(VERSION_1).unwrap();
        *recording.pointer_mut(key).unwrap() = value;
        folder.write("game.json", recording.to_string());
        folder.refuses("replay game.json", reason);
    }
    for length in (0..VERSION_1.trim().len()).step_by(29) {
        folder.write("game.json", &VERSION_1[..length]);
        folder.refuses("replay game.json", "not a valid recording");
    }
}

#[test]
fn each_frame_of_a_gif_is_the_png_of_that_step() {
    let folder = Folder::new();
    let watch = "watch --policy greedy --size 4x4 --games 6 --seed 1";
    folder.text(&format!("{watch} --steps 40 --out wall.gif"));
    let frames = gif_frames(folder.read("wall.gif"));
    assert_eq!(frames.len(), 41);
    assert!(frames.windows(2).all(|pair| pair[0] != pair[1]));
    for steps in [0, 1, 17, 40] {
        folder.text(&format!("{watch} --steps {steps} --out wall.PNG"));
        assert!(frames[steps] == png_pixels(folder.read("wall.PNG")), "step {steps}");
    }
}

#[test]
fn a_fast_gif_skips_steps_and_keeps_each_game_as_it_ended() {
    let folder = Folder::new();
    let watch = "watch --policy greedy --size 5x5 --games 3 --seed 1 --episodes 2 --speed 500";
    folder.text(&format!("{watch} --out wall.gif"));
    folder.text(&format!("{watch} --out wall.png"));
    let frames = gif_frames(folder.read("wall.gif"));
    assert!((2..40).contains(&frames.len()));
    assert!(frames[frames.len() - 1] == png_pixels(folder.read("wall.png")));
}

#[test]
fn what_cannot_be_shown_is_refused_and_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("old.gif", "kept");
    folder.refuses("watch --game 0 --size 5000x5000 --out old.gif", "4096 pixels");
    folder.refuses("watch --game 0 --policy cycle --size 500x500 --out old.gif", "fewer --steps");
    folder.refuses("watch --steps 1e9 --out old.gif", "fewer --steps");
    folder.refuses("watch --games 1e9 --out old.gif", "1 to 1024 games");
    folder.refuses("watch --games 2 --record old.gif", "--game");
    folder.refuses("watch --out wall.jpg", ".gif or .png");
    folder.refuses("watch", "not a terminal");
    folder.refuses("play --record old.gif", "not a terminal");
    assert_eq!(folder.read("old.gif"), b"kept");
}

#[test]
fn a_recording_takes_its_rules_as_python_gives_them() {
    let folder = Folder::new();
    for (flags, food) in [("", json!(1)), ("--food 0,1", json!([[0, 1]])), ("--food []", json!([]))]
    {
        let watched = folder.text(&format!("watch --seed 1 {flags} --record game.json"));
        let mut recording: Value = serde_json::from_slice(&folder.read("game.json")).unwrap();
        (recording["rules"]["start"], recording["rules"]["food"]) = (json!("Random"), food);
        folder.write("game.json", recording.to_string());
        assert!(watched.ends_with(&folder.text("replay game.json")), "{flags}");
    }
}
