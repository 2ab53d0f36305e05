//! One game as a small JSON file, as `docs/watching.md` describes it.

use super::input;
use super::out_file::OutFile;
use crate::playback::{Mover, Player, Script, skipped_to};
use crate::runtime::{Backend, Error, Result, require};
use crate::snake::batch::{Batch, Builder};
use crate::snake::engine::Length;
use crate::snake::game::{Actions, Direction, Game, Rules, Status};
use crate::snake::policy::Policy;
use crate::snake::reference::View;
use indicatif::HumanCount;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};
use std::io::Write;
use std::path::Path;

/// Version 1 is the same, but has no levels.
const VERSION: u32 = 2;
const MAX_STEPS: u64 = 10_000_000;
const MAX_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    version: u32,
    #[serde(deserialize_with = "rules")]
    pub rules: Rules,
    seed: u64,
    pub game: u64,
    episode: u32,
    /// A letter for each step.
    actions: String,
    // How the actions end, so that a file that no longer replays is noticed.
    score: Option<u32>,
    status: Option<Status>,
}

impl Recording {
    /// The game of `batch` from the start of `episode`, with no steps yet.
    pub fn new(batch: &Batch, episode: u32) -> Self {
        Self {
            version: VERSION,
            rules: batch.rules().clone(),
            seed: batch.seed(),
            game: batch.first_game(),
            episode,
            actions: String::new(),
            score: Some(0),
            status: Some(Status::Alive),
        }
    }

    pub fn push(&mut self, action: u8, after: &Game) {
        self.actions.push(letters(&self.rules)[usize::from(action)]);
        (self.score, self.status) = (Some(after.score()), Some(after.status()));
    }

    /// Records a script of one game.
    ///
    /// A policy keeps its actions to itself, so a copy of the game follows one step behind and
    /// finds an action that has the same effect.
    pub fn of(script: &Script, progress: impl Fn(u64, u64)) -> Result<Self> {
        let steps = script.steps_within(MAX_STEPS)?.ok_or_else(|| {
            let most = HumanCount(MAX_STEPS);
            Error::Input(format!(
                "a recording holds at most {most} steps: cut it short with --steps"
            ))
        })?;
        let mut player = Player::new(script)?;
        let mut recording = Self::new(&player.batch, script.episode);
        let mut copy = skipped_to(script.episode, &recording.builder())?;
        while !player.is_over() {
            player.step()?;
            let after = &player.games[0];
            recording.push(follow(&mut copy, after.status(), after.heading())?, after);
            progress(player.steps, steps);
        }
        Ok(recording)
    }

    pub fn write(&self, mut file: OutFile) -> Result<()> {
        let text = serde_json::to_string(self).map_err(std::io::Error::from)?;
        require!(
            (text.len() as u64) < MAX_BYTES,
            "a recording holds at most {} MiB, with all its levels: give fewer levels or steps",
            MAX_BYTES >> 20
        );
        writeln!(file, "{text}")?;
        Ok(file.commit()?)
    }

    /// Reads a file, and checks that its actions end as it says.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = input::read(path, MAX_BYTES)?;
        Self::parse(&bytes).map_err(|why| Error::Input(format!("{}: {why}", path.display())))
    }

    pub fn script(&self) -> Result<Script> {
        let letters = letters(&self.rules);
        let action = |(letter, step): (char, u64)| {
            let action = letters.iter().position(|known| known.eq_ignore_ascii_case(&letter));
            action.map(|action| action as u8).ok_or_else(|| {
                let scheme = self.rules.actions;
                Error::Input(format!(
                    "step {step} is {letter:?}, but {scheme} actions are {letters:?}"
                ))
            })
        };
        let steps = self.actions.chars().filter(|letter| !letter.is_whitespace()).zip(1..);
        let actions: Vec<u8> = steps.map(action).collect::<Result<_>>()?;
        Ok(Script {
            builder: self.builder(),
            episode: self.episode,
            length: Length::Steps(actions.len() as u32),
            mover: Mover::Actions(actions.into()),
        })
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "a JSON object")]
        struct Versioned {
            version: u32,
        }
        let text = &input::plain(bytes);
        let invalid = |error| Error::Input(format!("this is not a valid recording: {error}"));
        // A newer file may have any other keys, so its version is read alone.
        let Versioned { version } = serde_json::from_str(text).map_err(invalid)?;
        require!(
            (1..=VERSION).contains(&version),
            "the recording has version {version}, and this viperpit reads versions 1 to \
             {VERSION}: upgrade viperpit"
        );
        let recording: Self = serde_json::from_str(text).map_err(invalid)?;
        let end = &recording.script()?.last_games()?[0];
        let (score, status) = (end.score(), end.status());
        require!(
            (recording.score.unwrap_or(score), recording.status.unwrap_or(status))
                == (score, status),
            "the actions end with score {score} and status {status}, which is not what was \
             recorded: if you changed the file on purpose, remove `score` and `status`"
        );
        Ok(recording)
    }

    fn builder(&self) -> Builder {
        let builder = Batch::builder(self.rules.clone()).backend(Backend::Reference);
        builder.games(1).seed(self.seed).first_game(self.game)
    }
}

/// Rules as they are written here, or as Python's `Batch.rules` gives their start and their food.
fn rules<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rules, D::Error> {
    let mut rules = Map::deserialize(deserializer)?;
    for value in rules.values_mut() {
        if let Value::String(name) = value {
            *name = name.trim().to_lowercase();
        }
    }
    rules.retain(|name, value| name != "start" || value != "random");
    if let Some(food) = rules.get_mut("food").filter(|food| !food.is_object()) {
        let kind = match &food[0] {
            _ if !food.is_array() => "random",
            Value::Array(first) if !first.iter().any(Value::is_number) => "lists",
            _ => "list",
        };
        *food = json!({kind: food.take()});
    }
    serde_json::from_value(rules.into()).map_err(serde::de::Error::custom)
}

/// The letters of the actions, in the order of their numbers.
fn letters(rules: &Rules) -> &'static [char] {
    match rules.actions {
        Actions::Absolute => &['U', 'R', 'D', 'L'],
        Actions::Relative => &['L', 'S', 'R'],
    }
}

/// Plays and returns an action that leaves the game of `copy` with this status and heading.
fn follow(copy: &mut Batch, status: Status, heading: Direction) -> Result<u8> {
    let fits = move |view: &View, action| {
        let direction = view.direction(action);
        let hits_wall = view.rules.neighbor(view.head, direction).is_none_or(view.is_wall);
        match status.is_death() {
            true => !view.survives(action) && hits_wall == (status == Status::HitWall),
            false => direction == heading,
        }
    };
    let (sender, chosen) = std::sync::mpsc::sync_channel(1);
    let policy = Policy::from_fn(move |view| {
        let action = (0..view.rules.action_count()).find(|&action| fits(view, action));
        let _ = sender.send(action);
        action.unwrap_or(0)
    });
    copy.run(&policy, Length::Steps(1))?;
    chosen.try_recv().ok().flatten().ok_or_else(|| {
        Error::Device("the backend made a move that the rules forbid: run `viperpit verify`".into())
    })
}
