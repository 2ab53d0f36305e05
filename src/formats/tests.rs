//! What is written in any spelling is read back, and no change to a file makes a reader panic.

use super::{cases, grids};
use crate::snake::game::{Cell, Direction, Grid};
use crate::snake::leetcode::judge::LeetCase;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(353);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// Grids of one size with a 1 in each, which is all that the readers know of games.
fn stack() -> impl Strategy<Value = Vec<Grid>> {
    (1..6u32, 1..6u32).prop_flat_map(|(width, height)| {
        let cells = (vec(-1..120, (width * height) as usize), any::<Index>());
        let grid = cells.prop_map(move |(mut cells, tail)| {
            *tail.get_mut(&mut cells) = 1;
            Grid::new(width, height, cells).unwrap()
        });
        vec(grid, 1..4)
    })
}

fn case() -> impl Strategy<Value = LeetCase> {
    (1..30u32, 1..30u32).prop_flat_map(|(width, height)| {
        let food = vec((0..height, 0..width).prop_map(Cell::from), 0..5);
        (food, vec(select(&Direction::ALL[..]), 0..8)).prop_map(move |(food, moves)| LeetCase {
            width,
            height,
            food,
            moves,
        })
    })
}

fn grids_text() -> impl Strategy<Value = (Vec<Grid>, Vec<u8>)> {
    let separator = select(&[" ", "   ", "\t", ",", ", ", ";", "|"][..]);
    let above = select(&["", "# saved by hand\n", "Board 7\n", "\n\n", ",,,\n"][..]);
    let line_end = select(&["\n", "\r\n", "\r", " \n"][..]);
    (stack(), separator, above, line_end, 0..4).prop_map(|(grids, separator, above, end, style)| {
        let cell = |number: &i32| match style {
            0 => number.to_string(),
            1 => format!("{:.18e}", f64::from(*number)),
            // With one column there is no semicolon to tell a decimal comma by.
            2 if separator == ";" && grids[0].width() > 1 => format!("{number},0"),
            _ => format!("\"{number}\""),
        };
        let row = |row: &[i32]| row.iter().map(cell).collect::<Vec<_>>().join(separator) + "\n";
        let grid = |grid: &Grid| format!("{above}{}\n", grid.rows().map(row).collect::<String>());
        let text: String = grids.iter().map(grid).collect();
        (grids, text.replace('\n', end).into())
    })
}

fn grids_json() -> impl Strategy<Value = (Vec<Grid>, Vec<u8>)> {
    (stack(), any::<(bool, bool)>()).prop_map(|(grids, (in_objects, in_a_list))| {
        let values = grids.iter().map(|grid| match json!(grid.rows().collect::<Vec<_>>()) {
            rows if in_objects => json!({ "grid": rows, "score": 0 }),
            rows => rows,
        });
        let text: String = match in_a_list {
            true => format!("{:#}", json!(values.collect::<Vec<_>>())),
            false => values.map(|value| format!("{value}\n")).collect(),
        };
        (grids, text.into())
    })
}

/// As NumPy's `print` shows one grid or a stack, of integers or of floats.
fn grids_printed() -> impl Strategy<Value = (Vec<Grid>, Vec<u8>)> {
    (stack(), select(&["", "."][..])).prop_map(|(grids, point)| {
        let list = |items: Vec<String>, gap| format!("[{}]", items.join(gap));
        let row = |row: &[i32]| list(row.iter().map(|n| format!("{n:3}{point}")).collect(), " ");
        let texts =
            Vec::from_iter(grids.iter().map(|it| list(it.rows().map(row).collect(), "\n ")));
        let text = if grids.len() == 1 { texts.concat() } else { list(texts, "\n\n ") };
        (grids, text.into())
    })
}

