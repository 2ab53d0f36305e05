//! Games in the terminal.

mod board;
mod screen;
mod viewer;
mod wall;

pub use screen::{Input, Screen, Window};
pub use viewer::view;
pub use wall::Wall;
