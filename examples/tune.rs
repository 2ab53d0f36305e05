//! Tunes the evaluation of `advise` by self-play, and writes its weights.
//!
//! ```sh
//! cargo run --release --features tuner --example tune -- src/arena/search/weights.json
//! ```

use clap::Parser;
use std::path::PathBuf;
use viperpit::arena::SelfPlay;

#[derive(Parser)]
struct Arguments {
    /// Where the weights go
    out: PathBuf,
    /// The games to play
    #[arg(long, default_value_t = 10_000)]
    games: u64,
    /// The search's work for each move
    #[arg(long, default_value_t = 100)]
    rollouts: u64,
    /// How many games in a hundred are standard duels
    #[arg(long, default_value_t = 55)]
    duels: u32,
    /// Adam's first step size
    #[arg(long, default_value_t = 0.003)]
    rate: f32,
    /// Start from random weights, as is needed after a change to the features
    #[arg(long)]
    fresh: bool,
    /// The same seed tunes the same weights
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() -> std::io::Result<()> {
    let Arguments { out, games, rollouts, duels, rate, fresh: is_fresh, seed } = Arguments::parse();
    let weights = SelfPlay { games, rollouts, duels, rate, is_fresh, seed }.run(|played, errors| {
        let [duel, variant, melee] = errors;
        eprintln!("{played} games: errors of {duel:.4} (duel), {variant:.4} (variant), {melee:.4} (melee)");
    });
    std::fs::write(out, weights)
}
