//! What a grid cannot show, as entries of its object or `name=value` words in a comment above it.

use crate::formats::input::excerpt;
use crate::formats::scanner::Scanner;
use crate::playback::sketch::{Notes, Played};
use crate::snake::game::Cell;
use anyhow::{Context, Result};

impl Notes {
    /// Reads the value that is next. Other names, and nulls, are passed over.
    pub(super) fn read(&mut self, name: &str, scanner: &mut Scanner) -> Result<()> {
        let word = { *scanner }.word()?.to_lowercase();
        let wrong = |values| format!("its {name} is `{}`: use {values}", excerpt(&word));
        match name {
            _ if word == "null" || word == "none" => {}
            "food" => return scanner.food().map(|food| self.food = food).context("its food"),
            "status" => {
                self.status =
                    word.parse().ok().with_context(|| wrong("alive, dead, won or truncated"))?
            }
            "heading" => {
                self.heading =
                    Some(word.parse().ok().with_context(|| wrong("up, right, down or left"))?)
            }
            "owes_growth" => {
                self.owes_growth = word.parse().ok().with_context(|| wrong("true or false"))?
            }
            _ => {}
        }
        scanner.skip()
    }

    pub(super) fn read_comment(&mut self, comment: &str) -> Result<()> {
        const NAMES: [&str; 4] = ["status", "heading", "owes_growth", "food"];
        let words = comment.split(|next: char| next.is_whitespace() || next == '#');
        for (name, value) in words.filter_map(|word| word.split_once('=')) {
            if let Some(name) = NAMES.iter().find(|known| known.eq_ignore_ascii_case(name)) {
                self.read(name, &mut Scanner::new(value.trim_matches([',', ';', '"'])))?;
            }
        }
        Ok(())
    }
}

/// The grid, under a comment that NumPy's `loadtxt` passes over and that is read back here.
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
