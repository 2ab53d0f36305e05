//! Reads a file of cases or grids, or standard input for `-`.

use super::output::{bad_input, note};
use crate::formats::input;
use crate::formats::input::MAX_BYTES;
use anyhow::Result;
use std::io::IsTerminal;
use std::path::Path;

/// An error of `parse` gets the file's name.
pub fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let is_standard = path == Path::new("-");
    if is_standard && std::io::stdin().is_terminal() {
        note("Reading standard input: paste, then press Ctrl-D. Or name a file.");
    }
    let name = if is_standard { Path::new("standard input") } else { path }.display();
    parse(&input::read(path, MAX_BYTES)?).map_err(|error| bad_input(format!("{name}: {error:#}")))
}
