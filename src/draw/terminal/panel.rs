//! One board as lines of text, in a frame.

use crate::draw::figure::BodyPart;
use crate::draw::palette;
use crate::draw::palette::ansi;
use crate::draw::scene::{Board, Scene};
use crate::snake::game::Cell;
use crossterm::style::{Color, Stylize};
use std::sync::LazyLock;

static DARK: LazyLock<Color> = LazyLock::new(|| ansi(palette::GROUND[0]));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Two characters a cell, which show the direction and need no colour.
    Large,
    /// Two cells a character.
    Small,
}

impl Scale {
    /// The columns and lines of a board with its frame.
    pub fn size(self, Board { width, height, .. }: Board) -> (usize, usize) {
        match self {
            Self::Large => (2 * width + 2, height + 2),
            Self::Small => (width + 2, height.div_ceil(2) + 2),
        }
    }
}

/// A cell's colour, and its two characters at the large scale.
type Mark = Option<(Color, &'static str)>;

/// `caption` goes in the lower edge of the frame, if it fits.
pub fn lines(board: Board, scene: &Scene, scale: Scale, caption: &str) -> Vec<String> {
    let (marks, width) = (marks(board, scene), board.width);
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
    let (across, side) = if board.wraps { ("┄", "┊") } else { ("─", "│") };
    let inside = scale.size(board).0 - 2;
    let caption = if caption.len() <= inside { caption } else { "" };
    let top = format!("╭{}╮", across.repeat(inside));
    let bottom = format!("╰{}{caption}╯", across.repeat(inside - caption.len()));
    let rows = rows.iter().map(|row| format!("{side}{row}{side}"));
    [top].into_iter().chain(rows).chain([bottom]).collect()
}

fn marks(board: Board, scene: &Scene) -> Vec<Mark> {
    let mut marks = vec![None; board.width * board.height];
    let mut put = |cell: Cell, mark| {
        marks[cell.row as usize * board.width + cell.column as usize] = Some(mark);
    };
    for alike in scene.grounds.chunk_by(|a, b| a.1 == b.1) {
        let color = ansi(alike[0].1);
        alike.iter().for_each(|&(cell, _)| put(cell, (color, "##")));
    }
    let [head, food] = [palette::HEAD, palette::FOOD].map(ansi);
    scene.food.iter().for_each(|&cell| put(cell, (food, "()")));
    for snake in &scene.snakes {
        let skin = ansi(snake.skin);
        for &(cell, part, leads) in &snake.parts {
            let mark = match part {
                BodyPart::Head { .. } if snake.is_dead => (head, "><"),
                BodyPart::Head { .. } => (head, ["/\\", "=>", "\\/", "<="][leads as usize]),
                BodyPart::Body(_) | BodyPart::Tail => {
                    (skin, ["↑ ", "→ ", "↓ ", "← "][leads as usize])
                }
            };
            put(cell, mark);
        }
    }
    marks
}

fn large(mark: &Mark) -> String {
    match *mark {
        Some((color, text)) => text.with(*DARK).on(color).to_string(),
        None => "  ".on(*DARK).to_string(),
    }
}

fn small(upper: Mark, lower: Mark) -> String {
    let (text, color, behind) = match (upper, lower) {
        (Some((upper, _)), Some((lower, _))) if upper == lower => ("█", upper, upper),
        (Some((upper, _)), lower) => ("▀", upper, lower.map_or(*DARK, |mark| mark.0)),
        (None, Some((lower, _))) => ("▄", lower, *DARK),
        (None, None) => return " ".on(*DARK).to_string(),
    };
    text.with(color).on(behind).to_string()
}
