//! What a learner sees: observations, outcomes, rewards, restarts and the policies to play against.

use super::{BACKENDS, arena, drawn, small};
use viperpit::arena::{Arena, Mode, Move, Observation, Outcome, Policy, Rewards, Rules, Status};
use viperpit::{Backend, Restart};

/// What each seat sees, which is the same on every backend.
fn observe(mode: Mode, drawing: &str, observation: Observation) -> Vec<Vec<u8>> {
    let (rules, mut views) = (small(mode), Vec::new());
    for backend in BACKENDS {
        let (mut arena, mut out) =
            (arena(&rules, 1, backend), vec![9; 3 * observation.values(&rules)]);
        arena.fill(&drawn(drawing)).unwrap();
        arena.observe(observation, &mut out).unwrap();
        views.push(Vec::from_iter(out.chunks(out.len() / 3).map(<[u8]>::to_vec)));
    }
    assert!(views.iter().all(|view| *view == views[0]));
    views.remove(0)
}

#[test]
fn each_snake_sees_the_planes_from_its_own_side() {
    let views = observe(Mode::Standard, "* ~~ . . / a0 a12 b0 b1", Observation::Planes);
    let rows =
        |seat: usize| Vec::from_iter(views[seat].chunks(20).map(|plane| plane[..8].to_vec()));
    let [a_body, b_body] = [[3, 2, 0, 0, 0, 0, 0, 0], [0, 0, 2, 1, 0, 0, 0, 0]];
    let [a_head, b_head] = [[50, 0, 0, 0, 0, 0, 0, 0], [0, 0, 50, 0, 0, 0, 0, 0]];
    let [food, hazards] = [[0, 0, 0, 0, 1, 0, 0, 0], [0, 0, 0, 0, 0, 2, 0, 0]];
    assert_eq!(rows(0), [a_body, b_body, a_head, [0; 8], b_head, food, hazards, [1; 8]]);
    assert_eq!(rows(1), [b_body, a_body, b_head, a_head, [0; 8], food, hazards, [1; 8]]);
    assert_eq!(views[2], [0; 160]);
}

#[test]
fn a_window_is_centred_on_the_head_and_shows_the_walls_or_wraps() {
    let view = |mode| observe(mode, "a0 a1 b0 *", Observation::Window(3)).remove(0);
    let (walled, wrapped) = (view(Mode::Standard), view(Mode::Wrapped));
    assert_eq!(walled[..9], [0, 0, 0, 0, 2, 1, 0, 0, 0]);
    assert_eq!([&walled[45..54], &walled[63..]], [[0; 9], [0, 0, 0, 0, 1, 1, 0, 1, 1]]);
    assert_eq!([&wrapped[45..54], &wrapped[63..]], [[0, 0, 0, 1, 0, 0, 0, 0, 0], [1; 9]]);
}

#[test]
fn a_mask_allows_a_tail_that_leaves_and_allows_all_when_nothing_is_safe() {
    let masks = |drawing| observe(Mode::Standard, drawing, Observation::ActionMask);
    assert_eq!(masks("b1 b0 . . / a0 a1 a2 ."), [[1, 0, 0, 0], [1, 0, 1, 1], [1; 4]]);
    assert_eq!(masks("b12 b0 . . / a0 a1 a2 .")[..2], [[1; 4], [1, 0, 0, 1]]);
}

#[test]
fn each_policy_picks_evenly_among_its_moves() {
    let board = ". . . * / . . . . / a1 a0 . . / . b01 . . / . . . .";
    let up_and_right = [2000, 0, 0, 2000];
    for (policy, expected) in [
        (Policy::Random, [1000; 4]),
        (Policy::Safe, [1333, 0, 1333, 1333]),
        (Policy::Greedy, up_and_right),
    ] {
        let (mut arena, mut moves) =
            (arena(&small(Mode::Standard), 4000, Backend::Cpu), [0; 12_000]);
        arena.fill(&drawn(board)).unwrap();
        arena.choose(&[policy], &mut moves).unwrap();
        let counts =
            Move::ALL.map(|way| moves.iter().step_by(3).filter(|&&it| it == way as u8).count());
        let is_near =
            |(count, expected): (&usize, usize)| count.abs_diff(expected) <= expected / 10;
        assert!(counts.iter().zip(expected).all(is_near), "{policy}: {counts:?}");
    }
}

#[test]
fn rewards_tell_a_win_a_loss_a_draw_and_the_end_of_a_solo_game_apart() {
    let rewards = Rewards { win: 1.0, loss: 2.0, draw: 4.0, food: 8.0, step: 16.0 };
    for backend in BACKENDS {
        let paid = |mode, moves: [Move; 3]| {
            let mut arena = arena(&small(mode), 1, backend);
            arena.fill(&drawn("* . . . / a01 . . b01")).unwrap();
            let outcomes = arena.step(&moves.map(|way| way as u8)).unwrap();
            Vec::from_iter(
                outcomes.iter().map(|&it| (rewards.of(it), it.terminated(), it.game_over())),
            )
        };
        let absent = (0.0, false, true);
        let won = [(25.0, true, true), (18.0, true, true), absent];
        assert_eq!(paid(Mode::Standard, [Move::Up, Move::Down, Move::Up]), won);
        assert_eq!(paid(Mode::Standard, [Move::Down; 3])[1..], [(20.0, true, true), absent]);
        assert_eq!(paid(Mode::Solo, [Move::Down; 3])[1..], [(18.0, true, true), absent]);
        assert_eq!(paid(Mode::Standard, [Move::Up; 3])[0], (24.0, false, false));
    }
}

#[test]
fn a_game_that_is_cut_short_restarts_on_the_same_step_the_next_or_never() {
    let mut rules = Rules::new(Mode::Standard);
    rules.max_turns = Some(1);
    for backend in BACKENDS {
        let two_steps = |restart| {
            let mut arena =
                Arena::builder(rules.clone()).restart(restart).backend(backend).build().unwrap();
            [(); 2].map(|()| {
                let outcome: Outcome = arena.step(&[0; 4]).unwrap()[0];
                let game = arena.games(..).unwrap().remove(0);
                assert!(!outcome.terminated());
                (outcome.truncated(), outcome.game_over(), game.episode, game.status)
            })
        };
        let (cut, playing) = ((true, true, 0, Status::Truncated), Status::Playing);
        assert_eq!(
            two_steps(Restart::SameStep),
            [(true, true, 1, playing), (true, true, 2, playing)]
        );
        assert_eq!(two_steps(Restart::NextStep), [cut, (false, false, 1, playing)]);
        assert_eq!(two_steps(Restart::Manual), [cut, (false, true, 0, Status::Truncated)]);
    }
}
