//! Each rule of a turn, on a drawn board, on every backend.

use super::{BACKENDS, arena, drawn, small};
use viperpit::arena::Cause::{self, *};
use viperpit::arena::{Game, Mode, Point, Position, Rules, Status};

/// The game after a turn for each word of `moves`, which has a letter for each seat.
pub(super) fn play(rules: &Rules, position: &Position, moves: &str) -> Game {
    let games = BACKENDS.map(|backend| {
        let mut arena = arena(rules, 1, backend);
        arena.fill(position).unwrap();
        for turn in moves.split(' ') {
            let mut moves =
                Vec::from_iter(turn.chars().map(|way| "udlr?".find(way).unwrap() as u8));
            moves.resize(rules.snakes, 0);
            arena.step(&moves).unwrap();
        }
        (arena.games(..).unwrap().remove(0), arena.checksum().unwrap())
    });
    games.iter().for_each(|game| assert_eq!(*game, games[0]));
    games[0].0.clone()
}

fn standard(drawing: &str, moves: &str) -> Game {
    play(&small(Mode::Standard), &drawn(drawing), moves)
}

fn with_health(drawing: &str, health: u32) -> Position {
    let mut position = drawn(drawing);
    position.snakes[0].health = health;
    position
}

/// Each seat that is out, with the cause and the credit.
fn out(game: &Game) -> Vec<(usize, Cause, Option<usize>)> {
    let ends =
        game.standings.iter().enumerate().filter_map(|(seat, it)| Some((seat, it.elimination?)));
    ends.map(|(seat, end)| (seat, end.cause, end.by)).collect()
}

#[track_caller]
pub(super) fn assert_board(game: &Game, drawing: &str) {
    let parts = |Position { snakes, food, hazards, .. }: Position| {
        let bodies = snakes.into_iter().map(|snake| snake.body).enumerate();
        (Vec::from_iter(bodies.filter(|(_, body)| !body.is_empty())), food, hazards)
    };
    assert_eq!(parts(game.position.clone()), parts(drawn(drawing)));
}

#[test]
fn a_snake_gains_a_head_and_loses_its_last_segment_and_one_health() {
    let game = standard(". . . . / a012 . b0 b1", "uu ru");
    assert_board(&game, ". . b0 . / a1 a0 b1 . / a2 . . .");
    assert_eq!((game.position.turn, game.standings[0].health), (2, 48));
}

#[test]
fn an_eaters_tail_is_safe_on_the_turn_that_it_eats_and_deadly_on_the_next() {
    let board = "* . . . / a0 a1 . . / . a2 b0 b1";
    let game = standard(board, "ul");
    assert_board(&game, "a0 . . . / a1 a23 . . / . b0 b1 .");
    assert_eq!(game.standings[0].health, 100);
    assert_eq!(out(&standard(board, "ul uu")), [(1, SnakeCollision, Some(0))]);
}

#[test]
fn at_health_one_a_snake_lives_only_by_eating_and_starves_before_it_meets_a_wall() {
    let (rules, position) = (small(Mode::Standard), with_health("* . . . / a0 a1 b0 b1", 1));
    assert_eq!(out(&play(&rules, &position, "uu")), []);
    assert_eq!(out(&play(&rules, &position, "lu")), [(0, OutOfHealth, None)]);
}

#[test]
fn every_wall_kills_unless_the_board_wraps() {
    let board = ". . b1 b0 / . . . . / . . . . / . . . . / a0 a1 . .";
    for moves in ["lr", "du"] {
        let game = standard(board, moves);
        assert_eq!(out(&game), [(0, WallCollision, None), (1, WallCollision, None)]);
        assert_eq!(game.status, Status::Drawn);
    }
    let game = play(&small(Mode::Wrapped), &drawn(board), "lr du");
    assert_board(&game, "b1 . . a0 / . . . . / . . . . / . . . . / b0 . . a1");
}

#[test]
fn all_heads_on_one_food_eat_and_then_the_longest_takes_the_credit() {
    let game = standard(". c0123 . . / a01 * b012 . / . . . .", "rld");
    assert_eq!(out(&game), [(0, HeadCollision, Some(2)), (1, HeadCollision, Some(2))]);
    assert_eq!(Vec::from_iter(game.standings.iter().map(|it| it.length)), [3, 4, 5]);
    assert_eq!((game.status, game.position.food), (Status::Won(2), vec![]));
}

#[test]
fn equal_heads_both_lose_and_heads_that_swap_cells_both_hit_a_body() {
    let met = [(0, HeadCollision, Some(1)), (1, HeadCollision, Some(0))];
    assert_eq!(out(&standard("a01 . b01 .", "rl")), met);
    let swapped = [(0, SnakeCollision, Some(1)), (1, SnakeCollision, Some(0))];
    assert_eq!(out(&standard("a1 a0 b0 b123", "rl")), swapped);
}

