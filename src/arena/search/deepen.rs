//! Searches the root ever deeper, until the budget is spent or nothing is left to find.

use super::alpha_beta::{Search, TURN, Visit};
use super::budget::Spent;
use super::node::MAX_PLY;
use super::score::{PROVED, Score, WIN, chance};

/// What a caller wants to know.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Only what to play, so a forced move takes no time.
    Move,
    /// The best move, and a fair idea of the others.
    Advice,
    /// The score of every move, to the same depth.
    Every,
}

/// How far from its last score the next is looked for first.
const ASPIRATION: Score = 24;
/// For advice, every move has its own score during the first of so many parts of the budget.
const PARTS: u32 = 6;

#[derive(Clone, Debug)]
pub struct Findings {
    /// By move. That of a move other than the best may be too high.
    pub scores: [Score; 4],
    pub best: u8,
    /// The turns to which every line has been followed.
    pub depth: u32,
    pub rollouts: u64,
}

impl<const WORDS: usize, const SEATS: usize> Search<'_, WORDS, SEATS> {
    /// Of moves that score alike, the first in `order` wins.
    pub fn deepen(mut self, root: &Visit<WORDS, SEATS>, goal: Goal, order: [u8; 4]) -> Findings {
        let best = self.line.plausible_move(&root.node, 0);
        let mut found = Findings { scores: [0; 4], best, depth: 0, rollouts: 0 };
        // Whatever was found before the budget ran out stands.
        let mut hopes = None;
        let _: Result<(), Spent> = self.search(root, goal, order, &mut found, &mut hopes);
        if let Some(hopes) = hopes {
            // The move that holds out the longest, and of those the most hopeful.
            let rank = |&way: &u8| (found.scores[usize::from(way)], hopes[usize::from(way)]);
            found.best = order.into_iter().max_by_key(rank).unwrap_or(found.best);
        }
        Findings { rollouts: self.budget.used, ..found }
    }

    fn search(
        &mut self,
        root: &Visit<WORDS, SEATS>,
        goal: Goal,
        mut order: [u8; 4],
        found: &mut Findings,
        hopes: &mut Option<[u32; 4]>,
    ) -> Result<(), Spent> {
        for depth in 1..=MAX_PLY as u32 {
            order.sort_by_key(|&way| (way != found.best, -found.scores[usize::from(way)]));
            let is_thorough = match goal {
                Goal::Move => depth == 1,
                Goal::Advice => depth == 1 || self.budget.is_within(PARTS),
                Goal::Every => true,
            };
            self.has_horizon = false;
            self.pass(root, depth, is_thorough, order, found)?;
            found.depth = depth;
            let top = found.scores[usize::from(found.best)];
            let open = found.scores.iter().filter(|&&score| score > -PROVED).count();
            let is_settled = |score: Score| WIN - score.abs() <= depth as Score;
            if open == 0 && hopes.is_none() {
                *hopes = Some(self.hopes(root, depth)?);
            }
            let is_done = match goal {
                Goal::Move if open > 0 => open == 1 || top >= PROVED,
                Goal::Advice if open > 0 => is_settled(top),
                Goal::Move | Goal::Advice | Goal::Every => found.scores.into_iter().all(is_settled),
            };
            if is_done || !self.has_horizon {
                break;
            }
        }
        Ok(())
    }

    /// Searches each move to `depth`. Unless `is_thorough`, it only shows that the others are worse.
    fn pass(
        &mut self,
        root: &Visit<WORDS, SEATS>,
        depth: u32,
        is_thorough: bool,
        order: [u8; 4],
        found: &mut Findings,
    ) -> Result<(), Spent> {
        let mut choices = self.choices(&root.node, depth as i32 * TURN);
        choices.depth = (depth as i32 - 1) * TURN;
        let mut top = -WIN;
        for way in order {
            let old = found.scores[usize::from(way)];
            let mut within = |alpha, beta| self.worst_reply(root, &choices, way, alpha, beta);
            let score = if old.abs() >= PROVED {
                // Forced lines are followed beyond the depth, so a shorter proof may yet turn up.
                let is_worth_it = is_thorough || way == found.best;
                match is_worth_it && WIN - old.abs() > depth as Score {
                    true if old > 0 => within(old, WIN)?.max(old),
                    true => within(-WIN, old)?.min(old),
                    false => old,
                }
            } else if is_thorough || top <= -PROVED {
                match within(old - ASPIRATION, old + ASPIRATION)? {
                    score if score <= old - ASPIRATION => within(-WIN, score + 1)?,
                    score if score >= old + ASPIRATION => within(score - 1, WIN)?,
                    score => score,
                }
            } else {
                match within(top, top + 1)? {
                    bound if bound <= top => bound.min(old),
                    bound => {
                        (found.scores[usize::from(way)], found.best) = (bound, way);
                        within(top, WIN)?
                    }
                }
            };
            found.scores[usize::from(way)] = score;
            if score > top {
                (top, found.best) = (score, way);
            }
            if top <= -PROVED {
                // If the budget ends here, any move that is not known to lose is better.
                let hopeful = order.into_iter().rev().max_by_key(|&it| found.scores[it as usize]);
                found.best = hopeful.unwrap_or(way);
            }
        }
        Ok(())
    }

    /// Every move loses to rivals that know it. Real ones have to guess, so this rates each move by
    /// the replies that leave it a chance, or a draw.
    fn hopes(&mut self, root: &Visit<WORDS, SEATS>, proof: u32) -> Result<[u32; 4], Spent> {
        let hope = |score: Score| match score <= -PROVED {
            true => f64::from(score + WIN - 1) / f64::from(2 * (score + WIN) + 30),
            false => chance(score),
        };
        let (root, mut choices) = (&root.taking_draws(), self.choices(&root.node, TURN));
        choices.depth = (proof as i32 - 1) * TURN;
        let mut hopes = [0; 4];
        for way in 0..4 {
            let (mut sum, mut count) = (0.0, 0.0);
            let mut worst = f64::MAX;
            for moves in self.replies(&root.node, &choices, way, None) {
                let next = self.play(root, &choices, moves);
                let hope = hope(self.best_move(&next, choices.depth, -WIN, WIN)?);
                (sum, count, worst) = (sum + hope, count + 1.0, worst.min(hope));
            }
            // Whole numbers compare alike on every machine.
            hopes[usize::from(way)] = (1000.0 * (sum / count + worst)) as u32;
        }
        Ok(hopes)
    }
}
