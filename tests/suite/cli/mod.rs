//! The `viperpit` command.

mod arena;
mod command;
#[cfg(unix)]
mod files;
mod judge;
mod levels;
#[cfg(target_os = "linux")]
mod limits;
mod machine;
mod run;
#[cfg(unix)]
mod run_faults;
mod step;
#[cfg(unix)]
mod terminal;
mod watch;
