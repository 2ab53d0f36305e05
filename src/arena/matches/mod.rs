//! Matches between bots, built-in policies and the search.

mod player;
mod rating;
#[cfg(feature = "http")]
mod remote;
mod report;
mod request;
mod schedule;
mod table;

pub use player::{Answer, Bot, Fault, Look, Player};
pub use rating::Rating;
pub use report::{HeadToHead, Latency, PlayerReport, Report, Verdict};
#[cfg(feature = "cli")]
pub(crate) use request::{Entrant, Setting, USUAL_TIMEOUT};
pub use table::Played;

use super::advise::Effort;
use super::game::Rules;
use crate::runtime::{Result, require};
use report::Tally;
use schedule::Schedule;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;
use table::Table;

/// Games among named players, who take turns in the seats of the same starts.
///
/// ```
/// use viperpit::arena::{Match, Mode, Player, Policy, Rules, Verdict};
///
/// let players = [("careful", Policy::Safe), ("reckless", Policy::Random)];
/// let players = players.map(|(name, policy)| (name.into(), Player::Policy(policy)));
/// let mut duels = Match::new(Rules::new(Mode::Standard).with_snakes(2), players.into());
/// (duels.games, duels.seed) = (100, 1);
/// assert_eq!(duels.play()?.head_to_head.unwrap().verdict, Verdict::Better);
/// # Ok::<(), viperpit::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Match {
    /// With more seats than players, each has several. With fewer, all groups of them meet. A game
    /// stops after [`Rules::most_turns`].
    pub rules: Rules,
    /// Each with a name of its own.
    pub players: Vec<(String, Player)>,
    /// 100 by default.
    pub games: u64,
    /// A random one by default.
    pub seed: u64,
    /// The time that a bot has for each answer: 500 ms by default.
    pub timeout: Duration,
    /// How long [`Player::Advise`] thinks: 20,000 rollouts by default.
    pub effort: Effort,
    /// The games that are played at once. By default 1 if any player is timed, and else one for
    /// each core.
    pub concurrency: Option<usize>,
    /// Whether each game comes with its [`record`](Played::record).
    pub records: bool,
}

impl Match {
    /// The most players.
    pub const MAX_PLAYERS: usize = 8;
    /// The most games at once.
    pub const MAX_CONCURRENCY: usize = 256;
    /// The longest time for an answer.
    pub const MAX_TIMEOUT: Duration = Duration::from_secs(60);

    /// A match with the default settings.
    pub fn new(rules: Rules, players: Vec<(String, Player)>) -> Self {
        Self {
            rules,
            players,
            games: 100,
            // Tools that read JSON numbers as doubles can pass a seed of 53 bits on unharmed.
            seed: rand::random::<u64>() >> 11,
            timeout: request::USUAL_TIMEOUT,
            effort: Effort::Rollouts(20_000),
            concurrency: None,
            records: false,
        }
    }

    /// Plays all the games. A bot that is down is an error before any starts.
    pub fn play(&self) -> Result<Report> {
        self.play_with(|_| ControlFlow::Continue(()))
    }

    /// As [`play`](Self::play), and calls `watch` with each game as it ends, and with `None` every
    /// 50 ms in between. If that breaks, the report has the games that have ended.
    pub fn play_with(
        &self,
        mut watch: impl FnMut(Option<&Played>) -> ControlFlow<()>,
    ) -> Result<Report> {
        self.validate()?;
        let (looks, schedule) =
            (self.greet()?, Schedule::new(self.players.len(), self.rules.snakes));
        let (next, is_stopped) = (AtomicU64::new(0), AtomicBool::new(false));
        let table = Table { of: self, looks: &looks, schedule: &schedule, is_stopped: &is_stopped };
        let (mut tally, mut failure) = (Tally::new(self), None);
        std::thread::scope(|scope| {
            let (sender, ended) = sync_channel(self.workers());
            for sender in vec![sender; self.workers()] {
                let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                let numbers =
                    numbers.take_while(|&it| it < self.games && !is_stopped.load(Relaxed));
                let games = numbers.filter_map(|number| table.play(number).transpose());
                let work = move || games.into_iter().try_for_each(|game| sender.send(game).ok());
                if let Err(error) = std::thread::Builder::new().spawn_scoped(scope, work) {
                    failure = Some(error.into());
                }
            }
            loop {
                let game = match ended.recv_timeout(Duration::from_millis(50)) {
                    Ok(game) => game.map_err(|error| failure = Some(error)).ok(),
                    Err(RecvTimeoutError::Timeout) => None,
                    Err(RecvTimeoutError::Disconnected) => break,
                };
                game.iter().for_each(|game| tally.add(game));
                is_stopped.fetch_or(watch(game.as_ref()).is_break() || failure.is_some(), Relaxed);
            }
        });
        failure.map_or_else(|| Ok(tally.report(self)), Err)
    }

    /// Checks that the match can be played. Playing it does this too.
    pub fn validate(&self) -> Result<()> {
        let (count, most) = (self.players.len(), Self::MAX_PLAYERS);
        require!((1..=most).contains(&count), "there are {count} players: give 1 to {most}");
        self.rules.validate()?;
        for (at, (name, _)) in self.players.iter().enumerate() {
            require!(!name.is_empty(), "player {} has an empty name: give it one", at + 1);
            let is_taken = self.players[..at].iter().any(|(other, _)| other == name);
            require!(!is_taken, "two players are called {name:?}: give each its own name");
        }
        require!(self.games > 0, "a match of 0 games cannot be played: give at least 1");
        let (ms, most) = (self.timeout.as_millis(), Self::MAX_TIMEOUT.as_millis());
        require!((1..=most).contains(&ms), "a timeout of {ms} ms cannot be used: give 1 to {most}");
        let (games, most) = (self.concurrency.unwrap_or(1), Self::MAX_CONCURRENCY);
        require!(
            (1..=most).contains(&games),
            "a concurrency of {games} cannot be used: give 1 to {most}"
        );
        Ok(())
    }

    /// Each player's look, or an error that names every bot that is down.
    fn greet(&self) -> Result<Vec<Look>> {
        let (mut looks, mut faults) = (Vec::new(), Vec::new());
        for (name, player) in &self.players {
            match player.bot().map_or(Ok(Look::default()), |bot| bot.greet(self.timeout)) {
                Ok(look) => looks.push(look),
                Err(why) => faults.push(format!("the bot {name:?} is down: {why}")),
            }
        }
        require!(faults.is_empty(), "{}: start it, or check its URL", faults.join("; "));
        Ok(looks)
    }

    fn is_timed(&self, player: &Player) -> bool {
        match player {
            Player::Policy(_) => false,
            Player::Advise => matches!(self.effort, Effort::Time(_)),
            Player::Bot(_) => true,
        }
    }

    fn workers(&self) -> usize {
        let is_timed = self.players.iter().any(|(_, player)| self.is_timed(player));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let usual = if is_timed { 1 } else { cores };
        self.concurrency.unwrap_or(usual).min(self.games.try_into().unwrap_or(usize::MAX))
    }
}
