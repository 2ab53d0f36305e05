//! A step in shared memory equals one through the host.

#![cfg(target_os = "linux")]

use super::{arena, drawn, small};
use viperpit::arena::{Arena, Mode, Observation, Outcome, Policy, Rewards};
use viperpit::{Backend, Error, Home, Restart, Tensor, Tuning};

const GAMES: usize = 70;
const SEATS: usize = 3 * GAMES;
const SIGHTS: [Observation; 2] = [Observation::Planes, Observation::ActionMask];

/// Words end in the middle of a game's bytes.
fn pair(restart: Restart) -> [Arena; 2] {
    let (mut tuning, mut rules) = (Tuning::default(), small(Mode::Standard));
    (tuning.games_per_shard, rules.max_turns, rules.minimum_food) = (Some(36), Some(6), 2);
    let builder = Arena::builder(rules).games(GAMES).seed(2).restart(restart).tuning(tuning);
    [Backend::Gpu, Backend::Reference].map(|it| builder.clone().backend(it).build().unwrap())
}

fn read(tensor: &Tensor) -> Vec<u8> {
    tensor.to_vec().unwrap()
}

#[test]
fn shared_steps_equal_those_of_the_reference_and_one_that_is_refused_moves_no_game() {
    let rewards = Rewards { draw: 0.25, food: 0.1, step: -0.01, ..Rewards::default() };
    for restart in [Restart::SameStep, Restart::NextStep] {
        let [mut shared, mut plain] = pair(restart);
        let tensors = shared.share(&SIGHTS, rewards, Home::Host).unwrap();
        assert_eq!(read(&tensors.alive), [1; SEATS]);
        for arena in [&mut shared, &mut plain] {
            arena.set_positions(40, &[drawn("~~ a0 . b0")]).unwrap();
        }
        for _ in 0..9 {
            let mut moves = [0; SEATS];
            plain.choose(&[Policy::Greedy, Policy::Safe, Policy::Random], &mut moves).unwrap();
            let outcomes = plain.step(&moves).unwrap().to_vec();
            let mut wide = moves.map(i64::from);
            let mut send = |wide: &[i64]| {
                tensors.actions.write(bytemuck::cast_slice(wide)).unwrap();
                shared.step_shared()
            };
            send(&wide).unwrap();
            let flags = |flag: fn(Outcome) -> bool| {
                Vec::from_iter(outcomes.iter().map(|&it| u8::from(flag(it))))
            };
            assert_eq!(read(&tensors.outcomes), bytemuck::cast_slice::<_, u8>(&outcomes));
            assert_eq!(read(&tensors.terminated), flags(Outcome::terminated));
            assert_eq!(read(&tensors.truncated), flags(Outcome::truncated));
            let paid = outcomes.iter().flat_map(|&outcome| rewards.of(outcome).to_ne_bytes());
            assert_eq!(read(&tensors.rewards), Vec::from_iter(paid));
            let scores = plain.scores(..).unwrap();
            let alive = scores.iter().flat_map(|score| {
                score
                    .standings()
                    .iter()
                    .map(|it| u8::from(it.is_alive() && !score.status.is_over()))
            });
            assert_eq!(read(&tensors.alive), Vec::from_iter(alive));
            for (sight, tensor) in SIGHTS.into_iter().zip(&tensors.observations) {
                let mut expected = vec![0; tensor.bytes()];
                plain.observe(sight, &mut expected).unwrap();
                assert!(read(tensor) == expected, "{sight:?}");
            }

            // It lies in the last shard, and must stop the first too.
            wide[SEATS - 2] = 1 << 32;
            let refusal = send(&wide).unwrap_err().to_string();
            assert!(refusal.starts_with("move 4294967296 for snake 1 of game 69 "), "{refusal}");
        }
        assert_eq!(shared.checksum().unwrap(), plain.checksum().unwrap());
    }
}

#[test]
fn an_arena_that_cannot_share_says_why_and_still_steps() {
    let mut arena = arena(&small(Mode::Standard), 1, Backend::Cpu);
    let refusal = arena.share(&SIGHTS, Rewards::default(), Home::Host).unwrap_err();
    assert!(matches!(&refusal, Error::Adapter(why) if why.contains("use gpu")), "{refusal}");
    assert!(matches!(arena.step_shared(), Err(Error::Input(_))));
    arena.step(&[0; 3]).unwrap();
}
