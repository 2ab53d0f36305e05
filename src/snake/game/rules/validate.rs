//! Refuses rules that describe no game.

use super::{Cell, Direction, Food, Rules};
use crate::runtime::{Result, require};

impl Rules {
    /// Checks that a game can be played under these rules. Making a batch does this too.
    pub fn validate(&self) -> Result<()> {
        let Self { width, height, .. } = *self;
        require!(
            [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)),
            "the board is {width}x{height}, but each side must be from 1 to {}",
            Self::MAX_SIDE
        );
        for (name, limit) in [("max steps", self.max_steps), ("max hunger", self.max_hunger)] {
            require!(limit != Some(0), "{name} is 0: give at least 1, or leave the limit out");
        }
        self.validate_start()?;
        self.validate_food()?;
        self.validate_levels()
    }

    fn validate_start(&self) -> Result<()> {
        let Self { width, height, length, heading, .. } = *self;
        require!(length >= 1, "the starting length is 0: a snake has at least 1 cell");
        let side = match heading {
            Direction::Left | Direction::Right => width,
            Direction::Up | Direction::Down => height,
        };
        require!(
            length <= side,
            "a starting snake of length {length} heading {heading} does not fit on a \
             {width}x{height} board: use a length of at most {side}, or a larger board"
        );
        let Some(start) = self.start else { return Ok(()) };
        self.validate_cell(start, || "the start".into())?;
        require!(
            self.away(start, heading.opposite(), i64::from(length) - 1).is_some(),
            "a starting snake of length {length} heading {heading} does not fit behind {start}: \
             move the start further {heading}, or shorten the snake"
        );
        Ok(())
    }

    fn validate_food(&self) -> Result<()> {
        let check = |list: &[Cell], owner: &dyn Fn() -> String| {
            (list.iter().zip(1..)).try_for_each(|(&cell, item)| {
                self.validate_cell(cell, || format!("food {item}{}", owner()))
            })
        };
        match &self.food {
            Food::List(list) => check(list, &String::new),
            Food::Lists(lists) => (lists.iter().enumerate())
                .try_for_each(|(game, list)| check(list, &|| format!(" of game {game}"))),
            &Food::Random(count) => {
                let free = self.area() - self.length;
                require!(
                    free > 0,
                    "the starting snake leaves no cell for food: use a larger board or a \
                     shorter snake"
                );
                require!(
                    (1..=free).contains(&count),
                    "{count} foods do not suit a board with {free} free cells: give 1 to {free}"
                );
                Ok(())
            }
        }
    }

    fn validate_cell(&self, cell: Cell, what: impl Fn() -> String) -> Result<()> {
        require!(
            self.contains(cell),
            "{} at {cell} is off the {}x{} board: rows run from 0 to {} and columns from 0 to {}",
            what(),
            self.width,
            self.height,
            self.height - 1,
            self.width - 1
        );
        Ok(())
    }
}
