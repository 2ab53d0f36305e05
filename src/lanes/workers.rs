//! Shares work between threads, when there is enough of it to be worth waking them.

use super::LANES;
use crate::error::{Error, Result};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, Mutex, PoisonError};

/// Waking the pool takes tens of microseconds, so a task should take at least this many
/// nanoseconds.
const TASK_NANOSECONDS: usize = 30_000;
const TASKS_PER_THREAD: usize = 4;

pub(crate) struct Workers {
    pub threads: usize,
}

impl Workers {
    pub fn new(threads: Option<usize>) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self { threads: threads.unwrap_or_else(cores) }
    }

    /// The games in a task, if they are worth sharing. `nanoseconds` is a rough cost for one.
    pub fn grain(&self, games: usize, nanoseconds: usize) -> Option<usize> {
        let smallest = (TASK_NANOSECONDS / nanoseconds.max(1)).max(LANES);
        let grain = smallest.max(games / (self.threads * TASKS_PER_THREAD));
        (self.threads > 1 && games >= 2 * smallest).then(|| grain.next_multiple_of(LANES))
    }

    pub fn map<T: Send, R: Send>(
        &self,
        tasks: Vec<T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Result<Vec<R>> {
        Ok(self.pool()?.install(|| tasks.into_par_iter().map(&work).collect()))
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
