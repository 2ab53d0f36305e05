//! What is behind `viperpit.watch`.

use super::options::{Options, whole};
use super::player::Player;
use super::run::Signals;
use crate::draw::picture::Picture;
use crate::formats::out_file::OutFile;
use crate::playback::{Mover, Script, Speed, skipped_to};
use crate::runtime::Backend;
use crate::snake::engine::Length;
use crate::snake::env::{Evaluator, Rows};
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
    py.detach(|| {
        let picture = Picture::new(OutFile::create(&out)?, &builder.rules, 1)?;
        let (mut batch, mut signals) = (skipped_to(episode, &builder)?, Signals::default());
        // The player is asked once for each move. The picture is drawn from what it answered.
        let (mut actions, most) = (Vec::new(), picture.most_steps(speed));
        let end = loop {
            let action = match &player {
                Player::Policy(policy) => batch.choose(policy)?,
                Player::Function(it) => it.choose(Rows { batch: &mut batch, indices: None })?,
            };
            let outcome = batch.step(&action)?[0];
            actions.extend(action);
            if outcome.status().is_end() || signals.have_raised() {
                break signals.or(outcome)?;
            }
            if most == Some(actions.len() as u64) {
                return Err(PyValueError::new_err(format!(
                    "a GIF of this size and speed holds at most {} steps: give a higher speed or \
                     a max_steps, or draw the end in a .png",
                    actions.len()
                )));
            }
        };
        let steps = actions.len() as u32;
        let builder = builder.at(crate::runtime::Place::on(Backend::Reference));
        let (mover, length) = (Mover::Actions(actions.into()), Length::Steps(steps));
        picture.draw(&Script { builder, episode, mover, length }, speed, |_, _| {})?;
        Ok((batch.seed(), batch.first_game(), end.status() as u8, end.score(), steps))
    })
}
