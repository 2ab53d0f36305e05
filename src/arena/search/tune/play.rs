//! A game of the search against itself, and what each of its positions turned out to be worth.

use super::super::features::features;
use super::super::network::{Kind, Networks};
use super::super::node::Line;
use super::super::territory::territories;
use super::super::{Budget, Goal, PROVED, Question, chance, with_line};
use super::fit::Sample;
use super::{MAX_TURNS, Random};
use crate::arena::game::{Outcome, Position, Rules, Status};
use crate::arena::reference::State;
use fearless_simd::{Level, dispatch};
use rand::RngExt;
use rand::seq::IteratorRandom;

/// How much of a position's worth comes from the next one's, and not from its own search.
const LAMBDA: f32 = 0.95;
/// How often a snake tries any move that is not known to lose.
const EXPLORATION: f64 = 0.005;
/// How often the snakes start with unequal lengths.
const HEAD_STARTS: f64 = 0.5;

struct Turn {
    /// For each living seat: its features, and its share of the chances that the searches gave.
    seen: Vec<(usize, Kind, Sample)>,
    /// Whether what followed says little about good play.
    is_explored: bool,
}

pub fn samples(
    rules: &Rules,
    networks: &Networks,
    rollouts: u64,
    random: &mut Random,
) -> Vec<(Kind, Sample)> {
    let mut game = State::start(rules, random.random(), 0);
    // Equals stay close in length, and would never learn what a lead is worth.
    if random.random_bool(HEAD_STARTS) {
        for snake in &mut game.snakes {
            let extra = random.random_range(0..=rules.width as usize);
            snake.body.extend(vec![snake.body[0]; extra]);
        }
    }
    let (mut turns, mut old_food) = (Vec::new(), game.food.clone());
    while !game.score(rules).status.is_over() && game.turn < MAX_TURNS {
        let position = game.to_game(rules).position;
        // No food comes up in a search, so the evaluation sees a board before any does.
        let mut bare = position.clone();
        bare.food.retain(|food| old_food.contains(food));
        let (turn, moves) = think(rules, [&position, &bare], networks, rollouts, random);
        turns.push(turn);
        old_food = game.food.clone();
        game.play(rules, &moves, &mut vec![Outcome::default(); rules.snakes]);
    }
    let mut worths = vec![0.0; rules.snakes];
    let last = turns.last().map_or(&[][..], |turn| &turn.seen);
    match game.score(rules).status {
        Status::Won(seat) => worths[seat] = 1.0,
        Status::Drawn | Status::Playing | Status::Truncated => {
            last.iter().for_each(|&(seat, ..)| worths[seat] = 1.0 / last.len() as f32);
        }
    }
    let mut samples = Vec::new();
    for Turn { seen, is_explored } in turns.into_iter().rev() {
        for (seat, kind, mut sample) in seen {
            let lambda = if is_explored { 0.0 } else { LAMBDA };
            sample.worth += lambda * (worths[seat] - sample.worth);
            worths[seat] = sample.worth;
            samples.push((kind, sample));
        }
    }
    samples
}

fn think(
    rules: &Rules,
    [position, bare]: [&Position; 2],
    networks: &Networks,
    rollouts: u64,
    random: &mut Random,
) -> (Turn, Vec<u8>) {
    let mut turn = Turn { seen: Vec::new(), is_explored: false };
    let mut moves = vec![0; rules.snakes];
    for seat in (0..rules.snakes).filter(|&seat| !position.snakes[seat].body.is_empty()) {
        let (question, never) = (Question { rules, position, seat }, &mut || false);
        let budget = Budget::of_rollouts(rollouts, never);
        let found = question.search(networks, budget, Goal::Advice, random.random());
        moves[seat] = found.best;
        if random.random_bool(EXPLORATION) {
            let open = (0..4).filter(|&way| found.scores[usize::from(way)] > -PROVED);
            moves[seat] = open.choose(random).unwrap_or(found.best);
            turn.is_explored |= moves[seat] != found.best;
        }
        let (kind, features) = with_line!(Question { position: bare, ..question }, |line, root| {
            let shape = line.board.shape;
            let sides = dispatch!(Level::new(), simd => territories(simd, &line, shape, &root));
            (line.kind(&root), features(&line, shape, &root, &sides))
        });
        let worth = chance(found.scores[usize::from(found.best)]) as f32;
        turn.seen.push((seat, kind, Sample { features, worth }));
    }
    // Each search fears the worst, so what they leave of the whole is shared out.
    let sum: f32 = turn.seen.iter().map(|(.., sample)| sample.worth).sum();
    let count = turn.seen.len() as f32;
    for (.., Sample { worth, .. }) in &mut turn.seen {
        *worth = if sum > 1.0 { *worth / sum } else { *worth + (1.0 - sum) / count };
    }
    (turn, moves)
}
