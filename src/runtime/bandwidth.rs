//! Times a plain copy, as the yardstick for a step that is bound by memory.

use crate::runtime::{Error, Result, memory};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Large enough to leave any cache behind.
pub(crate) const COPIED_BYTES: usize = 256 << 20;

/// A fast card makes one copy in a fifth of a millisecond, which is too short to time.
const ROUND: Duration = Duration::from_millis(40);

/// The best of several rounds, counting reads and writes. A round is told how many times to copy
/// `bytes` and the mark to end them with, and returns its time and the mark that arrived.
pub(crate) fn best_bandwidth(
    bytes: usize,
    mut round: impl FnMut(usize, u32) -> Result<(Duration, u32)>,
) -> Result<f64> {
    let (mut copies, mut best) = (1, 0.0f64);
    for mark in 1..=6 {
        let (took, arrived) = round(copies, mark)?;
        if arrived != mark {
            return Err(Error::Device(
                "a plain copy gave a wrong result: try another adapter".into(),
            ));
        }
        best = best.max(2.0 * (copies * bytes) as f64 / took.as_secs_f64());
        copies = (copies as f64 * ROUND.div_duration_f64(took).min(32.0)).ceil() as usize;
    }
    Ok(best)
}

pub(crate) fn host_bandwidth(threads: usize) -> Result<f64> {
    memory::check(2, COPIED_BYTES)?;
    let words = COPIED_BYTES / size_of::<u32>();
    let (mut from, mut to) = (memory::zeroed(words)?, memory::zeroed(words)?);
    // Pages that were never written are all one page.
    from.fill(1);
    best_bandwidth(COPIED_BYTES, |copies, mark| {
        from[words - 1] = mark;
        let (share, started) = (words.div_ceil(threads), Instant::now());
        std::thread::scope(|scope| {
            for (to, from) in to.chunks_mut(share).zip(from.chunks(share)) {
                scope.spawn(move || {
                    (0..copies).for_each(|_| black_box(&mut *to).copy_from_slice(from))
                });
            }
        });
        Ok((started.elapsed(), to[words - 1]))
    })
}
