//! How the cost of a step depends on the board, the snake, the food and the batch.
//!
//! Each group compares its cases within one run: `cargo bench --bench engines -- area`.

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use std::time::{Duration, Instant};
use viperpit::{Backend, Batch, Food, Length, Observation, Policy, Rules};

const GAMES: usize = 1 << 17;
const ROLLOUT_STEPS: u32 = 256;
const ACTION_ROWS: usize = 31;

/// One way to play a batch. Every call waits for the device.
#[derive(Clone)]
enum Mode {
    Step,
    Rollout(Policy),
    /// Steps once under the policy, and brings the grids to the host.
    Observe(Policy),
}

struct Case {
    rules: Rules,
    games: usize,
    mode: Mode,
    /// Steps that are played first, for snakes to reach their usual length.
    warm_up: u32,
}

impl Case {
    fn new(rules: Rules, games: usize, mode: Mode) -> Self {
        Self { rules, games, mode, warm_up: 0 }
    }

    /// The case's first `games` games, and what plays them one round further.
    fn start(&self, backend: Backend, games: usize) -> (Batch, impl FnMut(&mut Batch)) {
        let builder = Batch::builder(self.rules.clone()).games(games).seed(1).backend(backend);
        let mut batch = builder.build().unwrap();
        match &self.mode {
            Mode::Step => {
                let row = |row| {
                    let mut random = SmallRng::seed_from_u64(row as u64);
                    (0..games).map(move |_| random.random_range(0..self.rules.action_count()))
                };
                batch.load_actions((0..ACTION_ROWS).flat_map(row).collect()).unwrap();
            }
            Mode::Rollout(policy) | Mode::Observe(policy) => {
                batch.run(policy, Length::Steps(self.warm_up)).unwrap();
            }
        }
        let mut grids = Vec::new();
        let round = move |batch: &mut Batch| match &self.mode {
            Mode::Step => batch.step_loaded(1).unwrap(),
            Mode::Rollout(policy) => _ = batch.run(policy, Length::Steps(ROLLOUT_STEPS)).unwrap(),
            Mode::Observe(policy) => {
                grids.resize(games * self.rules.area() as usize, 0i16);
                batch.run(policy, Length::Steps(1)).unwrap();
                batch.observe(Observation::Grid, .., &mut grids).unwrap();
            }
        };
        (batch, round)
    }

    fn measure(&self, group: &mut BenchmarkGroup<WallTime>, name: &str) {
        let steps = if let Mode::Rollout(_) = self.mode { ROLLOUT_STEPS } else { 1 };
        group.throughput(Throughput::Elements(self.games as u64 * u64::from(steps)));
        for backend in [Backend::Cpu, Backend::Gpu] {
            let (mut subject, mut rounds) = (None, 0);
            group.bench_function(format!("{backend}/{name}"), |bencher| {
                let (batch, round) = subject.get_or_insert_with(|| self.start(backend, self.games));
                bencher.iter_custom(|count| {
                    let started = Instant::now();
                    (0..count).for_each(|_| round(batch));
                    rounds += count;
                    started.elapsed()
                });
            });
            if let Some((mut batch, _)) = subject {
                let (mut reference, mut round) = self.start(Backend::Reference, 2);
                (0..rounds).for_each(|_| round(&mut reference));
                assert!(
                    batch.games(..2).unwrap() == reference.games(..).unwrap(),
                    "{name} is wrong"
                );
            }
        }
    }
}

fn torus(side: u32) -> Rules {
    Rules::torus().with_size(side, side)
}

fn modes(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("modes");
    for side in [8, 12] {
        for (name, mode) in [("step", Mode::Step), ("rollout", Mode::Rollout(Policy::Random))] {
            Case::new(torus(side), GAMES, mode).measure(&mut group, &format!("{name} {side}"));
        }
    }
}

/// In-place boards at equal total memory.
fn area(criterion: &mut Criterion) {
    const BYTES: usize = 1 << 30;
    let mut group = criterion.benchmark_group("area");
    for side in [32, 256] {
        let games = BYTES / Batch::builder(torus(side)).build().unwrap().bytes_per_game();
        Case::new(torus(side), games, Mode::Step).measure(&mut group, &format!("step {side}"));
    }
}

/// Under `cycle`, a snake covers a third of the board on average.
fn long_snakes(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("long snakes");
    for (side, games, warm_up) in [(8, GAMES, 3000), (30, 4096, 100_000)] {
        for policy in [Policy::Random, Policy::Cycle] {
            let rules = Rules::classic().with_size(side, side);
            let case = Case { warm_up, ..Case::new(rules, games, Mode::Rollout(policy.clone())) };
            case.measure(&mut group, &format!("rollout {side} {policy}"));
        }
    }
    for policy in [Policy::Random, Policy::Cycle] {
        let case = Case::new(Rules::classic(), 4096, Mode::Observe(policy.clone()));
        Case { warm_up: 20_000, ..case }.measure(&mut group, &format!("grids 12 {policy}"));
    }
}

/// With 1,000 foods the snake eats 1,000 times as often, so this also shows what a meal costs.
fn foods(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("foods");
    for foods in [1, 2, 1000] {
        let mut rules = torus(200);
        rules.food = Food::Random(foods);
        let case = Case::new(rules, 4096, Mode::Rollout(Policy::Cycle));
        case.measure(&mut group, &foods.to_string());
    }
}

/// Ten times the games, both beyond the caches.
fn scale(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("scale");
    for games in [5_000_000, 50_000_000] {
        Case::new(torus(8), games, Mode::Step).measure(&mut group, &games.to_string());
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    targets = modes, area, long_snakes, foods, scale
}
criterion_main!(benches);
