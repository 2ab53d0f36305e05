//! Plays a run in slices, between which it can be saved and its episodes written in order.
//!
//! Slicing changes no result, since a game that has ended restarts only when it next moves.

use super::checkpointer::Checkpointer;
use super::progress::Progress;
use crate::cli::interrupt::Interrupt;
use crate::cli::output;
use crate::runtime::Restart;
use crate::snake::batch::Batch;
use crate::snake::engine::{Hooks, Length};
use crate::snake::game::Totals;
use crate::snake::policy::Policy;
use anyhow::Result;
use indicatif::ProgressBar;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// Slices that cannot be cut short grow until they last about this long.
const SLICE_TIME: Duration = Duration::from_millis(500);

pub struct Session<'a> {
    pub batch: Batch,
    pub progress: Progress,
    pub checkpointer: Checkpointer<'a>,
    pub interrupt: Interrupt,
}

/// What the slices of one session share.
struct Course {
    policy: Policy,
    bar: ProgressBar,
    /// The bar counts steps, and not episodes.
    counts_steps: bool,
    /// How many steps or episodes may pass before the rows are written, if there is a log.
    stride: Option<u32>,
}

impl Course {
    fn done(&self, totals: &Totals) -> u64 {
        if self.counts_steps { totals.steps } else { totals.episodes() }
    }
}

impl Session<'_> {
    /// Plays what is left of the run, and says whether it got to the end.
    pub fn play(&mut self) -> Result<bool> {
        let Progress { left, ref totals, is_mid_round, .. } = self.progress;
        let (earlier, each) = match left {
            Length::Steps(left) => (totals.steps, left),
            Length::Episodes(left) => (totals.episodes(), left),
            Length::TotalEpisodes(total) => (0, total),
        };
        let all = (self.batch.len() as u64).saturating_mul(each.into()).saturating_add(earlier);
        let course = &Course {
            policy: self.progress.policy.policy()?,
            bar: output::progress(all),
            counts_steps: left.counts_steps(),
            stride: self.checkpointer.log().map(|log| log.episodes_at_once()),
        };
        match left {
            Length::Steps(left) => self.count_down(course, left, Length::Steps),
            Length::Episodes(left) if self.checkpointer.saves() || is_mid_round => {
                self.in_rounds(course, left)
            }
            Length::Episodes(left) => self.count_down(course, left, Length::Episodes),
            Length::TotalEpisodes(total) => self.count_up(course, total),
        }
    }

    /// Each game knows how many episodes it has ended, so this can stop and save at any moment.
    fn count_up(&mut self, course: &Course, total: u32) -> Result<bool> {
        let mut reached = 0;
        while reached < total {
            let goal = reached.saturating_add(course.stride.unwrap_or(total)).min(total);
            if self.slice(course, Length::TotalEpisodes(goal), Restart::SameStep, true)? {
                reached = goal;
                self.checkpointer.write_rows()?;
            }
            if reached < total && !self.goes_on(course) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// More episodes for games whose counts differ. A round sets every game going, and lets none
    /// restart, so the games that still owe its episode are the living ones. That too can stop and
    /// save at any moment.
    fn in_rounds(&mut self, course: &Course, rounds: u32) -> Result<bool> {
        let mut played = 0;
        while played < rounds {
            if !self.progress.is_mid_round {
                self.slice(course, Length::Steps(1), Restart::SameStep, false)?;
            }
            let is_whole = self.slice(course, Length::Steps(u32::MAX), Restart::Manual, true)?;
            played += u32::from(is_whole);
            self.progress.left = Length::Episodes(rounds - played);
            self.progress.is_mid_round = !is_whole;
            if is_whole && course.stride.is_some_and(|stride| played.is_multiple_of(stride)) {
                self.checkpointer.write_rows()?;
            }
            if played < rounds && !self.goes_on(course) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A slice that is cut short leaves the games at uneven counts, so with a save none is.
    fn count_down(
        &mut self,
        course: &Course,
        mut left: u32,
        length: fn(u32) -> Length,
    ) -> Result<bool> {
        let saves = self.checkpointer.saves();
        // The order of the rows follows the slices, so with a log they must not follow the clock.
        let mut stride = course.stride.unwrap_or(if saves { 1 } else { left });
        while left > 0 {
            let (count, start) = (stride.min(left), Instant::now());
            if !self.slice(course, length(count), self.batch.restart(), !saves)? {
                return Ok(false);
            }
            left -= count;
            self.progress.left = length(left);
            self.checkpointer.write_rows()?;
            if course.stride.is_none() && start.elapsed() < SLICE_TIME / 2 {
                stride = stride.saturating_mul(2);
            }
            if left > 0 && !self.goes_on(course) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Plays one slice, and says whether all of it was played.
    fn slice(
        &mut self,
        course: &Course,
        length: Length,
        restart: Restart,
        may_cut: bool,
    ) -> Result<bool> {
        let (earlier, next_save) =
            (course.done(&self.progress.totals), self.checkpointer.next_save());
        let mut is_cut = false;
        let mut hooks = Hooks::new().on_progress(|totals| {
            course.bar.set_position(earlier + course.done(totals));
            // However often saves are due, something is played between them.
            let is_save_due = totals.steps > 0 && has_come(next_save);
            is_cut |= may_cut && (self.interrupt.is_requested() || is_save_due);
            if is_cut { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if let Some(log) = self.checkpointer.log() {
            hooks = hooks.on_episode(|episode| log.push(episode));
        }
        let awaits_ends = !course.counts_steps;
        let totals = self.batch.run_slice(&course.policy, length, restart, awaits_ends, hooks)?;
        self.progress.totals.merge(&totals);
        course.bar.set_position(course.done(&self.progress.totals));
        Ok(!is_cut)
    }

    /// Between two slices: saves if it is time, and says whether to play another.
    fn goes_on(&mut self, course: &Course) -> bool {
        if has_come(self.checkpointer.next_save()) && !self.interrupt.is_requested() {
            course.bar.set_message("saving");
            self.checkpointer.save_meanwhile(&mut self.batch, &self.progress);
            course.bar.set_message("");
        }
        !self.interrupt.is_requested()
    }
}

fn has_come(time: Option<Instant>) -> bool {
    time.is_some_and(|time| Instant::now() >= time)
}
