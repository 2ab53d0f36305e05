use super::{duel, holding, points, request, with};
use crate::cli::command::{Folder, exited};
use serde_json::json;

#[test]
fn a_bad_request_is_refused_by_its_line_and_field_and_nothing_is_printed() {
    let nine = Vec::from_iter((0..9).map(|_| duel()["you"].clone()));
    let cases = [
        ("/board", json!(null), "board: is missing"),
        ("/board/width", json!(26), "board.width: must be from 1 to 25, not 26"),
        ("/board/height", json!("7"), "board.height: must be a whole number"),
        ("/board/snakes", json!(nine), "board.snakes: 9 snakes cannot play"),
        ("/board/snakes/1/id", json!("a"), "board.snakes[1].id: `a` is taken"),
        ("/board/snakes/1/health", json!(101), "board.snakes[1].health: must be from 1 to 100"),
        ("/board/snakes/1/body", json!([]), "board.snakes[1].body: is empty"),
        ("/board/snakes/1/body/2", json!({"x": 4}), "board.snakes[1].body[2].y: is missing"),
        ("/board/snakes/0/body/1/x", json!(1e30), "board.snakes[0].body[1].x: must be from"),
        ("/board/snakes/0/body/1/x", json!(5), "board.snakes[0].body[1]: (5, 2) is not beside"),
        ("/board/food", points(&[(7, 0)]), "board.food[0]: (7, 0) is off the board"),
        ("/game/ruleset/name", json!("squad"), "game.ruleset.name: there is no ruleset `squad`"),
        ("/game/ruleset/settings/minimumFood", json!(-1), "game.ruleset.settings.minimumFood: "),
        ("/moves", json!(["up", "up"]), "moves: must be an object"),
        ("/turn", json!(1.5), "turn: must be a whole number"),
    ];
    for (pointer, value, reason) in cases {
        let folder = holding(&[duel(), with(duel(), pointer, value)]);
        folder.refuses("arena step in.json", &format!("in.json: line 2: {reason}"));
        assert!(
            exited(2, folder.command("arena step in.json").output().unwrap()).stdout.is_empty()
        );
    }
}

#[test]
fn in_a_pretty_printed_request_the_line_is_the_fields_own() {
    let text = format!("\n{:#}", with(duel(), "/board/snakes/1/health", json!(777)));
    let line = 1 + text.lines().position(|line| line.contains("777")).unwrap();
    let folder = Folder::new();
    folder.write("in.json", &text);
    folder.refuses("arena step in.json", &format!("line {line}: board.snakes[1].health"));
    folder.write("in.json", text.replace("777", "?"));
    folder.refuses("arena step in.json", &format!("line {line}, column"));
}

#[test]
fn what_is_no_request_is_refused_by_its_line() {
    let (folder, good) = (Folder::new(), duel().to_string());
    let deep = format!("{{\"a\":{}{}}}", "[".repeat(10_000), "]".repeat(10_000));
    let files = [
        (" \n".into(), "there is no request"),
        (format!("My games\n{good}"), "line 1: `My games` is no request"),
        (format!("{good}\n{{\"game\":\n{good}\n"), "line 2, column 8: this is not JSON: it is cut"),
        (format!("{good}\n\n{deep}"), "line 3, column"),
        (format!("{{\"a\": \"{}\"}}", "a".repeat(5 << 20)), "larger than the limit"),
    ];
    for (file, reason) in files {
        folder.write("in.json", file);
        folder.refuses("arena step in.json", reason);
    }
}

#[test]
fn moves_that_do_not_fit_and_a_you_that_is_not_there_are_refused() {
    let folder = holding(&[duel(), with(request(&[&[(0, 0)]]), "/you/id", json!("z"))]);
    folder.refuses("arena step in.json --moves up,up", "line 2: board.snakes: there are 1");
    folder.refuses("arena step in.json --moves z=up", "`z`, which is no id");
    folder.refuses("arena step in.json --moves a=north", "`north` is no move");
    folder.refuses("arena advise in.json", "line 2: you.id: `z` is not in board.snakes");
}
