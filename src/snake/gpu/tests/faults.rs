//! A device that goes wrong gives an error, and never a wrong number.

use crate::runtime::gpu::faults::{FREE_BYTES, SABOTAGE, lose_own_device, use_own_device};
use crate::runtime::{Backend, Error, Result};
use crate::snake::batch::{Batch, Copies};
use crate::snake::engine::{Hooks, Length};
use crate::snake::game::{Observation, Rules};
use crate::snake::policy::{Policy, Shader};
use crate::verify::Verification;
use std::fmt::Debug;
use std::ops::ControlFlow;

fn batch(games: usize) -> Batch {
    Batch::builder(Rules::torus()).games(games).seed(1).backend(Backend::Gpu).build().unwrap()
}

#[track_caller]
fn assert_failed<T: Debug>(result: Result<T>, reason: &str) {
    let error = result.unwrap_err();
    assert!(matches!(&error, Error::Device(message) if message.contains(reason)), "{error:?}");
}

/// Every kind of call that reaches the device.
const CALLS: [fn(&mut Batch) -> Result<()>; 8] = [
    |batch| batch.step(&[1; 600]).map(drop),
    |batch| batch.load_actions(vec![1; 600]).and_then(|()| batch.step_loaded(3)),
    |batch| batch.run(&Policy::Random, Length::Steps(9)).map(drop),
    |batch| batch.observe(Observation::ActionMask, .., &mut [0u8; 1800]),
    |batch| batch.checksum().map(drop),
    |batch| batch.choose(&Policy::Random).map(drop),
    |batch| batch.copy_games(Copies::new(&[0; 600])),
    |batch| batch.reseed_games(&[(0, 1)]),
];

#[test]
fn verify_names_the_game_the_step_and_both_boards_of_a_broken_shader() {
    let broken = "let way = direction(action) ^ u32(lane == 41u && game.steps == 2u);\n";
    SABOTAGE.set(Some(("let way = direction(action);\n", broken)));
    let verification = Verification::new(Backend::Gpu).rules(Rules::torus()).first_game(1000);
    let mismatch = verification.run(|_, _| ()).unwrap().mismatch.unwrap();
    assert!(mismatch.starts_with("game 1041 differs at step 3\ngpu: "), "{mismatch}");
    assert!(mismatch.contains("\nreference: "), "{mismatch}");
    let rows = mismatch.lines().filter(|line| line.split_whitespace().count() == 8);
    assert_eq!(rows.count(), 2 * 8, "{mismatch}");
}

#[test]
fn a_dispatch_that_is_cut_short_is_an_error_that_ends_the_batch() {
    let lost_workgroup = (
        "atomicAdd(&globals.report.finished, 1u)",
        "atomicAdd(&globals.report.finished, u32(lane > 0u))",
    );
    let ended_loop = ("turn < params.two;", "turn < params.two - 1u;");
    for (sabotage, reason) in [(lost_workgroup, "did not finish"), (ended_loop, "loops short")] {
        for call in CALLS {
            SABOTAGE.set(None);
            let mut batch = batch(600);
            SABOTAGE.set(Some(sabotage));
            assert_failed(call(&mut batch), reason);
            assert_failed(batch.games(..), "cannot be used");
        }
    }
}

#[test]
fn a_loop_beyond_the_drivers_budget_is_right_or_an_error() {
    let source = "fn policy(view: View) -> u32 {
        var sum = 0u;
        for (var turn = 0u; turn < 70000u + view.steps; turn++) { sum = sum * 31u + turn; }
        return sum % 3u;
    }";
    let sum = (0..70_000u32).fold(0u32, |sum, turn| sum.wrapping_mul(31).wrapping_add(turn));
    let mut found = batch(1);
    match found.run(&Policy::Wgsl(Shader::new("slow", source)), Length::Steps(1)) {
        Ok(_) => {
            let mut expected = batch(1);
            expected.step(&[(sum % 3) as u8]).unwrap();
            assert_eq!(found.games(..).unwrap(), expected.games(..).unwrap());
        }
        error => assert_failed(error, "loops short"),
    }
}

#[test]
fn a_lost_device_fails_every_call() {
    for call in CALLS {
        use_own_device();
        let mut batch = batch(600);
        call(&mut batch).unwrap();
        lose_own_device();
        assert_failed(call(&mut batch), "failed");
        assert_failed(batch.games(..), "cannot be used");
    }
}

#[test]
fn a_device_lost_in_mid_run_is_an_error_and_a_new_batch_works() {
    use_own_device();
    let mut lost = batch(600);
    let hooks = Hooks::new().on_progress(|_| {
        lose_own_device();
        ControlFlow::Continue(())
    });
    assert_failed(lost.run_with(&Policy::Random, Length::Steps(u32::MAX), hooks), "failed");
    assert_failed(lost.checksum(), "cannot be used");
    assert_eq!(batch(600).run(&Policy::Random, Length::Steps(1)).unwrap().steps, 600);
}

#[test]
fn the_engine_runs_within_the_downlevel_limits_and_with_no_feature() {
    use_own_device();
    for rules in [Rules::classic(), Rules::torus().with_size(30, 26)] {
        let verdict = Verification::new(Backend::Gpu).rules(rules).run(|_, _| ()).unwrap();
        assert_eq!(verdict.mismatch, None);
    }
}

#[test]
fn a_card_that_is_too_small_says_how_many_games_fit_and_that_many_do() {
    const CARD: usize = 37_000_000;
    let build = |games| {
        FREE_BYTES.set(CARD);
        Batch::builder(Rules::torus()).games(games).backend(Backend::Gpu).build()
    };
    let Err(Error::Memory(message)) = build(3_000_000) else { panic!("it was not refused") };
    let fit = message.split("at most ").nth(1).unwrap().split(' ').next().unwrap();
    let fit: usize = fit.parse().unwrap();
    assert!((800_000..1_000_000).contains(&fit), "{message}");
    assert_eq!(build(fit).unwrap().step(&vec![1; fit]).unwrap().len(), fit);
}

#[test]
fn a_call_for_which_the_card_has_no_room_leaves_the_games_as_they_were() {
    let calls: [fn(&mut Batch) -> Result<()>; 7] = [
        |batch| batch.copy_games(Copies::new(&[0; 600])),
        |batch| batch.choose(&Policy::Random).map(drop),
        |batch| batch.reseed_games(&[(0, 1)]),
        |batch| batch.load_actions(vec![1; 1200]),
        |batch| batch.play(&[[1; 9]; 600]).map(drop),
        |batch| batch.observe(Observation::Grid, .., &mut [0i8; 600 * 64]),
        |batch| batch.run_groups(&Policy::Random, Length::Steps(9), 1).map(drop),
    ];
    let [mut refused, mut untouched] = [600; 2].map(batch);
    FREE_BYTES.set(0);
    for call in calls {
        assert!(matches!(call(&mut refused), Err(Error::Memory(_))));
    }
    let play = |batch: &mut Batch| batch.run(&Policy::Random, Length::Steps(500)).unwrap();
    assert_eq!(play(&mut refused), play(&mut untouched));
}
