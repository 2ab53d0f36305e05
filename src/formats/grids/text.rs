//! Grids as text: a line a row, and an empty line, a comment or a title between grids.

use super::{Pile, check_rows, not_a_cell};
use crate::formats::input::{excerpt, number, whole};
use crate::playback::sketch::{Notes, Sketch};
use crate::snake::game::Grid;
use anyhow::{Context, Result, bail, ensure};
use std::mem::take;

/// More than a spreadsheet has columns.
const MAX_FIELDS: usize = 20_000;

/// Commas come last, since beside semicolons or tabs they are decimal commas.
pub const SEPARATORS: [char; 4] = [';', '|', '\t', ','];

struct Row<'a> {
    line: usize,
    text: &'a str,
}

pub fn parse(text: &str, pile: &mut Pile) -> Result<()> {
    let width = text.lines().map(|line| cells_of(split_comment(line).0, false).len()).max();
    let lines = || text.lines().map(|line| split_row(line, width.unwrap_or(0)));
    let (spacing, has_levels) = (spacing(text, pile.has_levels), pile.has_levels);

    let (mut rows, mut notes) = (Vec::<Row>::new(), Notes::default());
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
        if rows.last().is_some_and(|last| line - last.line > spacing) {
            pile.add(sketch(&take(&mut rows), take(&mut notes), has_levels))?;
            stray = None;
        }
        if rows.is_empty() {
            notes.read_comment(comment).with_context(|| format!("line {line}"))?;
        } else if !text.trim_matches(' ').is_empty() {
            stray.get_or_insert(Row { line, text });
        }
    }
    if rows.is_empty() { Ok(()) } else { pile.add(sketch(&rows, notes, has_levels)) }
}

/// The most lines that lie between two rows of one grid.
fn spacing(text: &str, has_levels: bool) -> usize {
    let rows = || {
        let lines = text.lines().map(|line| cells_of(split_comment(line).0, false));
        lines.enumerate().filter(|(_, cells)| !cells.is_empty())
    };
    let tails =
        rows().flat_map(|(_, cells)| cells).filter(|cell| number(cell) == Some(1.0)).count();
    // Every game has a 1, which a level need not have.
    if tails <= 1 && !has_levels {
        return usize::MAX;
    }
    // In a file that is double-spaced, only a wider gap ends a grid.
    let gaps = rows().zip(rows().skip(1)).map(|((above, _), (below, _))| below - above - 1);
    if tails >= rows().count() { 0 } else { gaps.min().unwrap_or(0) }
}

pub fn has_numbers(line: &str) -> bool {
    let is_remark = line.starts_with("; ");
    !is_remark && cells_of(split_comment(line).0, false).iter().any(|cell| number(cell).is_some())
}

/// As [`split_comment`], but a `#` that could be a wall among `width` cells stays in its row.
fn split_row(line: &str, width: usize) -> (&str, &str) {
    let (text, comment) = split_comment(line);
    let mut cells = fields(line);
    cells.retain(|cell| !cell.is_empty());
    let has_only_cells = cells.iter().all(|&cell| cell == "#" || number(cell).is_some());
    let is_row = !cells_of(text, false).is_empty() || (cells.len() == width && width > 1);
    if has_only_cells && is_row { (line, "") } else { (text, comment) }
}

/// The fields of a line that are not blank. A title has none.
fn cells_of(line: &str, is_above_rows: bool) -> Vec<&str> {
    let mut filled = fields(line);
    filled.retain(|field| !field.is_empty());
    if is_title(&filled, is_above_rows) { Vec::new() } else { filled }
}

fn sketch(rows: &[Row], notes: Notes, is_level: bool) -> Result<Sketch> {
    // A table may start some columns into its sheet.
    let blanks = |row: &Row| fields(row.text).iter().take_while(|field| field.is_empty()).count();
    let has_labels = is_numbered(rows);
    let (rows, margin) = match has_labels {
        true => (&rows[1..], 1),
        false => (rows, rows.iter().map(blanks).min().unwrap_or(0)),
    };
    let cells = |index: usize, row: &Row| {
        let fields = fields(row.text);
        ensure!(fields.len() <= MAX_FIELDS, "row {index} has more than {MAX_FIELDS} cells");
        let end = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        let cell = |(column, field): (usize, &&str)| {
            ensure!(
                !matches!(field.as_bytes(), [b'0', b'0'..=b'9', ..]) || end > 1,
                "row {index} is `{}`: put spaces between the cells",
                excerpt(field)
            );
            whole(field).ok_or_else(|| not_a_cell(index, column, field))
        };
        fields[..end].iter().skip(margin).enumerate().map(cell).collect::<Result<Vec<_>>>()
    };
    let row = |(index, row): (usize, &Row)| {
        cells(index, row).with_context(|| format!("line {}", row.line))
    };
    let numbers = rows.iter().enumerate().map(row).collect::<Result<Vec<_>>>()?;
    let grid = Grid::from_rows(&numbers)?;
    // Only a snake has a heading, and a table that has lost its labels has no more.
    if notes.heading.is_none() && !has_labels {
        check_no_labels(&grid, &rows[0], is_level)?;
    }
    Ok(Sketch { grid, notes })
}

/// Refuses a first row or column that counts up, as a table's labels do, unless it must be a snake.
fn check_no_labels(grid: &Grid, first: &Row, is_level: bool) -> Result<()> {
    let (cells, width) = (grid.cells(), grid.width() as usize);
    let is_table = first.text.trim().contains(SEPARATORS);
    let edges = [
        (cells[..width].to_vec(), "row could be a header of column", "header"),
        (
            cells.iter().step_by(width).copied().collect(),
            "column could be an index of row",
            "index",
        ),
    ];
    for (edge, what, option) in edges {
        let counts_from = |start| edge.iter().copied().eq((start..).take(edge.len()));
        let counts = match is_table {
            true => edge.len() > 1 && (counts_from(0) || counts_from(1)),
            false => edge.len() > 2 && counts_from(0),
        };
        if !counts || edge.len() == cells.len() {
            continue;
        }
        let goes_on = cells.contains(&(edge[edge.len() - 1] + 1));
        let has_other_tail = cells.iter().filter(|&&cell| cell == 1).count() > 1;
        ensure!(
            !has_other_tail && (goes_on || !is_level),
            "line {}: the first {what} numbers: leave it out, as pandas does with \
             `{option}=False`, or if it is a snake, put `# heading=right` above the grid",
            first.line
        );
    }
    Ok(())
}

/// Whether a blank corner is followed by column and row numbers from 0, as pandas writes them.
fn is_numbered(rows: &[Row]) -> bool {
    let counts = |labels: &[&str]| (0..).zip(labels).all(|(n, label)| label.parse() == Ok(n));
    let top = fields(rows[0].text);
    let left: Vec<_> = rows[1..].iter().map(|row| fields(row.text)[0]).collect();
    top[0].is_empty() && !left.is_empty() && counts(&top[1..]) && counts(&left)
}

/// Splits a line at the first kind of separator that it has.
fn fields<'a>(line: &'a str) -> Vec<&'a str> {
    let bare =
        |field: &'a str| field.trim_matches(|next: char| next == '"' || next.is_whitespace());
    match SEPARATORS.into_iter().find(|&separator| line.trim().contains(separator)) {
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
