//! The built-in policies keep their promises.

use crate::boards::{batches, board, changed, grid, refused};
use viperpit::{
    Actions, Batch, Direction, Edges, Food, Length, Policy, Reverse, Rules, Tail, Totals,
};

fn score(rules: Rules, policy: &Policy, games: usize) -> Totals {
    let mut batch =
        Batch::builder(rules.with_default_hunger()).games(games).seed(1).build().unwrap();
    batch.run(policy, Length::Episodes(1)).unwrap()
}

#[test]
fn greedy_heads_for_the_food_unless_that_kills() {
    for (edges, drawing, head) in [
        (Edges::Walls, ". . . . \n 1 2 . . \n . * . .", (2, 1)),
        (Edges::Walls, "* . . . . \n . . . 1 2", (0, 4)),
        (Edges::Wrap, "* . . 1 2 \n . . . . .", (0, 0)),
        (Edges::Walls, ". * . \n 1 2 3 \n . 5 4", (2, 0)),
    ] {
        for mut batch in batches(changed(Rules::classic(), |r| r.edges = edges), grid(drawing)) {
            batch.run(&Policy::Greedy, Length::Steps(1)).unwrap();
            assert_eq!(batch.games(..).unwrap()[0].head(), head.into(), "{drawing}");
        }
    }
}

#[test]
fn cycle_and_shortcut_win_under_all_rules_that_have_a_cycle() {
    let mut tried = 0;
    for (width, height) in [(2, 1), (1, 5), (2, 2), (2, 3), (3, 3), (5, 4), (4, 7), (7, 5), (10, 9)]
    {
        for options in 0..2 * 2 * 2 * 3 * 4 * 3 * 2 {
            let mut rules = board(width, height);
            rules.edges = [Edges::Walls, Edges::Wrap][options % 2];
            rules.actions = [Actions::Absolute, Actions::Relative][options / 2 % 2];
            rules.tail = [Tail::Vacates, Tail::Blocks][options / 4 % 2];
            rules.reverse = [Reverse::Allow, Reverse::Ignore, Reverse::Fatal][options / 8 % 3];
            rules.heading = Direction::ALL[options / 24 % 4];
            rules.length = 1 + options as u32 / 96 % 3;
            rules.food = Food::Random(1 + 2 * (options as u32 / 288));
            // docs/policies.md states this exception: such a snake may start across the cycle.
            let may_lose = rules.tail == Tail::Blocks && rules.length > 1;
            if !may_lose && rules.validate().is_ok() && Policy::Cycle.validate(&rules).is_ok() {
                for policy in [Policy::Cycle, Policy::Shortcut] {
                    assert_eq!(score(rules.clone(), &policy, 32).wins, 32, "{policy} {rules:?}");
                }
                tried += 1;
            }
        }
    }
    assert!(tried > 2000, "{tried}");
    for policy in [Policy::Cycle, Policy::Shortcut] {
        assert_eq!(score(Rules::torus(), &policy, 1000).wins, 1000, "{policy}");
    }
}

#[test]
fn a_board_with_no_cycle_is_refused() {
    for (rules, policy) in [(board(5, 5), Policy::Cycle), (board(1, 6), Policy::Shortcut)] {
        let mut batch = Batch::builder(rules).build().unwrap();
        refused(batch.run(&policy, Length::Steps(1)), "has no cycle through every cell");
    }
}

#[test]
fn cycle_takes_as_many_steps_as_the_formula_says() {
    for (side, games) in [(4, 100_000), (8, 20_000), (30, 64)] {
        let rules = changed(board(side, side), |rules| rules.tail = Tail::Blocks);
        let (area, totals) = (f64::from(side * side), score(rules, &Policy::Cycle, games));
        // With k cells free, the next meal is uniformly 1 to k steps away.
        let variance: f64 = (1..side * side).map(|k| (f64::from(k).powi(2) - 1.0) / 12.0).sum();
        let error = totals.mean_episode_steps().unwrap() - (area * (area + 1.0) / 2.0 - 1.0) / 2.0;
        assert!(error.abs() < 4.0 * (variance / games as f64).sqrt(), "{side}: off by {error}");
    }
}

#[test]
fn shortcut_beats_the_published_perturbed_cycle() {
    let rules = changed(board(30, 30), |rules| rules.tail = Tail::Blocks);
    let totals = score(rules, &Policy::Shortcut, 256);
    assert_eq!(totals.wins, 256);
    assert!(totals.mean_episode_steps().unwrap() < 103_497.0, "{:?}", totals.mean_episode_steps());
}
