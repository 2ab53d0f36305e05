//! `--levels`, and grids with walls.

use super::command::Folder;
use super::watch::png_pixels;
use serde_json::{Value, json};

const LEVELS: &str = "0 -2 0 0\n0 0 0 0\n0 0 -2 -2\n\n-1 0 0 0\n0 -2 -2 0\n0 0 0 0\n";
const VERSION_2: &str = include_str!("../../data/recording-v2.json");

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("levels.txt", LEVELS);
    folder
}

#[test]
fn a_file_of_levels_gives_the_size_however_it_was_saved() {
    let folder = folder();
    let rules = |text: &str| {
        folder.write("saved", text);
        folder.json("run --games 5 --levels saved")["rules"].clone()
    };
    let clean = rules(LEVELS);
    assert_eq!((&clean["width"], &clean["height"]), (&json!(4), &json!(3)));
    assert_eq!(clean["levels"][1], json!([[-1, 0, 0, 0], [0, -2, -2, 0], [0, 0, 0, 0]]));
    let sheet = LEVELS.replace(' ', ",").replace("\n\n", "\n,,,\n").replace('\n', "\r\n");
    for text in [
        format!("\u{feff}My levels\r\n{sheet}"),
        LEVELS.replace("\n\n", "\nSecond level\n"),
        clean["levels"].to_string(),
    ] {
        assert_eq!(rules(&text), clean, "{text}");
    }
    assert_eq!(rules("0 -2\n\n0 0\n")["levels"], json!([[[0, -2], [0, 0]]]));
}

#[test]
fn bad_levels_and_a_policy_that_cannot_play_them_are_refused() {
    let folder = folder();
    folder.refuses("run --levels levels.txt --size 9x9", "level 0: the grid is 4x3");
    folder.refuses("run --levels levels.txt --policy cycle", "cannot play on levels");
    folder.refuses("run --levels missing.txt", "cannot read missing.txt");
    folder.refuses("run --levels levels.txt --csv levels.txt", "give each its own file");
    folder.write("full.txt", format!("{LEVELS}\n{}", "-2 -2 -2 -2\n".repeat(3)));
    folder.refuses("run --levels full.txt", "level 2: there is no room");
}

#[test]
fn a_run_resumes_without_its_file_of_levels() {
    let (folder, run) = (folder(), "run --games 30 --seed 1 --policy greedy --levels levels.txt");
    let whole = folder.json(&format!("{run} --steps 40"));
    folder.text(&format!("{run} --steps 15 --save half"));
    folder.write("levels.txt", "0 0 0 0\n".repeat(3));
    folder.refuses("run --resume half --levels levels.txt", "contradicts the snapshot");
    assert_eq!(folder.json("run --resume half --steps 25")["checksum"], whole["checksum"]);
}

#[test]
fn step_plays_grids_with_walls_beside_grids_without() {
    let folder = Folder::new();
    folder.write("grids", "[[[1,-2],[0,-1]], [[1,0],[0,-1]], [[1,-1],[-2,-2]], [[1,-2]]]");
    let games = folder.json("step grids --actions right");
    let statuses = Vec::from_iter(games.as_array().unwrap().iter().map(|game| &game["status"]));
    assert_eq!(statuses, ["dead", "alive", "won", "won"]);
    assert_eq!(games[2]["grid"], json!([[1, 2], [-2, -2]]));
}

#[test]
fn the_episode_in_a_report_is_recorded_with_its_levels_in_version_2() {
    let folder = folder();
    let report = folder.json("run --games 30 --seed 1 --policy greedy --levels levels.txt");
    let watch = report["best"]["watch"].as_str().unwrap().strip_prefix("viperpit ").unwrap();
    let shown = folder.text(&format!("{watch} --record best.json"));
    assert!(shown.contains(&format!("score {},", report["best"]["score"])), "{shown}");

    folder.text("watch --seed 4 --game 0 --levels levels.txt --record game.json");
    assert_eq!(folder.read("game.json"), VERSION_2.as_bytes());
    let recording: Value = serde_json::from_str(VERSION_2).unwrap();
    assert_eq!((&recording["version"], &recording["status"]), (&json!(2), &json!("hit_wall")));
    assert!(folder.text("replay game.json --out game.png").contains("hit a wall"));
}

