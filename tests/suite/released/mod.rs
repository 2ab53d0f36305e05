//! What version 1.0.0 promised. These tests may grow, and no line of them may change.

mod games;
mod items;
mod methods;
mod traits;
