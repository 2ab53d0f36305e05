//! A script as a sequence of frames.

use super::Script;
use crate::runtime::Result;
use crate::snake::batch::Batch;
use crate::snake::engine::Length;
use crate::snake::game::Game;
use crate::snake::policy::Policy;
use std::time::Duration;

/// How long the end of a single game stays in view.
pub const LINGER: Duration = Duration::from_millis(1200);

/// Steps a second.
#[derive(Clone, Copy, Debug)]
pub struct Speed(f64);

impl Speed {
    const RANGE: (f64, f64) = (0.1, 1000.0);
    /// Browsers slow down a GIF that is any faster.
    const FRAMES_A_SECOND: f64 = 50.0;

    pub fn times(self, factor: f64) -> Self {
        Self((self.0 * factor).clamp(Self::RANGE.0, Self::RANGE.1))
    }

    pub fn step_time(self) -> Duration {
        Duration::from_secs_f64(1.0 / self.0)
    }

    pub fn steps_a_frame(self) -> u32 {
        (self.0 / Self::FRAMES_A_SECOND).ceil() as u32
    }
}

impl std::str::FromStr for Speed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (slowest, fastest) = Self::RANGE;
        let speed = text.parse().ok().filter(|speed| (slowest..=fastest).contains(speed));
        speed.map(Self).ok_or_else(|| format!("give steps a second, from {slowest} to {fastest}"))
    }
}

pub struct Player {
    pub batch: Batch,
    /// The frame in view.
    pub games: Vec<Game>,
    pub steps: u64,
    policy: Policy,
    length: Length,
    first_episode: u32,
}

impl Player {
    pub fn new(script: &Script) -> Result<Self> {
        let (mut batch, policy) = script.start()?;
        // Playing no steps finds a bad policy before anything is shown.
        batch.run(&policy, Length::Steps(0))?;
        let (games, length) = (batch.games(..)?, script.length);
        Ok(Self { batch, games, steps: 0, policy, length, first_episode: script.episode })
    }

    pub fn is_over(&self) -> bool {
        self.games.iter().all(|game| self.has_finished(game))
    }

    /// Plays one step of every game. One that has finished stays in view as it ended.
    pub fn step(&mut self) -> Result<()> {
        self.batch.run(&self.policy, Length::Steps(1))?;
        for (index, game) in self.batch.last_games(..)?.into_iter().enumerate() {
            if !self.has_finished(&self.games[index]) {
                self.games[index] = game;
            }
        }
        self.steps += 1;
        Ok(())
    }

    /// Goes on to the next frame. A single game shows the end and the start of every episode.
    pub fn advance(&mut self, steps: u32) -> Result<()> {
        if self.is_between_episodes() {
            self.games = self.batch.games(..)?;
            return Ok(());
        }
        for _ in 0..steps {
            if !self.is_over() && !self.is_between_episodes() {
                self.step()?;
            }
        }
        Ok(())
    }

    /// How long this frame stays in view.
    pub fn frame_time(&self, speed: Speed) -> Duration {
        let time = speed.step_time() * speed.steps_a_frame();
        if self.is_between_episodes() { time.max(LINGER) } else { time }
    }

    fn is_between_episodes(&self) -> bool {
        matches!(&self.games[..], [game] if game.status().is_end())
    }

    fn has_finished(&self, game: &Game) -> bool {
        match self.length {
            Length::Episodes(count) | Length::TotalEpisodes(count) => {
                game.status().is_end()
                    && game.episode().wrapping_sub(self.first_episode) >= count - 1
            }
            Length::Steps(count) => self.steps >= count.into(),
        }
    }
}
