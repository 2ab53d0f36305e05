//! `--csv`: a row for each episode, in an order that does not depend on the backend.

use super::out_file::OutFile;
use crate::runtime::{Result, memory, require};
use crate::snake::game::Episode;
use indicatif::HumanCount;
use std::io::{BufWriter, Write};

/// One episode of every game waits in memory to be sorted.
const MAX_GAMES: usize = 20_000_000;
/// Small batches play several episodes between sorts, up to this many in all.
const EPISODES_WAITING: usize = 1 << 20;

pub struct EpisodeLog {
    out: BufWriter<OutFile>,
    games: usize,
    waiting: Vec<Episode>,
}

impl EpisodeLog {
    pub fn new(file: OutFile, games: usize) -> Result<Self> {
        require!(
            games <= MAX_GAMES,
            "--csv takes at most {} games at a time: split the run with --first-game",
            HumanCount(MAX_GAMES as u64)
        );
        let most = games * episodes_at_once(games) as usize;
        memory::check_bytes((most * size_of::<Episode>()) as u128, "sorting the rows of --csv")?;
        let mut out = BufWriter::with_capacity(1 << 16, file);
        writeln!(out, "game,episode,status,score,steps")?;
        Ok(Self { out, games, waiting: Vec::with_capacity(most) })
    }

    /// How many episodes a game may end before the next [`write_in_order`](Self::write_in_order).
    pub fn episodes_at_once(&self) -> u32 {
        episodes_at_once(self.games)
    }

    pub fn push(&mut self, episode: Episode) {
        self.waiting.push(episode);
    }

    pub fn write_in_order(&mut self) -> Result<()> {
        self.waiting.sort_unstable_by_key(|row| (row.episode, row.game));
        for Episode { game, episode, status, score, steps, .. } in self.waiting.drain(..) {
            writeln!(self.out, "{game},{episode},{status},{score},{steps}")?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.write_in_order()?;
        Ok(self.out.into_inner().map_err(|error| error.into_error())?.commit()?)
    }
}

fn episodes_at_once(games: usize) -> u32 {
    (EPISODES_WAITING / games).clamp(1, 1024) as u32
}
