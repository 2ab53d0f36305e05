//! The rules, each on a drawn board and on every backend.

use crate::boards::{actions, after, agreed, board, changed, grid, refused};
use viperpit::{
    Actions, Batch, Cell, Direction, Edges, Food, Length, Policy, Reverse, Rules, Status, Tail,
};

const RING: &str = "1 2 .
                    4 3 *";

fn classic(change: impl FnOnce(&mut Rules)) -> Rules {
    changed(Rules::classic(), change)
}

#[test]
fn a_move_shifts_the_whole_body() {
    let game = after(Rules::classic(), grid("1 2 3 \n * . ."), &actions("D"));
    assert_eq!(game.grid(), grid(". 1 2 \n * . 3"));
    assert_eq!((game.heading(), game.score(), game.steps()), (Direction::Down, 2, 1));
}

#[test]
fn eating_adds_one_to_the_length_and_the_score_and_brings_new_food() {
    let game = after(Rules::classic(), grid("1 2 * ."), &actions("R"));
    assert_eq!((game.grid(), game.score()), (grid("1 2 3 *"), 2));
}

#[test]
fn filling_the_board_wins() {
    let game = after(Rules::classic(), grid("1 2 \n * 3"), &actions("L"));
    assert_eq!((game.grid(), game.status()), (grid("1 2 \n 4 3"), Status::Won));
}

#[test]
fn a_wall_kills_and_leaves_the_board_and_the_score() {
    for (drawing, way) in [("* 1 2", "R"), ("2 1 *", "L"), ("* 1 2", "U"), ("* 1 2", "D")] {
        let game = after(Rules::classic(), grid(drawing), &actions(way));
        assert_eq!((game.grid(), game.status()), (grid(drawing), Status::HitWall));
        assert_eq!((game.score(), game.steps()), (1, 1));
    }
}

#[test]
fn a_wrapped_edge_comes_out_on_the_other_side() {
    let rules = classic(|rules| rules.edges = Edges::Wrap);
    let game = after(rules, grid(". 1 2 \n . * . \n . . ."), &actions("RU"));
    assert_eq!(game.grid(), grid("1 . . \n . * . \n 2 . ."));
}

#[test]
fn the_body_kills() {
    let coiled = grid("1 2 3 \n * 5 4");
    let game = after(Rules::classic(), coiled.clone(), &actions("U"));
    assert_eq!((game.grid(), game.status()), (coiled, Status::HitSelf));
}

#[test]
fn the_tails_cell_is_free_when_the_tail_vacates() {
    let game = after(Rules::classic(), grid(RING), &actions("U"));
    assert_eq!((game.grid(), game.status()), (grid("4 1 . \n 3 2 *"), Status::Alive));
}

#[test]
fn the_tails_cell_kills_when_the_tail_blocks() {
    let game = after(classic(|rules| rules.tail = Tail::Blocks), grid(RING), &actions("U"));
    assert_eq!((game.grid(), game.status()), (grid(RING), Status::HitSelf));
}

#[test]
fn turning_round_is_a_move_or_ignored_or_fatal() {
    for (reverse, expected, status) in [
        (Reverse::Allow, "* 2 1 .", Status::Alive),
        (Reverse::Ignore, "* . 1 2", Status::Alive),
        (Reverse::Fatal, "* 1 2 .", Status::HitSelf),
    ] {
        let rules = classic(|rules| rules.reverse = reverse);
        let game = after(rules.clone(), grid("* 1 2 ."), &actions("L"));
        assert_eq!((game.grid(), game.status()), (grid(expected), status), "{reverse}");
        // With no neck, a snake may always turn round.
        assert_eq!(after(rules, grid("* . 1 ."), &actions("L")).grid(), grid("* 1 . ."));
    }
}

#[test]
fn relative_actions_turn_as_seen_on_screen() {
    let rules = classic(|rules| rules.actions = Actions::Relative);
    for (action, head) in [(0, (1, 2)), (1, (2, 1)), (2, (1, 0))] {
        let heading_down = grid(". 1 . \n . 2 . \n * . .");
        assert_eq!(after(rules.clone(), heading_down, &[action]).head(), head.into());
    }
}

