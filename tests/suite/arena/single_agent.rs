//! One learner against built-in policies.

use super::{BACKENDS, arena, drawn, small};
use viperpit::arena::{Arena, Mode, Move, Observation, Policy, Rewards, SingleAgent};
use viperpit::{Backend, Restart};

/// Both rivals have only one safe move.
const BOARD: &str = "a012 . . . / . . . . / . . . . / . . . . / b0 b12 c12 c0";

fn agent(opponents: &[Policy]) -> viperpit::Result<SingleAgent> {
    SingleAgent::new(
        &small(Mode::Standard),
        opponents,
        &[Observation::ActionMask],
        Rewards::default(),
    )
}

#[test]
fn a_game_restarts_when_its_learner_goes_out_though_others_live() {
    for backend in BACKENDS {
        for (restart, due) in [(Restart::SameStep, 0), (Restart::NextStep, 1), (Restart::Manual, 9)]
        {
            let builder = Arena::builder(small(Mode::Standard)).games(2).seed(1).restart(restart);
            let (mut arena, mut agent) =
                (builder.backend(backend).build().unwrap(), agent(&[Policy::Safe]).unwrap());
            arena.fill(&drawn(BOARD)).unwrap();
            let first = agent.step(&mut arena, &[Move::Right as u8, Move::Up as u8]).unwrap();
            assert_eq!(first.rewards, [0.0, -1.0]);
            assert!(first.outcomes[1].terminated() && !first.outcomes[1].game_over());
            assert_eq!(first.final_observations, if due == 0 { vec![vec![1; 4]] } else { vec![] });
            let mut moves = [0; 6];
            arena.choose(&[Policy::Flood], &mut moves).unwrap();
            let second = agent.step(&mut arena, &[moves[0], moves[3]]).unwrap();
            for (step, transition) in [first, second].into_iter().enumerate() {
                assert_eq!(transition.restarted, Vec::from_iter((step == due).then_some(1)));
            }
            assert_eq!(arena.games(1..).unwrap()[0].episode, u32::from(due < 2));
        }
    }
}

#[test]
fn the_learner_sees_what_seat_0_does() {
    let (mut arena, mut masks) = (arena(&small(Mode::Standard), 2, Backend::Cpu), [9; 8]);
    arena.set_positions(0, &[drawn(BOARD), drawn("b0 . a1 a0")]).unwrap();
    agent(&[Policy::Flood])
        .unwrap()
        .observe(&mut arena, Observation::ActionMask, &mut masks)
        .unwrap();
    assert_eq!(masks, [0, 1, 0, 1, 1, 0, 1, 0]);
}

#[test]
fn a_game_with_a_seed_of_its_own_plays_as_game_0_of_that_seed() {
    for backend in BACKENDS {
        let [mut many, mut one] = [3, 1].map(|games| arena(&small(Mode::Standard), games, backend));
        many.reseed_games(&[(2, 77)]).unwrap();
        one.reseed(77).unwrap();
        for arena in [&mut many, &mut one] {
            arena.run(&[Policy::Safe], 5).unwrap();
        }
        assert_eq!(many.games(2..).unwrap(), one.games(..).unwrap());
    }
}

#[test]
fn what_does_not_fit_is_refused_and_changes_no_game() {
    let error = agent(&[Policy::Safe; 3]).unwrap_err().to_string();
    assert!(error.starts_with("got 3 opponents for 2 other snakes"), "{error}");
    let mut agent = agent(&[Policy::Safe]).unwrap();
    for (snakes, moves, reason) in [
        (3, &[0][..], "got 1 moves for 2 games"),
        (3, &[0, 5], "move 5 for snake 0 of game 1"),
        (2, &[0, 0], "the arena has 2 snakes"),
    ] {
        let mut arena = arena(&small(Mode::Standard).with_snakes(snakes), 2, Backend::Cpu);
        let before = arena.checksum().unwrap();
        let error = agent.step(&mut arena, moves).unwrap_err().to_string();
        assert!(error.starts_with(reason), "{error}");
        assert_eq!(arena.checksum().unwrap(), before);
    }
}
