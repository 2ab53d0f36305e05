//! Grids in brackets, as JSON and NumPy's `print` have them: a list of rows, an object with a
//! `grid`, or a list or a stream of either.

use super::{Pile, check_rows, not_a_cell};
use crate::formats::input::{excerpt, whole};
use crate::formats::scanner::{LIST, OBJECT, Scanner};
use crate::playback::sketch::{Notes, Sketch};
use crate::snake::game::Grid;
use anyhow::{Context, Result, ensure};

const SHAPE: &str = r#"give rows, as in [[1,2],[0,-1]] or {"grid":[[1,2],[0,-1]]}"#;

pub fn parse(text: &str, pile: &mut Pile) -> Result<()> {
    let mut scanner = Scanner::new(text);
    stream(&mut scanner, pile).with_context(|| format!("line {}", scanner.line()))
}

fn stream(scanner: &mut Scanner, pile: &mut Pile) -> Result<()> {
    let mut notes = Notes::default();
    loop {
        // A title, or the `array(` and `dtype=int8)` of a `repr`, but never a row gone astray.
        let outside = scanner.until(|next| "[{#\n".contains(next));
        let is_spacing = |next: char| next.is_whitespace() || ",;()".contains(next);
        ensure!(
            outside.contains(char::is_alphabetic) || outside.chars().all(is_spacing),
            "`{}` is outside the brackets: {SHAPE}",
            excerpt(outside.trim())
        );
        match scanner.peek() {
            None => return Ok(()),
            Some('#') => notes.read_comment(scanner.until(|next| next == '\n'))?,
            Some('[') if is_stack(*scanner) => {
                scanner.list(LIST, |scanner, _| pile.add(sketch(scanner, Notes::default())))?;
            }
            Some('[' | '{') => pile.add(sketch(scanner, std::mem::take(&mut notes)))?,
            Some(_) => {}
        }
    }
}

fn is_stack(mut ahead: Scanner) -> bool {
    ahead.take('[') && (ahead.take(']') || ahead.take('{') || (ahead.take('[') && ahead.take('[')))
}

fn sketch(scanner: &mut Scanner, mut notes: Notes) -> Result<Sketch> {
    if scanner.peek() != Some('{') {
        return Ok(Sketch { grid: grid(scanner)?, notes });
    }
    let mut found = None;
    scanner.list(OBJECT, |scanner, _| {
        let name = scanner.word()?.to_lowercase();
        ensure!(scanner.take(':'), "this is not valid JSON: `{}` has no `:`", excerpt(&name));
        match name.as_str() {
            "grid" => grid(scanner).map(|grid| found = Some(grid)),
            _ => notes.read(&name, scanner),
        }
    })?;
    Ok(Sketch { grid: found.with_context(|| format!("there is no grid: {SHAPE}"))?, notes })
}

fn grid(scanner: &mut Scanner) -> Result<Grid> {
    ensure!(scanner.peek() == Some('['), "there is no grid: {SHAPE}");
    let mut rows = Vec::new();
    scanner.list(LIST, |scanner, row| {
        check_rows(row)?;
        ensure!(scanner.peek() == Some('['), "row {row} is `{}`: {SHAPE}", scanner.excerpt());
        let mut cells = Vec::new();
        scanner.list(LIST, |scanner, column| {
            let word = scanner.word()?;
            let shown = || if word.is_empty() { scanner.excerpt() } else { word.to_string() };
            whole(&word)
                .map(|cell| cells.push(cell))
                .ok_or_else(|| not_a_cell(row, column, &shown()))
        })?;
        rows.push(cells);
        Ok(())
    })?;
    Ok(Grid::from_rows(&rows)?)
}
