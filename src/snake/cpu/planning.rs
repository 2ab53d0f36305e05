//! A run under the planner, whose work on one game is too long and uneven for lanes. Threads take
//! whole games from a queue, and play each as the reference does.

use super::clock::Clock;
use super::run::BETWEEN_REPORTS;
use crate::runtime::simd::{Workers, lock};
use crate::runtime::{Restart, Result};
use crate::snake::engine::{Engine, Length, Run};
use crate::snake::game::{Episode, Game, Rules, Totals};
use crate::snake::reference::{Planner, Snake};
use std::sync::Mutex;
use std::time::Instant;

/// A rough cost of one step, for deciding whether to wake other threads.
const STEP_NANOSECONDS: usize = 1000;

/// A game, its number, and the steps or episodes that it has yet to play.
struct Task<'a> {
    snake: &'a mut Snake,
    number: u64,
    left: u32,
}

/// What one thread has to itself.
struct Worker {
    planner: Planner,
    max_hunger: Option<u32>,
    totals: Totals,
    episodes: Vec<Episode>,
}

pub(super) fn run(engine: &mut impl Engine, workers: &Workers, run: &mut Run) -> Result<()> {
    let setup = engine.setup().clone();
    let (rules, length, restart, logs) = (&*setup.rules, run.length, run.restart, run.logs());
    let steps = if length.counts_steps() { length.left(0) } else { rules.area() };
    let work = setup.games.saturating_mul(steps as usize).saturating_mul(STEP_NANOSECONDS);
    let worker = |_| {
        let (planner, max_hunger) = (Planner::new(rules), run.max_hunger);
        Mutex::new(Worker { planner, max_hunger, totals: Totals::default(), episodes: Vec::new() })
    };
    let desks = Vec::from_iter((0..workers.wanted(work).min(setup.games)).map(worker));

    for piece in setup.pieces(0..setup.games) {
        let resume = |(index, game)| Snake::resume(game, index, setup.streams.get(index));
        let mut snakes = Vec::from_iter(piece.clone().zip(engine.read(piece.clone())?).map(resume));
        let errands = piece.clone().zip(&mut snakes).rev().map(|(index, snake)| {
            let ended = snake.game.episode.saturating_add(snake.game.status.is_end().into());
            Task { snake, number: setup.number(index), left: length.left(ended) }
        });
        let errands = Mutex::new(Vec::from_iter(errands));
        let mut is_stopped = false;
        while !is_stopped && !lock(&errands).is_empty() {
            // A game that is cut short waits for the next round, so that its episodes stay in order.
            let (deadline, unfinished) = (Instant::now() + BETWEEN_REPORTS, Mutex::new(Vec::new()));
            workers.run(desks.len(), &|thread| {
                let (mut worker, mut clock) = (lock(&desks[thread]), Clock::new(deadline));
                while let Some(mut task) = { lock(&errands).pop() } {
                    worker.play(rules, length, restart, logs, &mut task, &mut clock);
                    if clock.is_up {
                        lock(&unfinished).push(task);
                        break;
                    }
                }
                Ok(())
            })?;
            lock(&errands).append(&mut lock(&unfinished));
            for mut worker in desks.iter().map(lock) {
                run.totals.merge(&std::mem::take(&mut worker.totals));
                worker.episodes.drain(..).for_each(|episode| run.log(episode));
            }
            is_stopped = run.is_stopped();
        }
        engine.write(piece.start, &Vec::from_iter(snakes.into_iter().map(|snake| snake.game)))?;
        if is_stopped {
            break;
        }
    }
    Ok(())
}

impl Worker {
    /// Plays until the task is done or a report is due.
    fn play(
        &mut self,
        rules: &Rules,
        length: Length,
        restart: Restart,
        logs: bool,
        task: &mut Task,
        clock: &mut Clock,
    ) {
        let Task { snake, number, left } = task;
        self.planner.take_over(&snake.game);
        while *left > 0 {
            if !snake.game.status.is_end() {
                let action = snake.view(rules, |view| self.planner.choose(&snake.game, view));
                snake.advance_within(rules, action, self.max_hunger);
                self.totals.steps += 1;
                let Game { episode, status, score, steps, .. } = snake.game;
                if status.is_end() {
                    let episode = Episode { game: *number, episode, status, score, steps };
                    self.totals.add(episode);
                    self.episodes.extend(logs.then_some(episode));
                } else {
                    self.planner.follow(&snake.game);
                }
                *left -= u32::from(status.is_end() || length.counts_steps());
            } else if restart == Restart::Manual {
                *left = 0;
            } else {
                snake.restart(rules);
                self.planner.take_over(&snake.game);
                *left -= u32::from(restart == Restart::NextStep);
            }
            if clock.tick(1) {
                break;
            }
        }
    }
}
