//! Grids into a batch and out again, on every backend.

use crate::boards::{BACKENDS, actions, after, grid};
use viperpit::{
    Batch, Cell, Direction, Edges, Food, Grid, Length, Policy, Position, Restart, Rules, Status,
};

#[test]
fn the_heading_comes_from_the_two_highest_cells_across_an_edge_too() {
    let straight = &[1];
    let sideways = grid(
        "2 . . . 3
         1 . . . .
         . . * . .",
    );
    let moved = grid(
        "1 . . 3 2
         . . . . .
         . . * . .",
    );
    assert_eq!(after(Rules::torus(), sideways, straight).grid(), moved);
    let downward = grid(
        ". 2 . . .
         . . . . .
         . 1 * . .",
    );
    assert_eq!(after(Rules::torus(), downward, straight).head(), Cell::new(1, 1));
}

#[test]
fn the_given_heading_settles_only_what_the_grid_leaves_open() {
    let heading = |drawing, heading| {
        let mut position = Position::from(grid(drawing));
        position.heading = heading;
        after(Rules::torus(), position, &[]).heading()
    };
    assert_eq!(heading("1 . *", None), Direction::Right);
    assert_eq!(heading("1 . *", Some(Direction::Left)), Direction::Left);
    assert_eq!(heading("1 2 *", Some(Direction::Left)), Direction::Right);
    assert_eq!(heading("1 2 \n . *", Some(Direction::Left)), Direction::Left);
}

#[test]
fn the_score_is_the_length_less_the_starting_length_and_never_below_zero() {
    assert_eq!(after(Rules::classic(), grid("1 2 3 . *"), &[]).score(), 2);
    assert_eq!(after(Rules::torus(), grid("1 2 3 . *"), &[]).score(), 1);
    assert_eq!(after(Rules::torus(), grid("1 * . . ."), &[]).score(), 0);
    assert_eq!(after(Rules::torus(), grid("1 * . . ."), &[1]).score(), 1);
}

#[test]
fn food_that_the_grid_lacks_is_put_out() {
    let mut rules = Rules::classic();
    rules.food = Food::Random(3);
    assert_eq!(after(rules.clone(), grid("1 2 . * ."), &[]).grid(), grid("1 2 * * *"));
    assert_eq!(after(rules.clone(), grid("1 2 3 4 ."), &[]).grid(), grid("1 2 3 4 *"));
    rules.food = Food::List(vec![Cell::new(0, 1), Cell::new(0, 4)]);
    assert_eq!(after(rules, grid("1 2 . . ."), &[]).grid(), grid("1 2 . . *"));
}

#[test]
fn a_full_grid_has_won_with_random_food_and_plays_on_with_listed() {
    let full = || grid("1 2 \n 4 3");
    assert_eq!(after(Rules::classic(), full(), &[]).status(), Status::Won);
    assert_eq!(after(Rules::leetcode(), full(), &actions("U")).grid(), grid("4 1 \n 3 2"));
}

#[test]
fn a_position_carries_growth_owed_and_food_under_the_body() {
    let mut position = Position::from(grid("1 2 . \n . . ."));
    (position.owes_growth, position.food) = (true, vec![Cell::new(0, 0)]);
    let game = after(Rules::leetcode(), position, &actions("RD"));
    assert_eq!((game.grid(), game.score()), (grid("* 1 2 \n . . 3"), 2));
}

#[test]
fn grids_taken_out_go_back_in_and_leave_the_other_games_alone() {
    let mut many_foods = Rules::classic().with_size(40, 30);
    many_foods.food = Food::Random(50);
    for rules in [Rules::classic().with_size(7, 3), Rules::torus(), many_foods] {
        let builder = Batch::builder(rules).games(70).restart(Restart::Manual);
        let mut source = builder.clone().seed(1).build().unwrap();
        source.run(&Policy::Greedy, Length::Steps(60)).unwrap();
        let grids = source.grids(..40).unwrap();
        let checksums = BACKENDS.map(|backend| {
            let mut batch = builder.clone().seed(2).backend(backend).build().unwrap();
            let mut expected = batch.grids(..).unwrap();
            expected[13..53].clone_from_slice(&grids);
            batch.set_grids(13, &grids, None).unwrap();
            assert_eq!(batch.grids(..).unwrap(), expected, "{backend}");
            batch.run(&Policy::Greedy, Length::Steps(60)).unwrap();
            batch.checksum().unwrap()
        });
        assert_eq!(checksums, [checksums[0]; 3]);
    }
}

#[test]
fn a_grid_that_is_no_game_is_refused_with_its_row_and_column_and_changes_nothing() {
    let mut batch = Batch::builder(Rules::classic().with_size(3, 2)).games(2).build().unwrap();
    let before = batch.games(..).unwrap();
    for (drawing, reason) in [
        ("1 2 4 \n . . *", "4 at (row 0, column 2) follows a gap"),
        ("2 3 . \n . . *", "2 at (row 0, column 0) follows a gap"),
        ("1 2 . \n . 2 *", "2 is repeated, at (row 0, column 1) and at (row 1, column 1)"),
        ("1 . 2 \n . . *", "2 at (row 0, column 2) is not next to 1 at (row 0, column 0)"),
        ("1 2 . \n -3 . *", "-3 at (row 1, column 0) means nothing"),
        ("1 2 * \n . . *", "the food at (row 1, column 2) is one too many"),
        (". . . \n . . *", "the grid has no snake"),
        ("1 2 \n . *", "the grid is 2x2, but the rules are for 3x2"),
    ] {
        let grids = [grid("1 2 3 \n . . *"), grid(drawing)];
        let error = batch.set_grids(0, &grids, None).unwrap_err().to_string();
        assert!(error.starts_with("grid 1: ") && error.contains(reason), "{error}");
    }
    assert!(batch.set_grids(2, &[grid("1 2 3 \n . . *")], None).is_err());
    assert_eq!(batch.games(..).unwrap(), before);
}

#[test]
fn ragged_and_empty_rows_are_refused() {
    let error = Grid::from_rows(&[vec![1, 2, 0], vec![0, 0]]).unwrap_err().to_string();
    assert!(error.starts_with("row 1, column 2"), "{error}");
    assert!(Grid::from_rows(&[[0; 0]]).is_err());
    assert!(Grid::new(2, 2, vec![1]).is_err());
}

#[test]
fn a_position_that_could_not_come_about_is_refused() {
    let mut rules = Rules::classic().with_size(4, 1);
    rules.edges = Edges::Wrap;
    let refusal = |change: fn(&mut Position)| {
        let mut position = Position::from(grid("1 2 . ."));
        change(&mut position);
        position.validate(&rules).unwrap_err().to_string()
    };
    assert!(refusal(|it| it.owes_growth = true).contains("only happens with listed food"));
    assert!(refusal(|it| it.food = vec![Cell::new(0, 0)]).contains("under the body"));
    assert!(refusal(|it| it.food = vec![Cell::new(0, 3)]).contains("is 0 in the grid"));
    assert!(refusal(|it| it.food = vec![Cell::new(1, 0)]).contains("off the board"));
    assert!(refusal(|it| it.score = Some(2)).contains("needs a snake longer than 2"));
}
