//! How the cost of a step depends on the board, the snake, the food and the batch.
//!
//! Each group compares its cases within one run: `cargo bench --bench engines -- area`.

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::SliceRandom};
use std::time::{Duration, Instant};
use viperpit::{Backend, Batch, Copies, Food, Grid, Length, Observation, Policy, Rules};

const BACKENDS: [Backend; 2] = [Backend::Cpu, Backend::Gpu];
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
    /// One step in which every snake eats.
    Meal,
}

/// A call of a search, on a whole batch.
type Call = fn(&mut Batch, &[u8], &[usize]);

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

    /// The case's first `games` games, and what plays and times one more round of them.
    fn start(&self, backend: Backend, games: usize) -> (Batch, impl FnMut(&mut Batch) -> Duration) {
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
            Mode::Meal => (),
        }
        let mut grids = Vec::new();
        let round = move |batch: &mut Batch| {
            if let Mode::Meal = self.mode {
                batch.set_grids(0, &vec![laid_table(&self.rules); games], None).unwrap();
            }
            let started = Instant::now();
            match &self.mode {
                Mode::Step => batch.step_loaded(1).unwrap(),
                Mode::Rollout(policy) => {
                    batch.run(policy, Length::Steps(ROLLOUT_STEPS)).unwrap();
                }
                Mode::Observe(policy) => {
                    grids.resize(games * self.rules.area() as usize, 0i16);
                    batch.run(policy, Length::Steps(1)).unwrap();
                    batch.observe(Observation::Grid, .., &mut grids).unwrap();
                }
                Mode::Meal => assert!(batch.step(&vec![1; games]).unwrap()[0].ate()),
            }
            started.elapsed()
        };
        (batch, round)
    }

    fn measure(&self, group: &mut BenchmarkGroup<WallTime>, name: &str) {
        let steps = if let Mode::Rollout(_) = self.mode { ROLLOUT_STEPS } else { 1 };
        group.throughput(Throughput::Elements(self.games as u64 * u64::from(steps)));
        for backend in BACKENDS {
            let (mut subject, mut rounds) = (None, 0);
            group.bench_function(format!("{backend}/{name}"), |bencher| {
                let (batch, round) = subject.get_or_insert_with(|| self.start(backend, self.games));
                bencher.iter_custom(|count| {
                    rounds += count;
                    (0..count).map(|_| round(batch)).sum()
                });
            });
            if let Some((mut batch, _)) = subject {
                let (mut reference, mut round) = self.start(Backend::Reference, 2);
                (0..rounds).for_each(|_| _ = round(&mut reference));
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

/// A snake in the top left corner, with all its food in the cells that follow.
fn laid_table(rules: &Rules) -> Grid {
    let Food::Random(foods) = rules.food else { unreachable!("meals are of random food") };
    let cells = (0..rules.area()).map(|cell| if cell == 0 { 1 } else { -i32::from(cell <= foods) });
    Grid::new(rules.width, rules.height, cells.collect()).unwrap()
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

/// Eating one food and placing the next. Only rules with several keep a plane of them.
fn foods(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("foods");
    for foods in [1, 2, 1000] {
        let mut rules = Rules::classic().with_size(100, 100);
        rules.food = Food::Random(foods);
        Case::new(rules, 2048, Mode::Meal).measure(&mut group, &foods.to_string());
    }
}

/// Ten times the games, both beyond the caches.
fn scale(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("scale");
    for games in [5_000_000, 50_000_000] {
        Case::new(torus(8), games, Mode::Step).measure(&mut group, &games.to_string());
    }
}

/// The calls of a search beside a step, all with their arguments and results on the host.
fn search(criterion: &mut Criterion) {
    let calls: [(&str, Call); 5] = [
        ("step", |batch, actions, _| _ = batch.step(actions).unwrap()),
        ("copy", |batch, _, sources| batch.copy_games(Copies::new(sources)).unwrap()),
        ("copy with a seed", |batch, _, sources| {
            batch.copy_games(Copies::new(sources).seed(2)).unwrap();
        }),
        ("choose greedy", |batch, _, _| _ = batch.choose(&Policy::Greedy).unwrap()),
        ("choose shortcut", |batch, _, _| _ = batch.choose(&Policy::Shortcut).unwrap()),
    ];
    let mut group = criterion.benchmark_group("search");
    group.throughput(Throughput::Elements(GAMES as u64));
    let mut random = SmallRng::seed_from_u64(1);
    let actions = Vec::from_iter((0..ACTION_ROWS * GAMES).map(|_| random.random_range(0..4)));
    let mut sources = Vec::from_iter(0..GAMES);
    sources.shuffle(&mut random);
    for (side, backend) in [8, 12, 32].into_iter().flat_map(|it| BACKENDS.map(|on| (it, on))) {
        for (name, call) in calls {
            let (mut subject, mut rows) = (None, actions.chunks(GAMES).cycle());
            group.bench_function(format!("{backend}/{side} {name}"), |bencher| {
                let batch = subject.get_or_insert_with(|| {
                    let builder = Batch::builder(Rules::classic().with_size(side, side));
                    let mut batch = builder.games(GAMES).seed(1).backend(backend).build().unwrap();
                    batch.run(&Policy::Greedy, Length::Steps(200)).unwrap();
                    batch
                });
                bencher.iter(|| call(batch, rows.next().unwrap(), &sources));
            });
            if let Some(mut batch) = subject {
                assert_searches_rightly(&mut batch, &sources);
            }
        }
    }
}

/// A copy, moved by `greedy`'s choice, must be its source after a step of `greedy`.
fn assert_searches_rightly(batch: &mut Batch, sources: &[usize]) {
    let builder = Batch::builder(batch.rules().clone()).games(GAMES).backend(batch.backend());
    let mut copies = builder.build().unwrap();
    copies.copy_games(Copies::new(sources).origin(batch)).unwrap();
    let actions = copies.choose(&Policy::Greedy).unwrap();
    copies.step(&actions).unwrap();
    batch.run(&Policy::Greedy, Length::Steps(1)).unwrap();
    for (copy, &source) in copies.games(..64).unwrap().iter().zip(sources) {
        assert_eq!(*copy, batch.games(source..=source).unwrap()[0]);
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    targets = modes, area, long_snakes, foods, scale, search
}
criterion_main!(benches);
