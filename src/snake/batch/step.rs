//! Stepping with the caller's actions.

use super::Batch;
use crate::runtime::gpu::SharedTable;
use crate::runtime::{Error, Result, indices, memory, require};
use crate::snake::engine::{PAUSE, Tape};
use crate::snake::game::{Actions, Observation, Outcome};

/// Where the outcomes of the last step are.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum LastStep {
    #[default]
    Gone,
    WithEngine,
    Here,
    /// Here or gone, and no game has changed since [`Batch::mark`].
    Marked {
        is_here: bool,
    },
}

/// The rows of actions that [`Batch::step_loaded`] plays.
pub(super) struct Loaded {
    tape: Tape,
    next_row: usize,
}

impl Batch {
    /// Moves every game by its action, and returns one outcome for each.
    pub fn step(&mut self, actions: &[u8]) -> Result<&[Outcome]> {
        self.step_and_observe(actions, &mut [])
    }

    /// Moves only the games at `indices`, each by its action, and returns their outcomes.
    pub fn step_games(&mut self, actions: &[u8], indices: &[usize]) -> Result<Vec<Outcome>> {
        require!(
            actions.len() == indices.len(),
            "got {} actions for {} games: give one for each game that is stepped",
            actions.len(),
            indices.len()
        );
        indices::check_distinct(indices, self.len())?;
        self.check_actions(actions, |at| format!("game {}", indices[at]))?;
        let (mut row, mut outcomes) =
            (memory::reserved(self.len())?, memory::reserved(indices.len())?);
        row.resize(self.len(), PAUSE);
        indices.iter().zip(actions).for_each(|(&index, &action)| row[index] = action);
        self.last_step = LastStep::Gone;
        self.engine.call(|engine| engine.play(&row, &mut self.outcomes))?;
        outcomes.extend(indices.iter().map(|&index| self.outcomes[index]));
        Ok(outcomes)
    }

    /// As [`step`](Self::step), and then fills buffers that the caller has checked.
    pub(crate) fn step_and_observe(
        &mut self,
        actions: &[u8],
        outs: &mut [(Observation, &mut [u8])],
    ) -> Result<&[Outcome]> {
        self.check_one_each(actions.len(), "actions")?;
        self.check_actions(actions, |index| format!("game {index}"))?;
        self.engine.call(|engine| engine.play_and_observe(actions, &mut self.outcomes, outs))?;
        self.last_step = LastStep::Here;
        Ok(&self.outcomes)
    }

    /// Plays a script of actions on each game, and returns each game's outcomes.
    ///
    /// Scripts may differ in length: a game stops where its script does.
    pub fn play(&mut self, scripts: &[impl AsRef<[u8]>]) -> Result<Vec<Vec<Outcome>>> {
        const ACTIONS_AT_ONCE: usize = 1 << 22;
        self.check_one_each(scripts.len(), "scripts")?;
        let steps: usize = scripts.iter().map(|script| script.as_ref().len()).sum();
        memory::check(self.len(), 64 + (size_of::<Outcome>() * steps).div_ceil(self.len()))?;
        let scripts: Vec<&[u8]> = scripts.iter().map(AsRef::as_ref).collect();
        for (index, script) in scripts.iter().enumerate() {
            self.check_actions(script, |step| format!("step {step} of game {index}"))?;
        }
        self.last_step = LastStep::Gone;
        let games = self.len();
        let longest = scripts.iter().map(|script| script.len()).max().unwrap_or(0);
        let mut results = Vec::from_iter(scripts.iter().map(|one| Vec::with_capacity(one.len())));
        for rows in crate::runtime::pieces(0..longest, ACTIONS_AT_ONCE.div_ceil(games)) {
            let row = |row| scripts.iter().map(move |script| *script.get(row).unwrap_or(&PAUSE));
            let actions: Vec<u8> = rows.flat_map(row).collect();
            let mut outcomes = memory::zeroed(actions.len())?;
            self.engine.call(|engine| engine.play(&actions, &mut outcomes))?;
            for (at, outcome) in outcomes.into_iter().enumerate() {
                if actions[at] != PAUSE {
                    results[at % games].push(outcome);
                }
            }
        }
        Ok(results)
    }

