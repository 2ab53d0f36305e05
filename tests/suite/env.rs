//! The learner's fused step.

use crate::boards::{BACKENDS, actions, grid};
use viperpit::{
    Backend, Batch, Cell, Env, Error, Food, Observation, Restart, Rewards, Rules, Sight, Status,
    Transition,
};

fn rewards() -> Rewards {
    let mut rewards = Rewards::default();
    (rewards.food, rewards.death, rewards.win, rewards.step) = (2.0, -8.0, 32.0, -0.25);
    rewards
}

/// Everything that one step gives.
#[derive(Debug, PartialEq)]
struct Stepped {
    grids: Vec<i8>,
    final_grids: Vec<i8>,
    masks: Vec<u8>,
    rewards: Vec<f64>,
    terminated: Vec<bool>,
    truncated: Vec<bool>,
    status: Vec<u8>,
    scores: Vec<i32>,
    steps: Vec<i32>,
    returns: Vec<f64>,
    final_returns: Vec<f64>,
    restarted: Vec<usize>,
}

fn step(env: &mut Env, actions: &[u8]) -> Stepped {
    let (games, area) = (actions.len(), env.batch().rules().area() as usize);
    let mut out = Stepped {
        grids: vec![0; games * area],
        final_grids: vec![0; games * area],
        masks: vec![0; games * 4],
        rewards: vec![0.0; games],
        terminated: vec![false; games],
        truncated: vec![false; games],
        status: vec![0; games],
        scores: vec![0; games],
        steps: vec![0; games],
        returns: vec![0.0; games],
        final_returns: vec![0.0; games],
        restarted: Vec::new(),
    };
    let mut into = Transition::default();
    (into.rewards, into.final_totals.returns) = (&mut out.rewards, &mut out.final_returns);
    (into.terminated, into.truncated) = (&mut out.terminated, &mut out.truncated);
    (into.totals.status, into.totals.scores) = (&mut out.status, &mut out.scores);
    (into.totals.steps, into.totals.returns) = (&mut out.steps, &mut out.returns);
    let sights = &mut [
        Sight::with_finals(Observation::Grid, &mut out.grids, &mut out.final_grids),
        Sight::new(Observation::ActionMask, &mut out.masks),
    ];
    out.restarted = env.step(actions, sights, into).unwrap().to_vec();
    out.final_grids.truncate(out.restarted.len() * area);
    out
}

/// Three games of at most two steps, which start as `1 * .` above `. . .`.
fn three_games(backend: Backend, restart: Restart) -> Env {
    let mut rules = Rules::leetcode().with_size(3, 2);
    (rules.food, rules.max_steps) = (Food::List(vec![Cell::new(0, 1)]), Some(2));
    Env::new(Batch::builder(rules).games(3).backend(backend).restart(restart), rewards()).unwrap()
}

#[test]
fn a_same_step_restart_shows_the_new_episode_and_hands_back_the_old() {
    for backend in BACKENDS {
        let mut env = three_games(backend, Restart::SameStep);
        let first = step(&mut env, &actions("RUD"));
        assert_eq!(first.rewards, [1.75, -8.25, -0.25]);
        assert_eq!((first.terminated, first.restarted), (vec![false, true, false], vec![1]));
        assert_eq!((first.scores, first.steps), (vec![1, 0, 0], vec![1, 0, 1]));
        assert_eq!(first.masks, [0, 1, 1, 1, 0, 1, 1, 0, 1, 1, 0, 0]);

        let second = step(&mut env, &actions("DDL"));
        assert_eq!(second.terminated, [false, false, true]);
        assert_eq!(second.truncated, [true, false, false]);
        assert_eq!(second.restarted, [0, 2]);
        assert_eq!(second.final_grids, [0, 1, 0, 0, 2, 0, 0, -1, 0, 1, 0, 0]);
        assert_eq!(second.grids[..6], [1, -1, 0, 0, 0, 0]);
        assert_eq!(second.final_returns, [1.5, -0.25, -8.5]);
        assert_eq!(second.returns, [0.0, -0.25, 0.0]);
    }
}

