//! What comes up at random: the start, new food and royale's sides. The backends agree, so one
//! stands for all.

use super::{arena, drawn, small};
use std::collections::BTreeMap;
use viperpit::Backend;
use viperpit::arena::{Mode, Point, Position, Rules};

const GAMES: usize = 4000;

fn starts(rules: &Rules) -> Vec<Position> {
    arena(rules, GAMES, Backend::Cpu).games(..).unwrap().into_iter().map(|it| it.position).collect()
}

/// The positions after every snake has gone up.
fn after(rules: &Rules, drawing: &str, games: usize) -> Vec<Position> {
    let mut arena = arena(rules, games, Backend::Cpu);
    arena.fill(&drawn(drawing)).unwrap();
    arena.step(&vec![0; games * rules.snakes]).unwrap();
    arena.games(..).unwrap().into_iter().map(|game| game.position).collect()
}

/// The values that come up, which must all be about as frequent.
#[track_caller]
fn uniform<T: Ord + std::fmt::Debug>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut counts = BTreeMap::new();
    values.into_iter().for_each(|value| *counts.entry(value).or_insert(0.0) += 1.0);
    let mean = counts.values().sum::<f64>() / counts.len() as f64;
    assert!(counts.values().all(|count| (count - mean).abs() < 4.5 * mean.sqrt()), "{counts:?}");
    counts.into_keys().collect()
}

#[test]
fn four_snakes_start_on_the_corner_points_or_the_side_points_in_any_order() {
    let starts = starts(&Rules::new(Mode::Standard));
    let heads = |start: &Position| Vec::from_iter(start.snakes.iter().map(|snake| snake.body[0]));
    let mut orders = uniform(starts.iter().map(heads));
    assert_eq!(orders.len(), 2 * 24);
    orders.iter_mut().for_each(|order| order.sort());
    let groups = [[(1, 1), (9, 1), (1, 9), (9, 9)], [(5, 1), (1, 5), (9, 5), (5, 9)]];
    assert_eq!(uniform(orders), groups.map(|group| group.map(|(x, y)| Point::new(x, y))));
    for snake in starts.iter().flat_map(|start| &start.snakes) {
        assert_eq!((&snake.body, snake.health), (&vec![snake.body[0]; 3], 100));
    }
}

#[test]
fn each_snake_starts_with_a_food_on_an_outward_diagonal_and_one_lies_on_the_centre() {
    let starts = starts(&Rules::new(Mode::Solo));
    let food_of = |x, y| {
        let found = starts.iter().filter(|start| start.snakes[0].body[0] == Point::new(x, y));
        uniform(found.map(|start| Vec::from_iter(start.food.iter().map(|food| (food.x, food.y)))))
    };
    assert_eq!(food_of(1, 1), [[(0, 2), (5, 5)], [(2, 0), (5, 5)]]);
    assert_eq!(food_of(5, 9), [[(5, 5), (4, 10)], [(5, 5), (6, 10)]]);
}

#[test]
fn more_than_four_snakes_on_a_small_board_start_with_only_the_centres_food() {
    let food = |mode, side, snakes| {
        let rules = Rules::new(mode).with_size(side, side).with_snakes(snakes);
        uniform(starts(&rules).iter().map(|start| start.food.len()))
    };
    assert_eq!(
        [(9, 4), (9, 5), (11, 8)].map(|it| food(Mode::Standard, it.0, it.1)),
        [[5], [1], [9]]
    );
    assert_eq!(food(Mode::Constrictor, 11, 4), [0]);
}

#[test]
fn on_other_boards_snakes_start_anywhere_on_cells_of_one_colour() {
    let cells = uniform(starts(&small(Mode::Standard)).iter().map(|start| start.snakes[2].body[0]));
    assert!(cells.len() == 10 && cells.iter().all(|cell| (cell.x + cell.y) % 2 == 0));
}

#[test]
fn food_comes_up_with_a_chance_of_one_less_than_the_setting() {
    let mut rules = small(Mode::Standard);
    for (chance, expected) in [(1, 0..1), (15, 2650..2950), (101, 20_000..20_001)] {
        rules.food_spawn_chance = chance;
        let count: usize =
            after(&rules, "a01 . . b01", 20_000).iter().map(|it| it.food.len()).sum();
        assert!(expected.contains(&count), "{count} at {chance}");
    }
}

#[test]
fn food_is_topped_up_on_any_free_cell_that_is_not_beside_a_head_even_across_no_edge() {
    let (mut rules, board) =
        (small(Mode::Wrapped), "* ~ . . / . . . . / . . b01 . / a01 . . . / . . . .");
    let filled = drawn("* * . * / . . . . / . . . * / . * * * / * * * *").food;
    (rules.minimum_food, rules.food_spawn_chance) = (2, 101);
    let foods = uniform(after(&rules, board, GAMES).into_iter().map(|position| position.food));
    assert!(foods.iter().all(|food| food.len() == 2 && food.iter().all(|it| filled.contains(it))));
    assert_eq!(foods.len(), filled.len() - 1);
    rules.minimum_food = u32::MAX;
    assert_eq!(after(&rules, board, 1)[0].food, filled);
}

#[test]
fn the_safe_rectangle_loses_each_of_its_sides_as_often() {
    let mut rules = small(Mode::Royale);
    rules.shrink_every = 1;
    let sides = uniform(after(&rules, "a01 . . b01", GAMES).into_iter().map(|it| it.hazards));
    assert_eq!(Vec::from_iter(sides.iter().map(Vec::len)), [4, 5, 5, 4]);
}

#[test]
fn an_even_square_has_the_fixed_start_with_its_middle_rounded_down() {
    let rules = Rules::new(Mode::Standard).with_size(8, 8);
    let starts = starts(&rules);
    let heads = uniform(starts.iter().map(|start| start.snakes[0].body[0]));
    let points = [(1, 1), (3, 1), (6, 1), (1, 3), (6, 3), (1, 6), (3, 6), (6, 6)];
    assert_eq!(heads, points.map(|(x, y)| Point::new(x, y)));
    let corners = [(0, 0), (7, 0), (0, 7), (7, 7)].map(|(x, y)| Point::new(x, y));
    for Position { food, .. } in &starts {
        assert!(food.len() == 5 && food.contains(&Point::new(3, 3)), "{food:?}");
        assert!(!food.iter().any(|food| corners.contains(food)), "{food:?}");
    }
    let checksums = super::BACKENDS.map(|it| arena(&rules, 200, it).checksum().unwrap());
    assert_eq!(checksums, [checksums[0]; 3]);
}
