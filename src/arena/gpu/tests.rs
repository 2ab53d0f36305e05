//! The arena's engine on a device that drops work, or has only the downlevel limits.

use crate::arena::{Arena, Mode, Observation, Policy, Rules};
use crate::runtime::gpu::faults;
use crate::runtime::gpu::faults::DROP_AFTER;
use crate::runtime::{Backend, Error, Result, Tuning};

const GAMES: usize = 40;

/// Adds the result of every kind of call to `results`, up to the first error.
fn play(backend: Backend, results: &mut Vec<String>) -> Result<()> {
    let tuning =
        Tuning { games_per_shard: Some(24), steps_per_dispatch: Some(3), ..Tuning::default() };
    let rules = Rules::new(Mode::Standard).with_size(4, 5).with_snakes(3);
    let mut arena =
        Arena::builder(rules).games(GAMES).seed(1).backend(backend).tuning(tuning).build()?;
    let (mut moves, mut masks) = ([0; 3 * GAMES], [0; 12 * GAMES]);
    // The second round finds the results of the first in the buffers.
    for _ in 0..2 {
        arena.choose(&[Policy::Safe], &mut moves)?;
        results.push(format!("{moves:?}"));
        results.push(format!("{:?}", arena.step(&moves)?));
        arena.observe(Observation::ActionMask, &mut masks)?;
        results.push(format!("{masks:?}"));
        results.push(arena.run(&[Policy::Safe], 5)?.to_string());
        arena.copy_games(&[1, 30], &[31, 0], None)?;
        arena.reset_games(&[3, 30])?;
        results.push(arena.checksum()?.to_string());
    }
    Ok(())
}

fn right_results() -> Vec<String> {
    let mut results = Vec::new();
    play(Backend::Reference, &mut results).map(|()| results).unwrap()
}

#[test]
fn whichever_submission_is_dropped_each_result_is_right_or_an_error() {
    let right = right_results();
    for dropped in 0.. {
        let mut found = Vec::new();
        DROP_AFTER.set(Some(dropped));
        let end = play(Backend::Gpu, &mut found);
        assert!(right.starts_with(&found), "submission {dropped}");
        if DROP_AFTER.take().is_some() {
            return assert!(end.is_ok() && dropped > 30, "{dropped}: {end:?}");
        }
        assert!(matches!(end, Err(Error::Device(why)) if why.contains("dropped")), "{dropped}");
    }
}

#[test]
fn the_downlevel_limits_are_enough() {
    let mut found = Vec::new();
    faults::use_own_device();
    play(Backend::Gpu, &mut found).unwrap();
    assert_eq!(found, right_results());
}
