//! What only the crate can ask of the engine. `tests/suite/cpu.rs` has the rest.

use crate::runtime::random::{Streams, below, stir};
use crate::runtime::simd::Instructions;
use crate::runtime::{Restart, Tuning};
use crate::snake::engine::{Engine, PlainEngine, Reset, Resets, Setup};
use crate::snake::game::{Observation, Outcome, Rules};
use bytemuck::Zeroable;

const GAMES: usize = 1100;

/// Each step's outcomes, its observations, and those of shuffled games before and after restarts.
fn play(engine: &mut dyn Engine) -> Vec<(Vec<Outcome>, [Vec<u8>; 4])> {
    let (rules, window) = (engine.setup().rules.clone(), Observation::Window(9));
    let indices = Vec::from_iter((0..70).map(|draw| below(stir(draw), GAMES as u32) as usize));
    engine.reset(Resets::All(Reset::FirstEpisode)).unwrap();
    let step = |step: u32| {
        let actions =
            Vec::from_iter((0..GAMES as u32).map(|game| stir(game << 8 | step) as u8 % 4));
        let mut outcomes = vec![Outcome::zeroed(); GAMES];
        let [mut windows, mut masks, mut last, mut next] =
            [81 * GAMES, 4 * GAMES, 81 * 70, 81 * 70].map(|bytes| vec![9; bytes]);
        let outs = &mut [(window, &mut windows[..]), (Observation::ActionMask, &mut masks[..])];
        engine.play_and_observe(&actions, &mut outcomes, outs).unwrap();
        engine.observe_picked(window, &indices, false, &mut last).unwrap();
        engine.observe_picked(window, &indices, true, &mut next).unwrap();
        (outcomes, [windows, masks, last, next])
    };
    (0..=rules.step_limit()).map(step).collect()
}

#[test]
fn fused_steps_and_picked_games_equal_the_reference() {
    for (width, height) in [(6, 5), (17, 3)] {
        let rules = Rules { max_steps: Some(4), ..Rules::classic().with_size(width, height) };
        let (restart, streams) = (Restart::SameStep, Streams::From(3));
        let setup = Setup { rules: rules.into(), restart, games: GAMES, first_game: 0, streams };
        let expected = play(&mut PlainEngine::new(setup.clone()).unwrap());
        for instructions in Instructions::available() {
            let (instructions, threads) = (Some(instructions), Some(3));
            let tuning = Tuning { instructions, threads, ..Tuning::default() };
            let found = play(&mut *super::engine(setup.clone(), &tuning).unwrap());
            assert!(found == expected, "{width}x{height} with {instructions:?}");
        }
    }
}
