//! The solver, against a search of its own that only plays moves.

use crate::boards::{moves, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use std::collections::HashSet;
use std::time::Duration;
use viperpit::{Budget, Cell, Direction, SnakeGame, Solution};

type Case = (u32, u32, Vec<(u32, u32)>);

fn game((width, height, food): &Case) -> SnakeGame {
    SnakeGame::new(*width, *height, food.iter().copied()).unwrap()
}

/// No clock, so that a slow machine gives the same answers.
fn untimed(memory: usize) -> Budget {
    let mut budget = Budget::default();
    (budget.time, budget.memory) = (Duration::MAX, memory);
    budget
}

/// Whether the solver says yes, having checked that its moves reach `score`.
fn solves(mut game: SnakeGame, score: usize) -> bool {
    match game.solve(untimed(1 << 28)) {
        Solution::Moves(moves) => {
            assert!(moves.into_iter().all(|direction| game.step(direction).is_some()));
            assert_eq!(game.game().score() as usize, score);
            true
        }
        Solution::Impossible => false,
        gave_up => panic!("{gave_up:?}"),
    }
}

fn can_reach(start: SnakeGame, score: usize) -> bool {
    let (mut seen, mut open) = (HashSet::<(Vec<Cell>, u32)>::new(), vec![start]);
    while let Some(game) = open.pop() {
        if game.game().score() as usize == score {
            return true;
        }
        if seen.insert((game.game().body().collect(), game.game().score())) {
            open.extend(Direction::ALL.into_iter().filter_map(|direction| {
                let mut next = game.clone();
                next.step(direction).map(|_| next)
            }));
        }
    }
    false
}

/// Cases with a number of foods that `foods` picks from the board's area.
fn cases(
    sizes: impl Strategy<Value = (u32, u32)>,
    foods: fn(usize) -> std::ops::RangeInclusive<usize>,
) -> impl Strategy<Value = Case> {
    sizes.prop_flat_map(move |(width, height)| {
        (Just(width), Just(height), vec((0..height, 0..width), foods((width * height) as usize)))
    })
}

fn small_cases() -> impl Strategy<Value = Case> {
    prop_oneof![
        cases((1..=4u32, 1..=3u32), |area| 0..=area + 1),
        cases((Just(1), 1..9u32), |_| 0..=5),
        cases(Just((3, 3)), |area| area - 1..=area),
    ]
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_solver_agrees_with_an_exhaustive_search(case in small_cases()) {
        prop_assert_eq!(solves(game(&case), case.2.len()), can_reach(game(&case), case.2.len()));
    }

    #[test]
    fn the_solver_agrees_from_the_middle_of_a_game(case in small_cases(), way in vec(0..4usize, 30)) {
        let mut game = game(&case);
        for direction in way.into_iter().map(|action| Direction::ALL[action]) {
            if game.clone().step(direction).is_some() {
                game.step(direction);
            }
        }
        prop_assert_eq!(solves(game.clone(), case.2.len()), can_reach(game, case.2.len()));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_food_that_the_board_has_room_for_is_eaten(
        case in cases((2..12u32, 2..12u32), |area| area / 2..=area - 1),
    ) {
        prop_assert!(solves(game(&case), case.2.len()));
    }

    #[test]
    fn a_hundred_foods_on_twenty_by_twenty_are_eaten(case in cases(Just((20, 20)), |_| 100..=100)) {
        prop_assert!(solves(game(&case), 100));
    }
}

#[test]
fn food_that_keeps_coming_up_under_the_head_is_eaten() {
    for case in [(20, 20, vec![(0, 0); 400]), (7, 5, vec![(1, 5); 34]), (7, 5, vec![(0, 6); 34])] {
        assert!(solves(game(&case), case.2.len()));
    }
}

#[test]
fn an_easy_case_gets_the_direct_way() {
    let solution = game(&(3, 2, vec![(1, 2), (0, 1)])).solve(untimed(1 << 20));
    assert_eq!(solution, Solution::Moves(moves("RRDUL")));
}

#[test]
fn a_game_that_is_over_cannot_be_solved() {
    let mut game = game(&(3, 2, vec![(1, 2)]));
    game.step(Direction::Up);
    assert_eq!(game.solve(untimed(1 << 20)), Solution::Impossible);
}

#[test]
fn the_solver_gives_up_at_its_time() {
    let mut budget = Budget::default();
    budget.time = Duration::ZERO;
    assert_eq!(game(&(3, 2, vec![(1, 2)])).solve(budget), Solution::OutOfTime);
}

#[test]
fn the_solver_gives_up_within_its_memory() {
    // The last food is on a cell where no snake that fills the board can end.
    let search = (7, 7, [vec![(0, 0); 48], vec![(0, 1)]].concat());
    let long_way = (10_000, 10_000, [(0, 0), (9999, 9999)].repeat(20));
    for (case, bytes) in [(search, 4 << 20), (long_way, 1 << 18)] {
        let game = game(&case);
        let memory = allocation_counter::measure(|| {
            assert_eq!(game.solve(untimed(bytes)), Solution::OutOfMemory);
        });
        assert!(memory.bytes_max <= bytes as u64, "{memory:?}");
    }
}
