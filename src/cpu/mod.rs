//! The `cpu` backend: packed games side by side in vector lanes, on all cores.

mod block;
mod board;
mod checksum;
mod chores;
mod chunk;
mod lanes;
mod observe;
mod plan;
mod policy;
mod rollout;
mod rules;
mod single;
mod span;
mod step;
#[cfg(test)]
mod tests;
mod window;
mod workers;

use crate::engine::{self, Engine, Length, Look, Resets, Run, Setup, Tuning};
use crate::error::Result;
use crate::game::{Game, Observation, Outcome};
use crate::memory;
use crate::packed::Layout;
use crate::policy::Policy;
use crate::random::Streams;
use lanes::{LANES, Line};
use plan::Plan;
use rollout::Pass;
use span::{Span, board_words};
use std::ops::Range;
use workers::Workers;

/// A rough cost of one step of one game, for deciding whether to wake other threads.
const STEP_NANOSECONDS: usize = 3;
/// The steps that a thread plays between two reports of a run's progress.
const STEPS_PER_PASS: usize = 1 << 23;
/// The games that a thread has in hand during a run.
const GAMES_PER_PASS: usize = 1 << 15;

pub(crate) struct CpuEngine {
    plan: Plan,
    store: Store,
    workers: Workers,
    walls: window::Walls,
}

struct Store {
    layout: Layout,
    games: usize,
    headers: Vec<Line>,
    boards: Vec<Line>,
}

impl Store {
    fn span(&mut self, range: Range<usize>) -> Span<'_> {
        let (layout, games, skipped) = (self.layout, self.games, range.start / LANES);
        let boards: &mut [u32] = bytemuck::cast_slice_mut(&mut self.boards);
        Span {
            range,
            layout,
            headers: &mut self.headers[skipped * layout.header_words()..],
            boards: &mut boards[board_words(layout, skipped * LANES)..board_words(layout, games)],
        }
    }
}

impl CpuEngine {
    pub fn new(setup: Setup, tuning: &Tuning) -> Result<Self> {
        let (layout, games) = (Layout::new(&setup.rules, tuning.storage)?, setup.games);
        memory::check(games, bytes_per_game(layout) + size_of::<Outcome>())?;
        let store = Store {
            layout,
            games,
            headers: memory::zeroed(games.div_ceil(LANES) * layout.header_words())?,
            boards: memory::zeroed(board_words(layout, games).div_ceil(LANES))?,
        };
        let workers = Workers::new(tuning.threads);
        Ok(Self {
            plan: Plan::new(setup, lanes::level()),
            store,
            workers,
            walls: Default::default(),
        })
    }
}

fn bytes_per_game(layout: Layout) -> usize {
    size_of::<u32>() * (layout.header_words() + layout.board_words())
}

impl Engine for CpuEngine {
    fn setup(&self) -> &Setup {
        &self.plan.setup
    }

    fn bytes_per_game(&self) -> usize {
        bytes_per_game(self.store.layout)
    }

    fn set_streams(&mut self, streams: Streams) -> Result<()> {
        self.plan.setup.streams = streams;
        Ok(())
    }

    fn reset(&mut self, resets: Resets) -> Result<()> {
        let Self { plan, store, workers, .. } = self;
        let reset = |span: Span, _: &mut [()]| step::reset(plan, span, resets);
        workers.share(store.span(0..store.games), 5 * STEP_NANOSECONDS, &mut [], reset)
    }

    fn play(&mut self, actions: &[u8], outcomes: &mut [Outcome]) -> Result<()> {
        let Self { plan, store, workers, .. } = self;
        let (games, outcomes) = (store.games, bytemuck::cast_slice_mut(outcomes));
        actions.chunks(games).zip(outcomes.chunks_mut(games)).try_for_each(|(actions, outcomes)| {
            let step = |span: Span, outcomes: &mut [u32]| step::step(plan, span, actions, outcomes);
            workers.share(store.span(0..games), STEP_NANOSECONDS, outcomes, step)
        })
    }

    fn run(&mut self, run: &mut Run) -> Result<()> {
        let Self { plan, store, workers, .. } = self;
        let (policy, length, logs) = (run.policy, run.length, run.logs());
        // A closure may be slow, and a log takes memory for every episode of a pass.
        let is_heavy = logs || matches!(policy, Policy::Rust(_));
        let budget = if is_heavy { STEPS_PER_PASS / 16 } else { STEPS_PER_PASS };
        for range in engine::pieces(0..store.games, GAMES_PER_PASS * workers.threads) {
            let most = (budget / range.len().div_ceil(workers.threads).max(4 * LANES)) as u32;
            let (mut lefts, mut played) = (vec![0; range.len()], 0);
            loop {
                let steps =
                    if length.counts_steps() { most.min(length.left(0) - played) } else { most };
                let pass = Pass { policy, length, steps, is_first: played == 0, logs };
                let play =
                    |span: Span, lefts: &mut [u32]| rollout::rollout(plan, span, &pass, lefts);
                // Nothing tells how long episodes will be.
                let cost =
                    STEP_NANOSECONDS * if length.counts_steps() { steps as usize } else { 256 };
                let tally = workers.share(store.span(range.clone()), cost, &mut lefts, play)?;
                played = played.saturating_add(steps);
                run.totals.merge(&tally.totals);
                tally.episodes.into_iter().for_each(|episode| run.log(episode));
                if let Some(action) = tally.bad_action {
                    return Err(Policy::out_of_range(&plan.setup.rules, action));
                }
                if run.is_stopped() {
                    return Ok(());
                }
                if !tally.is_unfinished || length == Length::Steps(played) {
                    break;
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, range: Range<usize>) -> Result<Vec<Game>> {
        let mut board = memory::zeroed(self.store.layout.board_words())?;
        let mut span = self.store.span(0..self.store.games);
        Ok(range.map(|index| span.game(index).read(&self.plan.setup.rules, &mut board)).collect())
    }

    fn write(&mut self, first: usize, games: &[Game]) -> Result<()> {
        let mut board = memory::zeroed(self.store.layout.board_words())?;
        let mut span = self.store.span(0..self.store.games);
        for (index, game) in (first..).zip(games) {
            span.game(index).write(&self.plan.setup.rules, game, &mut board);
        }
        Ok(())
    }

    fn observe(&mut self, look: &Look, out: &mut [u8]) -> Result<()> {
        let Self { plan, store, workers, walls } = self;
        if let Observation::Window(side) = look.observation {
            walls.prepare(side);
        }
        let cost = STEP_NANOSECONDS + look.observation.bytes(&plan.setup.rules) / 16;
        let observe = |span: Span, out: &mut [u8]| observe::observe(plan, span, look, walls, out);
        workers.share(store.span(look.range.clone()), cost, out, observe)
    }

    fn copy_bandwidth(&mut self) -> Result<f64> {
        engine::host_bandwidth(self.workers.threads)
    }

    fn checksum(&mut self) -> Result<u64> {
        if self.store.layout.food_words > 0 {
            return engine::checksum_plainly(self);
        }
        let Self { plan, store, workers, .. } = self;
        let sum = |span: Span, _: &mut [()]| checksum::checksum(plan, span);
        Ok(workers.share(store.span(0..store.games), 4 * STEP_NANOSECONDS, &mut [], sum)?.0)
    }
}
