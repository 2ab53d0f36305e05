//! Grids as people bring them: in brackets, in `.npy`, as lines of numbers or drawn.

mod brackets;
mod drawing;
mod notes;
mod npy;
mod text;

pub use notes::write;

use super::input::{excerpt, plain};
use crate::playback::sketch::Sketch;
use crate::runtime::memory;
use crate::snake::game::{Grid, Level, Rules};
use anyhow::{Result, anyhow, bail, ensure};

pub fn parse(bytes: &[u8]) -> Result<Vec<Sketch>> {
    gather(bytes, Pile::default())
}

/// Grids that need not show a snake.
pub fn parse_levels(bytes: &[u8]) -> Result<Vec<Grid>> {
    let sketches = gather(bytes, Pile { has_levels: true, ..Pile::default() })
        .map_err(|error| anyhow!("{error:#}. {}", Level::WALLS))?;
    Ok(sketches.into_iter().map(|sketch| sketch.grid).collect())
}

fn gather(bytes: &[u8], mut pile: Pile) -> Result<Vec<Sketch>> {
    ensure!(
        !bytes.starts_with(b"PK\x03\x04"),
        "this is a zip archive, such as .npz or .xlsx: save the grid as .npy or .csv"
    );
    if bytes.starts_with(npy::MAGIC) {
        npy::parse(bytes, &mut pile)?;
    } else {
        let text = plain(bytes);
        let mut lines = text.lines().map(|line| text::split_comment(line).0.trim_start());
        let has_brackets = lines.any(|line| line.starts_with(['[', '{']) || line.contains("[["));
        match has_brackets {
            true => brackets::parse(&text, &mut pile)?,
            false => text::parse(&drawing::in_numbers(&text)?.unwrap_or(text), &mut pile)?,
        }
    }
    ensure!(
        !pile.sketches.is_empty(),
        "there is no grid: give rows of numbers, such as `0 1 2 -1`"
    );
    pile.check()?;
    Ok(pile.sketches)
}

/// The grids so far. Five bytes of a file can be a whole game, so their memory is counted.
#[derive(Default)]
struct Pile {
    sketches: Vec<Sketch>,
    has_levels: bool,
    /// No less than they take until they have been played and printed.
    bytes: usize,
}

impl Pile {
    fn add(&mut self, sketch: Result<Sketch>) -> Result<()> {
        let sketch = match (sketch, self.sketches.len()) {
            (Err(error), index) if self.has_levels => bail!("level {index}: {error:#}"),
            (Err(error), index @ 1..) => bail!("grid {index}: {error:#}"),
            (sketch, _) => sketch?,
        };
        let cells = sketch.grid.cells().iter().map(|&cell| if cell == 0 { 20 } else { 80 });
        let before = self.bytes;
        self.bytes += 1024 + cells.sum::<usize>();
        self.sketches.push(sketch);
        if self.bytes.leading_zeros() < before.leading_zeros() { self.check() } else { Ok(()) }
    }

    fn check(&self) -> Result<()> {
        let what = format!("playing {} grids", self.sketches.len());
        Ok(memory::check_bytes(self.bytes as u128, &what)?)
    }
}

/// Stops a reader before it has gathered far more rows than a board can have.
fn check_rows(so_far: usize) -> Result<()> {
    let most = Rules::MAX_SIDE as usize;
    ensure!(so_far <= most, "the grid has more than {most} rows, which is the limit");
    Ok(())
}

fn not_a_cell(row: usize, column: usize, value: &str) -> anyhow::Error {
    let fix = match value {
        "" => return anyhow!("row {row}, column {column} is blank: write 0 there"),
        "#" => "among numbers, write -2 for a wall, or put words after `#` for a comment",
        "..." => "NumPy has left cells out, so use `numpy.save`",
        _ => "use 0 for empty, -1 for food, -2 for a wall and 1 to N for the body",
    };
    anyhow!("row {row}, column {column} is `{}`: {fix}", excerpt(value))
}
