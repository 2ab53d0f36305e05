//! The work between moves: starting an episode and putting out food. The twin of
//! `shaders/chores.wgsl`.

use super::brief::{Brief, Terms};
use super::single::Single;
use super::span::{Span, specialized};
use crate::game::{Cell, Food};
use crate::lanes::chunk::Set;
use crate::packed::{CELLS_PER_WORD, Header, STRAIGHT};
use crate::random::{FOOD_SLOT, FOOD_TRIES, Key, SLOTS_PER_FOOD, START_SLOT, below};

/// Starts the next episode of `games`, and tells `started` each one's slot and key.
#[inline(always)]
pub(super) fn restart(
    brief: &Brief,
    span: &mut Span,
    games: Set,
    mut started: impl FnMut(usize, Key),
) {
    specialized!(span => games.for_each(
        #[inline(always)]
        |slot| {
            let mut game = span.game(slot);
            started(slot, game.start(brief, game.header().episode.wrapping_add(1)));
        }
    ))
}

/// Replaces the food that `games` have just eaten.
pub(super) fn feed(brief: &Brief, span: &mut Span, games: Set) {
    specialized!(span => games.for_each(#[inline(always)] |slot| span.game(slot).eat(brief)))
}

impl Terms {
    #[inline(always)]
    fn index(&self, cell: Cell) -> u32 {
        cell.row * self.width + cell.column
    }

    /// `cell` moved by less than the board's sides, coming round at the edges.
    #[inline(always)]
    fn shifted(&self, cell: Cell, by: Cell) -> Cell {
        let wrap = |along: u32, side: u32| along.min(along.wrapping_sub(side));
        Cell::new(wrap(cell.row + by.row, self.height), wrap(cell.column + by.column, self.width))
    }

    #[inline(always)]
    fn next(&self, cell: Cell, direction: u32) -> Cell {
        let strides = [(self.height - 1, 0), (0, 1), (1, 0), (0, self.width - 1)];
        self.shifted(cell, strides[direction as usize % 4].into())
    }

    #[inline(always)]
    fn no_food(&self) -> Cell {
        Cell::new(self.height, 0)
    }
}

impl Single<'_> {
    #[inline(always)]
    pub fn start(&mut self, brief: &Brief, episode: u32) -> Key {
        let (rules, terms, key) =
            (&*brief.setup.rules, &brief.terms, brief.key(self.index, episode));
        self.wipe(terms);
        let mut head = brief.start_corner;
        if rules.start.is_none() {
            head.row += below(key.draw(0, START_SLOT), brief.start_span.row);
            head.column += below(key.draw(0, START_SLOT + 1), brief.start_span.column);
        }
        let (tail, heading) = (terms.shifted(head, brief.start_tail_offset), rules.heading as u32);
        let mut cell = tail;
        for _ in 1..rules.length {
            self.flip_code(terms.index(cell), STRAIGHT);
            cell = terms.next(cell, heading);
        }
        let game = Header {
            head_row: head.row,
            head_column: head.column,
            heading,
            tail_row: tail.row,
            tail_column: tail.column,
            tail_heading: heading,
            length: rules.length,
            episode,
            ..Header::default()
        };
        self.set_header(&game);
        self.serve_food(brief, &game, key, false);
        key
    }

    /// Empties the board. On a large one, undoing a short body is quicker than clearing it all.
    #[inline(always)]
    fn wipe(&mut self, terms: &Terms) {
        const WORDS_CLEARED_PER_CELL_WALKED: usize = 32;
        let (game, layout) = (self.header(), self.layout);
        let is_short = game.length as usize <= layout.grid_words / WORDS_CLEARED_PER_CELL_WALKED;
        if !(layout.in_place && layout.food_words == 0 && is_short) {
            return self.clear();
        }
        let (mut cell, mut heading) =
            (Cell::new(game.tail_row, game.tail_column), game.tail_heading);
        for _ in 1..game.length {
            let code = self.code(terms.index(cell));
            self.flip_code(terms.index(cell), code);
            heading = (heading + code + 4 - STRAIGHT) % 4;
            cell = terms.next(cell, heading);
        }
    }

    #[inline(always)]
    fn eat(&mut self, brief: &Brief) {
        let (mut game, mut has_target) = (self.header(), false);
        if self.layout.food_words > 0 {
            let head = Cell::new(game.head_row, game.head_column);
            let target = Cell::new(game.food_row, game.food_column);
            self.flip_food(brief.terms.index(head));
            game.foods -= 1;
            has_target = target != head && target != brief.terms.no_food();
        }
        self.serve_food(brief, &game, brief.key(self.index, game.episode), has_target);
    }

    /// Puts out the food that is missing. The first of it is the target, unless the game has one.
    #[inline(always)]
    fn serve_food(&mut self, brief: &Brief, game: &Header<u32>, key: Key, has_target: bool) {
        let (rules, terms) = (&*brief.setup.rules, &brief.terms);
        let mut first = None;
        if let Food::Random(count) = rules.food {
            let is_several = self.layout.food_words > 0;
            let wanted = (terms.area() - game.length).min(if is_several { count } else { 1 });
            for foods in game.foods..wanted {
                let cell = self.random_free_cell(terms, game, key, foods);
                first = first.or(Some(cell));
                if is_several {
                    self.flip_food(terms.index(cell));
                }
            }
            if is_several {
                self.set(self.layout.fields().foods, wanted);
            }
        } else if let Some(list) = rules.food.list(self.index) {
            first = list.get(game.score as usize).copied();
        }
        if !has_target {
            self.set_food(first.unwrap_or(terms.no_food()));
        }
    }

    #[inline(always)]
    fn random_free_cell(&self, terms: &Terms, game: &Header<u32>, key: Key, foods: u32) -> Cell {
        let head = terms.index(Cell::new(game.head_row, game.head_column));
        let draw = |slot| key.draw(game.steps, FOOD_SLOT + foods * SLOTS_PER_FOOD + slot);
        for n in 0..FOOD_TRIES {
            let cell =
                Cell::new(below(draw(2 * n), terms.height), below(draw(2 * n + 1), terms.width));
            let index = terms.index(cell);
            let free = self.free_cells((index / CELLS_PER_WORD) as usize, head);
            if free >> (index % CELLS_PER_WORD * 2) & 1 == 1 {
                return cell;
            }
        }
        let mut rank = below(draw(2 * FOOD_TRIES), terms.area() - game.length - foods);
        for word in 0..self.layout.grid_words {
            let mut free = self.free_cells(word, head);
            if rank < free.count_ones() {
                (0..rank).for_each(|_| free &= free - 1);
                let index = word as u32 * CELLS_PER_WORD + free.trailing_zeros() / 2;
                return Cell::new(index / terms.width, index % terms.width);
            }
            rank -= free.count_ones();
        }
        unreachable!("the rank is below the number of free cells")
    }
}
