//! `viperpit step`.

use super::command::Folder;
use serde_json::{Value, json};

fn folder(grids: &str) -> Folder {
    let folder = Folder::new();
    folder.write("grids", grids);
    folder
}

#[track_caller]
fn step(grids: &str, flags: &str) -> Value {
    folder(grids).json(&format!("step grids --seed 1 {flags}"))
}

#[test]
fn actions_are_numbers_names_or_initials_and_every_backend_agrees() {
    let grid = "[[0,1,2,0],[0,0,0,0],[0,0,-1,0]]";
    let expected = json!([{
        "grid": [[1, 0, 0, 0], [0, 0, 0, 0], [2, 0, -1, 0]],
        "score": 0, "status": "alive", "heading": "up", "owes_growth": false, "food": [[2, 2]],
    }]);
    for flags in [
        "1,1,0 --backend reference",
        "straight,Straight,LEFT --backend cpu",
        "s,s,l --backend gpu",
        "SSL",
        "right,r,0 --scheme absolute",
    ] {
        assert_eq!(step(grid, &format!("--preset torus --actions {flags}")), expected, "{flags}");
    }
    folder(grid).refuses("step grids --preset torus --actions 1,up", "action 2 is `up`");
    folder(grid).refuses("step grids --actions 4", "0 up, 1 right, 2 down, 3 left");
}

#[test]
fn each_grid_of_a_stack_keeps_its_place_its_size_and_its_number_of_foods() {
    let games = step("1 2\n\n1 -1\n\n-1 1 0 -1\n\n-1 1\n\n1 0 -1\n\n1", "--actions r");
    let field = |name| games.as_array().unwrap().iter().map(|game| game[name].clone()).collect();
    let (statuses, grids): (Value, Value) = (field("status"), field("grid"));
    assert_eq!(statuses, json!(["won", "won", "alive", "dead", "alive", "won"]));
    assert_eq!(
        grids,
        json!([[[1, 2]], [[1, 2]], [[-1, 0, 1, -1]], [[-1, 1]], [[0, 1, -1]], [[1]]])
    );
}

#[test]
fn flags_set_the_food_the_heading_and_the_limits() {
    assert_eq!(step("1 0 0", "--food 2")[0]["grid"], json!([[1, -1, -1]]));
    assert_eq!(
        step("0 1 -1", "--preset torus --heading left --actions s")[0]["grid"],
        json!([[1, 0, -1]])
    );
    assert_eq!(step("1 0 0 -1", "--max-steps 1 --actions rr")[0]["status"], "truncated");
    folder("-1 1 -1").refuses("step grids --food 1", "one too many");
}

#[test]
fn a_grid_need_not_have_room_for_the_presets_starting_snake() {
    let game = &step("1\n2\n3\n0\n-1", "--preset torus --actions s")[0];
    assert_eq!((&game["grid"], &game["score"]), (&json!([[0], [1], [2], [3], [-1]]), &json!(1)));
}

#[test]
fn stepping_what_was_printed_is_the_same_as_not_stopping() {
    for (grid, rules, actions) in [
        // The heading at length 1.
        ("-1 0 0\n0 1 0\n0 0 0", "--preset torus --heading up", "lsl"),
        // Food under the body, growth owed, and then a death that lasts.
        ("1 0 0\n0 0 0", "--preset leetcode --food 0,1,0,0,0,1", "rldrud"),
    ] {
        let expected = step(grid, &format!("{rules} --actions {actions}"));
        for format in ["", "--json"] {
            let folder = folder(grid);
            for action in actions.chars() {
                let line = format!("step grids {rules} --actions {action} {format}");
                folder.write("grids", folder.text(&line));
            }
            assert_eq!(folder.json(&format!("step grids {rules}")), expected, "{format}");
        }
    }
    let dead = folder("-1 0 1").text("step grids --actions r");
    assert_eq!(step(&dead, "--actions l")[0]["grid"], json!([[-1, 0, 1]]));
}

#[test]
fn a_grid_is_read_as_people_save_and_type_it() {
    for text in [
        "\u{feff}0,1,2\r\n0,0,-1\r\n,,\r\n",
        "sep=;\n0,0;1,0;2,0\n0,0;0,0;−1,0\n",
        "Saved on day 3\n\na\tb\tc\n0\t1\t2\t\n\n0\t0\t-1\t\n",
        ",0,1,2\n0,0,1,2\n1,0,0,-1\n",
        ",,,\n,0,1,2\n,0,0,-1\n",
        "# by savetxt\n0.000e+00 1.000e+00 2.000e+00\n0.000e+00 0.000e+00 -1.000e+00 # food\n",
        "```json\n[[0.0, 1, \"2\"], [0, 0, -1]]\n```\n",
        "[[ 0  1  2]\n [ 0  0 -1]]\n",
        "Board:\n[[[ 0.  1.\n    2.]\n  [ 0.  0. -1.]]]\n",
        "array([[ 0,  1,  2],\n       [ 0,  0, -1]], dtype=int8)",
        r#"{"by": ["Bob's [bot]"], "Grid": [[0, 1, 2], [0, 0, -1]], "food": [[1.0, 2e0]]}"#,
        "{'grid': [[0, 1, 2], [0, 0, -1]], 'status': 'ALIVE', 'heading': null}",
    ] {
        assert_eq!(step(text, "")[0]["grid"], json!([[0, 1, 2], [0, 0, -1]]), "{text}");
    }
}

#[test]
fn a_file_that_is_no_game_is_refused_with_the_row_and_column() {
    for (text, reason) in [
        ("1 2 0\n0 0", "row 1, column 2"),
        ("[[1,2],[0,0.5]]", "row 1, column 1 is `0.5`"),
        ("O 0 0\n1 2 0", "line 1: row 0, column 0 is `O`"),
        ("#DIV/0!,0,0\n1,2,0", "row 0, column 0 is `#DIV/0!`"),
        ("1,,0", "row 0, column 1 is blank"),
        ("[[[1,2]],[[1,3]]]", "grid 1: 3 at (row 0, column 1) follows a gap"),
        ("1,2,0\n,,,\n0,0,-1", "line 2: row 1 is `,,,`"),
        ("1\t2\n\n\t\n0\t0", "line 3: row 1 is"),
        ("1 2 0\nnot a row\n0 0 0", "line 2: row 1 is `not a row`"),
        ("1,2,0\nNone,None,None", "row 1, column 0 is `None`"),
        ("[[1,,2]]", "row 0, column 1 is `,2]]`"),
        ("[[1 2 ... 0 0]]", "NumPy has left cells out"),
        ("[[1 2]]\n0 0", "line 2: `0 0` is outside the brackets"),
        (r#"{"grid": [[1,-1]], "food": [[0,1.5]]}"#, "food 1 should be a row and a column"),
        ("[[1,2]", "not valid JSON"),
        ("PK\x03\x04", "save the grid as .npy or .csv"),
        ("", "there is no grid"),
    ] {
        folder(text).refuses("step grids", reason);
    }
}
