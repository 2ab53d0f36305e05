//! Reads the files that people bring: LeetCode cases and grids. `docs/formats.md` describes them.

mod cases;
mod grid_json;
mod grid_npy;
mod grid_text;
#[cfg(test)]
mod tests;

pub use cases::Case;

use super::flags::read_input;
use super::output::bad_input;
use crate::game::{Cell, Direction, Grid};
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::io::IsTerminal;
use std::path::Path;

const MAX_BYTES: u64 = 64 << 20;

/// A grid from a file, and what the file says beside it.
#[derive(Debug, PartialEq)]
pub struct Board {
    pub grid: Grid,
    pub notes: Notes,
}

/// What a grid cannot show. `step` prints it, and reads it again.
#[derive(Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Notes {
    pub status: Standing,
    pub heading: Option<Direction>,
    pub owes_growth: bool,
    pub food: Vec<Cell>,
}

/// A game's status, with one word for both deaths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Standing {
    #[default]
    Alive,
    Dead,
    Won,
    Truncated,
}

/// The LeetCode cases in a file, or on standard input for `-`.
pub fn cases(path: &Path) -> Result<Vec<Case>> {
    read(path, |bytes| cases::parse(&text(bytes)))
}

/// The grids in a file, or on standard input for `-`.
pub fn boards(path: &Path) -> Result<Vec<Board>> {
    read(path, parse_boards)
}

/// The file's name, for a message.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

fn read<T>(path: &Path, parse: impl Fn(&[u8]) -> Result<T>) -> Result<T> {
    if path == Path::new("-") && std::io::stdin().is_terminal() {
        super::output::note("Reading standard input: paste, then press Ctrl-D. Or name a file.");
    }
    parse(&read_input(path, MAX_BYTES)?)
        .map_err(|error| bad_input(format!("{}: {error:#}", name(path))))
}

fn parse_boards(bytes: &[u8]) -> Result<Vec<Board>> {
    ensure!(
        !bytes.starts_with(b"PK\x03\x04"),
        "this is a zip archive, such as .npz or .xlsx: save the grid as .npy or .csv"
    );
    let boards = if bytes.starts_with(grid_npy::MAGIC) {
        grid_npy::parse(bytes)?
    } else {
        let text = text(bytes);
        let is_json = text.trim_start().starts_with(['[', '{']);
        if is_json { grid_json::parse(&text)? } else { grid_text::parse(&text)? }
    };
    ensure!(!boards.is_empty(), "there is no grid: give rows of numbers, such as `0 1 2 -1`");
    Ok(boards)
}

/// Text with plain line ends, and without the typography and markup that pages and editors add.
fn text(bytes: &[u8]) -> String {
    let plain = |character| match character {
        '\r' => '\n',
        '\u{a0}' | '\u{200b}' | '\u{feff}' => ' ',
        '\'' | '‘' | '’' | '“' | '”' => '"',
        '−' | '–' => '-',
        other => other,
    };
    let text: String =
        encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").chars().map(plain).collect();
    let is_markup = |line: &str| ["```", "//"].iter().any(|mark| line.trim().starts_with(mark));
    text.split_inclusive('\n').map(|line| if is_markup(line) { "\n" } else { line }).collect()
}

/// A cell's value. NumPy and spreadsheets write whole numbers as floats.
fn whole(number: f64) -> Option<i32> {
    (f64::from(number as i32) == number).then_some(number as i32)
}

fn not_a_cell(row: usize, column: usize, value: impl std::fmt::Display) -> anyhow::Error {
    anyhow::anyhow!(
        "row {row}, column {column} is `{}`: use 0 for empty, -1 for food and 1 to N for the body",
        excerpt(value)
    )
}

/// The start of something that was in a file, fit to show in a message.
fn excerpt(value: impl std::fmt::Display) -> String {
    format!("{:.40}", value.to_string()).replace(char::is_control, "?")
}

/// Reads each of a file's grids, and names the one at fault if there are several.
fn each_board<T>(items: Vec<T>, read: impl Fn(T) -> Result<Board>) -> Result<Vec<Board>> {
    let several = items.len() > 1;
    let board = |(index, item)| match read(item) {
        Err(error) if several => bail!("grid {index}: {error:#}"),
        result => result,
    };
    items.into_iter().enumerate().map(board).collect()
}

impl Notes {
    /// Reads the entries of an object, in any letter case. Others, and nulls, are passed over.
    fn from_entries(entries: impl IntoIterator<Item = (String, Value)>) -> Result<Self> {
        let plain = |(name, value): (String, Value)| match value {
            Value::Null => None,
            Value::String(word) => Some((name.to_lowercase(), word.trim().to_lowercase().into())),
            other => Some((name.to_lowercase(), other)),
        };
        serde_json::from_value(Value::Object(entries.into_iter().filter_map(plain).collect()))
            .context("its status, heading, owes_growth or food is wrong")
    }
}

/// A number in text, with a decimal point or a decimal comma.
fn number(text: &str) -> Option<f64> {
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok()
}
