//! Games in the terminal.

mod screen;
mod viewer;

pub use screen::{Input, Screen, require_window, window};
pub use viewer::view;
