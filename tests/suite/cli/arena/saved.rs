use super::{duel, holding, points, request, with};
use crate::cli::command::Folder;
use serde_json::{Value, json};

fn values(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The requests of a game in which `a` turns left into a dead end on turn 14, and dies two later.
///
/// ```text
/// a . . . . . B
/// a . . . . . b     The top of the board is left out.
/// a a a . . . b
/// . . A . . . .
/// ```
fn dead_end() -> Vec<Value> {
    let mut a = vec![(2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5), (0, 6)];
    let mut b = vec![(6, 3), (6, 2), (6, 1)];
    let mut requests = vec![request(&[&a, &b])];
    for (turn, heads) in (15..).zip([[(1, 0), (6, 4)], [(0, 0), (6, 5)], [(-1, 0), (6, 6)]]) {
        for (body, head) in [&mut a, &mut b].into_iter().zip(heads) {
            body.insert(0, head);
            body.pop();
        }
        requests.push(with(request(&[&a, &b]), "/turn", json!(turn)));
    }
    requests
}

/// That game as the official command saves it, and in three forms that downloads have.
fn forms() -> [String; 4] {
    let mut requests = dead_end();
    let points = |list: &Value| -> Value {
        list.as_array().unwrap().iter().map(|it| json!({"X": it["x"], "Y": it["y"]})).collect()
    };
    let frame = |request: &Value| {
        let snake = |it: &Value| {
            let death =
                (it["head"]["x"] == -1).then(|| json!({"Cause": "wall-collision", "Turn": 17}));
            json!({"ID": it["id"], "Name": it["name"], "Health": 50, "Body": points(&it["body"]), "Death": death})
        };
        let snakes =
            Vec::from_iter(request["board"]["snakes"].as_array().unwrap().iter().map(snake));
        json!({"Turn": request["turn"], "Snakes": snakes, "Food": [], "Hazards": null})
    };
    let frames = Vec::from_iter(requests.iter().map(frame));
    let ruleset = json!({"name": "standard", "foodSpawnChance": "0", "minimumFood": "0"});
    let game = json!({"ID": "one", "Width": 7, "Height": 7, "Ruleset": ruleset});
    let events = frames.iter().map(|frame| json!({"Type": "frame", "Data": frame}));
    requests[3]["board"]["snakes"].as_array_mut().unwrap().remove(0);
    let result = json!({"winnerId": "b", "winnerName": "Snake b", "isDraw": false});
    let lines = |values: Vec<Value>| String::from_iter(values.iter().map(|it| format!("{it}\n")));
    [
        lines([vec![requests[0]["game"].clone()], requests, vec![result]].concat()),
        format!("{:#}", json!({"Game": game, "Frames": frames})),
        lines(vec![
            json!({"Game": game, "LastFrame": frames[3]}),
            json!({"Count": 4, "Frames": frames}),
        ]),
        lines(events.chain([json!({"Type": "game_end", "Data": game})]).collect()),
    ]
}

#[test]
fn replay_finds_the_turn_that_threw_the_game_away_in_every_form_of_it() {
    for form in forms() {
        let folder = Folder::new();
        folder.write("game", &form);
        let line = "arena replay game --snake a --rollouts 2000";
        let found = folder.json(&format!("{line} --request turn.json"));
        let blunder = &found["blunder"];
        assert_eq!((&found["winner"]["id"], &found["out_on"]), (&json!("b"), &json!(17)), "{form}");
        let told =
            [&blunder["turn"], &blunder["played"], &blunder["move"], &blunder["loses_in"]["left"]];
        assert_eq!(told, [&json!(14), &json!("left"), &json!("right"), &json!(3)]);
        let written: Value = serde_json::from_slice(&folder.read("turn.json")).unwrap();
        assert_eq!(written["you"]["body"], dead_end()[0]["you"]["body"]);
        assert_eq!(folder.json("arena advise turn.json --rollouts 1")["move"], "right");
        assert!(folder.text(line).contains("on turn 14: it went left, and right would have held"));
        assert!(folder.text("arena replay game --snake b").contains("Snake b never went out"));
    }
}

#[test]
fn replay_says_so_if_the_search_cannot_foresee_the_loss() {
    let second = request(&[&[(2, 4), (2, 3), (2, 2)], &[(4, 4), (4, 3), (4, 2), (4, 1)]]);
    let second = with(second, "/board/hazards", points(&[(1, 4), (3, 4), (2, 5)].repeat(4)));
    let third = with(second.clone(), "/board/snakes", json!([second["board"]["snakes"][1]]));
    let turns = [duel(), with(second, "/turn", json!(15)), with(third, "/turn", json!(16))];
    let text = holding(&turns).text("arena replay in.json --snake a --rollouts 1");
    assert!(text.contains("on turn 14: it went up") && text.contains("sees no loss"), "{text}");
}

#[test]
fn step_advise_and_watch_read_every_form_of_a_saved_game() {
    for form in forms() {
        let folder = Folder::new();
        folder.write("game", &form);
        let stepped = values(&folder.text("arena step game --json --backend cpu"));
        for (next, wanted) in stepped.iter().zip(&dead_end()[1..3]) {
            assert_eq!(next["you"]["body"], wanted["you"]["body"], "{form}");
        }
        assert_eq!(stepped[2]["eliminated"][0]["cause"], "wall-collision");
        let turns = |flags: &str| {
            let advice =
                values(&folder.text(&format!("arena advise game --rollouts 1 --json {flags}")));
            Vec::from_iter(advice.iter().map(|it| it["turn"].as_u64().unwrap()))
        };
        assert_eq!((turns(""), turns("--snake b --turn 17")), (vec![14, 15, 16], vec![17]));
        assert!(folder.text("arena watch game --out a.gif").contains("turn 17, won by Snake b"));
        folder.text("arena replay game --out b.gif");
        assert!(folder.read("a.gif") == folder.read("b.gif"));
        assert!(
            folder.text("arena watch game --turn 15 --turns 0 --out a.png").contains("turn 15")
        );
    }
}

#[test]
fn a_recorded_game_has_the_official_lines_and_each_of_its_turns_steps_to_the_next() {
    let folder = Folder::new();
    let line = "arena match greedy safe flood --games 3 --seed 5 --map snail_mode --record games";
    folder.text(line);
    folder.text(line);
    assert_eq!(folder.path("games").read_dir().unwrap().count(), 6);
    for game in 0..3 {
        let name = format!("games/match1-game{game}.jsonl");
        assert!(folder.read(&name) == folder.read(&name.replace("match1", "match2")));
        let lines = values(&String::from_utf8(folder.read(&name)).unwrap());
        let [header, requests @ .., result] = &lines[..] else { panic!("{lines:?}") };
        assert_eq!((&header["map"], header), (&json!("snail_mode"), &requests[0]["game"]));
        let left = &requests[requests.len() - 1]["board"]["snakes"][0];
        assert_eq!(result["isDraw"], left.is_null());
        assert_eq!(result["winnerName"], left["name"].as_str().unwrap_or(""));
        let stepped = values(&folder.text(&format!("arena step {name} --json --backend cpu")));
        for (next, wanted) in stepped.iter().zip(&requests[1..]) {
            for key in ["snakes", "hazards"] {
                assert_eq!(next["board"][key], wanted["board"][key], "{name}: {}", wanted["turn"]);
            }
        }
    }
}

#[test]
fn what_is_not_one_whole_game_or_names_no_snake_of_it_is_refused() {
    let (folder, [official, download, ..]) = (Folder::new(), forms());
    folder.write("game", &official);
    folder.write("two", official.clone() + &official.replace("\"one\"", "\"two\""));
    folder.write("gap", official.replace("\"turn\":15", "\"turn\":25"));
    folder.write("frames", download.replace("\"Game\"", "\"Other\""));
    folder.write("broken", download.replace("\"Health\": 50", "\"Health\": \"full\""));
    folder.write("both", download.clone() + &download.replace("\"one\"", "\"two\""));
    folder.write("same", download.replace("\"Turn\": 15", "\"Turn\": 14.0"));
    folder.write("old", "kept");
    for (line, reason) in [
        ("replay two", "line 8: another game begins here"),
        ("replay gap", "line 3: this is turn 25, and turn 15 should follow"),
        ("advise both", "Game.ID: is that of a second game"),
        ("replay same", "this is turn 14, and turn 15 should follow"),
        ("replay frames", "Game: is missing"),
        ("replay broken", "Frames[14].Snakes[0].Health: must be a whole number"),
        ("replay game --snake c", "give one of `Snake a` (id `a`), `Snake b` (id `b`)"),
        ("replay game --snake b --request old", "threw nothing away"),
        ("replay game --snake a --request game", "give each its own file"),
        ("advise game --turn 3", "the turns run from 14 to 17"),
        ("advise game --turn 17", "`a` is not in board.snakes"),
    ] {
        folder.refuses(&format!("arena {line}"), reason);
    }
    assert_eq!(folder.read("old"), b"kept");
}