    /// Keeps rows of one action a game beside the games, for [`step_loaded`](Self::step_loaded).
    pub fn load_actions(&mut self, actions: Vec<u8>) -> Result<()> {
        let games = self.len();
        require!(
            !actions.is_empty() && actions.len().is_multiple_of(games),
            "{} actions are not whole rows for {games} games: give one row for each step",
            actions.len()
        );
        self.check_actions(&actions, |at| format!("step {} of game {}", at / games, at % games))?;
        self.load_tape(Tape { actions, games, stride: games })
    }

    pub(crate) fn load_tape(&mut self, tape: Tape) -> Result<()> {
        self.engine.call(|engine| engine.load_actions(&tape))?;
        self.loaded = Some(Loaded { tape, next_row: 0 });
        Ok(())
    }

    /// Plays the next `steps` loaded rows, going back to the first after the last, and waits for
    /// them. On a GPU each is one dispatch, and nothing crosses to or from the host.
    pub fn step_loaded(&mut self, steps: u32) -> Result<()> {
        let Some(Loaded { tape, next_row }) = &mut self.loaded else {
            return Err(Error::Input("no actions are loaded: call `load_actions` first".into()));
        };
        if steps > 0 {
            let rows = *next_row..*next_row + steps as usize;
            *next_row = rows.end % tape.rows();
            self.engine.call(|engine| engine.step_loaded(tape, rows, &mut self.outcomes))?;
            self.last_step = LastStep::WithEngine;
        }
        Ok(())
    }

    /// The outcomes of the last [`step`](Self::step) or [`step_loaded`](Self::step_loaded), if
    /// no other call has changed the games since.
    pub fn outcomes(&mut self) -> Result<&[Outcome]> {
        let is_gone =
            matches!(self.last_step, LastStep::Gone | LastStep::Marked { is_here: false });
        require!(!is_gone, "there are no outcomes: step the batch first");
        if self.last_step == LastStep::WithEngine {
            self.engine.call(|engine| engine.fetch_outcomes(&mut self.outcomes))?;
            self.last_step = LastStep::Here;
        }
        Ok(&self.outcomes)
    }

    /// Sets a mark, which any call that changes a game takes away.
    pub(crate) fn mark(&mut self) {
        self.last_step = LastStep::Marked { is_here: self.last_step == LastStep::Here };
    }

    pub(crate) fn is_marked(&self) -> bool {
        matches!(self.last_step, LastStep::Marked { .. })
    }

    pub(crate) fn check_one_each(&self, count: usize, what: &str) -> Result<()> {
        let games = self.len();
        require!(count == games, "got {count} {what} for {games} games: give one for each game");
        Ok(())
    }

    fn check_actions(&self, actions: &[u8], name: impl Fn(usize) -> String) -> Result<()> {
        let count = self.rules().action_count();
        // A maximum vectorises, where a search that stops early does not.
        if actions.iter().fold(0, |highest, &action| action.max(highest)) < count {
            return Ok(());
        }
        let at = actions.iter().take_while(|&&action| action < count).count();
        Err(out_of_range(self.rules().actions, count, actions[at].into(), &name(at)))
    }

    /// Lets `work` step the games in memory that is shared with their device.
    pub(crate) fn with_shared(
        &mut self,
        work: impl FnOnce(&mut SharedTable) -> Result<()>,
    ) -> Result<()> {
        self.last_step = LastStep::Gone;
        self.engine.with_shared(work)
    }
}

pub(crate) fn out_of_range(kind: Actions, count: u8, action: i64, whose: &str) -> Error {
    let last = count - 1;
    Error::Input(format!(
        "action {action} for {whose} is out of range: {kind} actions are 0 to {last}"
    ))
}
