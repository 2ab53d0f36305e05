//! The work between moves: starting an episode and putting out food. The twin of
//! `shaders/snake/respawn.wgsl`.

use super::context::{Constants, Context};
use super::single::Single;
use super::span::{Span, fields};
use crate::runtime::pieces;
use crate::runtime::random::{Key, below};
use crate::runtime::simd::{Set, Vectors, vectorized};
use crate::snake::game::{Cell, Food};
use crate::snake::packed::{CELLS_PER_WORD, Header, STRAIGHT, cell_of};
use crate::snake::reference::Vacancies;
use crate::snake::slots::{FOOD_SLOT, FOOD_TRIES, SLOTS_PER_FOOD, START_SLOT};
use std::ops::Range;

/// Words of the grid whose free cells are counted as one run. The largest board's counts take 2 MB.
const WORDS_PER_RUN: usize = 16;

/// Writes the start of an episode of the batch's game at `index` over a slot, and returns its key.
pub(super) fn start<V: Vectors>(
    context: &Context<V>,
    span: &mut Span<V>,
    slot: usize,
    index: usize,
    episode: u32,
) -> Key {
    vectorized!(context.simd => span.game(slot).start(context, index, episode))
}

/// Starts the next episode of the game in a slot, and returns its key.
#[inline(always)]
pub(super) fn restart<V: Vectors>(context: &Context<V>, span: &mut Span<V>, slot: usize) -> Key {
    let (index, episode) = (span.index(slot), span.game(slot).header().episode);
    start(context, span, slot, index, episode.wrapping_add(1))
}

/// Replaces the food that `games` have just eaten.
pub(super) fn feed<V: Vectors>(context: &Context<V>, chunk: &mut Span<V>, games: &Set) {
    vectorized!(context.simd => {
        for slot in games.slots() {
            let index = chunk.index(slot);
            chunk.game(slot).eat(context, index);
        }
    })
}

/// A header with only the ends of its snake.
#[inline(always)]
fn between(head: Cell, tail: Cell) -> Header<u32> {
    let ((head_row, head_column), (tail_row, tail_column)) = (head.into(), tail.into());
    Header { head_row, head_column, tail_row, tail_column, ..Header::default() }
}

impl Constants {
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
        self.shifted(cell, strides[direction as usize % strides.len()].into())
    }

    #[inline(always)]
    fn no_food(&self) -> Cell {
        Cell::new(self.height, 0)
    }
}

