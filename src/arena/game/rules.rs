//! The board, the mode and the settings.

use super::{Move, Point};
use crate::runtime::named::named_option;
use crate::runtime::{Result, require};
use serde::{Deserialize, Serialize};

/// A ruleset, by the name that Battlesnake gives it.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Mode {
    /// The last snake alive wins.
    Standard,
    /// Play goes on until no snake is left.
    Solo,
    /// Hazards close in from the sides.
    Royale,
    /// Every snake grows on every turn.
    Constrictor,
    /// Opposite edges are joined.
    Wrapped,
    /// Both of those.
    #[strum(to_string = "wrapped_constrictor", serialize = "wrapped-constrictor")]
    WrappedConstrictor,
}

named_option! {
    /// A built-in way to play a snake.
    Policy {
        /// Any of the four moves.
        Random,
        /// Any move that the [`ActionMask`](super::Observation::ActionMask) allows.
        Safe,
        /// A safe move towards the nearest food if there is one, and else any safe move.
        Greedy,
        /// The move that leaves the most cells which it reaches before any rival, and that no head
        /// at least as long can meet. It leans towards food while it is hungry or not the longest.
        Flood,
    }
}

/// The rules that all games of an arena share.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// The number of seats. With one, a game is played as `solo`.
    pub snakes: usize,
    /// A game goes on until no snake is left.
    pub solo: bool,
    /// A head that leaves the board comes back on the other side.
    pub wrapped: bool,
    /// Snakes grow on every turn and never starve, and no food comes up.
    pub constrictor: bool,
    /// The safe rectangle shrinks, as under the ruleset `royale` or on the map of that name.
    pub royale: bool,
    /// The map `snail_mode`. After a turn, each cell loses a hazard entry. Then a cell that a tail has
    /// left gains as many as that snake was long, even if it has just gone out, unless a living head
    /// is there. It cannot be played with `royale`.
    #[serde(default)]
    pub snail: bool,
    /// Food comes up on a turn with a chance of one less than this in a hundred.
    pub food_spawn_chance: u32,
    /// Food is topped up to this many.
    pub minimum_food: u32,
    /// What each hazard entry in a head's cell takes from its health. Below 0 it heals.
    pub hazard_damage: i32,
    /// The turns from one shrinking of the safe rectangle to the next, or 0 for never.
    pub shrink_every: u32,
    /// The turn at which a game is cut short, for learners. Battlesnake's rules have no such limit.
    pub max_turns: Option<u32>,
}

impl Rules {
    /// The longest side of a board.
    pub const MAX_SIDE: u32 = 25;
    /// The most seats.
    pub const MAX_SNAKES: usize = 8;

    /// A mode with its usual settings: 11×11, and four snakes, or one in `solo`.
    pub fn new(mode: Mode) -> Self {
        Self {
            width: 11,
            height: 11,
            snakes: if mode == Mode::Solo { 1 } else { 4 },
            solo: mode == Mode::Solo,
            wrapped: matches!(mode, Mode::Wrapped | Mode::WrappedConstrictor),
            constrictor: matches!(mode, Mode::Constrictor | Mode::WrappedConstrictor),
            royale: mode == Mode::Royale,
            snail: false,
            food_spawn_chance: 15,
            minimum_food: 1,
            hazard_damage: 14,
            shrink_every: 25,
            max_turns: None,
        }
    }

    /// The same on another board.
    #[must_use]
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Self { width, height, ..self }
    }

    /// The same with another number of seats.
    #[must_use]
    pub fn with_snakes(self, snakes: usize) -> Self {
        Self { snakes, ..self }
    }

    /// Checks that games can be played under these rules. Making an arena does this too.
    pub fn validate(&self) -> Result<()> {
        let Self { width, height, snakes, .. } = *self;
        // On a narrower ring, two moves would lead to the same cell.
        let (least, kind) = if self.wrapped { (3, "wrapped board") } else { (1, "board") };
        require!(
            [width, height].iter().all(|side| (least..=Self::MAX_SIDE).contains(side)),
            "a {kind} of {width}x{height} cannot be played: give sides from {least} to {}",
            Self::MAX_SIDE
        );
        let most = Self::MAX_SNAKES.min(self.area().div_ceil(2));
        require!(
            (1..=most).contains(&snakes),
            "{snakes} snakes cannot play on {width}x{height}: give from 1 to {most}"
        );
        require!(self.max_turns != Some(0), "a game of 0 turns cannot be played: allow at least 1");
        // A request could not tell a trail from a side that the safe rectangle has lost.
        require!(
            !(self.snail && self.royale),
            "snail_mode cannot be played with royale, since each sets all hazards: choose one"
        );
        Ok(())
    }

    /// The turns that a run plays of each game unless it is told otherwise: `max_turns`, or else
    /// the 5,000 after which the live platform stops one. Hazards that heal can make a game endless.
    pub fn most_turns(&self) -> u32 {
        self.max_turns.unwrap_or(5000)
    }

    pub(crate) fn area(&self) -> usize {
        (self.width * self.height) as usize
    }

    /// The most hazard entries in a cell. No game from the start leaves a deeper trail, since a
    /// snake lies on a cell for as many turns as it then adds.
    pub(crate) fn most_entries(&self) -> usize {
        if self.snail { self.area().max(255) } else { 255 }
    }

    /// A game is over once no more than so many snakes live.
    pub(crate) fn survivors(&self) -> usize {
        usize::from(!self.solo && self.snakes > 1)
    }

    /// The turn at which a game is cut short, if only because the count is full.
    pub(crate) fn last_turn(&self) -> u32 {
        self.max_turns.unwrap_or(u32::MAX)
    }

    /// Whether snakes start on the corner points and the side points.
    pub(crate) fn has_fixed_start(&self) -> bool {
        self.width == self.height && self.width >= 7
    }

    /// The centre of such a board. An even one has four, of which this is the lowest.
    pub(crate) fn centre(&self) -> Point {
        let middle = (self.width as i32 - 1) / 2;
        Point::new(middle, middle)
    }

    /// Whether each snake there gets a food, which a crowded board has no room for.
    pub(crate) fn has_first_food(&self) -> bool {
        self.snakes <= 4 || self.width >= 11
    }

    /// Every cell, in order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Point> + use<> {
        let (width, height) = (self.width as i32, self.height as i32);
        (0..height).flat_map(move |y| (0..width).map(move |x| Point::new(x, y)))
    }

    /// Where snakes start on other boards. From cells of one colour, any two heads can meet.
    pub(crate) fn even_cells(&self) -> impl Iterator<Item = Point> + use<> {
        self.cells().filter(|cell| (cell.x + cell.y) % 2 == 0)
    }

    /// A cell's number among all cells.
    #[inline]
    pub(crate) fn index(&self, cell: Point) -> usize {
        (cell.y * self.width as i32 + cell.x) as usize
    }

    #[inline]
    pub(crate) fn contains(&self, point: Point) -> bool {
        (point.x as u32) < self.width && (point.y as u32) < self.height
    }

    /// Where a move leads, which is off the board only if that does not wrap.
    #[inline]
    pub(crate) fn neighbor(&self, cell: Point, way: Move) -> Point {
        let next = cell.moved(way);
        if !self.wrapped || self.contains(next) {
            return next;
        }
        Point::new(next.x.rem_euclid(self.width as i32), next.y.rem_euclid(self.height as i32))
    }

    /// The move between two cells, if they are neighbours.
    pub(crate) fn link(&self, from: Point, to: Point) -> Option<Move> {
        Move::ALL.into_iter().find(|&way| self.neighbor(from, way) == to)
    }
}
