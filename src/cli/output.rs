//! Results go to standard output, and notes and progress to standard error.
//!
//! `println!` panics when a pipe closes, so the commands print through here.

use crate::formats::input::steers_terminal;
use crate::runtime::Error;
use crate::snake::batch::Batch;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::fmt::Display;
use std::io::{Result, Write};

/// Prints a line of results.
pub fn print(line: impl Display) -> Result<()> {
    writeln!(std::io::stdout(), "{line}")
}

/// Prints a result as one line of JSON, in which no string can steer a terminal.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let mut line = String::new();
    for character in serde_json::to_string(value)?.chars() {
        match steers_terminal(character) {
            true => line += &format!("\\u{:04x}", u32::from(character)),
            false => line.push(character),
        }
    }
    print(line)
}

/// Prints a line for the person, and not for a pipe.
pub fn note(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// An error that makes the command exit with status 2.
pub fn bad_input(message: impl Display) -> anyhow::Error {
    Error::Input(message.to_string()).into()
}

/// The backend, and the adapter if it has one.
pub fn whereabouts(batch: &Batch) -> String {
    match batch.adapter() {
        Some(adapter) => format!("{}: {adapter}", batch.backend()),
        None => batch.backend().to_string(),
    }
}

/// A progress bar, which shows only on a terminal and clears itself when dropped.
pub fn progress(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {elapsed} {wide_msg}");
    ProgressBar::new(length)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}

/// Shows progress from the first call on, which gives the work done and the whole.
pub fn tracker() -> impl Fn(u64, u64) {
    let bar = std::cell::OnceCell::new();
    move |done, all| bar.get_or_init(|| progress(all)).set_position(done)
}

/// A whole number with commas between its thousands.
pub fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// A table with a plain header, whose columns from `first_number` on are aligned right.
pub fn table(header: &[&str], rows: Vec<Vec<String>>, first_number: usize) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if index >= first_number {
            column.set_cell_alignment(comfy_table::CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// One word for a shell, which no command takes for a flag.
pub fn quoted(word: &str) -> String {
    let word = if word.starts_with('-') { format!("./{word}") } else { word.into() };
    match word.chars().all(|c| c.is_alphanumeric() || "._-/:".contains(c)) {
        true => word,
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
