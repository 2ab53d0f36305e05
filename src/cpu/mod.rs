//! The `cpu` backend: packed games side by side in vector lanes, on all cores.

mod block;
mod brief;
mod checksum;
mod chores;
mod codes;
mod observe;
mod policy;
mod rollout;
mod rules;
mod single;
mod slate;
mod span;
mod step;
#[cfg(test)]
mod tests;
mod window;

use crate::engine::{self, Engine, Length, Look, Resets, Run, Setup, Tuning};
use crate::error::Result;
use crate::game::{Game, Observation, Outcome};
use crate::lanes::workers::Workers;
use crate::lanes::{self, LANES, Line};
use crate::memory;
use crate::packed::Layout;
use crate::policy::Policy;
use crate::random::Streams;
use brief::Brief;
use rollout::Pass;
use span::{Span, board_words};
use std::ops::Range;

/// A rough cost of one step of one game, for deciding whether to wake other threads.
const STEP_NANOSECONDS: usize = 3;
/// The steps that a thread plays between two reports of a run's progress.
const STEPS_PER_PASS: usize = 1 << 23;
/// The games that a thread has in hand during a run.
const GAMES_PER_PASS: usize = 1 << 15;

pub(crate) struct CpuEngine {
    brief: Brief,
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
            brief: Brief::new(setup, lanes::level()),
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
        &self.brief.setup
    }

    fn bytes_per_game(&self) -> usize {
        bytes_per_game(self.store.layout)
    }

    fn set_streams(&mut self, streams: Streams) -> Result<()> {
        self.brief.setup.streams = streams;
        Ok(())
    }

    fn reset(&mut self, resets: Resets) -> Result<()> {
        let Self { brief, store, workers, .. } = self;
        let reset = |span: Span, _: &mut [()]| step::reset(brief, span, resets);
        store.span(0..store.games).share(workers, 5 * STEP_NANOSECONDS, &mut [], reset).map(drop)
    }

    fn play(&mut self, actions: &[u8], outcomes: &mut [Outcome]) -> Result<()> {
        let Self { brief, store, workers, .. } = self;
        let (games, outcomes) = (store.games, bytemuck::cast_slice_mut(outcomes));
        actions.chunks(games).zip(outcomes.chunks_mut(games)).try_for_each(|(actions, outcomes)| {
            let step =
                |span: Span, outcomes: &mut [u32]| step::step(brief, span, actions, outcomes);
            store.span(0..games).share(workers, STEP_NANOSECONDS, outcomes, step).map(drop)
        })
    }

    fn run(&mut self, run: &mut Run) -> Result<()> {
        let Self { brief, store, workers, .. } = self;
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
                let pass = Pass {
                    policy,
                    length,
                    restart: run.restart,
                    steps,
                    is_first: played == 0,
                    logs,
                };
                let play =
                    |span: Span, lefts: &mut [u32]| rollout::rollout(brief, span, &pass, lefts);
                // Nothing tells how long episodes will be.
                let cost =
                    STEP_NANOSECONDS * if length.counts_steps() { steps as usize } else { 256 };
                let (mut bad_action, mut is_unfinished) = (None, false);
                for tally in store.span(range.clone()).share(workers, cost, &mut lefts, play)? {
                    run.totals.merge(&tally.totals);
                    tally.episodes.into_iter().for_each(|episode| run.log(episode));
                    bad_action = bad_action.or(tally.bad_action);
                    is_unfinished |= tally.is_unfinished;
                }
                played = played.saturating_add(steps);
                if let Some(action) = bad_action {
                    return Err(Policy::out_of_range(&brief.setup.rules, action));
                }
                if run.is_stopped() {
                    return Ok(());
                }
                if !is_unfinished || length == Length::Steps(played) {
                    break;
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, range: Range<usize>) -> Result<Vec<Game>> {
        let mut board = memory::zeroed(self.store.layout.board_words())?;
        let mut span = self.store.span(0..self.store.games);
        Ok(range.map(|index| span.game(index).read(&self.brief.setup.rules, &mut board)).collect())
    }

    fn write(&mut self, first: usize, games: &[Game]) -> Result<()> {
        let mut board = memory::zeroed(self.store.layout.board_words())?;
        let mut span = self.store.span(0..self.store.games);
        for (index, game) in (first..).zip(games) {
            span.game(index).write(&self.brief.setup.rules, game, &mut board);
        }
        Ok(())
    }

    fn observe(&mut self, look: &Look, out: &mut [u8]) -> Result<()> {
        let Self { brief, store, workers, walls } = self;
        if let Observation::Window(side) = look.observation {
            walls.prepare(side);
        }
        let cost = STEP_NANOSECONDS + look.observation.bytes(&brief.setup.rules) / 16;
        let observe = |span: Span, out: &mut [u8]| observe::observe(brief, span, look, walls, out);
        store.span(look.range.clone()).share(workers, cost, out, observe).map(drop)
    }

    fn copy_bandwidth(&mut self) -> Result<f64> {
        engine::host_bandwidth(self.workers.threads)
    }

    fn checksum(&mut self) -> Result<u64> {
        if self.store.layout.food_words > 0 {
            return engine::checksum_plainly(self);
        }
        let Self { brief, store, workers, .. } = self;
        let sum = |span: Span, _: &mut [()]| checksum::checksum(brief, span);
        let sums = store.span(0..store.games).share(workers, 4 * STEP_NANOSECONDS, &mut [], sum)?;
        Ok(sums.sum::<std::num::Wrapping<u64>>().0)
    }
}