#[test]
fn a_picture_shows_each_wall_as_a_solid_square() {
    let folder = Folder::new();
    let pixels = |level| {
        folder.write("level", level);
        folder.text("watch --game 0 --seed 1 --steps 0 --levels level --out start.png");
        png_pixels(folder.read("start.png"))
    };
    let (open, walled) = (pixels("1 0 -1"), pixels("1 -2 -1"));
    let mut changed = Vec::from_iter(open.iter().zip(walled).filter(|&(&a, b)| a != b));
    assert!(changed.len() > 16 && changed.len().isqrt().pow(2) == changed.len());
    changed.dedup();
    assert_eq!(changed.len(), 1);
}

#[track_caller]
fn levels(text: &str) -> Value {
    let folder = Folder::new();
    folder.write("saved", text);
    folder.json("run --games 1 --steps 0 --levels saved")["rules"]["levels"].take()
}

#[test]
fn doubled_line_ends_and_double_spacing_keep_levels_apart() {
    for end in ["\r\r\n", "\n\n", "\r"] {
        let text = "0,0,0\n0,-2,0\n\n0,0,0\n-2,0,0\n".replace('\n', end);
        assert_eq!(levels(&text), json!([[[0, 0, 0], [0, -2, 0]], [[0, 0, 0], [-2, 0, 0]]]));
    }
}

#[test]
fn a_map_is_drawn_with_hashes_and_dots_or_spaces() {
    let boxed = json!([[-2, -2, -2, -2], [-2, 0, 0, -2], [0, 0, -2, 0], [-2, -2, -2, -2]]);
    for text in [
        "####\n#..#\n..#.\n####\n",
        "####\n#  #\n  #\n####",
        "# # # #\n# . . #\n. . # .\n# # # #\n",
        "# # # #\n#     #\n    #\n# # # #\n",
        "    ####\r\n    #  #\r\n      #  \r\n    ####\r\n",
        "#,#,#,#\n#,,,#\n,,#,\n#,#,#,#\n",
        "# The box\n####\n#..#\n..#.\n####\n",
    ] {
        assert_eq!(levels(text), json!([boxed]), "{text}");
        assert_eq!(levels(&format!("Level 1\n{text}\n\n; 2\n{text}")), json!([boxed, boxed]));
    }
    assert_eq!(levels("   \n # \n"), json!([[[0, 0, 0], [0, -2, 0]]]));
    assert_eq!(levels("..\n..\n"), json!([[[0, 0], [0, 0]]]));
}

#[test]
fn a_level_that_could_be_read_two_ways_is_refused_with_the_way_to_write_a_wall() {
    for (text, reason) in [
        ("0,1,2,3\n0,0,0,0\n0,-2,-2,0", "line 1: the first row could be a header"),
        ("1;2;3\n0;0;0", "the first row could be a header"),
        ("0,0,0\n1,0,-2\n2,0,0", "the first column could be an index"),
        ("0 0 0 # 0\n0 0 0 # 0", "line 1: row 0, column 3 is `#`"),
        ("# 0 0\n0 0 0\n0 0 0", "line 1: row 0, column 0 is `#`"),
        ("#####\n#.S.#\n#####", "line 2: `S` means nothing in a drawn map"),
        ("#######\n#SNAKE#\n#######", "line 2: `S` means nothing in a drawn map"),
        ("#   #\n  #  ", "the spaces in this map could be floor"),
        ("0000\n0000", "put spaces between the cells"),
        ("1 1 1\n1 0 0", "1 is repeated"),
        ("no map here", "there is no grid"),
    ] {
        let folder = Folder::new();
        folder.write("saved", text);
        folder.refuses("run --levels saved", reason);
        folder.refuses("run --levels saved", "A wall is -2, or `#`");
    }
}

#[test]
fn a_snake_along_the_top_and_a_comment_beside_a_row_are_still_read() {
    assert_eq!(levels("0,1,2\n0,0,3"), json!([[[0, 1, 2], [0, 0, 3]]]));
    assert_eq!(levels("# heading=right\n0,1,2\n0,0,0"), json!([[[0, 1, 2], [0, 0, 0]]]));
    assert_eq!(levels("# 1\n######\n0 0 0 # 1 wall\n0 -2 0"), json!([[[0, 0, 0], [0, -2, 0]]]));
}
