//! Snail Mode's trails, on every backend.

use super::rules::{assert_board, play};
use super::{BACKENDS, arena, drawn, small};
use viperpit::arena::{Arena, Cause, Mode, Observation, Point, Position, Rules, Snake};

fn snail(mut rules: Rules) -> Rules {
    rules.snail = true;
    rules
}

#[test]
fn a_tail_leaves_as_many_entries_as_its_snake_is_long_and_each_turn_takes_one() {
    let (rules, position) = (snail(small(Mode::Standard)), drawn("~ . . . / a0 a1 a2 b01"));
    let game = play(&rules, &position, "uu");
    assert_board(&game, "a0 . . b0 / a1 a2 ~~~ b1");
    assert_eq!(game.standings[0].health, 50 - 1 - 14);
    assert_board(&play(&rules, &position, "uu uu"), "a0 . . b0 / a1 . . b1 / a2 ~~~ ~~ ~~");
}

#[test]
fn an_eater_leaves_its_old_length_and_then_nothing_for_a_turn() {
    let (rules, position) = (snail(small(Mode::Solo)), drawn("* . . . / a0 a1 a2 ."));
    assert_board(&play(&rules, &position, "u"), "a0 . . . / a1 a23 ~~~ .");
    assert_board(&play(&rules, &position, "u u"), "a0 . . . / a1 . . . / a2 a3 ~~ .");
}

#[test]
fn a_trail_adds_to_what_is_left_in_its_cell() {
    let game = play(&snail(small(Mode::Solo)), &drawn("a0 a1~~~ . ."), "u");
    assert_board(&game, "a0 . . . / a1 ~~~~ . .");
}

#[test]
fn a_living_head_stops_a_trail_and_one_that_goes_out_does_not() {
    let (rules, mut position) = (snail(small(Mode::Solo)), drawn("a0 a1 b0 b12"));
    assert_board(&play(&rules, &position, "ul"), "a0 . . . / a1 b0 b1 b2");
    position.snakes[1].health = 1;
    assert_board(&play(&rules, &position, "ul"), "a0 . . . / a1 ~~ . .");
}

#[test]
fn a_snake_that_goes_out_leaves_its_last_trail_and_a_game_that_is_over_keeps_it() {
    let game = play(&snail(small(Mode::Standard)), &drawn("a0 a1 a2 b012"), "lu uu");
    assert_board(&game, ". . . b0 / . . ~~~ b12");
}

#[test]
fn a_deep_trail_kills_across_a_wrapped_edge() {
    let game = play(&snail(small(Mode::Wrapped)), &drawn("b012 . . . / a0 a1 . ~~~~"), "lu");
    assert_eq!(game.standings[0].elimination.unwrap().cause, Cause::Hazard);
}

#[test]
fn a_constrictor_never_leaves_a_cell_and_so_no_trail() {
    let game = play(&snail(small(Mode::Constrictor)), &drawn("a012 . . b012"), "uu uu uu");
    assert_board(&game, "a0 . . b0 / a1 . . b1 / a2 . . b2 / a34 . . b34");
}

#[test]
fn a_snake_of_over_255_segments_leaves_them_all_which_a_snapshot_keeps() {
    let rules = snail(Rules::new(Mode::Solo).with_size(25, 25).with_snakes(8));
    // It winds along the rows.
    let cell = |at: i32| Point::new(if at / 25 % 2 == 0 { at % 25 } else { 24 - at % 25 }, at / 25);
    let snake = Snake { body: (0..300).rev().map(cell).collect(), health: 50 };
    for backend in BACKENDS {
        let (mut first, mut bytes) = (arena(&rules, 1, backend), Vec::new());
        first.fill(&Position { snakes: vec![snake.clone()], ..Position::default() }).unwrap();
        first.step(&[0; 8]).unwrap();
        first.save(&mut bytes).unwrap();
        let mut loaded = Arena::builder(rules.clone()).backend(backend).load(&bytes[..]).unwrap();
        loaded.step(&[0; 8]).unwrap();
        let position = loaded.games(..).unwrap().remove(0).position;
        assert_eq!(position.hazards, [vec![cell(0); 299], vec![cell(1); 300]].concat());
        position.validate(&rules).unwrap();
        let mut planes = vec![0; 8 * Observation::Planes.values(&rules)];
        loaded.observe(Observation::Planes, &mut planes).unwrap();
        assert_eq!(planes[6 * 625..][..3], [255, 255, 0]);
    }
}

#[test]
fn it_is_refused_with_royale() {
    let error = snail(small(Mode::Royale)).validate().unwrap_err().to_string();
    assert!(error.starts_with("snail_mode cannot be played with royale"), "{error}");
}
