//! A driver can drop a whole submission and still signal it.

use crate::runtime::gpu::faults::DROP_AFTER;
use crate::runtime::{Backend, Error, Result, Tuning};
use crate::snake::batch::{Batch, Copies};
use crate::snake::engine::{Hooks, Length};
use crate::snake::game::{Food, Grid, Observation, Rules};
use crate::snake::policy::{Policy, Shader};

const GAMES: usize = 40;

fn observe(batch: &mut Batch) -> Result<String> {
    let mut masks = vec![0u8; 3 * GAMES];
    batch.observe(Observation::ActionMask, .., &mut masks)?;
    Ok(format!("{masks:?}"))
}

fn shown(result: Result<impl std::fmt::Debug>) -> Result<String> {
    result.map(|value| format!("{value:?}"))
}

/// Every kind of call. Some come twice, so that the second finds the results of the first.
const SCRIPT: [fn(&mut Batch) -> Result<String>; 27] = [
    |batch| shown(batch.step(&[0; GAMES])),
    |batch| shown(batch.step(&[2; GAMES])),
    observe,
    |batch| shown(batch.play(&[[0, 1, 0]; GAMES])),
    observe,
    |batch| shown(batch.load_actions((0..3 * GAMES).map(|at| (at % 7 % 3) as u8).collect())),
    |batch| shown(batch.step_loaded(4)),
    |batch| shown(batch.outcomes()),
    |batch| shown(batch.run(&Policy::Random, Length::Steps(7))),
    |batch| {
        let mut episodes = Vec::new();
        let hooks = Hooks::new().on_episode(|episode| episodes.push(episode));
        batch.run_with(&Policy::Random, Length::Episodes(1), hooks)?;
        shown(Ok(episodes))
    },
    |batch| {
        let shader =
            Shader::new("own", "fn policy(view: View) -> u32 { return u32(parameter(0u)); }");
        shown(batch.run(&Policy::Wgsl(shader.with_parameters(&[2.0], 1)), Length::Steps(2)))
    },
    |batch| shown(batch.reset_games(&[3, 30])),
    |batch| shown(batch.checksum()),
    |batch| shown(batch.reseed_games(&[(1, 5)])),
    |batch| {
        let mut cells = vec![0; batch.rules().area() as usize];
        cells[..3].copy_from_slice(&[1, 2, 3]);
        let grid = Grid::new(batch.rules().width, batch.rules().height, cells)?;
        shown(batch.set_grids(23, &[grid.clone(), grid], None))
    },
    |batch| shown(batch.checksum()),
    |batch| shown(batch.reset()),
    |batch| shown(batch.step_games(&[0, 2], &[30, 3])),
    // Those two are then truncated, and so due for a restart.
    |batch| shown(batch.run(&Policy::Random, Length::Steps(8))),
    |batch| shown(batch.choose(&Policy::Random)),
    |batch| shown(batch.copy_games(Copies::new(&Vec::from_iter((0..GAMES).rev())))),
    |batch| shown(batch.choose(&Policy::Random)),
    |batch| shown(batch.copy_games(Copies::new(&[39, 36, 1]).targets(&[0, 25, 2]).seed(4))),
    |batch| shown(batch.choose(&Policy::Random)),
    |batch| shown(batch.reset()),
    |batch| shown(batch.games(22..26)),
    |batch| shown(batch.checksum()),
];

/// The results of the script, up to the first error.
fn play(rules: &Rules) -> (Vec<String>, Result<()>) {
    let tuning =
        Tuning { games_per_shard: Some(24), steps_per_dispatch: Some(5), ..Tuning::default() };
    let builder = Batch::builder(rules.clone()).games(GAMES).seed(1).backend(Backend::Gpu);
    let mut results = Vec::new();
    let end = builder.tuning(tuning).build().and_then(|mut batch| {
        let end =
            SCRIPT.iter().try_for_each(|call| call(&mut batch).map(|found| results.push(found)));
        assert_eq!(batch.checksum().is_ok(), end.is_ok(), "a failure ends the batch");
        end
    });
    (results, end)
}

#[test]
fn whichever_submission_is_dropped_each_result_is_right_or_an_error() {
    let small = Rules { max_steps: Some(9), ..Rules::torus() };
    // In place, and with respawns that may outlast a dispatch.
    let large = Rules { food: Food::Random(250), ..small.clone().with_size(20, 20) };
    for rules in [small, large] {
        DROP_AFTER.set(Some(usize::MAX));
        let (right, end) = play(&rules);
        end.unwrap();
        // The last two are those of the check that the batch still works.
        let submissions = usize::MAX - DROP_AFTER.get().unwrap() - 2;
        assert!(submissions > 2 * SCRIPT.len(), "{submissions}");
        for dropped in 0..submissions {
            DROP_AFTER.set(Some(dropped));
            let (found, end) = play(&rules);
            assert!(right.starts_with(&found), "submission {dropped}");
            assert!(
                matches!(&end, Err(Error::Device(why)) if why.contains("dropped")),
                "{dropped}: {end:?}"
            );
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_shared_step_that_is_dropped_is_an_error() {
    use crate::snake::env::{Env, Rewards};
    let play = || {
        let builder = Batch::builder(Rules::torus()).games(GAMES).backend(Backend::Gpu);
        let mut env = Env::new(builder, Rewards::default())?;
        env.share(&[Observation::Grid], crate::runtime::gpu::Home::Host)?;
        env.step_shared()?;
        let before = DROP_AFTER.get();
        env.step_shared().map(|()| before)
    };
    DROP_AFTER.set(Some(usize::MAX));
    let before = play().unwrap().unwrap();
    assert_eq!(DROP_AFTER.get(), Some(before - 1), "a step is one submission");
    for dropped in 0..=usize::MAX - before {
        DROP_AFTER.set(Some(dropped));
        assert!(matches!(play(), Err(Error::Device(_))), "{dropped}");
    }
}
