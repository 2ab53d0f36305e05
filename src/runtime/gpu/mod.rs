//! What the `gpu` backend of any game is built from.

mod commands;
mod device;
mod dispatch;
mod pace;
mod params;
mod shared_table;
mod staging;
pub(crate) mod wgsl;

pub(crate) use commands::Commands;
pub use device::*;
pub(crate) use dispatch::{COUNTERS, Dispatch, REPORT_BYTES, Report, SUMS, TABLES_AT, parts};
pub(crate) use pace::Pace;
pub(crate) use params::{Common, Params, params};
#[cfg(test)]
pub(crate) use shared_table::validate_actions;
pub(crate) use shared_table::{LearnerSpec, SharedTable, SharedTensors};
pub(crate) use staging::{FillParams, Staging, column};
pub(crate) use wgsl::{FUEL, Text};
