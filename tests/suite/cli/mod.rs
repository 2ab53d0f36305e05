//! The `viperpit` command.

mod command;
mod judge;
mod machine;
mod run;
#[cfg(unix)]
mod run_faults;
mod step;
#[cfg(unix)]
mod terminal;
mod watch;
