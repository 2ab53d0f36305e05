//! The loop behind `viperpit.evaluate`.

use crate::python::arrays::{ActionArray, Object, fill, new_array};
use crate::python::batch::{HoldsBatch, lock};
use crate::snake::env::Trial;
use pyo3::prelude::*;
use std::sync::Mutex;

/// Plays the actions that `choose` returns. The results are the run's portion and the scores.
pub fn evaluate<'py>(
    holder: &Mutex<impl HoldsBatch>,
    episodes: u32,
    choose: &Object<'py>,
) -> PyResult<(String, Object<'py>)> {
    let (py, games) = (choose.py(), lock(holder)?.batch().len());
    let mut trial = Trial::new(games, episodes)?;
    let scores = new_array::<i32>(py, &[games, episodes as usize])?;
    while !trial.is_over() {
        // This observes the games, so they are not locked yet.
        let actions: ActionArray = choose.call0()?.extract()?;
        let mut holder = lock(holder)?;
        let batch = holder.batch();
        let actions = actions.to_bytes(batch.rules())?;
        py.detach(|| trial.step(batch, &actions))?;
    }
    fill(&scores, trial.evaluation.scores.iter().map(|&score| score as i32))?;
    let portion = lock(holder)?.batch().portion(trial.evaluation.totals)?;
    Ok((serde_json::json!(portion).to_string(), scores))
}
