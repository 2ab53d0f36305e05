//! One board as lines of text, in a frame.

use crate::cli::show::figure::{Part, parts};
use crate::game::{Cell, Edges, Game, Rules, Status};
use crossterm::style::{Color, Stylize};

// Indices into the 256 colours that nearly every terminal has.
const DARK: Color = Color::AnsiValue(234);
const HEAD: Color = Color::AnsiValue(231);
const FOOD: Color = Color::AnsiValue(214);
const ALIVE: Color = Color::AnsiValue(38);
const ENDED: Color = Color::AnsiValue(243);
const WON: Color = Color::AnsiValue(221);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Two characters a cell, which show the direction and need no colour.
    Large,
    /// Two cells a character.
    Small,
}

impl Scale {
    /// The columns and lines of a board with its frame.
    pub fn size(self, rules: &Rules) -> (usize, usize) {
        let (width, height) = (rules.width as usize, rules.height as usize);
        match self {
            Self::Large => (2 * width + 2, height + 2),
            Self::Small => (width + 2, height.div_ceil(2) + 2),
        }
    }
}

/// A cell's colour, and its two characters at the large scale.
type Mark = Option<(Color, &'static str)>;

/// `caption` goes in the lower edge of the frame, if it fits.
pub fn lines(rules: &Rules, game: &Game, scale: Scale, caption: &str) -> Vec<String> {
    let (marks, width) = (marks(rules, game), rules.width as usize);
    let rows: Vec<String> = match scale {
        Scale::Large => marks.chunks(width).map(|row| row.iter().map(large).collect()).collect(),
        Scale::Small => {
            let pair = |rows: &[Mark]| -> String {
                (0..width)
                    .map(|at| small(rows[at], rows.get(width + at).copied().flatten()))
                    .collect()
            };
            marks.chunks(2 * width).map(pair).collect()
        }
    };
    let (across, side) = if rules.edges == Edges::Walls { ("─", "│") } else { ("┄", "┊") };
    let inside = scale.size(rules).0 - 2;
    let caption = if caption.len() <= inside { caption } else { "" };
    let top = format!("╭{}╮", across.repeat(inside));
    let bottom = format!("╰{}{caption}╯", across.repeat(inside - caption.len()));
    let rows = rows.iter().map(|row| format!("{side}{row}{side}"));
    [top].into_iter().chain(rows).chain([bottom]).collect()
}

fn marks(rules: &Rules, game: &Game) -> Vec<Mark> {
    let mut marks = vec![None; rules.area() as usize];
    let mut put = |cell: Cell, mark| marks[(cell.row * rules.width + cell.column) as usize] = mark;
    let skin = match game.status() {
        Status::Alive => ALIVE,
        Status::Won => WON,
        _ => ENDED,
    };
    game.food().for_each(|cell| put(cell, Some((FOOD, "()"))));
    for (cell, part, leads) in parts(rules, game) {
        let mark = match part {
            Part::Head { .. } if game.status().is_death() => (HEAD, "><"),
            Part::Head { .. } => (HEAD, ["/\\", "=>", "\\/", "<="][leads as usize]),
            _ => (skin, ["↑ ", "→ ", "↓ ", "← "][leads as usize]),
        };
        put(cell, Some(mark));
    }
    marks
}

fn large(mark: &Mark) -> String {
    match *mark {
        Some((color, text)) => text.with(DARK).on(color).to_string(),
        None => "  ".on(DARK).to_string(),
    }
}

fn small(upper: Mark, lower: Mark) -> String {
    let (text, color, behind) = match (upper, lower) {
        (Some((upper, _)), Some((lower, _))) if upper == lower => ("█", upper, upper),
        (Some((upper, _)), lower) => ("▀", upper, lower.map_or(DARK, |mark| mark.0)),
        (None, Some((lower, _))) => ("▄", lower, DARK),
        (None, None) => return " ".on(DARK).to_string(),
    };
    text.with(color).on(behind).to_string()
}
