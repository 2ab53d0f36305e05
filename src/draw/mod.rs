//! Games as pictures and as frames for a terminal, in one palette.

pub mod arena;
pub mod figure;
mod palette;
pub mod picture;
pub mod scene;
pub mod terminal;
