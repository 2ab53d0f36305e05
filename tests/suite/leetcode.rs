//! LeetCode 353, played by `SnakeGame` and by the `leetcode` preset on every backend.

use crate::boards::{BACKENDS, actions, moves};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use viperpit::{
    Backend, Batch, Cell, Direction, Food, Outcome, Restart, Rules, SnakeGame, Status, Tail,
};

/// Each move's answer as the problem writes it: the score, or −1.
fn answers(backend: Backend, rules: Rules, scripts: &[Vec<u8>]) -> Vec<Vec<i64>> {
    let mut batch =
        Batch::builder(rules).restart(Restart::Manual).backend(backend).build().unwrap();
    let answer = |step: &Outcome| match step.status() {
        Status::Alive => step.score().into(),
        _ => -1,
    };
    batch.play(scripts).unwrap().iter().map(|game| game.iter().map(answer).collect()).collect()
}

fn rules(width: u32, height: u32, food: &[(u32, u32)]) -> Rules {
    let mut rules = Rules::leetcode().with_size(width, height);
    rules.food = Food::List(food.iter().copied().map(Cell::from).collect());
    rules
}

#[track_caller]
fn check(width: u32, height: u32, food: &[(u32, u32)], initials: &str, expected: &[i64]) {
    let mut game = SnakeGame::new(width, height, food.iter().copied()).unwrap();
    let answer = |direction| game.step(direction).map_or(-1, i64::from);
    assert_eq!(moves(initials).into_iter().map(answer).collect::<Vec<_>>(), expected);
    for backend in BACKENDS {
        let played = answers(backend, rules(width, height, food), &[actions(initials)]);
        assert_eq!(played, [expected], "{backend}");
    }
}

#[test]
fn the_problems_example_gives_its_answer_and_game_over_lasts() {
    check(3, 2, &[(1, 2), (0, 1)], "RDRULUDL", &[0, 0, 1, 1, 2, -1, -1, -1]);
}

#[test]
fn a_full_board_plays_on_by_chasing_the_tail() {
    check(2, 2, &[(0, 1), (1, 1), (1, 0)], "RDLURDL", &[1, 2, 3, 3, 3, 3, 3]);
}

#[test]
fn chasing_the_tail_kills_when_the_tail_blocks() {
    let mut rules = rules(2, 2, &[(0, 1), (1, 1), (1, 0)]);
    rules.tail = Tail::Blocks;
    for backend in BACKENDS {
        assert_eq!(answers(backend, rules.clone(), &[actions("RDLU")]), [[1, 2, 3, -1]]);
    }
}

#[test]
fn reversing_is_safe_at_lengths_one_and_two_and_fatal_at_three() {
    check(5, 1, &[(0, 2), (0, 3)], "RLRRLRRL", &[0, 0, 0, 1, 1, 1, 2, -1]);
}

#[test]
fn food_under_the_head_waits_until_the_snake_comes_back() {
    check(3, 2, &[(0, 0), (0, 0)], "RLDRUL", &[0, 1, 1, 1, 1, 2]);
}

#[test]
fn food_on_the_cell_that_the_tail_leaves_is_eaten_and_grown_into_next() {
    check(2, 2, &[(0, 1), (1, 1), (1, 0), (0, 0)], "RDLUR", &[1, 2, 3, 4, -1]);
    check(3, 3, &[(0, 1), (0, 0)], "RLDDU", &[1, 2, 2, 2, -1]);
}

#[test]
fn every_move_on_a_single_cell_is_fatal() {
    check(1, 1, &[(0, 0)], "RL", &[-1, -1]);
}

#[test]
fn food_off_the_board_is_refused_by_number() {
    let error = SnakeGame::new(3, 2, [(0, 1), (2, 1)]).unwrap_err().to_string();
    assert!(error.contains("food 2 at (row 2, column 1) is off the 3x2 board"), "{error}");
}

#[test]
fn a_batch_with_a_list_and_a_script_for_each_game_plays_as_snake_game_does() {
    let mut random = StdRng::seed_from_u64(353);
    for (width, height) in [(2, 3), (4, 4), (40, 3)] {
        let (mut lists, mut scripts, mut expected) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..200 {
            let (foods, steps) = (random.random_range(0..12), random.random_range(0..150));
            let cell = |_| (random.random_range(0..height), random.random_range(0..width.min(4)));
            let food: Vec<Cell> = (0..foods).map(cell).map(Cell::from).collect();
            let mut game = SnakeGame::new(width, height, food.clone()).unwrap();
            // Mostly safe moves, or no game would last.
            let step = |_| {
                let tries = [(); 8].map(|()| Direction::ALL[random.random_range(0..4)]);
                let safe = tries.into_iter().find(|&way| game.clone().step(way).is_some());
                let direction = safe.unwrap_or(tries[0]);
                (direction as u8, game.step(direction).map_or(-1, i64::from))
            };
            let (script, answer): (Vec<_>, Vec<_>) = (0..steps).map(step).unzip();
            lists.push(food);
            scripts.push(script);
            expected.push(answer);
        }
        let mut rules = Rules::leetcode().with_size(width, height);
        rules.food = Food::Lists(lists);
        for backend in BACKENDS {
            assert_eq!(answers(backend, rules.clone(), &scripts), expected, "{backend}");
        }
    }
}

#[test]
fn the_problems_limits_take_under_a_megabyte() {
    let memory = allocation_counter::measure(|| {
        let food = (1..=2000).map(|column| (0, column));
        let mut game = SnakeGame::new(10_000, 10_000, food).unwrap();
        let moves = [Direction::Right, Direction::Down].into_iter().flat_map(|way| [way; 5000]);
        assert_eq!(moves.fold(None, |_, direction| game.step(direction)), Some(2000));
    });
    assert!(memory.bytes_max < 1_000_000, "{memory:?}");
}
