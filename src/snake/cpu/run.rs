//! A run: threads take turns at the chunks, and stop now and then for the caller's hooks.

use super::clock::Clock;
use super::context::Context;
use super::rollout::{Rollout, Tally};
use super::span::Span;
use crate::runtime::Result;
use crate::runtime::simd::{CHUNK, Vectors, Workers, lock};
use crate::snake::engine::Run;
use crate::snake::game::{Episode, Totals};
use crate::snake::policy::Policy;
use std::collections::VecDeque;
use std::mem::take;
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub(super) const BETWEEN_REPORTS: Duration = Duration::from_millis(20);
/// A report is due early once this many episodes wait to be logged.
const MOST_LOGGED: usize = 1 << 16;
const STEPS_PER_TURN: usize = 256;
/// Later chunks begin as earlier ones finish, so that a run takes little memory.
const BEGUN_PER_THREAD: usize = 64;

/// What the threads share.
struct WorkQueue<'a, V: Vectors> {
    later: Span<'a, V>,
    begun: VecDeque<Box<Rollout<'a, V>>>,
    totals: Totals,
    episodes: Vec<Episode>,
}

/// `nanoseconds` is a rough cost of one step of one game.
pub(super) fn run<V: Vectors>(
    context: &Context<V>,
    workers: &Workers,
    span: Span<V>,
    nanoseconds: usize,
    run: &mut Run,
) -> Result<()> {
    let Run { policy, length, restart, .. } = *run;
    let (logs, games) = (run.logs(), span.range.len());
    // Nothing tells how long episodes will be, or a closure will take.
    let steps = if length.counts_steps() { length.left(0) as usize } else { 256 };
    let each = nanoseconds * if let Policy::Rust(_) = policy { 20 } else { 1 };
    let threads = workers.wanted(games.saturating_mul(steps).saturating_mul(each));
    let threads = threads.min(games.div_ceil(V::LANES));
    let chunk = games.div_ceil(threads).next_multiple_of(V::LANES).min(CHUNK);
    let (begun, totals, episodes) = Default::default();
    let work_queue = Mutex::new(WorkQueue { later: span, begun, totals, episodes });

    let next = || {
        let mut work_queue = lock(&work_queue);
        let has_room = work_queue.begun.len() < BEGUN_PER_THREAD * threads;
        let Some(chunk) = has_room.then(|| work_queue.later.take(chunk)).flatten() else {
            return work_queue.begun.pop_front();
        };
        drop(work_queue);
        Some(Rollout::new(context, chunk, policy, length, restart))
    };
    let take_turns = |mut clock: Clock| {
        let mut tally = Tally { totals: Totals::default(), episodes: logs.then(Vec::new) };
        let mut result = Ok(());
        while result.is_ok()
            && !clock.tick(1)
            && let Some(mut rollout) = next()
        {
            for _ in 0..STEPS_PER_TURN {
                if result.is_err() || clock.is_up || rollout.is_finished() {
                    break;
                }
                result = rollout.step(context, &mut clock, &mut tally);
            }
            // The episodes go in before another thread can take the chunk, to stay in order.
            let mut work_queue = lock(&work_queue);
            work_queue
                .episodes
                .extend(tally.episodes.iter_mut().flat_map(|episodes| episodes.drain(..)));
            work_queue.begun.extend((!rollout.is_finished()).then_some(rollout));
            if work_queue.episodes.len() >= MOST_LOGGED {
                break;
            }
        }
        lock(&work_queue).totals.merge(&tally.totals);
        result
    };
    loop {
        let deadline = Instant::now() + BETWEEN_REPORTS;
        let result = workers.run(threads, &|_| take_turns(Clock::new(deadline)));
        let mut work_queue = lock(&work_queue);
        run.totals.merge(&take(&mut work_queue.totals));
        work_queue.episodes.drain(..).for_each(|episode| run.log(episode));
        result?;
        if run.is_stopped() || (work_queue.later.range.is_empty() && work_queue.begun.is_empty()) {
            return Ok(());
        }
    }
}
