//! The rules, across lanes: the twin of `shaders/snake/rules.wgsl`.

use super::block::{Block, Cells};
use super::codes::{code_of, mark_of};
use super::context::Constants;
use crate::runtime::simd::{Lanes, Mask, SimdMask, Vectors};
use crate::snake::game::{Actions, Edges, Reverse, Status, Tail};
use crate::snake::packed::STRAIGHT;

impl<V: Vectors> Block<'_, V> {
    /// The next cell, which may lie beyond a wall.
    #[inline(always)]
    pub fn onto(&self, from: Cells<V>, direction: Lanes<V>) -> Cells<V> {
        let Constants { width, height, edges, sides_are_powers, .. } = *self.constants;
        let (down, across) = match V::IS_NARROW {
            true => (
                direction.look_up(|to| [u8::MAX, 0, 1, 0][to as usize % 4]),
                direction.look_up(|to| [0, 1, 0, u8::MAX][to as usize % 4]),
            ),
            false => (
                ((direction & 2) - 1).only(!direction.has(1)),
                (self.all(2) - direction).only(direction.has(1)),
            ),
        };
        let (row, column) = (from.row + down, from.column + across);
        match edges {
            Edges::Walls => Cells { row, column },
            Edges::Wrap if sides_are_powers => {
                Cells { row: row & (height - 1), column: column & (width - 1) }
            }
            Edges::Wrap => Cells {
                row: row.wrap_up(height).wrap_down(height),
                column: column.wrap_up(width).wrap_down(width),
            },
        }
    }

    /// A cell that is on the board, so that it can be looked up, and whether `cells` was not.
    #[inline(always)]
    pub fn confine(&self, cells: Cells<V>) -> (Cells<V>, Mask<V>) {
        let Constants { width, height, .. } = *self.constants;
        if self.constants.wraps() {
            return (cells, self.nowhere());
        }
        let inside = Cells { row: cells.row.min(height - 1), column: cells.column.min(width - 1) };
        (inside, !inside.is(cells))
    }

    /// The next cell, and whether a wall is in the way.
    #[inline(always)]
    pub fn neighbor(&self, from: Cells<V>, direction: Lanes<V>) -> (Cells<V>, Mask<V>) {
        self.confine(self.onto(from, direction))
    }

    #[inline(always)]
    fn nowhere(&self) -> Mask<V> {
        Mask::<V>::splat(self.simd.token(), false)
    }

    /// Whether `direction` leads back into the neck of a snake that has one.
    #[inline(always)]
    pub fn reverses(&self, direction: Lanes<V>) -> Mask<V> {
        (direction ^ 2).is(self.heading()) & !self.behind().is(0)
    }

    /// The direction in which `action` moves each snake.
    #[inline(always)]
    pub fn direction(&self, action: Lanes<V>) -> Lanes<V> {
        match (self.constants.actions, self.constants.reverse) {
            (Actions::Relative, _) => (self.heading() + action + 3) & 3,
            (Actions::Absolute, Reverse::Ignore) => {
                action.but(self.reverses(action), self.heading())
            }
            (Actions::Absolute, Reverse::Allow | Reverse::Fatal) => action,
        }
    }

    /// Whether going in `direction` to the cell at `index`, which has this `mark`, hits the body.
    #[inline(always)]
    fn bites(&self, direction: Lanes<V>, index: Lanes<V>, mark: Lanes<V>) -> Mask<V> {
        // What is not 0 is body. The head's cell has no mark, and across a side of 1 it is next.
        let body = match self.constants.width == 1 || self.constants.height == 1 {
            true => mark.counting(index.is(self.index(self.head()))),
            false => mark,
        };
        let body = match self.constants.tail {
            Tail::Blocks => body,
            Tail::Vacates => {
                body.only(!(index ^ self.index(self.tail()) | self.get(Self::AT.owes_growth)).is(0))
            }
        };
        let body = match self.constants.reverse {
            Reverse::Fatal => body.counting(self.reverses(direction)),
            Reverse::Allow | Reverse::Ignore => body,
        };
        !body.is(0)
    }

    #[inline(always)]
    pub fn is_food(&self, cells: Cells<V>) -> Mask<V> {
        match self.codes.has_several_foods() {
            true => self.codes.has_food(self.simd, self.index(cells)),
            false => cells.is(self.food()),
        }
    }

    /// Where `direction` leads, and whether going there kills.
    #[inline(always)]
    pub fn probe(&self, direction: Lanes<V>) -> (Cells<V>, Mask<V>) {
        let (cells, hits_wall) = self.neighbor(self.head(), direction);
        let index = self.index(cells);
        let [mark] = self.codes.marks(self.simd, [index]);
        (cells, self.or_in_wall(hits_wall, index) | self.bites(direction, index, mark))
    }

    /// The next cell of a body and the heading there, from a cell that holds `code`.
    #[inline(always)]
    pub fn follow(
        &self,
        cells: Cells<V>,
        heading: Lanes<V>,
        code: Lanes<V>,
    ) -> (Cells<V>, Lanes<V>) {
        let heading = (heading + code - STRAIGHT) & 3;
        (self.neighbor(cells, heading).0, heading)
    }

    /// One move of the `moving` games, which are alive. Returns those that ate, and so need food,
    /// and those that ended.
    #[inline(always)]
    pub fn advance(&mut self, moving: Mask<V>, action: Lanes<V>) -> (Mask<V>, Mask<V>) {
        let (at, direction) = (Self::AT, self.direction(action));
        let (to, hits_wall) = self.neighbor(self.head(), direction);
        let (head, tail, cell) = (self.index(self.head()), self.index(self.tail()), self.index(to));
        let [mark, tail_mark] = self.codes.marks(self.simd, [cell, tail]);
        let (next, next_heading) =
            self.follow(self.tail(), self.get(at.tail_heading), code_of(tail_mark, tail));
        let hits_wall = self.or_in_wall(hits_wall, cell);
        let dies = hits_wall | self.bites(direction, cell, mark);
        let lives = moving & !dies;

        let eats = lives & self.is_food(to);
        // Food on the cell that the tail is leaving has no room to grow into until the next move.
        let is_owed = self.get(at.owes_growth).is(1);
        let grows_later = eats & (is_owed | cell.is(tail));
        let grows = lives & (is_owed | (eats & !grows_later));
        let shrinks = lives & !grows;
        self.set(at.owes_growth, lives, self.all(1).only(grows_later));
        self.count(at.length, grows);
        self.count(at.score, eats);
        self.count(at.steps, moving);

        // Only a short snake can turn round, which no code stands for. It lies straight instead.
        let (is_dot, is_short) = (self.behind().is(0), (self.behind() & !1).is(0));
        let turn = ((direction - self.heading()).only(!is_short) + STRAIGHT) & 3;
        let next = next.but(is_dot, to);
        self.set_cells([at.tail_row, at.tail_column], shrinks, next);
        self.set(
            at.tail_heading,
            shrinks | lives & is_short,
            next_heading.but(is_short, direction),
        );
        self.set_cells([at.head_row, at.head_column], lives, to);
        self.set(at.heading, lives, direction);
        self.codes.flip(
            self.simd,
            [(tail, tail_mark.only(shrinks)), (head, mark_of(turn.only(lives & !is_dot), head))],
        );

        let status = self.judge(lives, eats);
        let status =
            status.but(dies, Status::HitSelf as u32).but(hits_wall, Status::HitWall as u32);
        self.set(at.status, moving, status);
        (eats, moving & !status.is(Status::Alive as u32))
    }

    /// Counts hunger, and returns the status of the snakes that have lived through a move.
    #[inline(always)]
    fn judge(&mut self, lives: Mask<V>, eats: Mask<V>) -> Lanes<V> {
        let (at, truncated) = (Self::AT, self.all(Status::Truncated as u32));
        let mut status = truncated.only(self.reaches(at.steps, lives, self.constants.max_steps));
        if let Some(limit) = self.constants.max_hunger {
            self.count(at.hunger, lives);
            self.set(at.hunger, eats, self.all(0));
            status = status.but(self.reaches(at.hunger, lives, limit), truncated);
        }
        if let Some(length) = self.constants.winning_length {
            status = status.but(self.taken().is(length - 1), Status::Won as u32);
        }
        status
    }
}
