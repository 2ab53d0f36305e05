//! Grids as JSON: a list of rows, an object with a `grid`, or a list or a stream of either.

use super::{each_sketch, not_a_cell, number, whole};
use crate::game::Grid;
use crate::playback::sketch::{Notes, Sketch};
use anyhow::{Context, Result};
use serde_json::Value;

pub fn parse(text: &str) -> Result<Vec<Sketch>> {
    let mut items = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        match value.context("this is not valid JSON (from Python, use `json.dumps(a.tolist())`)")? {
            Value::Array(stack) if stack.first().is_none_or(is_sketch) => items.extend(stack),
            single => items.push(single),
        }
    }
    each_sketch(items, sketch)
}

fn is_sketch(value: &Value) -> bool {
    value.is_object() || value[0].is_array()
}

fn sketch(value: Value) -> Result<Sketch> {
    let grid = grid(value.get("grid").unwrap_or(&value))?;
    let Value::Object(entries) = value else { return Ok(Sketch { grid, notes: Notes::default() }) };
    Ok(Sketch { grid, notes: Notes::from_entries(entries)? })
}

fn grid(rows: &Value) -> Result<Grid> {
    const SHAPE: &str = r#"give rows, as in [[1,2],[0,-1]] or {"grid":[[1,2],[0,-1]]}"#;
    let row = |(row, cells): (usize, &Value)| {
        let cells = cells.as_array().with_context(|| format!("row {row} is no list: {SHAPE}"))?;
        let cell = |(column, value): (usize, &Value)| {
            let number = value.as_f64().or_else(|| number(value.as_str()?));
            number.and_then(whole).ok_or_else(|| not_a_cell(row, column, value))
        };
        cells.iter().enumerate().map(cell).collect()
    };
    let rows = rows.as_array().with_context(|| format!("there is no grid: {SHAPE}"))?;
    Ok(Grid::from_rows(&rows.iter().enumerate().map(row).collect::<Result<Vec<Vec<_>>>>()?)?)
}
