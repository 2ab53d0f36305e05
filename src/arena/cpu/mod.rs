//! The `cpu` backend. A turn goes across vector lanes with no branch, and what only some games need
//! is then done one by one.

mod constants;
mod events;
mod flood;
mod observe;
mod part;
mod policy;
mod start;
mod tile;
mod trails;
mod turn;

use super::engine::{Engine, Policies, Reset, Setup};
use super::game::{Observation, Outcome, Policy, Totals};
use super::packed::{TILE, TURN};
use crate::runtime::simd::{Instructions, Workers, lock, ones};
use crate::runtime::{Held, Restart, Result, Tuning, memory};
use constants::Constants;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use tile::{Row, Slot, TurnBuffers};
use turn::{Kernel, Played};

/// The most tiles in one thread's task. A run drains its lanes at the end of each.
const TILES_PER_TASK: usize = 128;
/// Rough costs, which tell how many threads are worth waking.
const NANOSECONDS_PER_TURN: usize = 40;
const NANOSECONDS_PER_FLOOD: usize = 150;
const TURNS_PER_GAME: u32 = 100;

pub(super) struct CpuEngine {
    constants: Constants,
    games: usize,
    /// Tile after tile. The lanes beyond the last game are zeros, and so have no snake.
    rows: Vec<Row>,
    kernel: Kernel,
    workers: Workers,
    restarted: Totals,
}

/// Some tiles that follow one another.
struct Task<'a> {
    constants: &'a Constants,
    first: usize,
    games: usize,
    rows: &'a mut [Row],
    /// The games that it has restarted.
    restarted: &'a mut Totals,
}

impl Task<'_> {
    fn slot(&mut self, game: usize) -> Slot<'_> {
        Slot::of(self.constants, self.rows, game)
    }
}

impl CpuEngine {
    pub fn new(setup: Setup, tuning: &Tuning) -> Result<Self> {
        let Setup { packing, games, .. } = setup;
        memory::check(games, packing.bytes() + packing.rules.snakes)?;
        let fastest = || Instructions::available().next().unwrap_or(Instructions::Baseline);
        let instructions = tuning.instructions.unwrap_or_else(fastest);
        let kernel = turn::kernel(instructions, &packing)?;
        Ok(Self {
            rows: memory::zeroed(games.div_ceil(TILE) * packing.words)?,
            kernel: if packing.rules.snail { trails::after(kernel) } else { kernel },
            constants: Constants::new(packing),
            games,
            workers: Workers::new(tuning.threads),
            restarted: Totals::default(),
        })
    }

    /// About what a turn takes under these policies.
    fn nanoseconds(&self, policies: &Policies) -> usize {
        let seated = policies.iter().take(self.constants.packing.rules.snakes);
        NANOSECONDS_PER_TURN
            + NANOSECONDS_PER_FLOOD * seated.filter(|&&it| it == Policy::Flood).count()
    }

    /// Shares out the games, each of about `nanoseconds`, with an equal part of `out` for each.
    fn share<T: Send>(
        &mut self,
        nanoseconds: usize,
        mut out: &mut [T],
        work: impl Fn(&Kernel, Task, &mut [T]) + Sync,
    ) -> Result<()> {
        let Self { constants, games, rows, kernel, workers, restarted } = self;
        let (constants, games, each) = (&*constants, *games, out.len() / *games);
        let threads = workers.wanted(games.saturating_mul(nanoseconds)).min(games.div_ceil(TILE));
        let tiles = games.div_ceil(TILE).div_ceil(threads).min(TILES_PER_TASK);
        let starts = (0..).step_by(tiles * TILE);
        let tasks =
            rows.chunks_mut(tiles * constants.packing.words).zip(starts).map(|(rows, first)| {
                let games = (games - first).min(tiles * TILE);
                let out = out.split_off_mut(..games * each).unwrap_or_default();
                (first, games, rows, out)
            });
        let (queue, restarted) = (Mutex::new(tasks), Mutex::new(restarted));
        let next = || lock(&queue).next();
        workers.run(threads, &|_| {
            let mut own = Totals::default();
            for (first, games, rows, out) in std::iter::from_fn(next) {
                work(kernel, Task { constants, first, games, rows, restarted: &mut own }, out);
            }
            lock(&restarted).merge(&own);
            Ok(())
        })
    }
}

impl Held for CpuEngine {}

impl Engine for CpuEngine {
    fn reset(&mut self, reset: Reset) -> Result<()> {
        self.share::<()>(2 * NANOSECONDS_PER_TURN, &mut [], |_, mut task, _| {
            for game in 0..task.games {
                let index = task.first + game;
                match reset {
                    Reset::Streams(first) => {
                        task.slot(game).start(first.wrapping_add(index as u64), 0)
                    }
                    Reset::Marked(marks) if marks[index] == 0 => {}
                    Reset::All | Reset::Marked(_) => {
                        Slot::of(task.constants, task.rows, game).restart(task.restarted)
                    }
                }
            }
        })
    }

