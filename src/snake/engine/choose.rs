//! Asks a policy about whole games, on the host.

use super::Engine;
use crate::runtime::Result;
use crate::runtime::simd::{Workers, lock};
use crate::snake::policy::Policy;
use crate::snake::reference::Snake;
use std::sync::Mutex;

/// A rough cost of one choice, for deciding whether to wake other threads.
const CHOICE_NANOSECONDS: usize = 1000;
/// The games that a thread takes from the queue at a time.
const GRAIN: usize = 16;

/// [`Engine::choose`] by the specification, for the policies that an engine has no fast path for.
pub(crate) fn choose_plainly(
    engine: &mut impl Engine,
    workers: &Workers,
    policy: &Policy,
    actions: &mut [u8],
) -> Result<()> {
    engine.fetch_streams()?;
    let setup = engine.setup().clone();
    for piece in setup.pieces(0..setup.games) {
        let threads = workers.wanted(piece.len() * CHOICE_NANOSECONDS);
        let games = engine.read(piece.clone())?;
        let queue = Mutex::new(piece.clone().zip(games).zip(&mut actions[piece]));
        workers.run(threads, &|_| {
            let (mut player, mut taken) = (policy.player(&setup.rules), Vec::new());
            loop {
                taken.extend(lock(&queue).by_ref().take(GRAIN));
                if taken.is_empty() {
                    return Ok(());
                }
                for ((index, game), action) in taken.drain(..) {
                    let game = setup.restarted(index, game);
                    if !game.status.is_end() {
                        *action = player(&Snake::resume(game, index, setup.streams.get(index)));
                    }
                }
            }
        })?;
    }
    match actions.iter().max().filter(|&&highest| highest >= setup.rules.action_count()) {
        Some(&action) => Err(Policy::out_of_range(&setup.rules, action.into())),
        None => Ok(()),
    }
}
