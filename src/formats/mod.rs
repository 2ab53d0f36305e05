//! The files that viperpit reads and writes. `docs/formats.md` describes them.

pub(crate) mod out_file;
pub(crate) mod snapshot;

#[cfg(feature = "cli")]
pub(crate) mod cases;
#[cfg(feature = "cli")]
pub(crate) mod episode_log;
#[cfg(feature = "cli")]
pub(crate) mod grids;
#[cfg(feature = "cli")]
pub(crate) mod input;
#[cfg(feature = "cli")]
pub(crate) mod recording;
#[cfg(feature = "cli")]
pub(crate) mod records;
#[cfg(feature = "cli")]
pub(crate) mod request;
#[cfg(feature = "cli")]
mod scanner;
#[cfg(all(test, feature = "cli"))]
mod tests;
