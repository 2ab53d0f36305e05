//! Shares work between the caller's thread and others, when there is enough to be worth waking them.

use crate::runtime::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Waking a thread takes tens of microseconds, so each should get this many nanoseconds of work.
const NANOSECONDS_PER_THREAD: usize = 25_000;
/// How long the caller waits awake for the others to finish, since it too is slow to wake.
const PATIENCE: Duration = Duration::from_micros(200);

/// A panic reaches the caller by itself, so a poisoned lock need not raise a second one.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Workers {
    pub threads: usize,
}

impl Workers {
    pub fn new(threads: Option<usize>) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self { threads: threads.unwrap_or_else(cores) }
    }

    /// The threads that work of roughly this length is worth.
    #[inline]
    pub fn wanted(&self, nanoseconds: usize) -> usize {
        (nanoseconds / NANOSECONDS_PER_THREAD).clamp(1, self.threads)
    }

    /// Runs `work` on so many threads at once, which it is told by number. It should take its tasks from a queue.
    pub fn run(&self, threads: usize, work: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()> {
        if threads == 1 {
            return work(0);
        }
        let (busy, result) = (AtomicUsize::new(threads), Mutex::new(Ok(())));
        let take_part = |thread| {
            if let Err(error) = work(thread) {
                *lock(&result) = Err(error);
            }
            busy.fetch_sub(1, Ordering::Relaxed);
        };
        self.pool()?.in_place_scope(|scope| {
            (1..threads).for_each(|thread| scope.spawn(move |_| take_part(thread)));
            take_part(0);
            let done = Instant::now();
            while busy.load(Ordering::Relaxed) > 0 && done.elapsed() < PATIENCE {
                std::thread::yield_now();
            }
        });
        result.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Batches share pools. A forked child has none of its parent's threads, so it gets its own.
    fn pool(&self) -> Result<Arc<ThreadPool>> {
        static POOLS: Mutex<Vec<(u32, Arc<ThreadPool>)>> = Mutex::new(Vec::new());
        let (mut pools, process, helpers) = (lock(&POOLS), std::process::id(), self.threads - 1);
        let known = pools
            .iter()
            .find(|(owner, pool)| *owner == process && pool.current_num_threads() == helpers);
        if let Some((_, pool)) = known {
            return Ok(pool.clone());
        }
        let pool = ThreadPoolBuilder::new().num_threads(helpers).build().map_err(|error| {
            Error::Memory(format!("cannot start {} threads ({error}): use fewer", self.threads))
        })?;
        pools.push((process, Arc::new(pool)));
        Ok(pools[pools.len() - 1].1.clone())
    }
}
