//! Plays on from grids of any sizes, each with notes on what it cannot show.

use crate::runtime::{Error, Restart, Result};
use crate::snake::batch::{Batch, Builder};
use crate::snake::game::{Cell, Direction, Food, Game, Grid, Position, Rules, Status};
use serde::Serialize;
use std::collections::BTreeMap;

/// A grid from a file, and what the file says beside it.
#[derive(Debug, PartialEq)]
pub struct Sketch {
    pub grid: Grid,
    pub notes: Notes,
}

/// What a grid cannot show. `step` prints it, and reads it again.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Notes {
    pub status: Standing,
    pub heading: Option<Direction>,
    pub owes_growth: bool,
    pub food: Vec<Cell>,
}

/// A game's status, with one word for both deaths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Standing {
    #[default]
    Alive,
    Dead,
    Won,
    Truncated,
}

/// A game after the actions.
#[derive(Serialize)]
pub struct Played {
    pub grid: Grid,
    pub score: u32,
    #[serde(flatten)]
    pub notes: Notes,
}

/// Grids of one kind share their rules, and so a batch.
pub struct Stacks(BTreeMap<Kind, (Rules, Vec<Stacked>)>);

/// A grid's width, height and foods, and whether it has walls.
type Kind = (u32, u32, u32, bool);

/// A position, with its index in the file and its status. A game that has ended stays so.
type Stacked = (Position, (usize, Standing));

impl Stacks {
    /// Unless `fixes_food`, each grid keeps the number of random foods that it shows.
    pub fn new(sketches: Vec<Sketch>, rules: &Rules, fixes_food: bool) -> Result<Self> {
        let (several, mut stacks) = (sketches.len() > 1, BTreeMap::new());
        for (index, Sketch { grid, notes }) in sketches.into_iter().enumerate() {
            let foods = grid.cells().iter().filter(|&&number| number == Grid::FOOD).count() as u32;
            let walls = grid.walls().count() as usize;
            let (fitted, stack) = (stacks.entry((grid.width, grid.height, foods, walls > 0)))
                .or_insert_with(|| (fit(rules, &grid, (!fixes_food).then_some(foods)), Vec::new()));
            let length = grid.cells().iter().filter(|&&number| number > 0).count();
            let has_won = length + walls == grid.cells().len() && rules.food.is_random();
            let Notes { status, heading, owes_growth, food } = notes;
            let grown = length as u32 + u32::from(owes_growth);
            let score = Some(grown.saturating_sub(rules.length.max(1)));
            let heading = heading.or(Some(rules.heading));
            let position = Position { grid, heading, food, owes_growth, score };
            position.validate(fitted).map_err(|error| match several {
                true => Error::Input(format!("grid {index}: {error}")),
                false => error,
            })?;
            stack.push((position, (index, if has_won { Standing::Won } else { status })));
        }
        Ok(Self(stacks))
    }

    /// Plays `actions` on every grid, in batches that `settle` gives a seed and a backend.
    pub fn play(self, actions: &[u8], settle: impl Fn(Builder) -> Builder) -> Result<Vec<Played>> {
        let mut games = BTreeMap::new();
        for (rules, stack) in self.0.into_values() {
            let builder = Batch::builder(rules).restart(Restart::Manual).games(stack.len());
            let mut batch = settle(builder.first_game(games.len() as u64)).build()?;
            let (positions, before): (Vec<_>, Vec<_>) = stack.into_iter().unzip();
            batch.set_positions(0, &positions)?;
            // In pieces, since every outcome of a call is kept.
            for piece in actions.chunks((1usize << 22).div_ceil(batch.len())) {
                let script = |&(_, status)| if status == Standing::Alive { piece } else { &[] };
                batch.play(&before.iter().map(script).collect::<Vec<_>>())?;
            }
            let played = |((index, status), game)| (index, Played::new(&game, status));
            games.extend(before.into_iter().zip(batch.games(..)?).map(played));
        }
        Ok(games.into_values().collect())
    }
}

/// The rules for a grid. Its snake replaces the starting one, so that one is made to fit.
fn fit(rules: &Rules, grid: &Grid, foods: Option<u32>) -> Rules {
    let food = match rules.food {
        Food::Random(_) if grid.cells.len() == 1 => Food::List(Vec::new()),
        Food::Random(count) => Food::Random(foods.map_or(count, |foods| foods.max(1))),
        Food::List(_) | Food::Lists(_) => rules.food.clone(),
    };
    // Any level makes room for walls.
    let open = || Grid { cells: vec![0; grid.cells.len()], ..*grid };
    let levels = Vec::from_iter(grid.cells.contains(&Grid::WALL).then(open));
    Rules {
        start: None,
        length: 1,
        food,
        levels,
        ..rules.clone().with_size(grid.width, grid.height)
    }
}

impl Played {
    fn new(game: &Game, before: Standing) -> Self {
        let status = match game.status() {
            Status::Won => Standing::Won,
            Status::Truncated => Standing::Truncated,
            Status::HitWall | Status::HitSelf => Standing::Dead,
            Status::Alive | Status::AlreadyEnded | Status::Restarted => before,
        };
        let (heading, owes_growth) = (Some(game.heading()), game.owes_growth());
        let notes = Notes { status, heading, owes_growth, food: game.food().collect() };
        Self { grid: game.grid(), score: game.score(), notes }
    }
}
