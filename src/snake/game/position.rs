//! A grid with what it cannot show, and how that becomes a game.

use crate::runtime::{Error, Result, require};
use crate::snake::game::{Cell, Direction, Food, Game, Grid, Rules, Status};
use std::collections::{BTreeSet, VecDeque};

/// A [`Grid`] and what it cannot show, for [`Batch::set_positions`](crate::Batch::set_positions).
///
/// ```
/// use viperpit::{Batch, Direction, Grid, Position, Rules};
///
/// let mut position = Position::from(Grid::from_rows(&[[0, 1, 0]])?);
/// position.heading = Some(Direction::Left);
/// let mut batch = Batch::builder(Rules::leetcode().with_size(3, 1)).build()?;
/// batch.set_positions(0, &[position])?;
/// assert_eq!(batch.games(..)?[0].heading(), Direction::Left);
/// # Ok::<(), viperpit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The board.
    pub grid: Grid,
    /// The heading, where the grid leaves it open. By default, right.
    pub heading: Option<Direction>,
    /// Cells with food. Only listed food under the body adds to what the grid shows.
    pub food: Vec<Cell>,
    /// See [`Game::owes_growth`]. Only listed food can be owed.
    pub owes_growth: bool,
    /// By default the length, with any growth owed, less the starting length, and never below 0.
    pub score: Option<u32>,
}

impl From<Grid> for Position {
    fn from(grid: Grid) -> Self {
        Self { grid, heading: None, food: Vec::new(), owes_growth: false, score: None }
    }
}

impl Position {
    /// Checks that this is a game under `rules`. Setting it in a batch does this too.
    pub fn validate(&self, rules: &Rules) -> Result<()> {
        self.to_game(rules).map(drop)
    }

    pub(super) fn check_size(&self, rules: &Rules) -> Result<()> {
        let Grid { width, height, .. } = self.grid;
        require!(
            (width, height) == (rules.width, rules.height),
            "the grid is {width}x{height}, but the rules are for {}x{}",
            rules.width,
            rules.height
        );
        Ok(())
    }

    pub(crate) fn to_game(&self, rules: &Rules) -> Result<Game> {
        self.check_size(rules)?;
        let (body, walls) = (self.grid.body(rules)?, self.grid.walls());
        require!(!body.is_empty(), "the grid has no snake: number its cells from 1 at the tail");
        if let Some(wall) = walls.indices().next() {
            require!(
                rules.has_levels(),
                "-2 at {} is a wall, which only a batch with levels has room for: make the batch \
                 with at least one level",
                rules.cell(wall)
            );
        }
        if let Food::List(list) = &rules.food {
            rules.check_listed(&walls, list)?;
        }
        let heading = self.last_link(rules, &body)?;
        let food = self.all_food(rules)?;
        let (length, owes_growth) = (body.len() as u32, self.owes_growth);
        require!(
            !(owes_growth && rules.food.is_random()),
            "growth is owed, which only happens with listed food: use rules with a list"
        );
        let grown = length + u32::from(owes_growth);
        let score = self.score.unwrap_or(grown.saturating_sub(rules.length));
        require!(score < grown, "a score of {score} needs a snake longer than {grown}");
        let won = rules.food.is_random() && length == rules.area() - walls.count();
        Ok(Game {
            width: rules.width,
            height: rules.height,
            walls,
            body,
            heading,
            target: food.first().copied(),
            food,
            status: if won { Status::Won } else { Status::Alive },
            owes_growth,
            score,
            steps: 0,
            hunger: 0,
            episode: 0,
        })
    }

    /// The direction from the neck to the head, if every cell of the body is next to the last.
    pub(super) fn last_link(&self, rules: &Rules, body: &VecDeque<Cell>) -> Result<Direction> {
        let heading = self.heading.unwrap_or(Direction::Right);
        let mut links = (1..).zip(body.iter().zip(body.iter().skip(1)));
        links.try_fold(heading, |_, (number, (&from, &to))| {
            let mut directions = [heading].into_iter().chain(Direction::ALL);
            directions.find(|&link| rules.neighbor(from, link) == Some(to)).ok_or_else(|| {
                Error::Input(format!(
                    "the body is broken: {} at {to} is not next to {number} at {from} when the \
                     edges are `{}`",
                    number + 1,
                    rules.edges
                ))
            })
        })
    }

    pub(super) fn all_food(&self, rules: &Rules) -> Result<BTreeSet<Cell>> {
        for &cell in &self.food {
            require!(rules.contains(cell), "the food at {cell} is off the board");
            let number = self.grid.cells[rules.index(cell) as usize];
            require!(
                number != 0 && number != Grid::WALL,
                "the food at {cell} is {number} in the grid: write -1, or leave it out"
            );
            require!(
                number < 0 || !rules.food.is_random(),
                "the food at {cell} is under the body, which only happens with listed food: use \
                 rules with a list"
            );
        }
        let food: BTreeSet<Cell> = self.grid.food(rules).chain(self.food.clone()).collect();
        let allowed = rules.food.at_once();
        match food.iter().nth(allowed as usize) {
            None => Ok(food),
            Some(extra) => Err(Error::Input(format!(
                "the food at {extra} is one too many: the grid has {0} and the rules allow \
                 {allowed}; use rules with {0} random foods",
                food.len()
            ))),
        }
    }
}
