//! Grids as text: a line a row, and an empty line, a comment or a title between grids.

use super::{each_sketch, not_a_cell, number, whole};
use crate::game::{Cell, Grid};
use crate::playback::sketch::{Notes, Played, Sketch};
use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// Rows with no gap between them, and the comments above them.
#[derive(Default)]
struct Paragraph<'a> {
    comments: Vec<&'a str>,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    line: usize,
    text: &'a str,
}

pub fn parse(text: &str) -> Result<Vec<Sketch>> {
    let (mut paragraphs, mut paragraph, mut tails) = (Vec::new(), Paragraph::default(), 0);
    for (line, text) in (1..).zip(text.lines()) {
        let (text, comment) = split_comment(text);
        let filled: Vec<_> = fields(text).into_iter().filter(|field| !field.is_empty()).collect();
        if !filled.is_empty() && !is_title(&filled, paragraph.rows.is_empty()) {
            tails += filled.iter().filter(|field| number(field) == Some(1.0)).count();
            paragraph.rows.push(Row { line, text });
        } else if !paragraph.rows.is_empty() {
            paragraphs.push(std::mem::take(&mut paragraph));
        }
        paragraph.comments.extend(Some(comment).filter(|comment| comment.contains('=')));
    }
    paragraphs.extend(Some(paragraph).filter(|paragraph| !paragraph.rows.is_empty()));
    // Every game has a 1, so with only one of those the gaps are within a grid.
    if tails <= 1 && paragraphs.len() > 1 {
        let later: Vec<_> = paragraphs.drain(1..).flat_map(|paragraph| paragraph.rows).collect();
        paragraphs[0].rows.extend(later);
    }
    each_sketch(paragraphs, sketch)
}

fn sketch(mut paragraph: Paragraph) -> Result<Sketch> {
    // A table may start some columns into its sheet.
    let blanks = |row: &Row| fields(row.text).iter().take_while(|field| field.is_empty()).count();
    let mut margin = paragraph.rows.iter().map(blanks).min().unwrap_or(0);
    if is_numbered(&paragraph.rows) {
        paragraph.rows.remove(0);
        margin = 1;
    }
    let row = |(index, row): (usize, &Row)| {
        let fields = fields(row.text);
        let end = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        let cell = |(column, field): (usize, &&str)| {
            ensure!(!field.contains('['), "brackets are for JSON, which has no text before it");
            ensure!(!field.is_empty(), "row {index}, column {column} is blank: write 0 there");
            number(field).and_then(whole).ok_or_else(|| not_a_cell(index, column, field))
        };
        let cells =
            fields[..end].iter().skip(margin).enumerate().map(cell).collect::<Result<Vec<_>>>();
        cells.with_context(|| format!("line {}", row.line))
    };
    let rows = paragraph.rows.iter().enumerate().map(row).collect::<Result<Vec<_>>>()?;
    Ok(Sketch { grid: Grid::from_rows(&rows)?, notes: notes(&paragraph.comments)? })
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
fn fields(line: &str) -> Vec<&str> {
    let bare = |character: char| character == '"' || character.is_whitespace();
    match [';', '|', '\t', ','].into_iter().find(|&separator| line.trim().contains(separator)) {
        Some(separator) => line.split(separator).map(|field| field.trim_matches(bare)).collect(),
        None => line.split_whitespace().map(|field| field.trim_matches(bare)).collect(),
    }
}

/// A line, and its comment. A spreadsheet's `#DIV/0!` or `#N/A` is a cell, and not a comment.
fn split_comment(line: &str) -> (&str, &str) {
    let is_error = |rest: &str| {
        let after = rest.trim_start_matches(|character: char| character.is_ascii_uppercase());
        after.len() < rest.len() && after.starts_with(['/', '!', '?'])
    };
    line.split_once('#').filter(|(_, rest)| !is_error(rest)).unwrap_or((line, ""))
}

/// Whether a line is words, and not a row with a slip in it such as `0 O 1`.
fn is_title(fields: &[&str], is_above_rows: bool) -> bool {
    let letters = |field: &&str| field.chars().filter(|c| c.is_alphabetic()).count();
    let others = fields.iter().copied().filter(|field| number(field).is_none());
    let (words, longest) = (others.clone().count(), others.map(|field| letters(&field)).max());
    let names_columns = words == fields.len() && fields.windows(2).all(|two| two[0] != two[1]);
    match longest {
        Some(3..) => 2 * words >= fields.len(),
        Some(1..) => is_above_rows && names_columns && words > 1,
        _ => false,
    }
}

/// Reads the `name=value` words that `step` prints above a grid.
fn notes(comments: &[&str]) -> Result<Notes> {
    let words = comments.iter().flat_map(|comment| comment.split_whitespace());
    let entry = |(name, value): (&str, &str)| {
        let value = value.trim_end_matches([',', ';', '"']).to_lowercase();
        (name.into(), serde_json::from_str(&value).unwrap_or(Value::String(value)))
    };
    Notes::from_entries(words.filter_map(|word| word.split_once('=')).map(entry))
}

/// The grid, under a comment that NumPy's `loadtxt` passes over and [`parse`] reads.
pub fn write(Played { grid, score, notes }: &Played) -> String {
    let mut words = vec![format!("status={} score={score}", notes.status)];
    words.extend(notes.heading.map(|heading| format!("heading={heading}")));
    words.extend(notes.owes_growth.then(|| "owes_growth=true".into()));
    let is_hidden =
        |cell: &&Cell| grid.cells()[(cell.row * grid.width() + cell.column) as usize] > 0;
    let hidden = notes.food.iter().find(is_hidden);
    words.extend(hidden.map(|cell| format!("food=[[{},{}]]", cell.row, cell.column)));
    format!("# {}\n{grid}", words.join(" "))
}
