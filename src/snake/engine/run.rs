//! A run under a policy: how long it lasts, and who is told about it.

use crate::runtime::Restart;
use crate::snake::game::{Episode, Totals};
use crate::snake::policy::Policy;
use std::ops::ControlFlow;

/// How long each game plays in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Length {
    /// This many steps, as if by [`Batch::step`](crate::Batch::step). Episodes that are still
    /// going are not counted, which favours short ones.
    Steps(u32),
    /// Until this many more of its episodes have ended, whatever the restart mode. This is the
    /// fair way to score a policy. Under rules with no limit, a snake that circles is truncated
    /// after ten times the board's area in steps without food.
    Episodes(u32),
    /// Until this many have ended since the game was seeded. Repeating a run that was stopped
    /// completes it.
    TotalEpisodes(u32),
}

impl Length {
    /// The steps or episodes that a game has yet to play, given how many episodes it has ended.
    pub(crate) fn left(self, ended: u32) -> u32 {
        match self {
            Self::Steps(count) | Self::Episodes(count) => count,
            Self::TotalEpisodes(count) => count.saturating_sub(ended),
        }
    }

    pub(crate) fn counts_steps(self) -> bool {
        matches!(self, Self::Steps(_))
    }

    /// The restart mode in force during the run.
    pub(crate) fn restart(self, of_batch: Restart) -> Restart {
        if self.counts_steps() { of_batch } else { Restart::SameStep }
    }
}

type OnEpisode<'a> = Box<dyn FnMut(Episode) + 'a>;
type OnProgress<'a> = Box<dyn FnMut(&Totals) -> ControlFlow<()> + 'a>;

/// Callbacks for [`Batch::run_with`](crate::Batch::run_with). They run on the caller's thread.
#[derive(Default)]
pub struct Hooks<'a> {
    on_episode: Option<OnEpisode<'a>>,
    on_progress: Option<OnProgress<'a>>,
}

impl<'a> Hooks<'a> {
    /// No callbacks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls `hook` for every episode that ends: in order within a game, and in no particular
    /// order between games.
    #[must_use]
    pub fn on_episode(self, hook: impl FnMut(Episode) + 'a) -> Self {
        Self { on_episode: Some(Box::new(hook)), ..self }
    }

    /// Calls `hook` with the totals so far, several times a second. If it breaks, the run returns
    /// those totals, and each game stays where it has got to.
    #[must_use]
    pub fn on_progress(self, hook: impl FnMut(&Totals) -> ControlFlow<()> + 'a) -> Self {
        Self { on_progress: Some(Box::new(hook)), ..self }
    }
}

/// A run in progress, as an engine sees it.
pub(crate) struct Run<'a, 'h> {
    pub policy: &'a Policy,
    pub length: Length,
    pub restart: Restart,
    /// The run's own limit on hunger, only under rules that have none. An episode that ends leaves
    /// no count of it behind, so one that the limit spares is the same as without it.
    pub max_hunger: Option<u32>,
    pub totals: Totals,
    pub hooks: Hooks<'h>,
}

impl Run<'_, '_> {
    /// Whether the engine must bring back every episode, and not only totals.
    pub fn logs(&self) -> bool {
        self.hooks.on_episode.is_some()
    }

    pub fn log(&mut self, episode: Episode) {
        if let Some(hook) = &mut self.hooks.on_episode {
            hook(episode);
        }
    }

    /// Reports progress, and says whether the caller wants to stop.
    pub fn is_stopped(&mut self) -> bool {
        self.hooks.on_progress.as_mut().is_some_and(|hook| hook(&self.totals).is_break())
    }
}
