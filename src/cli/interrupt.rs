//! Ctrl-C and its like, as a request that a command answers when it can stop cleanly.

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The error of a command that stopped on request.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Catches the first signal; a second one ends the process at once. A hang-up is left alone,
    /// so that `nohup` works.
    pub fn catch() -> std::io::Result<Self> {
        let requested = Arc::new(AtomicBool::new(false));
        for &signal in TERM_SIGNALS {
            flag::register_conditional_default(signal, requested.clone())?;
            flag::register(signal, requested.clone())?;
        }
        Ok(Self(requested))
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        if self.is_requested() { Err(Interrupted) } else { Ok(()) }
    }
}
