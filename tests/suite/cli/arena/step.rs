use super::{duel, holding, points, request, with};
use crate::cli::command::{Folder, errors, exited};
use serde_json::{Value, json};

fn stepped(request: Value, moves: &str) -> Value {
    holding(&[request]).json(&format!("arena step in.json --moves {moves}"))
}

#[test]
fn a_turn_gives_the_next_request_and_keeps_the_fields_that_no_rule_reads() {
    let before = with(duel(), "/board/food", points(&[(6, 6), (2, 4), (0, 0)]));
    let before = with(before, "/board/hazards", points(&[(5, 3), (1, 1), (5, 3)]));
    let mut next = request(&[&[(2, 4), (2, 3), (2, 2), (2, 2)], &[(5, 3), (4, 3), (4, 2), (4, 1)]]);
    let changes = [
        ("/turn", json!(15)),
        ("/board/food", points(&[(6, 6), (0, 0)])),
        ("/board/hazards", before["board"]["hazards"].clone()),
        ("/board/snakes/0/health", json!(100)),
        ("/board/snakes/1/health", json!(50 - 1 - 2 * 14)),
        ("/you/health", json!(100)),
        ("/eliminated", json!([])),
        ("/over", json!(false)),
    ];
    for (pointer, value) in changes {
        next = with(next, pointer, value);
    }
    assert_eq!(stepped(before, "up,right"), next);
}

#[test]
fn the_dead_are_absent_and_what_is_printed_can_be_stepped_again() {
    let next = stepped(duel(), "right,left");
    assert_eq!(next["eliminated"], json!([{"id": "a", "cause": "head-collision", "by": "b"}]));
    assert_eq!((&next["over"], &next["you"]["health"]), (&json!(true), &json!(0)));
    let alone = stepped(next, "b=up");
    assert_eq!(alone["board"]["snakes"][0]["head"], json!({"x": 3, "y": 4}));
    assert_eq!((&alone["over"], &alone["eliminated"]), (&json!(true), &json!([])));
    assert_eq!(holding(&[request(&[])]).json("arena step in.json")["over"], true);
}

#[test]
fn solo_is_over_only_when_no_snake_is_left() {
    let solo = with(request(&[&[(0, 3), (0, 2)]]), "/game/ruleset/name", json!("solo"));
    assert_eq!(stepped(solo.clone(), "up")["over"], false);
    let end = stepped(solo, "left");
    assert_eq!(end["eliminated"], json!([{"id": "a", "cause": "wall-collision", "by": null}]));
    assert_eq!(end["over"], true);
}

#[test]
fn every_way_to_give_moves_means_the_same_and_the_flag_comes_first() {
    let own = with(duel(), "/moves", json!({"b": "right", "a": "left"}));
    let next = holding(std::slice::from_ref(&own)).json("arena step in.json");
    for moves in ["left,right", "L,R", "b=right,a=LEFT", r#"{"a":"left","b":"right"}"#] {
        assert_eq!(stepped(duel(), moves), next, "{moves}");
    }
    assert_eq!(stepped(own, "a=up"), stepped(duel(), "up,right"));
}

#[test]
fn a_snake_with_no_valid_move_repeats_its_last_and_a_note_says_so() {
    let folder = holding(&[with(duel(), "/moves", json!({"a": "sideways", "z": "up"}))]);
    assert_eq!(folder.json("arena step in.json"), stepped(duel(), "up,up"));
    let notes = errors(&exited(0, folder.command("arena step in.json").output().unwrap()));
    assert!(notes.contains("`a` has no valid move") && notes.contains("no snake `z`"), "{notes}");
}

#[test]
fn the_royale_map_shrinks_under_any_ruleset() {
    let shrinking = with(duel(), "/game/ruleset/settings/royale/shrinkEveryNTurns", json!(15));
    let hazards = |request| stepped(request, "up,up")["board"]["hazards"].as_array().unwrap().len();
    assert_eq!(hazards(shrinking.clone()), 0);
    assert_eq!(hazards(with(shrinking, "/game/map", json!("royale"))), 7);
}