#[test]
fn the_step_after_an_end_pays_nothing_and_restarts_or_waits() {
    for backend in BACKENDS {
        for (restart, status, steps, total) in [
            (Restart::NextStep, Status::Alive, 0, 0.0),
            (Restart::Manual, Status::HitWall, 1, -8.25),
        ] {
            let mut env = three_games(backend, restart);
            assert_eq!(step(&mut env, &actions("UUU")).restarted, [0usize; 0]);
            let after = step(&mut env, &actions("RRR"));
            assert_eq!((after.rewards[0], after.terminated[0]), (0.0, status != Status::Alive));
            assert_eq!((after.status[0], after.steps[0]), (status as u8, steps));
            assert_eq!(after.returns[0], total);
        }
    }
}

#[test]
fn a_reset_clears_the_totals_of_its_games_only() {
    let mut env = three_games(Backend::Cpu, Restart::Manual);
    step(&mut env, &actions("DDD"));
    env.reset_games(&[0]).unwrap();
    env.reseed_games(&[(2, 7)]).unwrap();
    assert_eq!(step(&mut env, &actions("RRR")).steps, [1, 2, 1]);
}

#[test]
fn a_snake_with_no_safe_move_may_make_any() {
    let mut batch = Batch::builder(Rules::classic().with_size(3, 3)).build().unwrap();
    batch.set_grids(0, &[grid("6 5 .\n3 4 .\n2 1 *")], None).unwrap();
    let (mut plain, mut shown) = ([9u8; 4], [9u8; 4]);
    batch.observe(Observation::ActionMask, .., &mut plain).unwrap();
    let mut env = Env::resume(batch, rewards()).unwrap();
    env.observe(&mut [Sight::new(Observation::ActionMask, &mut shown)]).unwrap();
    assert_eq!((plain, shown), ([0; 4], [1; 4]));
}

#[test]
fn every_backend_and_a_resumed_batch_give_the_same_steps() {
    let row = |step: usize| Vec::from_iter((0..70).map(|game| (game * step / 3 % 4) as u8));
    for restart in [Restart::SameStep, Restart::NextStep, Restart::Manual] {
        let builder = Batch::builder(Rules::classic().with_size(4, 3));
        let builder = builder.games(70).seed(1).restart(restart);
        let mut expected =
            Env::new(builder.clone().backend(Backend::Reference), rewards()).unwrap();
        let mut batches = BACKENDS.map(|backend| builder.clone().backend(backend).build().unwrap());
        for actions in (0..3).map(row) {
            step(&mut expected, &actions);
            batches.iter_mut().for_each(|batch| _ = batch.step(&actions).unwrap());
        }
        let mut envs = batches.map(|batch| Env::resume(batch, rewards()).unwrap());
        for actions in (3..12).map(row) {
            let expected = step(&mut expected, &actions);
            envs.iter_mut().for_each(|env| assert_eq!(step(env, &actions), expected));
        }
    }
}

#[test]
fn a_wrong_buffer_moves_no_game() {
    let mut env = three_games(Backend::Cpu, Restart::SameStep);
    let before = env.batch().checksum().unwrap();
    let (mut short, mut unsigned, mut too_few) = ([0.0; 2], [0u8; 18], [0i8; 6]);
    let mut transition = Transition::default();
    transition.totals.returns = &mut short;
    let (right, mut grids) = (actions("RRR"), [0i8; 18]);
    for (sights, transition) in [
        (&mut [][..], transition),
        (&mut [Sight::new(Observation::Grid, &mut unsigned)], Transition::default()),
        (
            &mut [Sight::with_finals(Observation::Grid, &mut grids, &mut too_few)],
            Default::default(),
        ),
    ] {
        assert!(matches!(env.step(&right, sights, transition), Err(Error::Input(_))));
    }
    assert_eq!(env.batch().checksum().unwrap(), before);
}
