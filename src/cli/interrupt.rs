//! Ctrl-C and its like, as a request that a command answers when it can stop cleanly.

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// `timeout` and other wrappers send one request as two signals, and the second must not kill.
const GRACE: Duration = Duration::from_millis(500);

/// The error of a command that stopped on request.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Catches the first signal; one that comes a while later ends the process at once. A hang-up
    /// is left alone, so that `nohup` works.
    pub fn catch() -> std::io::Result<Self> {
        let [requested, is_fatal] = [false; 2].map(AtomicBool::new).map(Arc::new);
        for &signal in TERM_SIGNALS {
            flag::register_conditional_default(signal, is_fatal.clone())?;
            flag::register(signal, requested.clone())?;
        }
        let interrupt = Self(requested.clone());
        std::thread::Builder::new().spawn(move || {
            while !requested.load(Ordering::Relaxed) {
                std::thread::sleep(GRACE);
            }
            std::thread::sleep(GRACE);
            is_fatal.store(true, Ordering::Relaxed);
        })?;
        Ok(interrupt)
    }

    /// As [`catch`](Self::catch), after `work` that nothing can stop and that has nothing to lose.
    /// A signal during that ends the process at once.
    pub fn catch_after(work: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<Self> {
        let is_at_work = Arc::new(AtomicBool::new(true));
        for &signal in TERM_SIGNALS {
            flag::register_conditional_shutdown(
                signal,
                super::INTERRUPTED.into(),
                is_at_work.clone(),
            )?;
        }
        work()?;
        let interrupt = Self::catch()?;
        is_at_work.store(false, Ordering::Relaxed);
        Ok(interrupt)
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        if self.is_requested() { Err(Interrupted) } else { Ok(()) }
    }
}
