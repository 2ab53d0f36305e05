//! Making, loading and copying games, and what is refused.

use super::{BACKENDS, arena, drawn, small};
use viperpit::arena::{Arena, Mode, Observation, Point, Policy, Position, Rules};
use viperpit::{Backend, Error, Result};

#[track_caller]
fn refuses<T: std::fmt::Debug>(result: Result<T>, start: &str) {
    assert!(matches!(&result, Err(Error::Input(why)) if why.starts_with(start)), "{result:?}");
}

#[test]
fn four_snakes_on_the_usual_board_take_at_most_256_bytes_even_with_listed_hazards() {
    for backend in BACKENDS {
        let mut arena = arena(&Rules::new(Mode::Royale), 40, backend);
        arena.set_positions(39, &[drawn(&["~"; 11].join("/"))]).unwrap();
        let before = (arena.bytes_per_game(), arena.games(1..).unwrap());
        arena.set_positions(0, &[drawn("~~ a0")]).unwrap();
        assert_eq!((116, arena.games(1..).unwrap()), before);
        assert_eq!(arena.bytes_per_game(), 240);
    }
}

#[test]
fn a_copy_plays_the_same_game_in_later_episodes_too_unless_it_is_given_a_seed() {
    for backend in BACKENDS {
        let mut arena = arena(&Rules::new(Mode::Standard), 40, backend);
        arena.run(&[Policy::Greedy], 9).unwrap();
        let before = arena.games(..).unwrap();
        arena.copy_games(&[0, 39, 0], &[39, 0, 1], None).unwrap();
        arena.copy_games(&[1], &[2], Some(7)).unwrap();
        let copied = arena.games(..).unwrap();
        assert_eq!([0, 1, 2, 3, 39].map(|it| &copied[it]), [39, 0, 0, 3, 0].map(|it| &before[it]));
        for _ in 0..2 {
            arena.run(&[Policy::Greedy], 50).unwrap();
            let games = arena.games(..).unwrap();
            assert!(games[1] == games[39] && games[1] != games[2]);
            arena.reset().unwrap();
        }
    }
}

#[test]
fn a_run_equals_choosing_and_stepping_and_gives_each_game_of_one_position_its_own_future() {
    let policies = [Policy::Safe, Policy::Greedy, Policy::Random];
    for backend in BACKENDS {
        let [mut run, mut stepped] = [(); 2].map(|()| arena(&small(Mode::Standard), 50, backend));
        for arena in [&mut run, &mut stepped] {
            arena.fill(&drawn("* . c012 . / . . . . / a012 . . b012")).unwrap();
        }
        let (turns, mut moves) = (run.run(&policies, 9).unwrap(), [0; 150]);
        for _ in 0..9 {
            stepped.choose(&policies, &mut moves).unwrap();
            stepped.step(&moves).unwrap();
        }
        assert_eq!(run.games(..).unwrap(), stepped.games(..).unwrap());
        let scores = run.scores(..).unwrap();
        assert_eq!(turns, scores.iter().map(|score| u64::from(score.turn)).sum::<u64>());
        assert!(scores.iter().any(|score| *score != scores[0]));
    }
}

#[test]
fn a_position_that_no_game_can_be_in_is_refused_by_its_field() {
    let check = |position: Position| position.validate(&small(Mode::Standard));
    refuses(check(drawn("a0 b0 c0 d0")), "snakes: there are 4");
    refuses(check(drawn(". . . a0 a1")), "snakes[0].body[1]: (4, 0) is off the board");
    refuses(check(drawn("a0 b0 . b1")), "snakes[1].body[1]: (3, 0) is not beside (1, 0)");
    refuses(check(drawn("a0 a1b0")), "snakes[1].body[0]: (1, 0) is taken by snakes[0]");
    refuses(check(drawn("a01 a2")), "snakes[0].body[1]: (0, 0) is taken");
    refuses(check(drawn("* . . . *")), "food[1]: (4, 0) is off the board");
    refuses(check(drawn(&"~".repeat(256))), "hazards[255]: (0, 0) has too many");
    let mut position = drawn("a0");
    position.snakes[0].health = 101;
    refuses(check(position.clone()), "snakes[0].health");
    (position.snakes[0].health, position.snakes[0].body) = (1, vec![Point::new(0, 0); 1001]);
    refuses(check(position.clone()), "snakes[0].body: too many");
    position.snakes[0].body = vec![Point::new(i32::MAX, i32::MIN)];
    refuses(check(position), "snakes[0].body[0]");
}

#[test]
fn rules_that_cannot_be_played_are_refused() {
    let build = |rules| Arena::builder(rules).build();
    refuses(build(Rules::new(Mode::Standard).with_size(26, 7)), "a board of 26x7");
    refuses(build(Rules::new(Mode::Wrapped).with_size(7, 2)), "a wrapped board of 7x2");
    refuses(build(Rules::new(Mode::Standard).with_snakes(9)), "9 snakes cannot play");
    refuses(build(Rules::new(Mode::Standard).with_size(2, 2)), "4 snakes cannot play on 2x2");
    refuses(Arena::builder(small(Mode::Solo)).games(0).build(), "a batch of 0 games");
    for backend in BACKENDS {
        let huge = Arena::builder(small(Mode::Solo)).games(usize::MAX).backend(backend).build();
        assert!(matches!(huge, Err(Error::Memory(_))), "{backend}");
    }
}

#[test]
fn a_refused_call_changes_no_game() {
    let mut arena = arena(&small(Mode::Standard), 2, Backend::Cpu);
    let before = arena.checksum().unwrap();
    refuses(arena.step(&[0; 5]), "got 5 moves for 2 games of 3 snakes");
    refuses(arena.step(&[0, 0, 0, 4, 5, 0]), "move 5 for snake 1 of game 1");
    refuses(arena.run(&[Policy::Safe; 2], 1), "got 2 policies for 3 snakes");
    refuses(arena.observe(Observation::Window(4), &mut []), "a window of side 4");
    refuses(arena.observe(Observation::ActionMask, &mut [0; 6]), "got 6 values");
    refuses(arena.reset_games(&[0, 2]), "there is no game 2");
    refuses(arena.copy_games(&[0, 1], &[1, 1], None), "game 1 is listed twice");
    refuses(arena.copy_games(&[0], &[], None), "got 1 sources for 0 targets");
    refuses(arena.set_positions(2, &[drawn("a0")]), "games 2..3 are not a range");
    refuses(arena.set_positions(0, &[drawn("a0"), drawn("a0 . a1")]), "position 1: snakes[0]");
    assert_eq!(arena.checksum().unwrap(), before);
}

#[test]
fn a_run_to_the_end_stops_a_game_that_healing_makes_endless() {
    let mut rules = small(Mode::Wrapped).with_snakes(1);
    (rules.royale, rules.shrink_every, rules.hazard_damage) = (true, 1, -50);
    let mut arena = arena(&rules, 2, Backend::Cpu);
    let turns = arena.run(&[Policy::Safe], u32::MAX).unwrap();
    assert_eq!((turns, arena.totals().unwrap().unfinished), (2 * 5000, 2));
}
