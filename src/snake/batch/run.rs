//! Playing under a policy.

use super::step::LastStep;
use super::{Backend, Batch};
use crate::runtime::memory::Gauge;
use crate::runtime::{Error, Place, Restart, Result, memory, require};
use crate::snake::engine::{Hooks, Length, Run};
use crate::snake::game::Totals;
use crate::snake::policy::Policy;
use std::cell::Cell;
use std::ops::ControlFlow;

impl Place {
    /// Settles `auto` for a policy that not all backends can run.
    pub(crate) fn for_policy(self, policy: &Policy) -> Self {
        let backend = match policy {
            _ if self.backend != Backend::Auto => self.backend,
            Policy::Random | Policy::Greedy | Policy::Cycle | Policy::Shortcut => Backend::Auto,
            Policy::Wgsl(_) => Backend::Gpu,
            Policy::Planner | Policy::Rust(_) => Backend::Cpu,
        };
        Self { backend, ..self }
    }
}

impl Batch {
    /// Plays every game under `policy`, where the games are. Only the totals come back.
    ///
    /// If a policy of your own chooses an action out of range, the run stops with an error, and
    /// each game stays where it has got to.
    pub fn run(&mut self, policy: &Policy, length: Length) -> Result<Totals> {
        self.run_with(policy, length, Hooks::new())
    }

    /// As [`run`](Self::run), with callbacks for each episode and for progress.
    pub fn run_with(&mut self, policy: &Policy, length: Length, hooks: Hooks) -> Result<Totals> {
        self.run_slice(policy, length, self.restart(), !length.counts_steps(), hooks)
    }

    /// As [`run_with`](Self::run_with), with `restart` in place of the batch's own mode, for a part
    /// of a run that may wait for episodes to end.
    pub(crate) fn run_slice(
        &mut self,
        policy: &Policy,
        length: Length,
        restart: Restart,
        awaits_ends: bool,
        hooks: Hooks,
    ) -> Result<Totals> {
        self.check_policy(policy)?;
        self.last_step = LastStep::Gone;
        let mut run = Run {
            policy,
            length,
            restart: length.restart(restart),
            max_hunger: policy.max_hunger(self.rules()).filter(|_| awaits_ends),
            totals: Totals::default(),
            hooks,
        };
        self.engine.call(|engine| engine.run(&mut run))?;
        Ok(run.totals)
    }

    /// As [`run`](Self::run), with totals for each of `groups` equal, consecutive parts of the
    /// batch. [`len`](Self::len) groups give totals for each game. Here `steps` counts only the
    /// episodes that ended.
    pub fn run_groups(
        &mut self,
        policy: &Policy,
        length: Length,
        groups: usize,
    ) -> Result<Vec<Totals>> {
        let (games, first_game) = (self.len(), self.first_game());
        require!(
            groups > 0 && games.is_multiple_of(groups),
            "{games} games cannot be cut into {groups} equal groups"
        );
        memory::check(groups, 2 * size_of::<Totals>())?;
        let mut results = vec![Totals::default(); groups];
        // Each histogram grows with the best score of its group.
        let (grown, mut gauge, mut room) = (Cell::new(0), Gauge::default(), Ok(()));
        let hooks = Hooks::new().on_episode(|episode| {
            let totals = &mut results[(episode.game - first_game) as usize / (games / groups)];
            let bins = totals.bins.capacity();
            totals.steps += u64::from(episode.steps);
            totals.add(episode);
            grown.set(grown.get() + size_of::<u64>() * (totals.bins.capacity() - bins));
        });
        let hooks = hooks.on_progress(|_| {
            room = gauge.add(grown.take());
            if room.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        self.run_with(policy, length, hooks)?;
        room.map(|()| results)
    }

    /// The action that `policy` would take in each game, or 0 where the next step ignores it. No
    /// game moves, and to [`step`](Self::step) by these is to [`run`](Self::run) for one step.
    ///
    /// On the `gpu` backend too, the planner and closures can be asked: the games come to the host.
    pub fn choose(&mut self, policy: &Policy) -> Result<Vec<u8>> {
        match policy {
            Policy::Planner | Policy::Rust(_) => policy.validate(self.rules())?,
            Policy::Random
            | Policy::Greedy
            | Policy::Cycle
            | Policy::Shortcut
            | Policy::Wgsl(_) => {
                self.check_policy(policy)?;
            }
        }
        let mut actions = memory::zeroed(self.len())?;
        self.engine.call(|engine| engine.choose(policy, &mut actions))?;
        Ok(actions)
    }

    fn check_policy(&self, policy: &Policy) -> Result<()> {
        policy.validate(self.rules())?;
        let is_on_gpu = self.backend == Backend::Gpu;
        let needed = match policy {
            Policy::Random | Policy::Greedy | Policy::Cycle | Policy::Shortcut => return Ok(()),
            Policy::Wgsl(shader) if is_on_gpu => return shader.validate(self.len()),
            Policy::Wgsl(_) => Backend::Gpu,
            Policy::Planner | Policy::Rust(_) if is_on_gpu => Backend::Cpu,
            Policy::Planner | Policy::Rust(_) => return Ok(()),
        };
        Err(Error::Policy(format!(
            "{policy} cannot run on the {} backend: make the batch on the {needed} backend",
            self.backend
        )))
    }
}
