//! `viperpit play`: one game, steered from the keyboard.

use super::flags::{GameFlags, RuleFlags, count};
use super::terminal::{Input, Screen, require_window};
use super::{files, output};
use crate::draw::figure::headline;
use crate::draw::scene::Scene;
use crate::draw::terminal::Wall;
use crate::formats::recording::Recording;
use crate::playback::Speed;
use crate::runtime::{Backend, Restart};
use crate::snake::batch::Batch;
use crate::snake::game::{Actions, Direction, Game, Turn};
use anyhow::Result;
use crossterm::event::KeyCode;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Instant;

const KEYS: &str = "arrows or WASD steer   space pause   r restart   q quit";
/// Enough for any quick manoeuvre; a longer queue would feel like lag.
const MOST_TURNS_WAITING: usize = 3;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  viperpit play --size 20x15 --reverse ignore --record game.json"
)]
pub struct Play {
    /// Steps a second
    #[arg(long, value_name = "N", default_value = "7")]
    speed: Speed,
    /// The same seed gives the same start and food [default: random]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    seed: Option<u64>,
    /// Save the last episode that you played, for `viperpit replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let rules = self.rules.rules()?;
        let window = require_window("run `viperpit play` in one, with no pipe or redirection")?;
        Wall::new(&rules, 1, window)?;
        let [file] = files::create(
            &[("--levels", self.rules.levels())],
            [("--record", self.record.as_deref())],
        )?;
        let builder = Batch::builder(rules).backend(Backend::Reference).restart(Restart::Manual);
        let games = GameFlags { seed: self.seed, ..GameFlags::default() };
        let mut table = Table::new(games.apply(builder, 1).build()?)?;

        // What was played is saved however the game is left.
        let played = table.play(self.speed, Screen::enter(window)?);
        let Some((recording, game)) = table.last_played else {
            file.inspect(|_| output::note("note: no step was played, so nothing was recorded"));
            return played;
        };
        let recorded = file.map_or(Ok(()), |file| recording.write(file)).map_err(Into::into);
        let line = format!("seed {}, {}", table.batch.seed(), headline(0, &game));
        files::all_written([played, recorded, output::print(line).map_err(Into::into)])
    }
}

struct Table {
    batch: Batch,
    game: Game,
    /// Turns that were asked for and not yet made. Each step takes one.
    turns: VecDeque<Direction>,
    is_paused: bool,
    last_played: Option<(Recording, Game)>,
}

impl Table {
    fn new(mut batch: Batch) -> Result<Self> {
        let game = batch.games(..)?.remove(0);
        Ok(Self { batch, game, turns: VecDeque::new(), is_paused: true, last_played: None })
    }

    fn play(&mut self, speed: Speed, mut screen: Screen) -> Result<()> {
        let mut last_step = Instant::now();
        loop {
            let wall = Wall::new(self.batch.rules(), 1, screen.window);
            self.is_paused |= wall.is_err();
            let scene = Scene::of(self.batch.rules(), 0, &self.game);
            screen.show(match wall {
                Ok(wall) => wall.page(&[scene], self.state(), KEYS),
                Err(too_small) => vec![too_small.to_string()],
            })?;
            let is_moving = !self.is_paused && !self.game.status().is_end();
            match screen.input(is_moving.then(|| last_step + speed.step_time()))? {
                Input::Tick => {
                    last_step = Instant::now();
                    self.step()?;
                }
                Input::Key(KeyCode::Up | KeyCode::Char('w')) => self.steer(Direction::Up),
                Input::Key(KeyCode::Right | KeyCode::Char('d')) => self.steer(Direction::Right),
                Input::Key(KeyCode::Down | KeyCode::Char('s')) => self.steer(Direction::Down),
                Input::Key(KeyCode::Left | KeyCode::Char('a')) => self.steer(Direction::Left),
                Input::Key(KeyCode::Char(' ' | 'p')) => self.is_paused = !self.is_paused,
                Input::Key(KeyCode::Char('r')) => self.restart()?,
                Input::Key(_) | Input::Resized => {}
                Input::Quit => return Ok(()),
            }
        }
    }

    fn state(&self) -> &'static str {
        match (self.is_paused, self.game.steps()) {
            _ if self.game.status().is_end() => "press r to play again",
            (true, 0) => "steer to start",
            (true, _) => "PAUSED",
            (false, _) => "",
        }
    }

    fn steer(&mut self, direction: Direction) {
        self.is_paused = false;
        let heading = self.turns.back().copied().unwrap_or(self.game.heading());
        // A key that is held down repeats, and must not fill the queue.
        let is_turn = direction != heading && self.action(heading, direction).is_some();
        if is_turn && self.turns.len() < MOST_TURNS_WAITING {
            self.turns.push_back(direction);
        }
    }

    /// The action that leads in `direction`. No relative action turns round.
    fn action(&self, heading: Direction, direction: Direction) -> Option<u8> {
        if self.batch.rules().actions == Actions::Absolute {
            return Some(direction as u8);
        }
        Turn::ALL.into_iter().find(|&turn| heading.turned(turn) == direction).map(|turn| turn as u8)
    }

    fn step(&mut self) -> Result<()> {
        let heading = self.game.heading();
        let direction = self.turns.pop_front().unwrap_or(heading);
        let action = self.action(heading, direction).expect("only possible turns are queued");
        let mut recording = match self.last_played.take() {
            Some((recording, _)) if self.game.steps() > 0 => recording,
            _ => Recording::new(&self.batch, self.game.episode()),
        };
        self.batch.step(&[action])?;
        self.game = self.batch.games(..)?.remove(0);
        recording.push(action, &self.game);
        self.last_played = Some((recording, self.game.clone()));
        Ok(())
    }

    fn restart(&mut self) -> Result<()> {
        self.batch.reset()?;
        self.game = self.batch.games(..)?.remove(0);
        self.turns.clear();
        self.is_paused = true;
        Ok(())
    }
}