    fn step(&mut self, moves: &[u8], restart: Restart, outcomes: &mut [Outcome]) -> Result<()> {
        self.share(NANOSECONDS_PER_TURN, outcomes, |kernel, task, outcomes| {
            let Task { constants, first, rows, restarted, .. } = task;
            let (rules, words) = (&constants.packing.rules, constants.packing.words);
            let (mut buffers, seats) = (TurnBuffers::new(rules.last_turn()), rules.snakes);
            let parts = moves[first * seats..].chunks(TILE * seats);
            let parts = parts.zip(outcomes.chunks_mut(TILE * seats));
            for (tile, (moves, outcomes)) in rows.chunks_mut(words).zip(parts) {
                tile::scatter(moves, &mut buffers.moves[..seats]);
                let Played { before, after } = kernel(constants, tile, None, &mut buffers);
                tile::gather(&buffers.outcomes[..seats], bytemuck::cast_slice_mut(outcomes));
                let present = u32::MAX >> (TILE - outcomes.len() / seats);
                for lane in ones((present & !after).into()) {
                    let mut slot = Slot::of(constants, tile, lane);
                    if restart == Restart::NextStep && before >> lane & 1 == 0 {
                        slot.restart(restarted);
                        continue;
                    }
                    let ending = Outcome::ending(rules, slot.status());
                    outcomes[lane * seats..][..seats].iter_mut().for_each(|it| it.0 |= ending);
                    if restart == Restart::SameStep {
                        slot.restart(restarted);
                    }
                }
            }
        })
    }

    fn choose(&mut self, policies: &Policies, moves: &mut [u8]) -> Result<()> {
        self.share(
            self.nanoseconds(policies),
            moves,
            |kernel, Task { constants, rows, .. }, moves| {
                let (rules, words) = (&constants.packing.rules, constants.packing.words);
                let (mut buffers, mut copy) =
                    (TurnBuffers::new(rules.last_turn()), vec![Row::ZERO; words]);
                for (tile, moves) in rows.chunks(words).zip(moves.chunks_mut(TILE * rules.snakes)) {
                    // Choosing is most of a turn, so it is done by playing one on a copy.
                    copy.copy_from_slice(tile);
                    buffers.moves.fill(Row::ZERO);
                    kernel(constants, &mut copy, Some(policies), &mut buffers);
                    tile::gather(&buffers.moves[..rules.snakes], moves);
                }
            },
        )
    }

    fn run(&mut self, policies: &Policies, turns: u32) -> Result<u64> {
        let played = AtomicU64::new(0);
        let nanoseconds = self.nanoseconds(policies) * turns.min(TURNS_PER_GAME) as usize;
        self.share::<()>(nanoseconds, &mut [], |kernel, task, _| {
            played.fetch_add(roll_out(kernel, task, policies, turns), Ordering::Relaxed);
        })?;
        Ok(played.into_inner())
    }

    fn observe(&mut self, observation: Observation, out: &mut [u8]) -> Result<()> {
        let bytes = out.len() / self.games;
        self.share(NANOSECONDS_PER_TURN + bytes / 8, out, |_, task, out| {
            task.observe(observation, out)
        })
    }

    fn take_restarted(&mut self) -> Result<Totals> {
        Ok(std::mem::take(&mut self.restarted))
    }

    fn read(&mut self, indices: &[usize], words: &mut [u32]) -> Result<()> {
        for (&index, words) in indices.iter().zip(words.chunks_mut(self.constants.packing.words)) {
            let mut slot = Slot::of(&self.constants, &mut self.rows, index);
            words.iter_mut().zip(slot.words()).for_each(|(to, from)| *to = *from);
        }
        Ok(())
    }

    fn write(&mut self, indices: &[usize], words: &[u32]) -> Result<()> {
        for (&index, words) in indices.iter().zip(words.chunks(self.constants.packing.words)) {
            let mut slot = Slot::of(&self.constants, &mut self.rows, index);
            slot.words().zip(words).for_each(|(to, from)| *to = *from);
        }
        Ok(())
    }
}

/// Games differ much in length, so they are played in a tile of their own, where each that stops
/// gives its lane to the next.
fn roll_out(kernel: &Kernel, mut task: Task, policies: &Policies, turns: u32) -> u64 {
    let (constants, mut waiting) = (task.constants, 0..task.games);
    let (mut buffers, mut tile) = (TurnBuffers::new(0), vec![Row::ZERO; constants.packing.words]);
    let (mut seated, mut busy, mut played) = ([0; TILE], 0u32, 0);
    let copy =
        |mut from: Slot, mut to: Slot| to.words().zip(from.words()).for_each(|(a, b)| *a = *b);
    loop {
        for (lane, game) in ones((!busy).into()).zip(&mut waiting) {
            let stop = task.slot(game)[TURN].saturating_add(turns);
            copy(task.slot(game), Slot::of(constants, &mut tile, lane));
            (seated[lane], busy) = (game, busy | 1 << lane);
            buffers.last_turn.0[lane] = stop.min(constants.packing.rules.last_turn());
        }
        if busy == 0 {
            return played;
        }
        let Played { before, after } = kernel(constants, &mut tile, Some(policies), &mut buffers);
        played += u64::from(before.count_ones());
        for lane in ones((busy & !after).into()) {
            copy(Slot::of(constants, &mut tile, lane), task.slot(seated[lane]));
        }
        busy = after;
    }
}
