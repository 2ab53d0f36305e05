//! The `viperpit` command.

mod arena;
mod command;
#[cfg(unix)]
mod files;
mod judge;
#[cfg(target_os = "linux")]
mod levels;
mod limits;
mod machine;
mod released;
mod run;
#[cfg(unix)]
mod run_faults;
mod step;
#[cfg(unix)]
mod terminal;
mod watch;
