//! `viperpit judge` and `viperpit solve`.

use super::command::{Folder, exited};
use serde_json::json;

const EXAMPLE: &str = r#"["SnakeGame","move","move","move","move","move","move"]
[[3,2,[[1,2],[0,1]]],["R"],["D"],["R"],["U"],["L"],["U"]]
"#;
const ANSWER: &str = "[null,0,0,1,1,2,-1]\n";

fn folder(cases: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("cases", cases);
    folder
}

#[test]
fn judge_reads_standard_input() {
    let folder = folder(EXAMPLE);
    let input = std::fs::File::open(folder.path("cases")).unwrap();
    let output = exited(0, folder.command("judge").stdin(input).output().unwrap());
    assert_eq!(output.stdout, ANSWER.as_bytes());
}

#[test]
fn a_case_is_read_as_pasted_from_a_page_or_saved_on_windows() {
    let page = format!(
        "Example 1:\n\nInput\n{}Output\n{ANSWER}\nExplanation\nnew SnakeGame(3, 2, [[1, 2]]);\n\
         food[i].length == 2",
        EXAMPLE.replace(',', ",\u{a0}").replace("\"R\"", "“r”")
    );
    let windows = format!("\u{feff}{}", page.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [page.into_bytes(), windows.into_bytes(), utf16] {
        assert_eq!(folder(bytes).text("judge cases"), ANSWER);
    }
}

#[test]
fn brackets_in_the_text_around_a_case_are_passed_over() {
    for prose in [
        "[notes](a.md)",
        "[353. Design Snake Game][1]\n[1]: a.md",
        "[SnakeGame](a.md) [\"move\"](b.md) [SnakeGame]",
        "[![badge](b.png)](a.md)\n[x] done, with [\"R\"]",
    ] {
        let page = format!("{prose}\n{}", EXAMPLE.replace('\n', &format!("\n{prose}\n")));
        assert_eq!(folder(page).text("judge cases"), ANSWER, "{prose}");
    }
    assert_eq!(folder(EXAMPLE.replace('2', "2.0")).text("judge cases"), ANSWER);
}

#[test]
fn cases_of_any_sizes_are_answered_in_order_on_every_backend() {
    let largest = r#"["SnakeGame","move"] [[10000,10000,[[1,0]]],["D"]]"#;
    let short = r#"["SnakeGame","move"] [[3,2,[]],["U"]] ["SnakeGame"] [[3,2,[]]]"#;
    let folder = folder([short, largest, EXAMPLE].join("\n"));
    for backend in ["auto", "reference", "cpu", "gpu"] {
        let answers = folder.text(&format!("judge cases --backend {backend}"));
        assert_eq!(answers, format!("[null,-1]\n[null]\n[null,1]\n{ANSWER}"), "{backend}");
    }
}

#[test]
fn bad_input_names_the_case_and_the_item() {
    for (good, bad, reason) in [
        ("[0,1]", "[2,1]", "line 4: item 1 of the arguments: food 2 at (row 2, column 1) is off"),
        ("[0,1]", "[0,-1]", "line 4: item 1 of the arguments: food 2 at [0,-1] is off"),
        ("[0,1]", "[0]", "line 4: item 1 of the arguments: food 2 should be a row and a column"),
        ("[3,2,", "[0,2,", "line 4: item 1 of the arguments: the board is 0x2"),
        (r#""L""#, r#""X""#, "line 4: item 6 of the arguments: `X` is not a move"),
        (r#""D""#, "D", "line 4: item 3 of the arguments: give one move"),
        (r#",["L"]"#, r#"["L"]"#, "line 4: item 5 of the arguments is not followed by"),
        (r#",["L"]"#, "", "line 4: there are 7 calls and 6 lists of arguments, so item 7"),
        (r#""move"]"#, r#""jump"]"#, "line 3: item 7 of the calls: `jump` should be `move`"),
        (r#"["SnakeGame""#, "", "line 4: this list has no list of calls before it"),
    ] {
        let folder = folder(format!("{EXAMPLE}{}", EXAMPLE.replace(good, bad)));
        folder.refuses("judge cases", &format!("case 2, {reason}"));
    }
    folder("").refuses("solve cases", "there is no case");
    folder("").refuses("judge missing", "cannot read missing");
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("cases")).unwrap().set_len((64 << 20) + 1).unwrap();
    folder.refuses("judge cases", "limit of 64 MiB");
}

#[test]
fn solve_says_yes_no_or_that_it_gave_up() {
    let (solvable, corridor) =
        (folder(EXAMPLE), folder(r#"["SnakeGame"] [[5,1,[[0,1],[0,2],[0,0]]]]"#));
    let moves = ["R", "R", "D", "U", "L"];
    assert_eq!(solvable.text("solve cases"), "yes: RRDUL\n");
    assert_eq!(
        solvable.json("solve cases"),
        json!({"solvable": true, "moves": moves, "gave_up": null})
    );
    assert_eq!(corridor.json("solve cases")["solvable"], false);
    for (flag, part) in [("--max-seconds 0", "time"), ("--max-memory 0", "memory")] {
        let answer = solvable.json(&format!("solve cases {flag}"));
        assert_eq!(answer, json!({"solvable": null, "moves": null, "gave_up": part}));
    }
    solvable.refuses("solve cases --max-seconds=-1", "such as 10 or 0.5");
}
