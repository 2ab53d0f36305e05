//! Grids as people bring them: JSON, `.npy` or text.

mod json;
mod npy;
mod text;

pub use text::write;

use super::input::{excerpt, plain};
use crate::playback::sketch::{Notes, Sketch};
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

pub fn parse(bytes: &[u8]) -> Result<Vec<Sketch>> {
    ensure!(
        !bytes.starts_with(b"PK\x03\x04"),
        "this is a zip archive, such as .npz or .xlsx: save the grid as .npy or .csv"
    );
    let sketches = if bytes.starts_with(npy::MAGIC) {
        npy::parse(bytes)?
    } else {
        let text = plain(bytes);
        let is_json = text.trim_start().starts_with(['[', '{']);
        if is_json { json::parse(&text)? } else { text::parse(&text)? }
    };
    ensure!(!sketches.is_empty(), "there is no grid: give rows of numbers, such as `0 1 2 -1`");
    Ok(sketches)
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

/// Reads each of a file's grids, and names the one at fault if there are several.
fn each_sketch<T>(items: Vec<T>, read: impl Fn(T) -> Result<Sketch>) -> Result<Vec<Sketch>> {
    let several = items.len() > 1;
    let sketch = |(index, item)| match read(item) {
        Err(error) if several => bail!("grid {index}: {error:#}"),
        result => result,
    };
    items.into_iter().enumerate().map(sketch).collect()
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