#[test]
fn snail_mode_leaves_trails_drops_the_notes_off_the_board_and_is_refused_in_royale() {
    let snail = with(duel(), "/game/map", json!("snail_mode"));
    let snail = with(snail, "/board/hazards", points(&[(0, 0), (0, 0), (2, 8), (2, 8), (2, 8)]));
    let next = stepped(snail.clone(), "up,up");
    let trails = [vec![(0, 0)], vec![(4, 0); 4], vec![(2, 1); 3]].concat();
    assert_eq!((&next["board"]["hazards"], &next["you"]["health"]), (&points(&trails), &json!(49)));
    holding(&[next]).text("arena watch in.json --policy flood --turns 3 --out end.png");
    let folder = holding(&[with(snail, "/game/ruleset/name", json!("royale"))]);
    folder.refuses("arena step in.json", "does not play the map `snail_mode` in royale");
    folder.refuses("arena run --mode royale --map snail_mode", "cannot be played with royale");
    let report = folder.json("arena run --map snail_mode --policy flood --games 9 --seed 1");
    assert!(report["rules"]["snail"] == true && report["causes"]["hazard"] != 0, "{report}");
}

#[test]
fn new_food_depends_on_the_seed_and_a_requests_number_but_not_on_the_backend_or_the_others() {
    let hungry = with(duel(), "/game/ruleset/settings/minimumFood", json!(5));
    let last = |first: &Value, flags: &str| {
        let folder = holding(&[first.clone(), duel(), hungry.clone()]);
        let text = folder.text(&format!("arena step in.json --json {flags}"));
        assert_eq!(text.lines().count(), 3);
        serde_json::from_str::<Value>(text.lines().last().unwrap()).unwrap()
    };
    let next = last(&duel(), "--backend reference");
    assert_eq!(next["board"]["food"].as_array().unwrap().len(), 5);
    assert_eq!(last(&hungry, "--backend cpu"), next);
    assert_ne!(last(&hungry, "--seed 1"), next);
}

#[test]
fn a_request_reads_the_same_however_it_was_saved() {
    let (folder, pretty) = (Folder::new(), format!("{:#}", duel()));
    let wide = format!("\u{feff}{pretty}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [Vec<u8>; 4] = [
        format!("\u{feff}\n{pretty}\n\n").replace('\n', "\r\n").into(),
        format!("```json\n{pretty}\n```\n").into(),
        pretty.replace("\"health\": 50", "\"health\": 50.0").into(),
        wide,
    ];
    for file in files {
        folder.write("in.json", file);
        assert_eq!(folder.json("arena step in.json --moves up,up"), stepped(duel(), "up,up"));
    }
}

#[test]
fn the_board_is_drawn_with_up_on_top_and_a_name_stays_text() {
    let name = "\u{1b}[2J\u{9b}\u{202e}“x”\n";
    let named = with(duel(), "/board/snakes/1/name", json!(name));
    let folder = holding(&[with(named, "/board/food", points(&[(0, 6)]))]);
    let expected = "line 1: turn 15, and the game is over
* . . . . . .
. . . . . . .
. . . . . . .
. . . B b . .
. . . . b . .
. . . . b . .
. . . . . . .
A  Snake a: out: head-collision by ?[2J??“x”?
B  ?[2J??“x”?: length 4, health 49

";
    assert_eq!(folder.text("arena step in.json --moves r,l"), expected);
    let line = folder.text("arena step in.json --moves r,l --json");
    assert!(!line.trim_end().contains(|c: char| c.is_control() || c == '\u{202e}'));
    assert_eq!(serde_json::from_str::<Value>(&line).unwrap()["board"]["snakes"][0]["name"], name);
}

#[test]
fn a_map_that_is_not_played_is_refused_by_name_and_advice_says_what_it_assumed() {
    for (pointer, map) in [
        ("/game/map", "sinkholes"),
        ("/game/map", "royal"),
        ("/game/ruleset/settings/hazardMap", "hz_spiral"),
    ] {
        let folder = holding(&[with(duel(), pointer, json!(map))]);
        let reason = format!("does not play the map `{map}`");
        folder.refuses("arena step in.json", &reason);
        folder.refuses("arena watch in.json --out end.png", &reason);
        folder.text("arena watch in.json --turns 0 --out board.png");
        let advice = folder.json("arena advise in.json --rollouts 1");
        assert!(advice["move"].is_string() && advice["assumed"].to_string().contains(&reason));
    }
    assert!(holding(&[duel()]).json("arena advise in.json --rollouts 1").get("assumed").is_none());
}

#[test]
fn no_food_comes_up_on_the_empty_map() {
    let fed = with(duel(), "/game/ruleset/settings/minimumFood", json!(2));
    let foods = |map| {
        let next = stepped(with(fed.clone(), "/game/map", json!(map)), "up,up");
        next["board"]["food"].as_array().unwrap().len()
    };
    assert_eq!(["empty", "", " Standard"].map(foods), [0, 2, 2]);
}
