//! Plays the same batch on a backend and on the reference.

pub(crate) mod cases;
mod lockstep;

pub(crate) use lockstep::compare;