#[test]
fn a_snake_that_turns_into_its_neck_still_blocks_but_one_that_is_out_earlier_does_not() {
    let board = ". b012 . . / a0 a1 a2 a3";
    let blocked = [(0, SnakeSelfCollision, Some(0)), (1, SnakeCollision, Some(0))];
    assert_eq!(out(&standard(board, "rd")), blocked);
    let game = standard(board, "ld");
    assert_eq!(out(&game), [(0, WallCollision, None)]);
    assert_board(&game, ". b12 . . / . b0 . .");
    let starved = play(&small(Mode::Standard), &with_health(board, 1), "ud");
    assert_eq!(out(&starved), [(0, OutOfHealth, None)]);
}

#[test]
fn a_snake_may_follow_its_own_tail_unless_segments_are_stacked_there() {
    assert_eq!(out(&standard("a1 a2 . . / a0 a3 . b0", "ru")), []);
    assert_eq!(out(&standard("a1 a2 . . / a0 a34 . b0", "ru")), [(0, SnakeSelfCollision, Some(0))]);
}

#[test]
fn snakes_of_one_and_two_segments_follow_the_same_rules() {
    assert_board(&standard("a0 b0 c0 c1", "rlr"), "b0 a0 c1 c0");
    let curled = [(0, SnakeSelfCollision, Some(0)), (1, SnakeCollision, Some(0))];
    assert_eq!(out(&standard("a0 * b0 b123", "rl")), curled);
}

#[test]
fn with_no_valid_move_a_snake_repeats_its_last_or_goes_up() {
    assert_board(&standard(". . . . / a012 . b0 b1", "??"), "a0 . . . / a12 b0 b1 .");
    let across = play(&small(Mode::Wrapped), &drawn("b01 . . . / a0 . . a1"), "??");
    assert_board(&across, "b0 . . . / b1 . . . / a1 a0 . .");
}

#[test]
fn hazard_entries_stack_and_spare_a_head_on_food() {
    let health = |drawing| standard(drawing, "ru").standings[0].health;
    assert_eq!(
        [health("a01 ~ . b0"), health("a01 ~~~ . b0"), health("a01 ~~~~* . b0")],
        [35, 7, 100]
    );
    assert_eq!(out(&standard("a01 ~~~~ . b0", "ru")), [(0, Hazard, None)]);
}

#[test]
fn negative_damage_heals_even_the_starved_but_never_beyond_full_health() {
    let mut rules = small(Mode::Standard);
    for (damage, before, after) in
        [(-14, 1, 28), (-14, 90, 100), (i32::MIN, 1, 100), (i32::MAX, 100, 0)]
    {
        rules.hazard_damage = damage;
        let game = play(&rules, &with_health("a01 ~~ . b0", before), "ru");
        assert_eq!(game.standings[0].health, after);
    }
    rules.hazard_damage = 0;
    assert_eq!(out(&play(&rules, &with_health("a01 ~ . b0", 1), "ru")), [(0, Hazard, None)]);
}

#[test]
fn a_constrictor_grows_once_a_turn_at_full_health_and_no_food_stays_or_comes() {
    let mut rules = small(Mode::Constrictor);
    rules.minimum_food = 3;
    let game = play(&rules, &drawn(". . . * / a0 a1 . b012"), "uu");
    assert_board(&game, "a0 . . b0 / a12 . . b123");
    let game = play(&rules, &drawn(". . . . / a0 a1 . b012"), "uu uu");
    assert_board(&game, "a0 . . b0 / a1 . . b1 / a23 . . b23");
    assert_eq!(game.standings[0].health, 100);
}

#[test]
fn the_safe_rectangle_is_read_from_the_hazards_and_loses_one_side_on_its_turn() {
    let mut rules = small(Mode::Royale);
    let mut position = drawn("~ ~ ~ ~ / ~ . . . / ~ . . . / ~~ a0 . b0 / ~ . . .");
    (rules.shrink_every, position.turn) = (10, 8);
    assert_eq!(play(&rules, &position, "uu").position.hazards, position.hazards);
    let mut added = play(&rules, &position, "uu dd").position.hazards;
    added.retain(|cell| !position.hazards.contains(cell));
    let rows = [0, 3].map(|y| Vec::from_iter((1..4).map(|x| Point::new(x, y))));
    let columns = [1, 3].map(|x| Vec::from_iter((0..4).map(|y| Point::new(x, y))));
    assert!(rows.contains(&added) || columns.contains(&added), "{added:?}");
}

#[test]
fn a_game_with_one_snake_left_stops_unless_it_is_solo() {
    let position = drawn("a01 . . b01");
    let won = play(&small(Mode::Standard), &position, "ud uu");
    assert_eq!((won.status, won.position.turn), (Status::Won(0), 1));
    assert_eq!(play(&small(Mode::Solo), &position, "ud uu").status, Status::Playing);
    let ended = play(&small(Mode::Solo), &position, "ud lu");
    assert_eq!((ended.status, ended.standings[0].elimination.unwrap().turn), (Status::Drawn, 2));
}
