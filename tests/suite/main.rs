//! The integration tests, in one program so that they link once.

mod arena;
mod batch;
mod boards;
mod choose;
mod copies;
mod cpu;
mod env;
mod evaluate;
mod grids;
mod layers;
mod leetcode;
mod levels;
mod observations;
mod own_policy;
mod own_policy_limits;
mod parity;
mod planner;
mod policies;
mod randomness;
mod resources;
mod rules;
mod seeds;
mod snapshots;
mod solver;
mod tensors;

#[cfg(feature = "cli")]
mod cli;
