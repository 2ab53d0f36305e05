//! The `cpu` backend: packed games side by side in vector lanes, on all cores.
//!
//! The engine is compiled for each instruction set, and for two sizes of lane. Every coordinate
//! and index on a board up to 16×16 fits a byte, so those get four times the lanes.

// Storage.
mod codes;
mod copy;
mod rows;
mod single;
mod span;

// The game, across lanes and one by one.
mod block;
mod context;
mod levels;
mod respawn;
mod rules;
mod step;
mod walk;

// Looking at games.
mod checksum;
mod crop;
mod frames;
mod observations;
mod observe;
mod trace;
mod walls;
mod window;

// Playing under a policy.
mod choose;
mod chooser;
mod clock;
mod planning;
mod policy;
mod rollout;
mod run;

mod task;
#[cfg(test)]
mod tests;

use crate::runtime::memory::Gauge;
use crate::runtime::random::Streams;
use crate::runtime::simd::{Instructions, Narrow, Vectors, Wide, WithSimd, Workers};
use crate::runtime::{Held, Restart, Result, Tuning, memory};
use crate::snake::engine;
use crate::snake::engine::{Copying, Engine, Look, Resets, Run, Setup};
use crate::snake::game::{Cell, Game, Observation, Outcome, Rules};
use crate::snake::packed::{Header, Layout, LevelTable};
use crate::snake::policy::Policy;
use context::{Constants, Context};
use observe::{Outs, Scratch};
use span::{Aligned, Store};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use task::share;

pub(crate) fn engine(setup: Setup, tuning: &Tuning) -> Result<Box<dyn Engine>> {
    struct Order(Setup, Layout, Workers);
    impl WithSimd for Order {
        type Output = Result<Box<dyn Engine>>;

        fn with<S: fearless_simd::Simd>(self, simd: S) -> Self::Output {
            let Self(setup, layout, workers) = self;
            if layout.is_compact && !layout.in_place {
                return Ok(Box::new(CpuEngine::new(Narrow(simd), setup, layout, workers)?));
            }
            let layout = Layout { is_compact: false, in_place: true, ..layout };
            Ok(Box::new(CpuEngine::new(Wide(simd), setup, layout, workers)?))
        }
    }
    let layout = Layout::new(&setup.rules, tuning.storage)?;
    let instructions = tuning.instructions.or_else(|| Instructions::available().next());
    instructions.unwrap_or(Instructions::Baseline).dispatch(Order(
        setup,
        layout,
        Workers::new(tuning.threads),
    ))?
}

struct CpuEngine<V: Vectors> {
    context: Context<V>,
    store: Store,
    workers: Workers,
    scratch: Scratch,
    /// Where games wait while they are copied.
    rows: Vec<Aligned>,
}

impl<V: Vectors> CpuEngine<V> {
    /// A rough cost of one step of one game, for deciding whether to wake other threads.
    const STEP_NANOSECONDS: usize = if V::IS_NARROW { 3 } else { 8 };

    fn new(simd: V, setup: Setup, layout: Layout, workers: Workers) -> Result<Self> {
        memory::check(setup.games, bytes_per_game(layout) + size_of::<Outcome>())?;
        let (store, constants) =
            (Store::new::<V>(layout, setup.games)?, Constants::new(&setup.rules));
        let (scratch, rows) = Default::default();
        let context = Context { simd, levels: LevelTable::new(&setup.rules)?, setup, constants };
        Ok(Self { context, store, workers, scratch, rows })
    }

    /// Gets ready to make an observation, and returns its rough cost for one game.
    fn prepare(&mut self, observation: Observation) -> usize {
        self.scratch.tables.prepare(&self.context, observation);
        Self::STEP_NANOSECONDS + observation.bytes(&self.context.setup.rules) / 16
    }
}

fn bytes_per_game(layout: Layout) -> usize {
    size_of::<u32>() * (layout.header_words() + layout.board_words())
}

impl<V: Vectors> Held for CpuEngine<V> {}

impl<V: Vectors> Engine for CpuEngine<V> {
    fn setup(&self) -> &Setup {
        &self.context.setup
    }

    fn bytes_per_game(&self) -> usize {
        bytes_per_game(self.store.layout)
    }

    fn set_streams(&mut self, streams: Streams) -> Result<()> {
        self.context.setup.streams = streams;
        Ok(())
    }

    fn set_levels(&mut self, rules: Arc<Rules>) -> Result<()> {
        self.context.levels = LevelTable::new(&rules)?;
        self.context.setup.rules = rules;
        Ok(())
    }

    fn reset(&mut self, resets: Resets) -> Result<()> {
        let Self { context, store, workers, .. } = self;
        let cost = Self::STEP_NANOSECONDS * if let Resets::All(_) = resets { 8 } else { 1 };
        share(workers, store.span(0..store.games), cost, &mut [], &mut [], &|chunk, _, _, _| {
            step::reset(context, chunk, resets);
            Ok(())
        })
    }

