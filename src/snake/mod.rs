//! Snake: one snake on a board. Each module imports only from those before it.

// What a game is, its specification as code, and the strategies that play it.
pub(crate) mod game;
mod slots;

pub(crate) mod reference;

pub(crate) mod policy;

// What the engines have in common, and the engines.
pub(crate) mod engine;
mod packed;

mod cpu;
pub(crate) mod gpu;

// The handle that users hold, and what is built on it.
pub(crate) mod batch;
pub(crate) mod env;
pub(crate) mod leetcode;
pub(crate) mod verify;