impl<V: Vectors> Single<'_, V> {
    #[inline(always)]
    fn start(&mut self, context: &Context<V>, index: usize, episode: u32) -> Key {
        let (rules, constants, key) =
            (&*context.setup.rules, &context.constants, context.key(index, episode));
        self.wipe(constants);
        if self.has_levels() {
            self.start_on_level(context, index, episode, key);
            return key;
        }
        let mut head = constants.start_corner;
        if rules.start.is_none() {
            head.row += below(key.draw(0, START_SLOT), constants.start_span.row);
            head.column += below(key.draw(0, START_SLOT + 1), constants.start_span.column);
        }
        let (tail, heading) =
            (constants.shifted(head, constants.start_tail_offset), rules.heading as u32);
        let mut cell = tail;
        for _ in 1..rules.length {
            self.flip_code(constants.index(cell), STRAIGHT);
            cell = constants.next(cell, heading);
        }
        let mut game = Header {
            heading,
            tail_heading: heading,
            length: rules.length,
            episode,
            ..between(head, tail)
        };
        let food = self.serve_food(context, index, &mut game, key);
        self.set_header(&Header { food_row: food.row, food_column: food.column, ..game });
        key
    }

    /// Out of line, to keep the start on a bare board short.
    #[inline(never)]
    fn start_on_level(&mut self, context: &Context<V>, index: usize, episode: u32, key: Key) {
        let (constants, level) = (&context.constants, context.levels.draw(key, &self.layout));
        self.set_walls(level.walls);
        let tail =
            cell_of(level.tails[below(key.draw(0, START_SLOT), level.tails.len() as u32) as usize]);
        let (mut head, mut heading) = (tail, level.links[0]);
        for &link in &level.links[..level.links.len() - 1] {
            self.flip_code(constants.index(head), (STRAIGHT + 4 + link - heading) % 4);
            (head, heading) = (constants.next(head, link), link);
        }
        let mut game = Header {
            heading,
            tail_heading: level.links[0],
            length: level.links.len() as u32,
            episode,
            ..between(head, tail)
        };
        if self.has_several_foods() {
            level.foods.iter().for_each(|&food| self.flip_food(constants.index(cell_of(food))));
            game.foods = level.foods.len() as u32;
        }
        let food = match level.foods.first() {
            Some(&food) if !self.has_several_foods() => cell_of(food),
            first => {
                let served = self.serve_food(context, index, &mut game, key);
                first.map_or(served, |&food| cell_of(food))
            }
        };
        self.set_header(&Header { food_row: food.row, food_column: food.column, ..game });
    }

    /// Empties the board. On a large one, undoing a short body is quicker than clearing it all.
    #[inline(always)]
    fn wipe(&mut self, constants: &Constants) {
        const WORDS_CLEARED_PER_CELL_WALKED: usize = 32;
        let game = self.header();
        let is_short =
            game.length as usize <= self.layout.grid_words / WORDS_CLEARED_PER_CELL_WALKED;
        if self.has_several_foods() || !(is_short || game.length == 1) {
            return self.clear();
        }
        let (mut cell, mut heading) =
            (Cell::new(game.tail_row, game.tail_column), game.tail_heading);
        for _ in 1..game.length {
            let code = self.code(constants.index(cell));
            self.flip_code(constants.index(cell), code);
            heading = (heading + code).wrapping_sub(STRAIGHT) & 3;
            cell = constants.next(cell, heading);
        }
    }

    #[inline(always)]
    fn eat(&mut self, context: &Context<V>, index: usize) {
        let (mut game, mut has_target) = (self.header(), false);
        if self.has_several_foods() {
            let head = Cell::new(game.head_row, game.head_column);
            let target = Cell::new(game.food_row, game.food_column);
            self.flip_food(context.constants.index(head));
            game.foods -= 1;
            has_target = target != head && target != context.constants.no_food();
        }
        let key = context.key(index, game.episode);
        let food = self.serve_food(context, index, &mut game, key);
        if self.has_several_foods() {
            self.set(fields::<V>().foods, game.foods);
        }
        if !has_target {
            self.set_target(food);
        }
    }

    /// Puts out the food that is missing, and returns the first of it.
    #[inline(always)]
    fn serve_food(
        &mut self,
        context: &Context<V>,
        index: usize,
        game: &mut Header<u32>,
        key: Key,
    ) -> Cell {
        let (constants, food) = (&context.constants, &context.setup.rules.food);
        let room = constants.area() - self.wall_count() - game.length;
        let first = match *food {
            Food::List(_) | Food::Lists(_) => {
                food.list(index).and_then(|list| list.get(game.score as usize)).copied()
            }
            Food::Random(count) if self.has_several_foods() => {
                let (mut first, mut vacancies) = (None, None);
                while game.foods < count.min(room) {
                    // Counting from the first cell for each of many foods would take quadratic time.
                    let is_many =
                        game.foods + 1 < count.min(room) && self.layout.grid_words > WORDS_PER_RUN;
                    let cell = self.random_free_cell(
                        constants,
                        game,
                        key,
                        is_many.then_some(&mut vacancies),
                    );
                    self.flip_food(constants.index(cell));
                    if let Some(vacancies) = &mut vacancies {
                        vacancies
                            .occupy(constants.index(cell) / CELLS_PER_WORD / WORDS_PER_RUN as u32);
                    }
                    first = first.or(Some(cell));
                    game.foods += 1;
                }
                first
            }
            Food::Random(_) if room > 0 => Some(self.random_free_cell(constants, game, key, None)),
            Food::Random(_) => None,
        };
        first.unwrap_or(constants.no_food())
    }

    #[inline(always)]
    fn random_free_cell(
        &self,
        constants: &Constants,
        game: &Header<u32>,
        key: Key,
        vacancies: Option<&mut Option<Vacancies>>,
    ) -> Cell {
        let head = constants.index(Cell::new(game.head_row, game.head_column));
        let draw = |slot| key.draw(game.steps, FOOD_SLOT + game.foods * SLOTS_PER_FOOD + slot);
        for n in 0..FOOD_TRIES {
            let cell = Cell::new(
                below(draw(2 * n), constants.height),
                below(draw(2 * n + 1), constants.width),
            );
            if self.is_free(constants.index(cell), head) {
                return cell;
            }
        }
        let (rank, words) = (
            below(
                draw(2 * FOOD_TRIES),
                constants.area() - self.wall_count() - game.length - game.foods,
            ),
            self.layout.grid_words,
        );
        let (run, mut rank) = vacancies.map_or((0, rank), |vacancies| {
            let count = |run: Range<usize>| {
                run.map(|word| self.free_cells(word, head).count_ones()).sum::<u32>()
            };
            vacancies
                .get_or_insert_with(|| Vacancies::new(pieces(0..words, WORDS_PER_RUN).map(count)))
                .nth(rank)
        });
        for word in run as usize * WORDS_PER_RUN..words {
            let mut free = self.free_cells(word, head);
            if rank < free.count_ones() {
                (0..rank).for_each(|_| free &= free - 1);
                let index = word as u32 * CELLS_PER_WORD + free.trailing_zeros() / 2;
                return Cell::new(index / constants.width, index % constants.width);
            }
            rank -= free.count_ones();
        }
        unreachable!("the rank is below the number of free cells")
    }
}
