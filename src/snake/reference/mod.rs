//! The specification as plain code: a queue of cells, one game at a time.
//!
//! Nothing here knows how the fast backends store or step a game.

mod observe;
mod planner;
mod policy;
mod vacancies;
mod view;

pub(crate) use planner::Planner;
pub(crate) use policy::{Tour, follow, greedy, random};
pub use view::View;

use crate::runtime::Restart;
use crate::runtime::random::{Key, below};
use crate::snake::game::{Cell, Food, Game, Level, Outcome, Rules, Status};
use crate::snake::slots::{FOOD_SLOT, FOOD_TRIES, LEVEL_SLOT, SLOTS_PER_FOOD, START_SLOT};
use rustc_hash::FxHashSet;
pub(crate) use vacancies::Vacancies;

/// The index of the level on which an episode starts, under rules that have some.
pub(crate) fn drawn_level(rules: &Rules, stream: u64, episode: u32) -> u32 {
    below(Key::new(stream, episode).draw(0, LEVEL_SLOT), rules.levels.len() as u32)
}

/// A game in play. Its memory follows the snake's length, and not the board's size.
#[derive(Clone, Debug)]
pub(crate) struct Snake {
    pub game: Game,
    /// The cells of `game.body`, for looking one up in constant time.
    covered: FxHashSet<Cell>,
    /// The game's index in its batch, which picks its food list.
    index: usize,
    stream: u64,
}

impl Snake {
    /// The start of an episode.
    pub fn start(rules: &Rules, index: usize, stream: u64, episode: u32) -> Self {
        let key = Key::new(stream, episode);
        let pick = |slot, count: usize| below(key.draw(0, slot), count as u32);
        let game = if rules.has_levels() {
            let level = rules.level(drawn_level(rules, stream, episode) as usize);
            level.game(rules, level.heads[pick(START_SLOT, level.heads.len()) as usize], episode)
        } else {
            let (rows, columns) = rules.start_region();
            let row = rows.start + pick(START_SLOT, rows.len());
            let column = columns.start + pick(START_SLOT + 1, columns.len());
            Level::default().game(rules, Cell::new(row, column), episode)
        };
        let mut snake = Self::resume(game, index, stream);
        snake.serve_food(rules);
        snake
    }

    /// Carries on from any position.
    pub fn resume(game: Game, index: usize, stream: u64) -> Self {
        Self { covered: game.body().collect(), game, index, stream }
    }

    /// Goes on to the next episode.
    pub fn restart(&mut self, rules: &Rules) {
        *self = Self::start(rules, self.index, self.stream, self.game.episode.wrapping_add(1));
    }

    /// One step of a batch, in which a game may already have ended.
    ///
    /// A same-step restart is put off until the game is next used, so the board on which it ended
    /// can still be read without a second copy.
    pub fn step(&mut self, rules: &Rules, restart: Restart, action: u8) -> Outcome {
        if self.game.status.is_end() {
            if restart == Restart::Manual {
                return Outcome::new(Status::AlreadyEnded, false, self.game.score);
            }
            self.restart(rules);
            if restart == Restart::NextStep {
                return Outcome::new(Status::Restarted, false, 0);
            }
        }
        self.advance(rules, action)
    }

    /// One move of a living snake.
    pub fn advance(&mut self, rules: &Rules, action: u8) -> Outcome {
        let (direction, survives) =
            self.view(rules, |view| (view.direction(action), view.survives(action)));
        self.game.steps += 1;
        let next = rules.neighbor(self.game.head(), direction);
        let Some(cell) = next.filter(|&cell| !self.game.is_wall(cell)) else {
            return self.report(Status::HitWall, false);
        };
        if !survives {
            return self.report(Status::HitSelf, false);
        }

        let game = &mut self.game;
        let eats = game.food.remove(&cell);
        // Food on the cell that the tail is leaving has no room to grow into until the next move.
        let grows_later = eats && (game.owes_growth || cell == game.tail());
        let grows_now = game.owes_growth || (eats && !grows_later);
        if !grows_now {
            self.covered.remove(&game.tail());
            game.body.pop_front();
        }
        self.covered.insert(cell);
        game.body.push_back(cell);
        game.heading = direction;
        game.owes_growth = grows_later;
        if rules.max_hunger.is_some() {
            game.hunger = if eats { 0 } else { game.hunger + 1 };
        }
        if eats {
            game.score += 1;
            game.target = game.target.filter(|&target| target != cell);
            self.serve_food(rules);
        }

        let game = &self.game;
        let status = if rules.food.is_random() && game.room() == 0 {
            Status::Won
        } else if game.steps == rules.step_limit() || Some(game.hunger) == rules.max_hunger {
            Status::Truncated
        } else {
            Status::Alive
        };
        self.report(status, eats)
    }

