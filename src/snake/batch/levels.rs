//! Changing the levels of a batch in play.

use super::Batch;
use crate::runtime::{Restart, Result, require};
use crate::snake::engine::{Reset, Resets};
use crate::snake::game::{Grid, Rules};
use std::sync::Arc;

impl Batch {
    /// Replaces the [`levels`](Rules::levels) from which later episodes draw.
    ///
    /// Every game stays as [`games`](Self::games) shows it, walls and all. So one that has just
    /// restarted plays out its old level, and [`last_games`](Self::last_games) no longer shows how
    /// it ended. [`reset`](Self::reset) moves all the games to the new levels at once.
    ///
    /// A batch has levels for life or not at all, since they change the shape of its planes.
    ///
    /// ```
    /// use viperpit::{Batch, Grid, Rules};
    ///
    /// let open = Grid::from_rows(&[[0, 0, 0], [0, 0, 0]])?;
    /// let walled = Grid::from_rows(&[[0, -2, 0], [0, 0, 0]])?;
    /// let mut batch = Batch::builder(Rules::classic().with_levels(vec![open])).build()?;
    /// batch.set_levels(vec![walled])?;
    /// assert_eq!(batch.games(..)?[0].walls().count(), 0);
    /// batch.reset()?;
    /// assert_eq!(batch.games(..)?[0].walls().count(), 1);
    /// # Ok::<(), viperpit::Error>(())
    /// ```
    pub fn set_levels(&mut self, levels: Vec<Grid>) -> Result<()> {
        const OPEN: &str = "a grid of zeros is a level with no walls";
        require!(
            self.rules().has_levels(),
            "this batch was made without levels, so it has no room for walls: make it with at \
             least one; {OPEN}"
        );
        require!(!levels.is_empty(), "there are no levels: give at least one; {OPEN}");
        let rules = Rules { levels, ..self.rules().clone() };
        rules.validate()?;
        let has_due_restarts = self.restart() == Restart::SameStep;
        self.engine.call(|engine| {
            // The caller may have seen these episodes start, so they must do so on the old levels.
            if has_due_restarts {
                engine.reset(Resets::All(Reset::IfDue))?;
            }
            engine.set_levels(Arc::new(rules))
        })
    }
}
