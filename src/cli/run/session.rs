//! Plays an assignment in slices, between which it can be saved and its episodes written in order.
//!
//! Slicing changes no result, since a game that has ended restarts only when it next moves.

use super::assignment::Assignment;
use crate::batch::Batch;
use crate::cli::interrupt::Interrupt;
use crate::cli::output;
use crate::engine::{Hooks, Length};
use crate::formats::episode_log::EpisodeLog;
use crate::formats::out_file::OutFile;
use crate::game::Totals;
use crate::policy::Policy;
use anyhow::Result;
use indicatif::ProgressBar;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

/// Slices that cannot be cut short grow until they last about this long.
const SLICE_TIME: Duration = Duration::from_millis(500);

pub struct Session<'a> {
    pub batch: Batch,
    pub assignment: Assignment,
    pub log: Option<EpisodeLog>,
    pub save: Option<&'a Path>,
    pub save_every: Option<Duration>,
    pub interrupt: Interrupt,
}

/// What the slices of one session share.
struct Course {
    policy: Policy,
    bar: ProgressBar,
    /// The bar counts steps, and not episodes.
    counts_steps: bool,
    next_save: Option<Instant>,
}

impl Course {
    fn done(&self, totals: &Totals) -> u64 {
        if self.counts_steps { totals.steps } else { totals.episodes() }
    }

    fn is_save_due(&self) -> bool {
        self.next_save.is_some_and(|time| Instant::now() >= time)
    }
}

impl Session<'_> {
    /// Plays what is left of the assignment, and says whether it got to the end.
    pub fn play(&mut self) -> Result<bool> {
        let (games, totals) = (self.batch.len() as u64, &self.assignment.totals);
        let (earlier, each) = match self.assignment.left {
            Length::Steps(left) => (totals.steps, left),
            Length::Episodes(left) => (totals.episodes(), left),
            Length::TotalEpisodes(total) => (0, total),
        };
        let course = &mut Course {
            policy: self.assignment.policy.policy()?,
            bar: output::progress(games.saturating_mul(each.into()).saturating_add(earlier)),
            counts_steps: matches!(self.assignment.left, Length::Steps(_)),
            next_save: self.next_save(),
        };
        match self.assignment.left {
            Length::Steps(left) => self.count_down(course, left, Length::Steps),
            Length::Episodes(left) => self.count_down(course, left, Length::Episodes),
            Length::TotalEpisodes(total) => self.count_up(course, total),
        }
    }

    pub fn save(&mut self) -> Result<()> {
        let Some(path) = self.save else { return Ok(()) };
        let mut file = OutFile::create(path)?;
        self.batch.save_to(&mut file, &self.assignment.note()?)?;
        Ok(file.commit()?)
    }

    /// Each game knows how many episodes it has ended, so this can stop and save at any moment.
    fn count_up(&mut self, course: &mut Course, total: u32) -> Result<bool> {
        let stride = self.log.as_ref().map_or(total, EpisodeLog::episodes_at_once);
        let mut reached = 0;
        while reached < total {
            let goal = reached.saturating_add(stride).min(total);
            if self.slice(course, Length::TotalEpisodes(goal), true)? {
                reached = goal;
                self.log.as_mut().map_or(Ok(()), EpisodeLog::write_in_order)?;
            }
            if reached < total && !self.goes_on(course)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A slice that is cut short leaves the games at uneven counts, so with a save none is.
    fn count_down(
        &mut self,
        course: &mut Course,
        mut left: u32,
        length: fn(u32) -> Length,
    ) -> Result<bool> {
        // The order of the rows follows the slices, so with a log they must not follow the clock.
        let fixed = self.log.as_ref().map(EpisodeLog::episodes_at_once);
        let mut stride = fixed.unwrap_or(if self.save.is_some() { 1 } else { left });
        while left > 0 {
            let (count, start) = (stride.min(left), Instant::now());
            if !self.slice(course, length(count), self.save.is_none())? {
                return Ok(false);
            }
            left -= count;
            self.assignment.left = length(left);
            self.log.as_mut().map_or(Ok(()), EpisodeLog::write_in_order)?;
            if fixed.is_none() && start.elapsed() < SLICE_TIME / 2 {
                stride = stride.saturating_mul(2);
            }
            if left > 0 && !self.goes_on(course)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Plays one slice, and says whether all of it was played.
    fn slice(&mut self, course: &Course, length: Length, may_cut: bool) -> Result<bool> {
        let (earlier, interrupt) = (course.done(&self.assignment.totals), &self.interrupt);
        let mut is_cut = false;
        let mut hooks = Hooks::new().on_progress(|totals| {
            course.bar.set_position(earlier + course.done(totals));
            // However often saves are due, something is played between them.
            let is_save_due = totals.steps > 0 && course.is_save_due();
            is_cut |= may_cut && (interrupt.is_requested() || is_save_due);
            if is_cut { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if let Some(log) = &mut self.log {
            hooks = hooks.on_episode(|episode| log.push(episode));
        }
        self.assignment.totals.merge(&self.batch.run_with(&course.policy, length, hooks)?);
        course.bar.set_position(course.done(&self.assignment.totals));
        Ok(!is_cut)
    }

    /// Between two slices: saves if it is time, and says whether to play another.
    fn goes_on(&mut self, course: &mut Course) -> Result<bool> {
        if course.is_save_due() && !self.interrupt.is_requested() {
            course.bar.set_message("saving");
            self.save()?;
            course.bar.set_message("");
            course.next_save = self.next_save();
        }
        Ok(!self.interrupt.is_requested())
    }

    fn next_save(&self) -> Option<Instant> {
        Instant::now().checked_add(self.save_every?)
    }
}
