//! Plays a turn of requests under any rules, in as few arenas as may be.

use super::Request;
use crate::arena::{Arena, Builder, Game, Move, Position, Rules};
use crate::runtime::{Restart, Result};
use std::collections::{BTreeMap, HashMap};

/// The usual number of seats. Smaller games leave some empty, and so share their shaders.
const SEATS: usize = 4;

/// The games after each request's moves, in arenas that `settle` gives a seed and a backend.
///
/// They are numbered from `first_game` on, so no request's random draws depend on the others.
pub fn play(
    requests: &[Request],
    first_game: u64,
    settle: impl Fn(Builder) -> Builder,
) -> Result<Vec<Game>> {
    let mut groups: HashMap<Rules, Vec<usize>> = HashMap::new();
    for (index, Request { rules, .. }) in requests.iter().enumerate() {
        let roomy = Some(rules.clone().with_snakes(rules.snakes.max(SEATS)));
        let rules = roomy.filter(|roomy| roomy.validate().is_ok()).unwrap_or(rules.clone());
        groups.entry(rules).or_default().push(index);
    }
    let mut played = BTreeMap::new();
    for (rules, indices) in groups {
        // The games between those of the group stay empty.
        let (first, seats) = (indices[0], rules.snakes);
        let games = indices[indices.len() - 1] - first + 1;
        let (mut positions, mut moves) = (vec![Position::default(); games], vec![0; games * seats]);
        for &index in &indices {
            positions[index - first] = requests[index].position.clone();
            let places = moves[(index - first) * seats..].iter_mut();
            for (place, player) in places.zip(&requests[index].players) {
                *place = player.way.map_or(Move::NONE, |way| way as u8);
            }
        }
        let builder = Arena::builder(rules).games(games).restart(Restart::Manual);
        let mut arena = settle(builder.first_game(first_game + first as u64)).build()?;
        arena.set_positions(0, &positions)?;
        arena.step(&moves)?;
        let games = arena.games(..)?;
        played.extend(indices.iter().map(|&index| (index, games[index - first].clone())));
    }
    Ok(played.into_values().collect())
}
