//! Scoring players on the same games.

use crate::boards::{BACKENDS, board, grid, refused};
use viperpit::{
    Backend, Batch, Builder, Env, Evaluator, Hooks, Length, Observation, Policy, Rewards, Status,
    Transition,
};

fn builder() -> Builder {
    Batch::builder(board(3, 2).with_default_hunger()).games(50).seed(4).first_game(10)
}

fn games(builder: Builder) -> Evaluator {
    Evaluator::new(builder).unwrap().episodes(3)
}

#[test]
fn a_policy_has_the_episodes_of_a_run_on_every_backend_and_in_batches_of_any_size() {
    let (mut batch, mut log) = (builder().backend(Backend::Reference).build().unwrap(), Vec::new());
    let hooks = Hooks::new().on_episode(|episode| log.push(episode));
    let totals = batch.run_with(&Policy::Greedy, Length::Episodes(3), hooks).unwrap();
    log.sort_by_key(|it| (it.game, it.episode));
    let won = Vec::from_iter(log.iter().filter(|it| it.status == Status::Won).map(|it| it.steps));
    assert!(!won.is_empty() && won.len() < log.len());

    for (backend, size) in BACKENDS.into_iter().flat_map(|it| [(it, 50), (it, 32)]) {
        let games = games(builder().backend(backend)).batch_size(size);
        let found = games.policy(&Policy::Greedy).unwrap();
        assert_eq!(Vec::from_iter(found.episodes()), log);
        assert_eq!((&found.totals, found.checksum), (&totals, batch.checksum().unwrap()));
        for (listed, tallied) in [(found.best(), totals.best), (found.worst(), totals.worst)] {
            let (listed, tallied) = (listed.unwrap(), tallied.unwrap());
            assert_eq!((listed.game, Some(listed.episode)), (tallied.game, tallied.episode));
        }
        let mean = f64::from(won.iter().sum::<u32>()) / won.len() as f64;
        assert_eq!(found.mean_win_steps(), Some(mean));
    }
}

#[test]
fn with_a_batch_size_a_function_sees_only_the_games_that_go_on() {
    let score = |games: Evaluator| {
        let mut rows = Vec::new();
        let first_safe_action = |masks: &[u8], actions: &mut [u8]| {
            rows.push(actions.len() as u64);
            for (mask, action) in masks.chunks(4).zip(actions) {
                *action = mask.iter().position(|&is_safe| is_safe == 1).unwrap() as u8;
            }
        };
        (games.function(Observation::ActionMask, first_safe_action).unwrap(), rows)
    };
    let (whole, (parts, rows)) = (score(games(builder())).0, score(games(builder()).batch_size(7)));
    assert_eq!(parts, whole);
    assert_eq!((rows.iter().max(), rows.iter().sum()), (Some(&7), whole.totals.steps));
    refused(games(builder()).batch_size(0).policy(&Policy::Greedy), "batch_size of 0");
}

#[test]
fn a_difference_pairs_episodes_and_so_needs_the_same_games() {
    let greedy = |builder| games(builder).policy(&Policy::Greedy).unwrap();
    let found = greedy(builder());
    let score = found.difference(&found).unwrap().score.unwrap();
    assert!(found.totals.score_margin().unwrap() > 0.0);
    assert_eq!((score.mean, score.margin), (0.0, Some(0.0)));
    refused(found.difference(&greedy(builder().seed(5))), "differ in their seed");
    refused(found.difference(&greedy(Batch::builder(board(4, 2)))), "in one evaluation");
}

#[test]
fn an_environment_tells_the_level_of_each_episode_as_an_evaluation_does() {
    let levels = vec![grid("0 0 0\n0 0 0"), grid("0 0 0\n0 0 -2")];
    let builder = Batch::builder(board(3, 2).with_levels(levels)).games(20).seed(1);
    let found = games(builder.clone()).policy(&Policy::Random).unwrap();
    let (mut env, mut episodes) = (Env::new(builder, Rewards::default()).unwrap(), [0; 20]);
    for _ in 0..2 {
        let before = env.levels().unwrap().to_vec();
        for &index in env.step(&[0; 20], &mut [], Transition::default()).unwrap() {
            episodes[index] += 1;
        }
        assert_eq!(env.final_levels().unwrap(), before);
        for (index, game) in env.batch().games(..).unwrap().iter().enumerate() {
            let level = game.walls().count();
            assert_eq!(env.levels().unwrap()[index], level as i32);
            assert_eq!(found.levels[3 * index + episodes[index]], level as u32);
        }
    }
}
