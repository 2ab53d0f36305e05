//! Evolves a small neural policy that runs inside the shader, on any vendor's GPU.
//!
//! Each generation is one run: every candidate is a group of games with its own weights. The best
//! candidates are kept, and the rest are replaced by mutated copies of them.
//!
//! `cargo run --release --example evolve`

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use viperpit::{Backend, Batch, Length, Policy, Result, Rules, Shader, Totals};

/// As `evolve.wgsl` reads them: a layer of 4×4, its biases, and the readout.
type Weights = [f32; 24];

const CANDIDATES: usize = 128;
const PARENTS: usize = 16;
const GAMES_EACH: usize = 64;
const GENERATIONS: u64 = 30;

/// Plays one episode of `games` games for each candidate.
fn score(candidates: &[Weights], games: usize, seed: u64) -> Result<Vec<Totals>> {
    let mut rules = Rules::classic().with_size(8, 8);
    rules.max_hunger = Some(2 * rules.area());
    let builder = Batch::builder(rules).games(candidates.len() * games).seed(seed);
    let shader = Shader::new("evolve.wgsl", include_str!("evolve.wgsl"))
        .with_parameters(candidates.as_flattened(), candidates.len());
    let mut batch = builder.backend(Backend::Gpu).build()?;
    batch.run_groups(&Policy::Wgsl(shader), Length::Episodes(1), candidates.len())
}

fn main() -> Result<()> {
    let (started, mut random) = (std::time::Instant::now(), SmallRng::seed_from_u64(1));
    let mut mutate = |weights: Weights, reach: f32| {
        weights.map(|weight| weight + random.random_range(-reach..reach))
    };
    let mut candidates = Vec::from_iter((0..CANDIDATES).map(|_| mutate(Weights::default(), 1.0)));
    for generation in 0..GENERATIONS {
        let totals = score(&candidates, GAMES_EACH, generation)?;
        let means = totals.iter().map(|totals| totals.mean_score().unwrap_or(0.0));
        let mut ranked = Vec::from_iter(means.zip(candidates));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (best, median) = (ranked[0].0, ranked[CANDIDATES / 2].0);
        println!("generation {generation:2}: best {best:5.2}, median {median:5.2}");
        let offspring = |rank: usize| match ranked[rank % PARENTS].1 {
            parent if rank < PARENTS => parent,
            parent => mutate(parent, 0.2),
        };
        candidates = (0..CANDIDATES).map(offspring).collect();
    }

    // The winner was lucky as well as good, so it is scored again on a seed that it has not seen.
    let totals = &score(&candidates[..1], 100_000, GENERATIONS)?[0];
    let (mean, margin) = (totals.mean_score().unwrap_or(0.0), totals.score_margin().unwrap_or(0.0));
    println!("mean score on fresh games: {mean:.2} ± {margin:.2}, after {:.0?}", started.elapsed());
    Ok(())
}