#[test]
fn limits_truncate_and_a_meal_resets_hunger() {
    let steps = |rules| {
        let game = after(rules, grid("1 . * . . . . . . ."), &actions("RRRRRRRRR"));
        assert_eq!(game.status(), Status::Truncated);
        game.steps()
    };
    let listed = classic(|rules| rules.food = Food::List(vec![Cell::new(0, 2)]));
    assert_eq!(steps(changed(listed.clone(), |rules| rules.max_steps = Some(4))), 4);
    assert_eq!(steps(changed(listed.clone(), |rules| rules.max_hunger = Some(1))), 1);
    assert_eq!(steps(changed(listed, |rules| rules.max_hunger = Some(3))), 5);
}

#[test]
fn a_win_or_a_death_on_the_last_step_is_no_truncation() {
    let rules = classic(|rules| rules.max_steps = Some(1));
    assert_eq!(after(rules.clone(), grid("1 *"), &actions("R")).status(), Status::Won);
    assert_eq!(after(rules, grid("1 *"), &actions("L")).status(), Status::HitWall);
}

#[test]
fn a_random_start_lies_straight_behind_the_head_and_takes_every_place_that_fits() {
    for heading in Direction::ALL {
        for (edges, places) in [(Edges::Walls, 8), (Edges::Wrap, 16)] {
            let rules = changed(board(4, 4), |rules| {
                (rules.heading, rules.edges, rules.length) = (heading, edges, 3)
            });
            let builder = Batch::builder(rules.clone()).games(300).seed(1);
            let games = agreed(builder, |batch| batch.games(..).unwrap());
            for game in &games {
                let ahead = |cell| rules.neighbor(cell, heading);
                assert!(game.body().take(2).map(ahead).eq(game.body().skip(1).map(Some)));
            }
            let heads = std::collections::HashSet::<_>::from_iter(games.iter().map(|g| g.head()));
            assert_eq!(heads.len(), places, "{heading} {edges}");
        }
    }
}

#[test]
fn several_foods_are_kept_up_until_the_board_has_no_room() {
    let rules = changed(board(4, 4), |rules| rules.food = Food::Random(6));
    agreed(Batch::builder(rules).games(5).seed(1), |batch| {
        let mut counts = std::collections::BTreeSet::new();
        for _ in 0..60 {
            batch.run(&Policy::Cycle, Length::Steps(1)).unwrap();
            for game in batch.last_games(..).unwrap() {
                let shown = game.grid().cells().iter().filter(|&&cell| cell == -1).count();
                assert_eq!(shown as u32, 6.min(16 - game.length()));
                counts.insert(shown);
            }
        }
        assert_eq!(Vec::from_iter(counts), [0, 1, 2, 3, 4, 5, 6]);
        batch.checksum().unwrap()
    });
}

#[test]
fn rules_that_describe_no_game_are_refused_with_the_fix() {
    let wrapped = |rules: &mut Rules| (rules.edges, rules.length) = (Edges::Wrap, 13);
    for (rules, reason) in [
        (board(0, 5), "each side must be from 1 to 10000"),
        (board(5, 10_001), "each side must be from 1 to 10000"),
        (board(1, 1), "no cell for food"),
        (classic(|rules| rules.start = Some(Cell::new(12, 0))), "rows run from 0 to 11"),
        (classic(|rules| rules.length = 0), "at least 1 cell"),
        (classic(wrapped), "a length of at most 12"),
        (changed(Rules::leetcode(), |rules| rules.length = 2), "move the start further right"),
        (classic(|rules| rules.food = Food::Random(144)), "give 1 to 143"),
        (classic(|rules| rules.max_steps = Some(0)), "give at least 1"),
    ] {
        refused(Batch::builder(rules).build(), reason);
    }
}