    /// One move in a run, which may have a limit on hunger in place of the rules'.
    pub fn advance_within(&mut self, rules: &Rules, action: u8, limit: Option<u32>) -> Outcome {
        let outcome = self.advance(rules, action);
        let Some(limit) = limit else { return outcome };
        let hunger = if outcome.ate() { 0 } else { self.game.hunger + 1 };
        let is_starved = self.game.status == Status::Alive && hunger == limit;
        let status = if is_starved { Status::Truncated } else { self.game.status };
        self.game.hunger = if status.is_end() { 0 } else { hunger };
        self.report(status, outcome.ate())
    }

    fn report(&mut self, status: Status, ate: bool) -> Outcome {
        self.game.status = status;
        Outcome::new(status, ate, self.game.score)
    }

    /// Puts out food until the board has all that the rules ask for, or no room.
    pub fn serve_food(&mut self, rules: &Rules) {
        if let Food::Random(count) = rules.food {
            let wanted = count.min(self.game.room());
            let mut vacancies = None;
            for _ in self.game.food.len() as u32..wanted {
                let cell = self.random_free_cell(rules, &mut vacancies);
                vacancies.iter_mut().for_each(|vacancies| vacancies.occupy(rules.index(cell)));
                self.put_food(cell);
            }
        } else if self.game.food.is_empty()
            && let Some(list) = rules.food.list(self.index)
            && let Some(&cell) = list.get(self.game.score as usize)
        {
            self.put_food(cell);
        }
    }

    fn put_food(&mut self, cell: Cell) {
        self.game.food.insert(cell);
        self.game.target.get_or_insert(cell);
    }

    /// A few tries anywhere, then the k-th free cell. Each is uniform over the free cells.
    fn random_free_cell(&self, rules: &Rules, vacancies: &mut Option<Vacancies>) -> Cell {
        let (key, foods) = (self.key(), self.game.food.len() as u32);
        let draw = |slot| key.draw(self.game.steps, FOOD_SLOT + foods * SLOTS_PER_FOOD + slot);
        let is_free = |cell: &Cell| {
            !self.covered.contains(cell)
                && !self.game.food.contains(cell)
                && !self.game.is_wall(*cell)
        };
        let anywhere =
            |n| Cell::new(below(draw(2 * n), rules.height), below(draw(2 * n + 1), rules.width));
        (0..FOOD_TRIES).map(anywhere).find(is_free).unwrap_or_else(|| {
            let rank = below(draw(2 * FOOD_TRIES), self.game.room() - foods);
            let cells = (0..rules.area()).map(|index| is_free(&rules.cell(index)));
            rules.cell(vacancies.get_or_insert_with(|| Vacancies::new(cells)).nth(rank).0)
        })
    }

    fn key(&self) -> Key {
        Key::new(self.stream, self.game.episode)
    }

    /// Shows the game to `look`. The view holds the rules on which moves are safe.
    pub fn view<T>(&self, rules: &Rules, look: impl FnOnce(&View) -> T) -> T {
        look(&View {
            rules,
            index: self.index,
            head: self.game.head(),
            tail: self.game.tail(),
            heading: self.game.heading,
            food: self.game.target,
            length: self.game.length(),
            steps: self.game.steps,
            owes_growth: self.game.owes_growth,
            is_body: &|cell| self.covered.contains(&cell),
            is_wall: &|cell| self.game.is_wall(cell),
            key: self.key(),
            draws: 0.into(),
        })
    }
}
