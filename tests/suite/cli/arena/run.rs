use super::{duel, holding};
use crate::cli::command::Folder;
use serde_json::Value;

fn sum<'a>(counts: impl IntoIterator<Item = &'a Value>) -> u64 {
    counts.into_iter().map(|count| count.as_u64().unwrap()).sum()
}

#[test]
fn every_game_and_every_snake_is_accounted_for_in_every_mode() {
    let modes = ["standard", "solo", "royale", "constrictor", "wrapped", "wrapped_constrictor"];
    for mode in modes {
        let line = format!("arena run --mode {mode} --snakes 3 --size 7 --games 50 --seed 1");
        let report = Folder::new().json(&format!("{line} --backend cpu"));
        let wins = sum(report["wins"].as_array().unwrap());
        assert_eq!(wins + sum([&report["draws"]]), 50, "{mode}");
        assert_eq!(wins + sum(report["causes"].as_object().unwrap().values()), 150, "{mode}");
        assert_eq!(wins == 0, mode == "solo");
        let plain = Folder::new().json(&format!("{line} --backend reference"));
        for key in ["wins", "draws", "causes", "turns", "checksum"] {
            assert_eq!(report[key], plain[key], "{key} of {mode}");
        }
    }
}

#[test]
fn each_seat_has_its_policy_and_a_limit_leaves_games_unfinished() {
    let line = "arena run --snakes 2 --games 100 --seed 1 --policy random,greedy";
    assert!(sum([&Folder::new().json(line)["wins"][1]]) > 90);
    let cut = Folder::new().json(&format!("{line} --turns 1"));
    assert_eq!([sum([&cut["unfinished"]]), sum([&cut["turns"]])], [100, 100]);
    let text = Folder::new().text(line);
    assert!(text.contains("B wins (greedy)") && text.contains("snake-self-collision"), "{text}");
}

#[test]
fn a_watched_game_is_the_one_that_a_run_plays_and_its_gif_has_every_turn() {
    let (folder, game) = (Folder::new(), "--mode royale --shrink-every 3 --size 7 --seed 2");
    let turns = sum([&folder.json(&format!("arena run {game} --first-game 5 --games 1"))["turns"]]);
    for file in ["end.png", "all.gif"] {
        let line = folder.text(&format!("arena watch {game} --game 5 --out {file}"));
        assert!(line.starts_with(&format!("seed 2, game 5: turn {turns}, ")), "{line}");
    }
    let gif = folder.read("all.gif");
    let frames = gif::DecodeOptions::new().read_info(&gif[..]).unwrap().into_iter();
    assert_eq!(frames.map(Result::unwrap).count() as u64, turns + 1);
    assert!(folder.read("end.png").starts_with(b"\x89PNG"));
}

#[test]
fn what_cannot_be_played_or_shown_is_refused() {
    let folder = holding(&[duel(), duel()]);
    folder.refuses("arena run --snakes 9", "give from 1 to 8");
    folder.refuses("arena run --size 26", "give sides from 1 to 25");
    folder.refuses("arena run --games 0", "at least 1 game");
    folder.refuses("arena run --games 1 --policy safe,safe", "2 policies for 4 snakes");
    folder.refuses("arena watch", "not a terminal");
    folder.refuses("arena watch --games 2k --out a.gif", "1 to 1024 games");
    folder.refuses("arena watch in.json --out a.gif", "there are 2 requests");
    folder.refuses("arena watch in.json --size 9 --out a.gif", "cannot be used with");
    assert!(!folder.path("a.gif").exists());
}

#[test]
fn a_game_that_never_ends_is_stopped_and_counted() {
    let rules = "--mode wrapped --map royale --snakes 1 --hazard-damage=-50 --shrink-every 1";
    let report = Folder::new()
        .json(&format!("arena run {rules} --food-spawn-chance 0 --minimum-food 0 --games 3"));
    assert_eq!((&report["unfinished"], &report["turns"]), (&3.into(), &15_000.into()));
}
