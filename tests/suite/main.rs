//! The integration tests, in one program so that they link once.

#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
mod run;
#[cfg(all(feature = "cli", unix))]
mod run_faults;
#[cfg(all(feature = "cli", unix))]
mod terminal;
#[cfg(feature = "cli")]
mod watch;