fn npy(element: &str, by_columns: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if by_columns { "True" } else { "False" };
    let header =
        format!("{{'descr': '{element}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn grids_npy() -> impl Strategy<Value = (Vec<Grid>, Vec<u8>)> {
    let element = select(&["|i1", ">i2", "<i8", "<f4", ">f8"][..]);
    (stack(), element, any::<bool>()).prop_map(|(grids, element, by_columns)| {
        let (count, height, width) =
            (grids.len(), grids[0].height() as usize, grids[0].width() as usize);
        let number = |at: usize| match by_columns {
            true => grids[at % count].cells()[at / count % height * width + at / count / height],
            false => grids[at / (height * width)].cells()[at % (height * width)],
        };
        let bytes = |number: i32| match element {
            "|i1" => vec![number as u8],
            ">i2" => (number as i16).to_be_bytes().into(),
            "<i8" => i64::from(number).to_le_bytes().into(),
            "<f4" => (number as f32).to_le_bytes().into(),
            _ => f64::from(number).to_be_bytes().into(),
        };
        let data: Vec<u8> = (0..count * height * width).map(number).flat_map(bytes).collect();
        let shape = match count {
            1 => format!("({height}, {width})"),
            _ => format!("({count}, {height}, {width})"),
        };
        (grids, npy(element, by_columns, &shape, &data))
    })
}

fn cases_text() -> impl Strategy<Value = (Vec<LeetCase>, Vec<u8>)> {
    (vec(case(), 1..4), 0..6).prop_map(|(cases, style)| {
        let write = |case: &LeetCase| {
            let calls = ["SnakeGame"].into_iter().chain(case.moves.iter().map(|_| "move"));
            let board = json!([case.width, case.height, case.food]);
            let moves =
                case.moves.iter().map(|&step| json!([step.to_string()[..1].to_uppercase()]));
            let calls = json!(calls.collect::<Vec<_>>());
            let arguments = json!([board.clone()].into_iter().chain(moves).collect::<Vec<_>>());
            match style {
                0 => format!("{calls}\n{arguments}\n"),
                1 => format!("{calls:#}\r\n\r\n{arguments:#}\r\n"),
                2 => format!("Input: {calls} {arguments} Output: [null,0] ").replace('"', "'"),
                3 => format!("Input\n{calls}\n{arguments}\nOutput\n[null]\nnew Game({board});\n"),
                4 => format!("[{calls},{arguments}]\n").to_lowercase(),
                _ => format!("{{\"calls\": {calls}, \"arguments\": {arguments}}}\n"),
            }
        };
        let text: String = cases.iter().map(write).collect();
        (cases, text.into())
    })
}

/// A good file with a few bytes replaced, put in or taken out, or its end cut off.
fn damaged<T: std::fmt::Debug>(
    file: impl Strategy<Value = (T, Vec<u8>)>,
) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), select(&b"[](){},;:#=\"'\n\t -.e0199"[..])];
    (file, vec((0..7, any::<Index>(), byte), 1..5)).prop_map(|((_, mut bytes), changes)| {
        for (change, at, byte) in changes {
            let at = at.index(bytes.len());
            match change {
                0 | 1 => bytes[at] = byte,
                2 | 3 => bytes.insert(at, byte),
                4 | 5 if at > 0 => drop(bytes.remove(at)),
                _ => bytes.truncate(at + 1),
            }
        }
        bytes
    })
}

fn any_grids() -> impl Strategy<Value = (Vec<Grid>, Vec<u8>)> {
    prop_oneof![grids_text(), grids_json(), grids_printed(), grids_npy()]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn grids_are_read_as_they_were_written((grids, bytes) in any_grids()) {
        let read: Vec<_> = grids::parse(&bytes).unwrap().into_iter().map(|it| it.grid).collect();
        prop_assert_eq!(read, grids);
    }

    #[test]
    fn cases_are_read_as_they_were_written((cases, bytes) in cases_text()) {
        prop_assert_eq!(cases::parse(&bytes).unwrap(), cases);
    }
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn damaged_grids_are_read_or_refused_in_one_short_message(bytes in damaged(any_grids())) {
        match grids::parse(&bytes) {
            Ok(boards) => prop_assert!(!boards.is_empty()),
            Err(error) => prop_assert!(error.chain().all(|cause| cause.to_string().len() < 1000)),
        }
    }

    #[test]
    fn damaged_cases_are_playable_or_refused_by_number(bytes in damaged(cases_text())) {
        match cases::parse(&bytes) {
            Ok(cases) => for case in cases {
                prop_assert!(crate::snake::leetcode::SnakeGame::new(case.width, case.height, case.food).is_ok());
            },
            Err(error) => {
                let message = error.to_string();
                prop_assert!(message.starts_with("case ") || message.contains("no case"));
            }
        }
    }
}

#[test]
fn an_npy_header_is_not_trusted() {
    let nested = format!("{}1{}", "(".repeat(1000), ",)".repeat(1000));
    for (element, shape, reason) in [
        ("<i8", "(1000000, 10000, 10000)", "cut off"),
        ("<i8", "(4294967296, 4294967296, 2)", "more numbers than any file"),
        ("<i8", "(4000000000, 0, 2)", "no grid"),
        ("<i8", "(8,)", "shape is [8]"),
        ("<i8", &nested, "not of integers"),
        ("|O", "(1, 1)", "not of integers"),
    ] {
        let error = grids::parse(&npy(element, false, shape, &[0; 64])).unwrap_err();
        assert!(error.to_string().contains(reason), "{shape}: {error}");
    }
    let error = grids::parse(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{").unwrap_err();
    assert!(error.to_string().contains("cut off"), "{error}");
}

#[test]
fn deep_nesting_is_refused() {
    let brackets = "[".repeat(1_000_000);
    let error = grids::parse(brackets.as_bytes()).unwrap_err();
    assert!(format!("{error:#}").contains("row 0, column 0"), "{error:#}");
    let error = cases::parse(format!("[\"SnakeGame\"] {brackets}").as_bytes()).unwrap_err();
    assert!(error.to_string().contains("item 1 of the arguments"), "{error}");
}
