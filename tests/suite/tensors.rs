//! A step in shared memory equals one through the host.

#![cfg(target_os = "linux")]

use viperpit::{
    Backend, Batch, Column, Env, Error, Home, Observation, Rewards, Rules, Sight, Transition,
    Tuning,
};

const GAMES: usize = 203;

fn env(backend: Backend, games_per_shard: usize) -> Env {
    let (mut tuning, mut rewards) = (Tuning::default(), Rewards::default());
    (tuning.games_per_shard, rewards.step) = (Some(games_per_shard), -0.125);
    let builder = Batch::builder(Rules::classic().with_size(5, 3)).games(GAMES).seed(2);
    Env::new(builder.backend(backend).tuning(tuning), rewards).unwrap()
}

fn step_on_the_host(env: &mut Env, actions: &[u8]) -> (Vec<i8>, Vec<f32>) {
    let (mut grids, mut returns) = (vec![0i8; 15 * GAMES], vec![0.0; GAMES]);
    let mut transition = Transition::default();
    transition.totals.returns = &mut returns;
    env.step(actions, &mut [Sight::new(Observation::Grid, &mut grids)], transition).unwrap();
    (grids, returns.into_iter().map(|total: f64| total as f32).collect())
}

#[test]
fn shared_steps_across_shards_equal_those_of_the_reference_and_mix_with_others() {
    let [mut shared, mut plain] =
        [Backend::Gpu, Backend::Reference].map(|backend| env(backend, 68));
    let tensors = shared.share(&[Observation::Grid], Home::Host).unwrap();
    for step in 0..20 {
        let actions = Vec::from_iter((0..GAMES).map(|game| ((game / 3 + step / 2) % 4) as u8));
        let expected = step_on_the_host(&mut plain, &actions);
        if step % 7 == 6 {
            assert_eq!(step_on_the_host(&mut shared, &actions), expected);
            continue;
        }
        let mut wide = Vec::from_iter(actions.iter().map(|&action| i64::from(action)));
        let mut send = |wide: &[i64]| {
            tensors.column(Column::Actions).write(bytemuck::cast_slice(wide)).unwrap();
            shared.step_shared()
        };
        send(&wide).unwrap();
        let grids = bytemuck::pod_collect_to_vec(&tensors.observations[0].to_vec().unwrap());
        let returns =
            bytemuck::pod_collect_to_vec(&tensors.column(Column::Returns).to_vec().unwrap());
        assert_eq!((grids, returns), expected, "step {step}");
        // It lies in the last shard, and must stop the first too.
        wide[200] = 9;
        assert!(send(&wide).unwrap_err().to_string().starts_with("action 9 for game 200 "));
    }
    assert_eq!(shared.batch().checksum().unwrap(), plain.batch().checksum().unwrap());
}

#[test]
fn a_batch_that_cannot_share_says_why_and_still_steps() {
    for (backend, shard, reason) in
        [(Backend::Cpu, 68, "use gpu"), (Backend::Gpu, 67, "multiple of 4")]
    {
        let mut env = env(backend, shard);
        let refusal = env.share(&[Observation::Grid], Home::Host).unwrap_err();
        assert!(matches!(&refusal, Error::Adapter(why) if why.contains(reason)), "{refusal}");
        assert!(matches!(env.step_shared(), Err(Error::Input(_))));
        step_on_the_host(&mut env, &[0; GAMES]);
    }
}
