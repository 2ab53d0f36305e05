//! Times a plain copy, as the yardstick for a step that is bound by memory.

use crate::error::{Error, Result};
use crate::memory;
use std::time::{Duration, Instant};

/// Large enough to leave any cache behind.
pub(crate) const COPIED_BYTES: usize = 256 << 20;

/// The best of several rounds, counting reads and writes. Each round copies `bytes` that end in
/// the mark it is given, and returns its time and the mark that arrived.
pub(crate) fn best_bandwidth(
    bytes: usize,
    mut round: impl FnMut(u32) -> Result<(Duration, u32)>,
) -> Result<f64> {
    (1..=4).try_fold(0.0, |best: f64, mark| match round(mark)? {
        (took, arrived) if arrived == mark => Ok(best.max(2.0 * bytes as f64 / took.as_secs_f64())),
        _ => Err(Error::Device("a plain copy gave a wrong result: try another adapter".into())),
    })
}

pub(crate) fn host_bandwidth(threads: usize) -> Result<f64> {
    memory::check(2, COPIED_BYTES)?;
    let words = COPIED_BYTES / size_of::<u32>();
    let (mut from, mut to) = (memory::zeroed(words)?, memory::zeroed(words)?);
    // Pages that were never written are all one page.
    from.fill(1);
    best_bandwidth(COPIED_BYTES, |mark| {
        from[words - 1] = mark;
        let (share, started) = (words.div_ceil(threads), Instant::now());
        std::thread::scope(|scope| {
            for (to, from) in to.chunks_mut(share).zip(from.chunks(share)) {
                scope.spawn(|| to.copy_from_slice(from));
            }
        });
        Ok((started.elapsed(), to[words - 1]))
    })
}
