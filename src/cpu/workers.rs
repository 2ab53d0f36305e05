//! Shares a span's work between threads, when there is enough of it to be worth waking them.

use super::lanes::LANES;
use super::span::Span;
use crate::error::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, Mutex, PoisonError};

/// Waking the pool takes tens of microseconds, so a task should take at least this many
/// nanoseconds.
const TASK_NANOSECONDS: usize = 30_000;
const TASKS_PER_THREAD: usize = 4;

pub(super) struct Workers {
    pub threads: usize,
}

/// Work on a span, and on that span's part of a slice that has `stride` items for each game.
pub(super) trait Task<T, R>: Fn(Span, &mut [T]) -> R + Sync {}
impl<T, R, F: Fn(Span, &mut [T]) -> R + Sync> Task<T, R> for F {}

/// A result that can be put together from those of two neighbouring spans.
pub(super) trait Join: Send {
    fn join(self, later: Self) -> Self;
}

impl Join for () {
    fn join(self, (): Self) {}
}

impl Join for std::num::Wrapping<u64> {
    fn join(self, later: Self) -> Self {
        self + later
    }
}

impl Workers {
    pub fn new(threads: Option<usize>) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self { threads: threads.unwrap_or_else(cores) }
    }

    /// Runs `task` over `span`. `nanoseconds` is a rough cost for one game.
    pub fn share<T: Send, R: Join>(
        &self,
        span: Span,
        nanoseconds: usize,
        out: &mut [T],
        task: impl Task<T, R>,
    ) -> Result<R> {
        let games = span.range.len();
        let smallest = (TASK_NANOSECONDS / nanoseconds.max(1)).max(LANES);
        if self.threads == 1 || games < 2 * smallest {
            return Ok(task(span, out));
        }
        let grain = smallest.max(games / (self.threads * TASKS_PER_THREAD));
        Ok(self.pool()?.install(|| halve(span, grain, out, &task)))
    }

    /// Batches share pools. A forked child has none of its parent's threads, so it gets its own.
    fn pool(&self) -> Result<Arc<ThreadPool>> {
        static POOLS: Mutex<Vec<(u32, Arc<ThreadPool>)>> = Mutex::new(Vec::new());
        let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
        let process = std::process::id();
        let known = pools
            .iter()
            .find(|(owner, pool)| *owner == process && pool.current_num_threads() == self.threads);
        if let Some((_, pool)) = known {
            return Ok(pool.clone());
        }
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(|error| {
            Error::Memory(format!("cannot start {} threads ({error}): use fewer", self.threads))
        })?;
        pools.push((process, Arc::new(pool)));
        Ok(pools[pools.len() - 1].1.clone())
    }
}

fn halve<T: Send, R: Join>(span: Span, grain: usize, out: &mut [T], task: &impl Task<T, R>) -> R {
    let (start, games) = (span.range.start, span.range.len());
    if games < 2 * grain {
        return task(span, out);
    }
    let middle = (start + games / 2) / LANES * LANES;
    let outs = out.split_at_mut(out.len() / games * (middle - start));
    let spans = span.split(middle);
    let (earlier, later) =
        rayon::join(|| halve(spans.0, grain, outs.0, task), || halve(spans.1, grain, outs.1, task));
    earlier.join(later)
}
