//! The `cpu` backend: each instruction set, the limits of its byte lanes, and stopping its runs.

use crate::boards::{board, changed};
use std::ops::ControlFlow;
use std::time::Duration;
use viperpit::{
    Backend, Batch, Builder, Food, Hooks, Instructions, Length, Observation, Policy, Restart,
    Rules, Status, Totals, Tuning, Verification,
};

fn tuning(instructions: Instructions) -> Tuning {
    let mut tuning = Tuning::default();
    tuning.instructions = Some(instructions);
    tuning
}

fn builder(rules: Rules, games: usize) -> Builder {
    Batch::builder(rules).games(games).seed(5).backend(Backend::Cpu)
}

/// What `play` gives on the reference, once it has given the same with every instruction set.
fn agreed<T: PartialEq>(builder: Builder, play: impl Fn(&mut Batch) -> T) -> T {
    let play = |builder: Builder| {
        let mut batch = builder.build().unwrap();
        (play(&mut batch), batch.last_games(..).unwrap(), batch.checksum().unwrap())
    };
    let expected = play(builder.clone().backend(Backend::Reference));
    for instructions in Instructions::available() {
        assert!(play(builder.clone().tuning(tuning(instructions))) == expected, "{instructions}");
    }
    expected.0
}

#[test]
fn every_instruction_set_equals_the_reference() {
    assert_eq!(Instructions::available().last(), Some(Instructions::Baseline));
    for instructions in Instructions::available() {
        let verification = Verification::new(Backend::Cpu).tuning(tuning(instructions));
        assert_eq!(verification.run(|_, _| ()).unwrap().mismatch, None, "{instructions}");
    }
}

#[test]
fn instructions_are_refused_unless_the_processor_has_them() {
    for instructions in [Instructions::Avx512, Instructions::Avx2, Instructions::Baseline] {
        let batch = builder(Rules::torus(), 1).tuning(tuning(instructions)).build();
        let is_available = Instructions::available().any(|had| had == instructions);
        let refusal = format!("this processor has no {instructions}: leave the instructions out");
        assert_eq!(batch.err().map(|error| error.to_string()), (!is_available).then_some(refusal));
    }
}

#[test]
fn a_snake_of_256_cells_wins_and_is_seen_whole() {
    for policy in [Policy::Cycle, Policy::Shortcut] {
        let (totals, grids, _) = agreed(builder(board(16, 16), 3), |batch| {
            let totals = batch.run(&policy, Length::Episodes(1)).unwrap();
            let (mut grids, mut windows) = (vec![0i16; 3 * 256], vec![0i8; 3 * 19 * 19]);
            batch.observe_last(Observation::Grid, .., &mut grids).unwrap();
            batch.observe_last(Observation::Window(19), .., &mut windows).unwrap();
            (totals, grids, windows)
        });
        assert_eq!((totals.wins, totals.mean_score()), (3, Some(255.0)));
        assert_eq!(grids.iter().max(), Some(&256));
    }
}

#[test]
fn limits_beyond_one_byte_end_an_episode_on_the_very_step() {
    let straight = Policy::from_fn(|_| 1);
    for (max_steps, max_hunger) in [(Some(256), None), (Some(65_836), None), (None, Some(8191))] {
        let rules = changed(Rules::torus(), |rules| {
            (rules.max_steps, rules.max_hunger) = (max_steps, max_hunger);
            rules.food = Food::List(Vec::new());
        });
        let totals =
            agreed(builder(rules, 2), |batch| batch.run(&straight, Length::Episodes(1)).unwrap());
        assert_eq!(totals.truncations, 2);
        assert_eq!(totals.mean_episode_steps(), max_steps.or(max_hunger).map(f64::from));
    }
}

#[test]
fn a_board_fills_with_food_as_on_the_reference() {
    for foods in [2000, 2990, 3008] {
        let rules = changed(board(59, 51), |rules| rules.food = Food::Random(foods));
        let placed = agreed(builder(rules, 2), |batch| batch.games(..1).unwrap()[0].food().len());
        assert_eq!(placed, foods as usize);
    }
}

/// Goes straight on, and takes 5 ms over it.
fn slow_policy() -> Policy {
    Policy::from_fn(|_| {
        std::thread::sleep(Duration::from_millis(5));
        1
    })
}

#[test]
fn a_slow_policy_is_stopped_within_its_first_step() {
    let mut batch = builder(Rules::torus(), 100_000).build().unwrap();
    let hooks = Hooks::new().on_progress(|_| ControlFlow::Break(()));
    let totals = batch.run_with(&slow_policy(), Length::Steps(1), hooks).unwrap();
    let moved = batch.games(..).unwrap().iter().filter(|game| game.steps() == 1).count();
    assert_eq!(moved as u64, totals.steps);
    assert!(moved < 10_000, "{moved} games moved");
}

#[test]
fn reports_in_mid_step_change_no_game() {
    for restart in [Restart::SameStep, Restart::NextStep, Restart::Manual] {
        let rules = changed(Rules::torus(), |rules| rules.max_steps = Some(2));
        let (builder, mut reports) = (builder(rules, 9).restart(restart), Vec::new());
        let (mut slow, mut quick) = (builder.build().unwrap(), builder.build().unwrap());
        let hooks = Hooks::new().on_progress(|totals: &Totals| {
            reports.push(totals.steps);
            ControlFlow::Continue(())
        });
        let found = slow.run_with(&slow_policy(), Length::Steps(4), hooks).unwrap();
        assert_eq!(found, quick.run(&Policy::from_fn(|_| 1), Length::Steps(4)).unwrap());
        assert_eq!(slow.last_games(..).unwrap(), quick.last_games(..).unwrap());
        assert_eq!(
            slow.last_games(..1).unwrap()[0].status() == Status::Alive,
            restart == Restart::NextStep
        );
        assert!(reports.iter().any(|steps| steps % 9 != 0), "{reports:?}");
    }
}
