//! The files that viperpit reads and writes.

pub(crate) mod snapshot;
