//! Where games are played, and the choice of that.

use super::gpu::hardware_is_available;
use super::named::named_option;
use super::{Error, Result, Tuning, require};

/// The `cpu` backend steps this many games in about the time of one round trip to a device.
/// docs/performance.md has the measurement.
const GAMES_FOR_A_GPU: usize = 1 << 16;

named_option! {
    /// What plays the games. All backends give the same results, bit for bit.
    Backend {
        /// `gpu` if there is a hardware adapter and the batch is large enough to gain from it and fits
        /// on it, or if an adapter was named; otherwise `cpu`.
        Auto,
        /// Compute shaders, one lane a game, on a hardware or software adapter.
        Gpu,
        /// Native code on vector lanes and all cores. It needs no driver.
        Cpu,
        /// The specification as plain code, one game at a time.
        Reference,
    }
}

/// The settings that change no game.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub backend: Backend,
    pub adapter: Option<String>,
    pub tuning: Tuning,
}

impl Place {
    pub fn on(backend: Backend) -> Self {
        Self { backend, adapter: None, tuning: Tuning::default() }
    }

    /// Settles the backend for so many games, and has `make` make an engine on it.
    pub fn engine<E>(
        &self,
        games: usize,
        make: impl Fn(Backend) -> Result<E>,
    ) -> Result<(Backend, E)> {
        let on = |backend| Ok((backend, make(backend)?));
        self.tuning.validate()?;
        match self.backend {
            Backend::Auto | Backend::Gpu if self.adapter.is_some() => on(Backend::Gpu),
            Backend::Auto if games >= GAMES_FOR_A_GPU && hardware_is_available()? => {
                match on(Backend::Gpu) {
                    Err(Error::Memory(_)) => on(Backend::Cpu),
                    made => made,
                }
            }
            Backend::Auto => on(Backend::Cpu),
            named => {
                require!(
                    self.adapter.is_none(),
                    "the {named} backend uses no adapter: leave the adapter out, or use the gpu backend"
                );
                on(named)
            }
        }
    }
}
