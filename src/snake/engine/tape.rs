//! Actions that are kept beside the games, for many steps.

/// Rows of one action a game. Rows may overlap, so that many take little more room than one.
pub(crate) struct Tape {
    pub actions: Vec<u8>,
    pub games: usize,
    /// From the start of one row to that of the next: `games`, or a smaller multiple of 4.
    pub stride: usize,
}

impl Tape {
    pub fn rows(&self) -> usize {
        (self.actions.len() - self.games) / self.stride + 1
    }

    /// The actions of a step. After the last row comes the first.
    pub fn row(&self, step: usize) -> &[u8] {
        &self.actions[step % self.rows() * self.stride..][..self.games]
    }
}
