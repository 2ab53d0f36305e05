//! One game at a time as bare RGB pixels, for a learner's `rgb_array`.

use super::canvas::Canvas;
use super::spread::Spread;
use crate::draw::scene::{Board, Scene};

/// Keep it between frames: it remembers the empty board and each shape that it has drawn.
pub struct Stills(Canvas);

impl Stills {
    pub fn new(board: impl Into<Board>) -> Self {
        let board = board.into();
        Self(Canvas::new(board, Spread::bare(board)))
    }

    /// Rows, columns and channels.
    pub fn shape(&self) -> [usize; 3] {
        [self.0.spread.height, self.0.spread.width, 3]
    }

    pub fn draw(&mut self, scene: &Scene, out: &mut [u8]) {
        let (indices, colors) = (self.0.draw(std::slice::from_ref(scene)), self.0.board.colors);
        for (pixel, index) in out.as_chunks_mut().0.iter_mut().zip(indices) {
            *pixel = colors[usize::from(index)];
        }
    }
}
