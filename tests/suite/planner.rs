//! The planner keeps its promises.

use crate::boards::{board, changed, grid, refused};
use std::ops::ControlFlow;
use viperpit::{
    Actions, Backend, Batch, Cell, Direction, Edges, Food, Hooks, Length, Policy, Restart, Reverse,
    Rules, Tail, Totals,
};

fn batch(rules: Rules, games: usize) -> Batch {
    let builder = Batch::builder(rules.with_default_hunger()).games(games).seed(1);
    builder.backend(Backend::Cpu).build().unwrap()
}

fn score(rules: Rules, games: usize) -> Totals {
    batch(rules, games).run(&Policy::Planner, Length::Episodes(1)).unwrap()
}

fn blocking(width: u32, height: u32) -> Rules {
    changed(board(width, height), |rules| rules.tail = Tail::Blocks)
}

#[test]
fn it_fills_the_board_sooner_than_the_published_strategies() {
    for (side, games, published) in [(10, 500, 967.0), (30, 4, 45_000.0)] {
        let totals = score(blocking(side, side), games);
        assert_eq!(totals.wins, games as u64);
        let steps = totals.mean_episode_steps().unwrap();
        assert!(steps < published, "{steps} on a side of {side}");
    }
}

#[test]
fn it_wins_under_all_rules_that_have_a_cycle() {
    let mut tried = 0;
    for (width, height) in [(2, 1), (1, 5), (2, 2), (2, 3), (3, 3), (5, 4), (4, 7), (7, 5), (8, 7)]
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
            // A snake that starts off the streets may have no room to get on them.
            let may_lose =
                rules.area() < 20 && (rules.length > 1 || rules.actions == Actions::Relative);
            if !may_lose && rules.validate().is_ok() && Policy::Cycle.validate(&rules).is_ok() {
                assert_eq!(score(rules.clone(), 4).wins, 4, "{rules:?}");
                tried += 1;
            }
        }
    }
    assert!(tried > 2000, "{tried}");
    assert_eq!(score(Rules::torus(), 200).wins, 200);
}

#[test]
fn with_both_sides_odd_it_wins_if_the_tail_vacates_and_else_leaves_at_most_one_cell() {
    for (width, height) in [(3, 3), (5, 7), (9, 9)] {
        assert_eq!(score(board(width, height), 50).wins, 50);
        let worst = score(blocking(width, height), 50).worst.unwrap();
        assert_eq!(worst.score, width * height - 2);
    }
}

#[test]
fn it_eats_all_listed_food_even_where_it_comes_up_under_the_body() {
    let list = Vec::from_iter((0..30).map(|item| Cell::new(item * item % 6, item / 2 % 6)));
    for tail in [Tail::Vacates, Tail::Blocks] {
        let rules = changed(board(6, 6), |rules| {
            (rules.tail, rules.food) = (tail, Food::List(list.clone()))
        });
        let totals = score(rules, 36);
        assert_eq!((totals.truncations, totals.mean_score()), (36, Some(30.0)));
    }
}

#[test]
fn it_takes_over_from_greedy() {
    for rules in [board(8, 8), blocking(8, 8)] {
        let mut batch = batch(rules, 400);
        batch.run(&Policy::Greedy, Length::Steps(50)).unwrap();
        let wins = batch.run(&Policy::Planner, Length::Episodes(1)).unwrap().wins;
        assert!(wins >= 390, "{wins}");
    }
}

#[test]
fn it_passes_over_food_that_would_trap_it() {
    let drawing = "
        *  .  7  .  .
        4  5  6  .  .
        3  2  1  .  .
        .  .  .  .  .";
    let mut batch = batch(blocking(5, 4), 1);
    batch.set_grids(0, &[grid(drawing)], None).unwrap();
    batch.run(&Policy::Planner, Length::Steps(1)).unwrap();
    assert_eq!(batch.games(..).unwrap()[0].head(), Cell::new(0, 3));
    assert_eq!(batch.run(&Policy::Planner, Length::Episodes(1)).unwrap().wins, 1);
}

#[test]
fn its_games_do_not_depend_on_the_backend_or_on_how_a_run_is_cut() {
    for restart in [Restart::SameStep, Restart::NextStep, Restart::Manual] {
        let builder = Batch::builder(blocking(7, 6)).games(5).seed(3).restart(restart);
        let ends = [(Backend::Reference, 600), (Backend::Cpu, 600), (Backend::Cpu, 3)].map(
            |(backend, steps)| {
                let (mut batch, mut episodes) =
                    (builder.clone().backend(backend).build().unwrap(), Vec::new());
                for _ in 0..600 / steps {
                    let hooks = Hooks::new().on_episode(|episode| episodes.push(episode));
                    batch.run_with(&Policy::Planner, Length::Steps(steps), hooks).unwrap();
                }
                episodes.sort_by_key(|episode| episode.game);
                (batch.last_games(..).unwrap(), episodes)
            },
        );
        assert!(ends[0].1.len() >= 5);
        assert_eq!((&ends[1], &ends[2]), (&ends[0], &ends[0]));
    }
}

#[test]
fn a_run_that_is_stopped_keeps_its_steps() {
    let mut batch = batch(board(100, 100), 2);
    let hooks = Hooks::new().on_progress(|_| ControlFlow::Break(()));
    let totals = batch.run_with(&Policy::Planner, Length::Episodes(1), hooks).unwrap();
    let steps: u32 = batch.games(..).unwrap().iter().map(|game| game.steps()).sum();
    assert!(steps > 0);
    assert_eq!((totals.steps, totals.episodes()), (steps.into(), 0));
}

#[test]
fn it_plays_the_largest_boards_that_it_takes_and_leaves_larger_ones_to_others() {
    for (width, height, stand_in) in [
        (128, 128, None),
        (2, 8192, None),
        (1, 10_000, None),
        (130, 128, Some(Policy::Shortcut)),
        (129, 129, Some(Policy::Greedy)),
    ] {
        let [mut planned, mut other] = [(); 2].map(|()| batch(board(width, height), 1));
        let totals = planned.run(&Policy::Planner, Length::Steps(400)).unwrap();
        assert_eq!((totals.steps, totals.episodes()), (400, 0));
        if let Some(stand_in) = stand_in {
            other.run(&stand_in, Length::Steps(400)).unwrap();
            assert_eq!(planned.games(..).unwrap(), other.games(..).unwrap());
        }
    }
}

#[test]
fn the_gpu_backend_refuses_it() {
    let mut batch = Batch::builder(Rules::classic()).backend(Backend::Gpu).build().unwrap();
    refused(batch.run(&Policy::Planner, Length::Steps(1)), "planner cannot run on the gpu backend");
}

#[test]
fn it_wins_corridors_whichever_way_the_snake_starts() {
    let level = |width, height| {
        let open = viperpit::Grid::new(width, height, vec![0; (width * height) as usize]).unwrap();
        blocking(width, height).with_levels(vec![open])
    };
    let ring = grid(&[". . . . . . . . \n".repeat(2), ". . # # # # . . \n".repeat(2)].concat());
    for (rules, heading, length) in [
        (board(8, 2), Direction::Right, 3),
        (blocking(7, 2), Direction::Left, 4),
        (level(12, 2), Direction::Right, 3),
        (level(2, 12), Direction::Right, 2),
        (level(2, 12), Direction::Down, 5),
        (blocking(8, 4).with_levels(vec![ring]), Direction::Right, 3),
    ] {
        let rules = changed(rules, |rules| (rules.heading, rules.length) = (heading, length));
        assert_eq!(score(rules.clone(), 500).wins, 500, "{rules:?}");
    }
}
