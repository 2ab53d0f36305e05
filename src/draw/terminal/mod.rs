//! Boards side by side in a window, above a line of news and a line of keys.

mod panel;

use super::scene::{Board, Scene};
use crate::runtime::{Error, Result};
use panel::Scale;

const FOOTER_LINES: usize = 2;

#[derive(Clone, Copy)]
pub struct Window {
    pub columns: usize,
    pub lines: usize,
}

pub struct Wall {
    board: Board,
    scale: Scale,
    columns: usize,
}

impl Wall {
    /// The largest scale at which `games` fit, or an error that says what would.
    pub fn new(board: impl Into<Board>, games: usize, window: Window) -> Result<Self> {
        let board = board.into();
        let fitting = [Scale::Large, Scale::Small].into_iter().find_map(|scale| {
            let (columns, rows) = room(board, scale, window);
            (columns * rows >= games).then_some(Self { board, scale, columns })
        });
        fitting.ok_or_else(|| {
            let (columns, rows) = room(board, Scale::Small, window);
            let (width, height) = Scale::Small.size(board);
            let fix = match columns * rows {
                0 => format!("this board needs {width}x{}", height + FOOTER_LINES),
                most => format!("it holds {most} of these boards, and not {games}"),
            };
            Error::Input(format!(
                "the window is too small at {}x{}: {fix}",
                window.columns, window.lines
            ))
        })
    }

    /// How many games fill a window. Boards are small where only a few large ones would fit.
    pub fn games_to_fill(board: impl Into<Board>, window: Window) -> usize {
        let board = board.into();
        let games = |scale| {
            let (columns, rows) = room(board, scale, window);
            columns * rows
        };
        if games(Scale::Large) >= 6 { games(Scale::Large) } else { games(Scale::Small).max(1) }
    }

    /// The boards, with their numbers and scores if there are several.
    pub fn boards(&self, scenes: &[Scene]) -> Vec<String> {
        let board = |scene: &Scene| {
            let caption = match scenes.len() {
                1 => String::new(),
                _ => format!(" #{}: {} ", scene.number, scene.score),
            };
            panel::lines(self.board, scene, self.scale, &caption)
        };
        let boards: Vec<Vec<String>> = scenes.iter().map(board).collect();
        let side_by_side = |row: &[Vec<String>]| -> Vec<String> {
            let line = |at: usize| row.iter().map(|board| board[at].as_str()).collect();
            (0..row[0].len()).map(line).collect()
        };
        boards.chunks(self.columns).flat_map(side_by_side).collect()
    }

    /// A whole screen. `state` is a word on what the command is waiting for, if anything.
    pub fn page(&self, scenes: &[Scene], state: &str, keys: &str) -> Vec<String> {
        let news = match scenes {
            [scene] => scene.news.clone(),
            _ => format!("{} games", scenes.len()),
        };
        let mut lines = self.boards(scenes);
        lines.extend([format!("{news}   {state}"), keys.into()]);
        lines
    }
}

/// The columns and rows of boards that a window holds.
fn room(board: Board, scale: Scale, Window { columns, lines }: Window) -> (usize, usize) {
    let (width, height) = scale.size(board);
    (columns / width, lines.saturating_sub(FOOTER_LINES) / height)
}
