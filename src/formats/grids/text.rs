//! Grids as text: a line a row, and an empty line, a comment or a title between grids.

use super::{Pile, check_rows, not_a_cell};
use crate::formats::input::{excerpt, number, whole};
use crate::game::Grid;
use crate::playback::sketch::{Notes, Sketch};
use anyhow::{Context, Result, bail, ensure};
use std::mem::take;

/// More than a spreadsheet has columns.
const MAX_FIELDS: usize = 20_000;

struct Row<'a> {
    line: usize,
    text: &'a str,
}

pub fn parse(text: &str, pile: &mut Pile) -> Result<()> {
    let lines = || text.lines().map(split_comment);
    // Every game has a 1, so with only one of those all rows are one grid.
    let cells = lines().flat_map(|(text, _)| cells_of(text, false));
    let has_one_tail = cells.filter(|cell| number(cell) == Some(1.0)).nth(1).is_none();
    // A level need not have one, so levels are one grid only if no row follows another directly.
    let is_row = || lines().map(|(text, _)| !cells_of(text, false).is_empty());
    let is_double_spaced = || is_row().zip(is_row().skip(1)).all(|pair| pair != (true, true));
    let is_one_grid = has_one_tail && (!pile.has_levels || is_double_spaced());

    let (mut rows, mut notes) = (Vec::new(), Notes::default());
    // A line after the rows so far that is neither empty nor a row.
    let mut stray: Option<Row> = None;
    for (line, (text, comment)) in (1..).zip(lines()) {
        if !cells_of(text, rows.is_empty()).is_empty() {
            if let Some(Row { line, text }) = stray {
                bail!(
                    "line {line}: row {} is `{}`: write 0 in each empty cell, or remove the line",
                    rows.len(),
                    excerpt(text)
                );
            }
            check_rows(rows.len())?;
            rows.push(Row { line, text });
            notes.read_comment(comment).with_context(|| format!("line {line}"))?;
            continue;
        }
        if !rows.is_empty() && !is_one_grid {
            pile.add(sketch(&take(&mut rows), take(&mut notes)))?;
        }
        if rows.is_empty() {
            notes.read_comment(comment).with_context(|| format!("line {line}"))?;
        } else if !text.trim_matches(' ').is_empty() {
            stray.get_or_insert(Row { line, text });
        }
    }
    if rows.is_empty() { Ok(()) } else { pile.add(sketch(&rows, notes)) }
}

/// The fields of a line that are not blank. A title has none.
fn cells_of(line: &str, is_above_rows: bool) -> Vec<&str> {
    let mut filled = fields(line);
    filled.retain(|field| !field.is_empty());
    if is_title(&filled, is_above_rows) { Vec::new() } else { filled }
}

fn sketch(rows: &[Row], notes: Notes) -> Result<Sketch> {
    // A table may start some columns into its sheet.
    let blanks = |row: &Row| fields(row.text).iter().take_while(|field| field.is_empty()).count();
    let (rows, margin) = match is_numbered(rows) {
        true => (&rows[1..], 1),
        false => (rows, rows.iter().map(blanks).min().unwrap_or(0)),
    };
    let cells = |index: usize, row: &Row| {
        let fields = fields(row.text);
        ensure!(fields.len() <= MAX_FIELDS, "row {index} has more than {MAX_FIELDS} cells");
        let end = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        let cell = |(column, field): (usize, &&str)| {
            whole(field).ok_or_else(|| not_a_cell(index, column, field))
        };
        fields[..end].iter().skip(margin).enumerate().map(cell).collect::<Result<Vec<_>>>()
    };
    let row = |(index, row): (usize, &Row)| {
        cells(index, row).with_context(|| format!("line {}", row.line))
    };
    let rows = rows.iter().enumerate().map(row).collect::<Result<Vec<_>>>()?;
    Ok(Sketch { grid: Grid::from_rows(&rows)?, notes })
}

/// Whether a blank corner is followed by column and row numbers from 0, as pandas writes them.
fn is_numbered(rows: &[Row]) -> bool {
    let counts = |labels: &[&str]| (0..).zip(labels).all(|(n, label)| label.parse() == Ok(n));
    let top = fields(rows[0].text);
    let left: Vec<_> = rows[1..].iter().map(|row| fields(row.text)[0]).collect();
    top[0].is_empty() && !left.is_empty() && counts(&top[1..]) && counts(&left)
}

/// Splits a line at the first kind of separator that it has. Commas come last, since beside
/// semicolons or tabs they are decimal commas.
fn fields<'a>(line: &'a str) -> Vec<&'a str> {
    let bare =
        |field: &'a str| field.trim_matches(|next: char| next == '"' || next.is_whitespace());
    match [';', '|', '\t', ','].into_iter().find(|&separator| line.trim().contains(separator)) {
        Some(separator) => line.split(separator).take(MAX_FIELDS + 1).map(bare).collect(),
        None => line.split_whitespace().take(MAX_FIELDS + 1).map(bare).collect(),
    }
}

/// A line, and its comment. A spreadsheet's `#DIV/0!` or `#N/A` is a cell, and not a comment.
pub fn split_comment(line: &str) -> (&str, &str) {
    let is_error = |rest: &str| {
        let after = rest.trim_start_matches(|character: char| character.is_ascii_uppercase());
        after.len() < rest.len() && after.starts_with(['/', '!', '?'])
    };
    line.split_once('#').filter(|(_, rest)| !is_error(rest)).unwrap_or((line, ""))
}

/// Whether a line is words, and not a row with a slip in it such as `0 O 1`, or with gaps such as
/// `None None 0`.
fn is_title(fields: &[&str], is_above_rows: bool) -> bool {
    let words: Vec<_> = fields.iter().filter(|field| number(field).is_none()).collect();
    let is_filler = words.len() > 1 && words.iter().all(|word| *word == words[0]);
    let names_columns =
        words.len() == fields.len() && fields.windows(2).all(|two| two[0] != two[1]);
    match words.iter().map(|word| word.chars().filter(|c| c.is_alphabetic()).count()).max() {
        Some(3..) => 2 * words.len() >= fields.len() && !is_filler,
        Some(1..) => is_above_rows && names_columns && words.len() > 1,
        _ => false,
    }
}
