//! Tunes the evaluation of `advise` by self-play, and writes its weights.
//!
//! ```sh
//! cargo run --release --features tuner --example tune -- src/arena/search/weights.json
//! ```

use atomic_write_file::AtomicWriteFile;
use clap::Parser;
use std::io::Write;
use std::path::PathBuf;
use viperpit::arena::SelfPlay;

const TRIAL_GAMES: u64 = 400;

#[derive(Parser)]
struct Arguments {
    /// Where the weights go
    out: PathBuf,
    /// The games to play
    #[arg(long, default_value_t = 10_000)]
    games: u64,
    /// The search's work for each move
    #[arg(long, default_value_t = 400)]
    rollouts: u64,
    /// How many games in a hundred are standard duels
    #[arg(long, default_value_t = 30)]
    duels: u32,
    /// Adam's first step size
    #[arg(long, default_value_t = 0.001)]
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
    let tuner = SelfPlay { games, rollouts, duels, rate, is_fresh, seed };
    let mut file = AtomicWriteFile::open(out)?;
    let weights = tuner.run(|played, [duel, variant, melee]| {
        eprintln!(
            "{played} games: errors of {duel:.4} (duel), {variant:.4} (variant), {melee:.4} (melee)"
        );
    });
    file.write_all(weights.as_bytes())?;
    file.commit()?;
    for snakes in [2, 4] {
        let [won, lost] = tuner.trial(&weights, snakes, TRIAL_GAMES)?;
        println!("With {snakes} snakes, the new weights score {won} to {lost} against the old.");
    }
    Ok(())
}
