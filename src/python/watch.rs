//! What is behind `viperpit.watch`.

use super::batch::NativeBatch;
use super::options::{Options, whole};
use super::player::Player;
use super::run::Signals;
use crate::draw::picture::{Picture, too_long_without};
use crate::formats::out_file::OutFile;
use crate::playback::{Mover, Script, Speed, skipped_to};
use crate::runtime::{Backend, Place};
use crate::snake::batch::Batch;
use crate::snake::engine::Length;
use crate::snake::env::{Evaluator, Rows};
use crate::snake::game::Outcome;
use crate::snake::policy::Policy;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::path::PathBuf;

/// Draws one episode of an evaluation. Returns its seed, game, status, score and steps.
#[pyfunction]
pub fn watch(
    mut player: Player,
    options: Bound<PyDict>,
    out: PathBuf,
    speed: f64,
) -> PyResult<(u64, u64, u8, u32, u32)> {
    let (py, mut options) = (options.py(), Options::new(options));
    let (game, episode) =
        (options.get("game", whole)?, options.get("episode", whole)?.unwrap_or(0));
    let speed: Speed = (speed.to_string().parse())
        .map_err(|fix| PyValueError::new_err(format!("speed cannot be {speed}: {fix}")))?;
    let policy = if let Player::Policy(policy) = &mut player { Some(policy) } else { None };
    let builder = Evaluator::limited(options.builder()?)?.alone(game, policy)?;
    let batch = NativeBatch::from(py.detach(|| skipped_to(episode, &builder))?);
    if let Player::Policy(shader @ Policy::Wgsl(_)) = &player {
        let shader = shader.clone();
        batch.compiling(py, move |batch| batch.choose(&shader))?;
    }
    batch.with(|batch| {
        py.detach(|| {
            let picture = Picture::new(OutFile::create(&out)?, &builder.rules, 1)?;
            let (actions, end) = play(batch, &player, picture.most_steps(speed))?;
            let steps = actions.len() as u32;
            let builder = builder.at(Place::on(Backend::Reference));
            let (mover, length) = (Mover::Actions(actions.into()), Length::Steps(steps));
            picture.draw(&Script { builder, episode, mover, length }, speed, |_, _| {})?;
            Ok((batch.seed(), batch.first_game(), end.status() as u8, end.score(), steps))
        })
    })
}

/// The actions of one episode and its end. The player is asked once for each move, and the picture
/// is drawn from what it answered.
fn play(batch: &mut Batch, player: &Player, most: Option<u64>) -> PyResult<(Vec<u8>, Outcome)> {
    let (mut actions, mut signals) = (Vec::new(), Signals::default());
    loop {
        let action = match player {
            Player::Policy(policy) => batch.choose(policy)?,
            Player::Function(function) => function.choose(Rows { batch, indices: None })?,
        };
        let outcome = batch.step(&action)?[0];
        actions.extend(action);
        if outcome.status().is_end() || signals.have_raised() {
            return signals.or((actions, outcome));
        }
        if let Some(most) = most.filter(|&most| most == actions.len() as u64) {
            return Err(too_long_without(most, "steps", "a higher speed or a max_steps").into());
        }
    }
}
