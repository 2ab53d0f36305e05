//! The integration tests, in one program so that they link once.

mod boards;
#[cfg(feature = "cli")]
mod command;
mod grids;
#[cfg(feature = "cli")]
mod judge;
mod leetcode;
#[cfg(feature = "cli")]
mod run;
#[cfg(all(feature = "cli", unix))]
mod run_faults;
mod snapshots;
mod solver;
#[cfg(feature = "cli")]
mod step;
#[cfg(all(feature = "cli", unix))]
mod terminal;
#[cfg(feature = "cli")]
mod watch;
