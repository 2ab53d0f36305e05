//! The `planner` policy. `docs/planner.md` says how it plays, and what is proved about it.

mod escape;
mod map;
mod route;
mod search;
mod streets;
#[cfg(test)]
mod tests;
mod trail;

use super::View;
use crate::snake::game::{Food, Game, Rules, Tail, Walls};
use escape::{Safety, Survey, Surveyor};
use map::Map;
use route::Router;
use std::cmp::Reverse;
use streets::{Spin, Streets};
use trail::Trail;

/// Off the streets, one move in so many is by chance, or the snake could go round for ever.
const WANDER_ODDS: u32 = 8;

/// Chooses moves for one game at a time.
///
/// A choice depends on the game alone. What is kept here only saves reading the body at each step.
pub(crate) struct Planner {
    /// The board's size and edges, and the walls, that the map was made for.
    board: Rules,
    walls: Walls,
    map: Map,
    /// The streets and the trail on them, and then those that run the other way round, if any.
    networks: Vec<(Streets, Trail)>,
    router: Router,
    surveyor: Surveyor,
}

impl Planner {
    /// A step searches the whole board, so larger ones are left to simpler policies.
    pub const MOST_CELLS: u32 = 128 * 128;

    pub fn new(rules: &Rules) -> Self {
        Self::among(rules, Walls::default())
    }

    fn among(rules: &Rules, walls: Walls) -> Self {
        let board =
            Rules { edges: rules.edges, ..Rules::classic().with_size(rules.width, rules.height) };
        let map = Map::new(rules, |cell| walls.has(rules.index(cell)));
        let usual = Streets::lay(&map, Spin::Clockwise).unwrap_or_else(|| Streets::none(&map));
        // In a corridor, a snake that lies against the streets may have no room to turn round.
        let is_tight = rules.width.min(rules.height) < 4 || walls.count() > 0;
        let oncoming = is_tight.then(|| Streets::lay(&map, Spin::Anticlockwise)).flatten();
        let with_trail = |streets| {
            let trail = Trail::new(&map, &streets);
            (streets, trail)
        };
        let networks = Vec::from_iter([usual].into_iter().chain(oncoming).map(with_trail));
        let (router, surveyor) = (Router::new(&map, &networks[0].1), Surveyor::new(&map));
        Self { board, walls, map, networks, router, surveyor }
    }

    /// Reads a game in any position.
    pub fn take_over(&mut self, game: &Game) {
        if game.walls != self.walls {
            *self = Self::among(&self.board, game.walls.clone());
        }
        for (streets, trail) in &mut self.networks {
            trail.lay(streets, game.body().map(|cell| self.map.spot(cell)));
        }
    }

    /// Reads the same game after one more move.
    pub fn follow(&mut self, game: &Game) {
        for (streets, trail) in &mut self.networks {
            trail.follow(streets, self.map.spot(game.head()));
            trail.length = game.length() as i32;
        }
        if self.networks[0].1.is_worn() {
            self.take_over(game);
        }
    }

    /// The action for the game that was last read.
    pub fn choose(&mut self, game: &Game, view: &View) -> u8 {
        let tolerance = self.tolerance(view.rules, game.length());
        let Self { map, networks, router, surveyor, .. } = self;
        // A snake that starts across a corridor may be turning into a quad, which two foods fill.
        let is_across = networks.len() > 1 && game.steps == 0 && game.length() == 2;
        let kept = networks.iter().position(|(_, trail)| trail.keeps_to_streets());
        let (streets, trail) = &mut networks[kept.unwrap_or(0)];
        trail.tolerance = tolerance;
        let exit = router.choose(map, streets, trail, game.target.map(|food| map.spot(food)));
        let leads_to = |action| map.neighbor(trail.head, view.direction(action));
        let actions = (0..view.rules.action_count()).filter(|&action| view.survives(action));
        if trail.keeps_to_streets()
            && !is_across
            && let Some(action) = actions.clone().find(|&action| leads_to(action) == exit)
        {
            return action;
        }

        // Off the streets, nothing is sure. So safety comes first, then getting back on them.
        let wanders = view.random().is_multiple_of(WANDER_ODDS);
        let rating = |&action: &u8| {
            let spot = leads_to(action);
            let Survey { safety, steps_to_food, openness } =
                surveyor.survey(view.rules, map, trail, game, spot);
            let is_street = streets.junctions[trail.head].exits.contains(&spot);
            let aim = match safety {
                Safety::Trapped { .. } => (false, false, Reverse((0, openness))),
                _ if wanders => (is_street, false, Reverse((0, 0))),
                Safety::Escapes { .. } | Safety::Wins => {
                    (is_street, spot == exit, Reverse((steps_to_food, openness)))
                }
            };
            (safety, aim, view.random())
        };
        actions.max_by_key(rating).unwrap_or(0)
    }

    /// For how many steps a move may cut free cells off. The figures were found by trial.
    ///
    /// Until they are joined again, a tail that blocks kills the snake if food fills what it has
    /// left. Only one random food, with many cells to come up on, is unlikely enough to.
    fn tolerance(&self, rules: &Rules, length: u32) -> i32 {
        let is_safe = match rules.tail {
            Tail::Vacates => rules.food.is_random(),
            Tail::Blocks => rules.food == Food::Random(1),
        };
        let open = self.map.open.len();
        let free = open as i32 - length as i32;
        if is_safe { (5 * open.isqrt() as i32 - 25).min(free - 20).max(0) } else { 0 }
    }
}
