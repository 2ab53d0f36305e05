//! A board on which episodes start, and what it leaves to the rules.

use crate::runtime::{Error, Result, require};
use crate::snake::game::{Cell, Direction, Food, Game, Grid, Position, Rules, Status, Walls};
use std::collections::{BTreeSet, VecDeque};

/// One of [`Rules::levels`], or the bare board of rules that have none.
#[derive(Default)]
pub(crate) struct Level {
    pub walls: Walls,
    pub food: BTreeSet<Cell>,
    /// The snake that the level draws, from the tail on, and its heading.
    snake: Option<(VecDeque<Cell>, Direction)>,
    /// The cells on which the head may start, in reading order. The bare board lists none.
    pub heads: Vec<Cell>,
}

impl Level {
    pub const WALLS: &str = "A wall is -2, or `#` in a file that is drawn with `#` and `.` alone";

    pub fn new(rules: &Rules, grid: &Grid) -> Result<Self> {
        let position = Position { heading: Some(rules.heading), ..grid.clone().into() };
        position.check_size(rules)?;
        let (body, walls, food) = (grid.body(rules)?, grid.walls(), position.all_food(rules)?);
        let (heads, snake) = match body.back() {
            Some(&head) => {
                let heading = position.last_link(rules, &body)?;
                (vec![head], Some((body, heading)))
            }
            None => (heads(rules, grid)?, None),
        };
        let length = snake.as_ref().map_or(rules.length, |(body, _)| body.len() as u32);
        require!(
            !rules.food.is_random() || length < rules.area() - walls.count(),
            "the snake leaves no cell for food: open another cell, or shorten the snake"
        );
        Ok(Self { walls, food, snake, heads })
    }

    /// Other programs write a wall as 1, -1 or a letter, which fails here in many ways.
    pub fn refusal(index: usize, cause: impl std::fmt::Display) -> Error {
        Error::Input(format!("level {index}: {cause}. {}", Self::WALLS))
    }

    /// The start of an episode with the head on `head`, before the rules put out their food.
    pub fn game(&self, rules: &Rules, head: Cell, episode: u32) -> Game {
        let straight = || (behind(rules, head).rev().flatten().collect(), rules.heading);
        let (body, heading) = self.snake.clone().unwrap_or_else(straight);
        Game {
            width: rules.width,
            height: rules.height,
            walls: self.walls.clone(),
            body,
            heading,
            food: self.food.clone(),
            target: self.food.first().copied(),
            status: Status::Alive,
            owes_growth: false,
            score: 0,
            steps: 0,
            hunger: 0,
            episode,
        }
    }
}

/// The cells of the rules' own snake, from the head back.
fn behind(rules: &Rules, head: Cell) -> impl DoubleEndedIterator<Item = Option<Cell>> {
    (0..rules.length).map(move |back| rules.away(head, rules.heading.opposite(), back.into()))
}

/// The heads with which the rules' own snake lies on empty cells.
fn heads(rules: &Rules, grid: &Grid) -> Result<Vec<Cell>> {
    let is_empty = |cell| grid.cells[rules.index(cell) as usize] == 0;
    let (rows, columns) = rules.start_region();
    let cells = rows.flat_map(|row| columns.clone().map(move |column| Cell::new(row, column)));
    let fits = |&head: &Cell| behind(rules, head).all(|cell| cell.is_some_and(is_empty));
    let heads = Vec::from_iter(cells.filter(fits));
    require!(
        !heads.is_empty(),
        "there is no room for a starting snake of length {} heading {}{}: clear some cells, or \
         draw a snake in the level",
        rules.length,
        rules.heading,
        rules.start.map(|start| format!(" with its head at {start}")).unwrap_or_default()
    );
    Ok(heads)
}

impl Rules {
    pub(crate) fn has_levels(&self) -> bool {
        !self.levels.is_empty()
    }

    /// The most memory that the walls of a [`Game`] take.
    pub(crate) fn wall_bytes(&self) -> usize {
        if self.has_levels() { size_of::<u32>() * Walls::words_for(self.area()) } else { 0 }
    }

    /// The level with this index, of rules that are valid.
    pub(crate) fn level(&self, index: usize) -> Level {
        Level::new(self, &self.levels[index]).expect("the rules are valid")
    }

    pub(super) fn validate_levels(&self) -> Result<()> {
        let listed: BTreeSet<Cell> = match &self.food {
            Food::List(list) if self.has_levels() => list.iter().copied().collect(),
            Food::Lists(lists) if self.has_levels() => lists.iter().flatten().copied().collect(),
            Food::Random(_) | Food::List(_) | Food::Lists(_) => BTreeSet::new(),
        };
        self.levels.iter().enumerate().try_for_each(|(index, grid)| {
            (Level::new(self, grid).and_then(|level| self.check_listed(&level.walls, &listed)))
                .map_err(|error| Level::refusal(index, error))
        })
    }

    /// Refuses listed food that would come up in a wall.
    pub(crate) fn check_listed<'a>(
        &self,
        walls: &Walls,
        listed: impl IntoIterator<Item = &'a Cell>,
    ) -> Result<()> {
        for &cell in listed.into_iter().take_while(|_| walls.count() > 0) {
            require!(
                !walls.has(self.index(cell)),
                "the listed food at {cell} is in a wall: move the food, or open that cell"
            );
        }
        Ok(())
    }
}