    fn play(&mut self, actions: &[u8], outcomes: &mut [Outcome]) -> Result<()> {
        let mut rows = actions.chunks(self.store.games).zip(outcomes.chunks_mut(self.store.games));
        rows.try_for_each(|(actions, outcomes)| self.play_and_observe(actions, outcomes, &mut []))
    }

    fn play_and_observe(
        &mut self,
        actions: &[u8],
        outcomes: &mut [Outcome],
        outs: Outs,
    ) -> Result<()> {
        let cost = outs.iter().fold(Self::STEP_NANOSECONDS, |cost, out| cost + self.prepare(out.0));
        let Self { context, store, workers, scratch, .. } = self;
        let restarts = context.setup.restart == Restart::SameStep && !outs.is_empty();
        share(
            workers,
            store.span(0..store.games),
            cost,
            bytemuck::cast_slice_mut(outcomes),
            outs,
            &|chunk, outcomes, outs, skipped| {
                let outcomes = bytemuck::cast_slice_mut(outcomes);
                step::step(context, chunk, &actions[chunk.range.clone()], outcomes);
                scratch.observe(context, chunk, restarts, outs, skipped)
            },
        )
    }

    fn run(&mut self, run: &mut Run) -> Result<()> {
        run.policy = run.policy.stand_in(&self.context.setup.rules);
        if let Policy::Planner = run.policy {
            return planning::run(self, &Workers::new(Some(self.workers.threads)), run);
        }
        let span = self.store.span(0..self.store.games);
        let of_rules = self.context.constants.max_hunger;
        self.context.constants.max_hunger = of_rules.or(run.max_hunger);
        let result = run::run(&self.context, &self.workers, span, Self::STEP_NANOSECONDS, run);
        self.context.constants.max_hunger = of_rules;
        result
    }

    fn choose(&mut self, policy: &Policy, actions: &mut [u8]) -> Result<()> {
        let policy = policy.stand_in(&self.context.setup.rules);
        if let Policy::Planner = policy {
            let workers = Workers::new(Some(self.workers.threads));
            return engine::choose_plainly(self, &workers, policy, actions);
        }
        let Self { context, store, workers, .. } = self;
        let cost = Self::STEP_NANOSECONDS * if let Policy::Rust(_) = policy { 20 } else { 1 };
        share(workers, store.span(0..store.games), cost, actions, &mut [], &|chunk, out, _, _| {
            choose::choose(context, chunk, policy, out)
        })
    }

    fn copy_games(&mut self, copying: &Copying, origin: Option<&mut dyn Engine>) -> Result<()> {
        self.copy(copying, engine::origin_as(origin, |_| true)?)
    }

    fn read(&mut self, range: Range<usize>) -> Result<Vec<Game>> {
        let mut board = memory::zeroed(self.store.layout.board_words())?;
        let mut span = self.store.span::<V>(0..self.store.games);
        let (rules, mut gauge) = (&self.context.setup.rules, Gauge::default());
        let mut games = memory::reserved(range.len())?;
        for index in range {
            let game = span.game(index);
            let Header { length, foods, .. } = game.header();
            // Besides the cells, a game has the first node of its set of foods.
            gauge
                .add(2 * size_of::<Cell>() * (length + foods + 12) as usize + rules.wall_bytes())?;
            games.push(game.read(rules, &mut board));
        }
        Ok(games)
    }

    fn write(&mut self, first: usize, games: &[Game]) -> Result<()> {
        let mut board = memory::zeroed(self.store.layout.board_words())?;
        let mut span = self.store.span::<V>(0..self.store.games);
        for (index, game) in (first..).zip(games) {
            span.game(index).write(&self.context.setup.rules, game, &mut board);
        }
        Ok(())
    }

    fn observe(&mut self, look: &Look, out: &mut [u8]) -> Result<()> {
        let (cost, outs) = (self.prepare(look.observation), &mut [(look.observation, out)]);
        let Self { context, store, workers, scratch, .. } = self;
        share(
            workers,
            store.span(look.range.clone()),
            cost,
            &mut [],
            outs,
            &|chunk, _, outs, skipped| {
                scratch.observe(context, chunk, look.restarts, outs, skipped)
            },
        )
    }

    fn observe_picked(
        &mut self,
        observation: Observation,
        indices: &[usize],
        restarts: bool,
        out: &mut [u8],
    ) -> Result<()> {
        self.prepare(observation);
        self.scratch.observe_picked(
            &self.context,
            &mut self.store,
            indices,
            restarts,
            &mut [(observation, out)],
        )
    }

    fn copy_bandwidth(&mut self) -> Result<f64> {
        crate::runtime::bandwidth::host_bandwidth(self.workers.threads)
    }

    fn checksum(&mut self) -> Result<u64> {
        if self.store.layout.food_words > 0 {
            return engine::checksum_plainly(self);
        }
        let (Self { context, store, workers, .. }, sum) = (self, AtomicU64::new(0));
        let cost = 4 * Self::STEP_NANOSECONDS;
        share(workers, store.span(0..store.games), cost, &mut [], &mut [], &|chunk, _, _, _| {
            sum.fetch_add(checksum::checksum(context, chunk), Ordering::Relaxed);
            Ok(())
        })?;
        Ok(sum.into_inner())
    }
}
