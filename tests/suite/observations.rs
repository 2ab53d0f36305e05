//! Observations of drawn boards, with the values written out, on every backend.

use crate::boards::{batches, changed, grid};
use std::fmt::Debug;
use viperpit::{Edges, Grid, Observation, Rules, Tail, Value};

#[track_caller]
fn check<T>(rules: &Rules, grid: Grid, observation: Observation, expected: &[T])
where
    T: Value + Copy + PartialEq + Debug + From<bool>,
{
    for mut batch in batches(rules.clone(), grid.clone()) {
        let mut found = vec![T::from(true); expected.len()];
        batch.observe(observation, .., &mut found).unwrap();
        assert_eq!(found, expected, "{} on\n{grid}", batch.backend());
    }
}

fn turned_clockwise(grid: &Grid) -> Grid {
    let rows = Vec::from_iter(grid.rows());
    let column = |column| Vec::from_iter(rows.iter().rev().map(|row| row[column]));
    Grid::from_rows(&Vec::from_iter((0..grid.width() as usize).map(column))).unwrap()
}

const HOOK: &str = ". . * . .
                    . 1 . . .
                    . 2 3 4 .
                    . . . . .";

#[test]
fn the_window_faces_the_way_of_the_head_and_shows_the_walls() {
    let expected = grid(
        "2 2 2 2 2
         . . . . 2
         . . 1 . 2
         * . 1 . 2
         . 1 1 . 2",
    );
    let mut board = grid(HOOK);
    for _ in 0..4 {
        check(&Rules::classic(), board.clone(), Observation::Window(5), &bytes(&expected));
        board = turned_clockwise(&board);
    }
    check(&Rules::classic(), grid(HOOK), Observation::Window(1), &[1i8]);
}

#[test]
fn the_window_goes_round_a_wrapped_board_and_may_show_a_cell_twice() {
    let expected = grid(
        ". . . . .
         . . . . .
         . . 1 . .
         * . 1 . *
         . 1 1 . .",
    );
    let wrapped = changed(Rules::classic(), |rules| rules.edges = Edges::Wrap);
    check(&wrapped, grid(HOOK), Observation::Window(5), &bytes(&expected));
}

fn bytes(window: &Grid) -> Vec<i8> {
    window.cells().iter().map(|&cell| cell as i8).collect()
}

#[test]
fn the_features_are_the_dangers_the_heading_and_where_the_food_lies() {
    let classic = Rules::classic;
    let blocks = changed(classic(), |rules| rules.tail = Tail::Blocks);
    let wrapped = changed(classic(), |rules| rules.edges = Edges::Wrap);
    // Danger left, straight and right. Then up, right, down and left, for the heading and the food.
    for (rules, drawing, danger, heading, food) in [
        (classic(), HOOK, [0, 0, 0], [0, 1, 0, 0], [1, 0, 0, 1]),
        (classic(), "2 . \n 1 *", [1, 1, 0], [1, 0, 0, 0], [0, 1, 1, 0]),
        (classic(), "* 1 \n . 2 \n . .", [1, 0, 0], [0, 0, 1, 0], [1, 0, 0, 1]),
        (classic(), "1 2 3 \n * 5 4", [1, 0, 1], [0, 0, 0, 1], [0, 0, 0, 1]),
        // The tail is a danger only if it blocks.
        (classic(), "1 2 . \n 4 3 *", [1, 1, 0], [0, 0, 0, 1], [0, 1, 0, 0]),
        (blocks, "1 2 . \n 4 3 *", [1, 1, 1], [0, 0, 0, 1], [0, 1, 0, 0]),
        // The food's side takes no account of a shorter way across an edge.
        (wrapped, "* . 1 2 \n . . . .", [0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]),
        (Rules::leetcode(), "1 2 .", [1, 0, 1], [0, 1, 0, 0], [0, 0, 0, 0]),
    ] {
        let expected: Vec<u8> = [&danger[..], &heading, &food].concat();
        check(&rules, grid(drawing), Observation::Features, &expected);
    }
}

#[test]
fn the_plane_bytes_are_five_whole_planes_and_the_order_rounds_down() {
    let expected: [[[u8; 5]; 2]; 5] = [
        [[255, 255, 255, 255, 0], [0, 255, 255, 255, 0]],
        [[0, 0, 0, 0, 0], [0, 255, 0, 0, 0]],
        [[255, 0, 0, 0, 0], [0, 0, 0, 0, 0]],
        [[0, 0, 0, 0, 0], [0, 0, 0, 0, 255]],
        [[36, 72, 109, 145, 0], [0, 255, 218, 182, 0]],
    ];
    let board = grid("1 2 3 4 . \n . 7 6 5 *");
    check(
        &Rules::classic(),
        board,
        Observation::PlaneBytes,
        expected.as_flattened().as_flattened(),
    );
    let alone: [[u8; 2]; 5] = [[0, 255], [0, 255], [0, 255], [255, 0], [0, 255]];
    check(&Rules::classic(), grid("* 1"), Observation::PlaneBytes, alone.as_flattened());
}

#[test]
fn the_planes_are_five_numbers_for_each_cell() {
    let expected: [[f32; 5]; 4] =
        [[1., 0., 1., 0., 0.5], [1., 1., 0., 0., 1.], [0., 0., 0., 1., 0.], [0.; 5]];
    check(&Rules::classic(), grid("1 2 \n * ."), Observation::Planes, expected.as_flattened());
}

#[test]
fn the_action_mask_has_a_one_for_each_action_that_does_not_kill() {
    let board = || grid("1 2 3 \n * 5 4 \n . . .");
    check(&Rules::classic(), board(), Observation::ActionMask, &[0u8, 0, 1, 1]);
    check(&Rules::torus(), board(), Observation::ActionMask, &[1u8, 1, 0]);
}
