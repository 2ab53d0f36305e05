//! Maps that are drawn: `#` is a wall, and `.` or a space is floor.

use super::text::{SEPARATORS, has_numbers};
use crate::formats::input::excerpt;
use crate::runtime::memory;
use anyhow::{Result, bail, ensure};
use std::collections::BTreeSet;

/// The same lines with a number for each cell, if `text` is a drawing.
pub fn in_numbers(text: &str) -> Result<Option<String>> {
    let rows = || text.lines().filter(|line| is_row(line));
    if rows().next().is_none() || text.lines().any(has_numbers) {
        return Ok(None);
    }
    let columns = Columns::of(rows)?;
    let most = 3 * text.lines().count() as u128 * (columns.end as u128 + 1);
    memory::check_bytes(most, "reading the map")?;
    let mut numbers = String::new();
    for (line, text) in (1..).zip(text.lines()) {
        // Between walls that are open at the sides, a row can be all spaces.
        let is_floor = columns.has_blank_floor && text.len() >= columns.end && !text.contains('\t');
        if is_row(text) || (is_floor && text.trim().is_empty()) {
            numbers.extend(columns.walls(text).into_iter().map(|it| if it { "-2 " } else { "0 " }));
        } else if is_title(text) && !columns.has_walls_at_both_ends(text) {
            numbers += "title";
        } else if let Some(sign) = stray_sign(text) {
            bail!(
                "line {line}: `{}` means nothing in a drawn map: draw floor as `.`, and to show a \
                 snake or food, write the level in numbers",
                excerpt(&sign.to_string())
            );
        }
        numbers.push('\n');
    }
    Ok(Some(numbers))
}

/// Where in its line a row has its cells.
struct Columns {
    has_blank_floor: bool,
    start: usize,
    end: usize,
    step: usize,
}

impl Columns {
    fn of<'a, R: Iterator<Item = &'a str>>(rows: impl Fn() -> R) -> Result<Self> {
        let start = rows().map(|row| row.len() - row.trim_start().len()).min().unwrap_or(0);
        let end = rows().map(|row| row.trim_end().len()).max().unwrap_or(0);
        let has_blank_floor = rows().all(|row| !row.contains('.'));
        // Spaces at the sides are floor, unless walls in the corners show where the map ends.
        let spans = |row: &str| row.trim().len() == end - start;
        let is_boxed = rows().count() > 2 && rows().take(1).chain(rows().last()).all(spans);
        let (start, end) = match has_blank_floor && !is_boxed {
            true => (0, rows().map(str::len).max().unwrap_or(0)),
            false => (start, end),
        };
        let is_spaced = |row: &str| row.bytes().skip(start + 1).step_by(2).all(|it| it == b' ');
        let is_spaced = end - start > 1 && rows().all(is_spaced);
        ensure!(
            !is_spaced || is_boxed || !has_blank_floor,
            "the spaces in this map could be floor, or lie between its cells: draw floor as `.`"
        );
        Ok(Self { has_blank_floor, start, end, step: if is_spaced { 2 } else { 1 } })
    }

    fn has_walls_at_both_ends(&self, line: &str) -> bool {
        let ends = [self.start, self.end - 1].map(|at| line.as_bytes().get(at));
        ends == [Some(&b'#'); 2] && line.trim_end().len() == self.end
    }

    /// Whether each cell of a row is a wall.
    fn walls(&self, row: &str) -> Vec<bool> {
        let words = || row.split_whitespace();
        if let Some(separator) = SEPARATORS.into_iter().find(|&it| row.contains(it)) {
            return row.split(separator).map(|cell| cell.contains('#')).collect();
        }
        if !self.has_blank_floor && words().all(|word| word.len() == 1) {
            return words().map(|word| word == "#").collect();
        }
        // Editors drop the spaces at the end of a line, but no dots.
        let end = if self.has_blank_floor { self.end } else { row.trim_end().len() };
        (self.start..end)
            .step_by(self.step)
            .map(|at| row.as_bytes().get(at) == Some(&b'#'))
            .collect()
    }
}

fn is_mark(sign: char) -> bool {
    "#. \t,;|\"".contains(sign)
}

fn is_row(line: &str) -> bool {
    // Marks that touch are no spreadsheet's cells, but a drawing with one more kind of sign.
    let is_cell = |field: &str| field.matches(['#', '.']).count() < 2;
    let is_sound = !line.contains(SEPARATORS) || line.split(SEPARATORS).all(is_cell);
    line.contains(['#', '.']) && line.chars().all(is_mark) && is_sound
}

/// What keeps a line that is not empty from being a row.
fn stray_sign(line: &str) -> Option<char> {
    let separator =
        || line.chars().find(|sign| SEPARATORS.contains(sign) && line.contains(['#', '.']));
    line.chars().find(|&sign| !is_mark(sign)).or_else(separator)
}

/// Whether a line names or numbers a level, and is no row with a snake or food in it.
fn is_title(line: &str) -> bool {
    let words = line.trim_matches(is_mark);
    let letters = || words.chars().filter(|sign| sign.is_alphabetic());
    let is_number = words.parse::<u32>().is_ok() && line.matches(['#', '.']).count() < 2;
    is_number
        || line.starts_with("sep=")
        || (BTreeSet::from_iter(letters()).len() > 2
            && letters().count() > words.matches(['#', '.']).count())
}
