//! Tests that reach inside the backend, to break it on purpose.

mod dropped;
mod faults;
mod turns;
