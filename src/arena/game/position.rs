//! A board as a request describes it, and a game as it is read back.

use super::{Point, Rules, Standing, Status};
use crate::runtime::{Error, Result, require};

pub(crate) const FULL_HEALTH: u32 = 100;
/// The most segments that may lie on a tail.
const MAX_STACK: usize = 1000;

/// The snake in one seat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snake {
    /// Its segments, head first. The last ones may share a cell. With none, the seat is empty.
    pub body: Vec<Point>,
    /// From 1 to 100, or 0 in an empty seat.
    pub health: u32,
}

/// All that is on a board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// The turns played so far.
    pub turn: u32,
    /// The snakes, by seat. Further seats are empty.
    pub snakes: Vec<Snake>,
    /// The cells with food. One that is listed twice counts once.
    pub food: Vec<Point>,
    /// The hazard entries, which stack. Those off the board are dropped. In royale, the safe
    /// rectangle is the smallest that holds every cell with no entry.
    pub hazards: Vec<Point>,
}

/// A game as it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Game {
    /// The board, with a snake for each seat, and food and hazards in order.
    pub position: Position,
    /// How each seat has fared.
    pub standings: Vec<Standing>,
    /// Whether it goes on.
    pub status: Status,
    /// The restarts and resets so far.
    pub episode: u32,
}

#[cfg(feature = "cli")]
impl Game {
    /// A game of which only the board is known.
    pub(crate) fn at(rules: &Rules, position: &Position) -> Self {
        let standing = |Snake { body, health }: &Snake| Standing {
            health: *health,
            length: body.len() as u32,
            elimination: None,
        };
        let standings = Vec::from_iter(position.snakes.iter().map(standing));
        let living =
            standings.iter().rev().fold(0, |bits, it| bits << 1 | u32::from(it.is_alive()));
        let status = Status::of(rules, living, position.turn);
        Self { position: position.clone(), standings, status, episode: 0 }
    }
}

impl Position {
    /// Checks that a game under `rules` can be in this position. Loading it does this too.
    pub fn validate(&self, rules: &Rules) -> Result<()> {
        rules.validate()?;
        let (snakes, seats) = (self.snakes.len(), rules.snakes);
        require!(snakes <= seats, "snakes: there are {snakes}, but the rules have {seats} seats");
        let mut owners = vec![None; rules.area()];
        for (seat, snake) in self.snakes.iter().enumerate() {
            snake.validate(rules, seat, &mut owners)?;
        }
        for (index, &food) in self.food.iter().enumerate() {
            require!(rules.contains(food), "food[{index}]: {}", off_the_board(rules, food));
        }
        let (mut entries, most) = (vec![0; rules.area()], rules.most_entries());
        for (index, &cell) in self.hazards.iter().enumerate().filter(|it| rules.contains(*it.1)) {
            let count = &mut entries[rules.index(cell)];
            require!(
                *count < most,
                "hazards[{index}]: {cell} has too many entries: give at most {most} a cell"
            );
            *count += 1;
        }
        Ok(())
    }
}

fn off_the_board(rules: &Rules, point: Point) -> String {
    let (right, top) = (rules.width - 1, rules.height - 1);
    format!("{point} is off the board, which runs from (0, 0) to ({right}, {top})")
}

impl Snake {
    /// The segments that lie on the tail's cell beyond the first.
    pub(crate) fn stack(&self) -> usize {
        self.body.windows(2).rev().take_while(|pair| pair[0] == pair[1]).count()
    }

    fn validate(&self, rules: &Rules, seat: usize, owners: &mut [Option<usize>]) -> Result<()> {
        let (Self { body, health }, stack) = (self, self.stack());
        require!(
            body.is_empty() || (1..=FULL_HEALTH).contains(health),
            "snakes[{seat}].health: a living snake cannot have {health}: give 1 to {FULL_HEALTH}"
        );
        require!(
            stack < MAX_STACK,
            "snakes[{seat}].body: too many segments share its tail: give at most {MAX_STACK}"
        );
        for (index, &cell) in body[..body.len() - stack].iter().enumerate() {
            let field = format_args!("snakes[{seat}].body[{index}]");
            require!(rules.contains(cell), "{field}: {}", off_the_board(rules, cell));
            if let Some(owner) = owners[rules.index(cell)].replace(seat) {
                return Err(Error::Input(format!(
                    "{field}: {cell} is taken by snakes[{owner}]: only the last segments of one \
                     snake may share a cell"
                )));
            }
            let before = body[index.saturating_sub(1)];
            require!(
                index == 0 || rules.link(cell, before).is_some(),
                "{field}: {cell} is not beside {before}: list the segments in order, head first"
            );
        }
        Ok(())
    }
}
