//! Tests that reach inside the backend: to break it on purpose, and to read its shaders.

mod arena;
mod compilers;
mod dropped;
mod faults;
mod fxc;
mod imports;
mod translation;
mod turns;

use std::cell::Cell;

thread_local! {
    /// Text to find and to put in its place, in every shader that this thread compiles.
    static SABOTAGE: Cell<Option<(&'static str, &'static str)>> = const { Cell::new(None) };
}

pub(super) fn sabotage(source: &mut String) {
    if let Some((find, replacement)) = SABOTAGE.get() {
        *source = source.replace(find, replacement);
    }
}
