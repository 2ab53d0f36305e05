//! The `reference` backend: the specification, played one game after another.

use super::{Copying, Engine, Look, PAUSE, Reset, Resets, Run, Setup};
use crate::runtime::memory::Gauge;
use crate::runtime::random::Streams;
use crate::runtime::simd::Workers;
use crate::runtime::{Held, Restart, Result, memory};
use crate::snake::game::{Episode, Game, Outcome, Rules};
use crate::snake::policy::Policy;
use crate::snake::reference::Snake;
use std::ops::Range;
use std::sync::Arc;

/// What a snake takes for each cell that it grows.
const CELL_BYTES: usize = 32;

pub(crate) struct PlainEngine {
    setup: Setup,
    snakes: Vec<Snake>,
    growth: Gauge,
}

impl PlainEngine {
    pub fn new(setup: Setup) -> Result<Self> {
        let mut engine = Self { setup, snakes: Vec::new(), growth: Gauge::default() };
        let Setup { rules, games, streams, .. } = &engine.setup;
        memory::check(*games, engine.bytes_per_game())?;
        engine.snakes =
            (0..*games).map(|index| Snake::start(rules, index, streams.get(index), 0)).collect();
        Ok(engine)
    }
}

impl Held for PlainEngine {}

impl Engine for PlainEngine {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    /// An estimate for a game at its start: it grows with the snake.
    fn bytes_per_game(&self) -> usize {
        let cells = self.setup.rules.length + self.setup.rules.food.at_once();
        size_of::<Snake>() + 256 + CELL_BYTES * cells as usize + self.setup.rules.wall_bytes()
    }

    fn set_streams(&mut self, streams: Streams) -> Result<()> {
        for (index, snake) in self.snakes.iter_mut().enumerate() {
            *snake = Snake::resume(snake.game.clone(), index, streams.get(index));
        }
        self.setup.streams = streams;
        Ok(())
    }

    fn set_levels(&mut self, rules: Arc<Rules>) -> Result<()> {
        self.setup.rules = rules;
        Ok(())
    }

    fn reset(&mut self, resets: Resets) -> Result<()> {
        let Setup { rules, restart, streams, .. } = &self.setup;
        for (index, snake) in self.snakes.iter_mut().enumerate() {
            let is_due = snake.game.status.is_end() && *restart == Restart::SameStep;
            match resets.get(index) {
                Reset::IfDue if is_due => snake.restart(rules),
                Reset::Keep | Reset::IfDue => {}
                Reset::FirstEpisode => *snake = Snake::start(rules, index, streams.get(index), 0),
                Reset::NextEpisode => {
                    if is_due {
                        snake.restart(rules);
                    }
                    snake.restart(rules);
                }
            }
        }
        Ok(())
    }

    fn play(&mut self, actions: &[u8], outcomes: &mut [Outcome]) -> Result<()> {
        let Setup { rules, restart, games, .. } = &self.setup;
        self.growth.add(CELL_BYTES * games)?;
        for (index, (&action, outcome)) in actions.iter().zip(outcomes).enumerate() {
            if action != PAUSE {
                *outcome = self.snakes[index % games].step(rules, *restart, action);
            }
        }
        Ok(())
    }

    fn run(&mut self, run: &mut Run) -> Result<()> {
        /// In moves, and cells laid at restarts.
        const WORK_BETWEEN_REPORTS: u64 = 1 << 16;
        let mut work = 0;
        let (rules, restart) = (&self.setup.rules, run.restart);
        let mut player = run.policy.player(rules);
        // The planner searches the board for each move.
        let effort = if let Policy::Planner = run.policy { rules.area().into() } else { 1 };
        for (index, snake) in self.snakes.iter_mut().enumerate() {
            let ended = snake.game.episode.saturating_add(snake.game.status.is_end().into());
            let mut left = run.length.left(ended);
            while left > 0 {
                if snake.game.status.is_end() {
                    if restart == Restart::Manual {
                        break;
                    }
                    snake.restart(rules);
                    work += u64::from(rules.length + rules.food.at_once());
                    left -= u32::from(restart == Restart::NextStep);
                    continue;
                }
                let action = player(snake);
                if action >= rules.action_count() {
                    return Err(Policy::out_of_range(rules, action.into()));
                }
                let outcome = snake.advance_within(rules, action, run.max_hunger);
                self.growth.add(CELL_BYTES * usize::from(outcome.ate()))?;
                run.totals.steps += 1;
                let Game { episode, status, score, steps, .. } = snake.game;
                if status.is_end() {
                    let game = self.setup.number(index);
                    let episode = Episode { game, episode, status, score, steps };
                    run.totals.add(episode);
                    run.log(episode);
                }
                left -= u32::from(status.is_end() || run.length.counts_steps());
                work += effort;
                if work >= WORK_BETWEEN_REPORTS {
                    work = 0;
                    if run.is_stopped() {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    fn choose(&mut self, policy: &Policy, actions: &mut [u8]) -> Result<()> {
        super::choose_plainly(self, &Workers::new(Some(1)), policy, actions)
    }

    fn copy_games(&mut self, copying: &Copying, origin: Option<&mut dyn Engine>) -> Result<()> {
        let origin = super::origin_as::<Self>(origin, |_| true)?;
        let (origin, mut gauge) = (origin.as_deref().unwrap_or(self), Gauge::default());
        let mut games = memory::reserved(copying.sources.len())?;
        for &source in copying.sources {
            let game = origin.snakes[source].game.clone();
            gauge.add(Game::bytes(game.length(), game.food.len()))?;
            games.push(if copying.restarts { origin.setup.restarted(source, game) } else { game });
        }
        let streams = copying.streams(&origin.setup)?;
        self.setup.assign_streams(copying.targets, streams)?;
        let mut games = games.into_iter().enumerate();
        games.try_for_each(|(copy, game)| self.write(copying.target(copy), &[game]))
    }

    fn read(&mut self, range: Range<usize>) -> Result<Vec<Game>> {
        Ok(self.snakes[range].iter().map(|snake| snake.game.clone()).collect())
    }

    fn write(&mut self, first: usize, games: &[Game]) -> Result<()> {
        for (index, game) in (first..).zip(games) {
            self.snakes[index] = Snake::resume(game.clone(), index, self.setup.streams.get(index));
        }
        Ok(())
    }

    fn observe(&mut self, look: &Look, out: &mut [u8]) -> Result<()> {
        super::observe_plainly(self, look, out)
    }

    fn copy_bandwidth(&mut self) -> Result<f64> {
        crate::runtime::bandwidth::host_bandwidth(1)
    }

    fn checksum(&mut self) -> Result<u64> {
        super::checksum_plainly(self)
    }
}
