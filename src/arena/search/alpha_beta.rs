//! Alpha-beta search in which the rivals know the advised snake's move, and all play against it.
//! What it proves therefore holds whatever they do.

use super::budget::{Budget, Spent};
use super::moves::Moves;
use super::network::Networks;
use super::node::{Line, MAX_PLY, Node};
use super::score::{LIKELY, Score, WIN};
use super::table::{Key, Table, after};
use crate::runtime::simd::{Instructions, WithSimd};
use fearless_simd::Simd;

/// The depth that a turn with a full choice takes. One with less choice takes less.
pub const TURN: i32 = 4;
/// Above any count in the history.
const FIRST: u32 = 1 << 28;

/// A node, and how the search came to it.
#[derive(Clone, Copy)]
pub struct Visit<const WORDS: usize, const SEATS: usize> {
    pub node: Node<WORDS, SEATS>,
    key: Key,
    /// Whether some rival's move on the way was only a guess, so that no win is proved.
    is_guessed: bool,
    takes_draws: bool,
}

/// The moves of each seat that are searched on one turn.
pub struct Choices<const SEATS: usize> {
    masks: [u8; SEATS],
    is_guessed: bool,
    /// The depth that is left after the turn.
    pub depth: i32,
}

pub struct Search<'a, const WORDS: usize, const SEATS: usize> {
    pub line: Line<WORDS, SEATS>,
    pub budget: Budget<'a>,
    /// Whether a line has been cut short, so that a deeper search could differ.
    pub has_horizon: bool,
    networks: &'a Networks,
    table: Table,
    /// How often each move from each cell has been the best, for the snake and for its rivals.
    history: Vec<[[u32; 4]; 2]>,
    instructions: Instructions,
}

impl<const WORDS: usize, const SEATS: usize> Visit<WORDS, SEATS> {
    pub fn root(node: Node<WORDS, SEATS>) -> Self {
        Self { node, key: 1, is_guessed: false, takes_draws: false }
    }

    /// The same node for a snake that has nothing better to hope for than a draw.
    pub fn taking_draws(&self) -> Self {
        Self { key: after(self.key, u16::MAX), takes_draws: true, ..*self }
    }
}

impl<'a, const WORDS: usize, const SEATS: usize> Search<'a, WORDS, SEATS> {
    pub fn new(line: Line<WORDS, SEATS>, networks: &'a Networks, budget: Budget<'a>) -> Self {
        Self {
            table: Table::new(budget.size()),
            history: vec![[[0; 4]; 2]; usize::from(line.board.off()) + 1],
            instructions: Instructions::available().next().unwrap_or(Instructions::Baseline),
            has_horizon: false,
            line,
            networks,
            budget,
        }
    }

    /// A rival that is neither the nearest nor able to meet the snake within `depth` has one move.
    #[inline(always)]
    pub fn choices(&self, node: &Node<WORDS, SEATS>, depth: i32) -> Choices<SEATS> {
        let (mut masks, mut is_guessed) = (self.line.open_moves(node), false);
        if SEATS > 2 && node.living.count_ones() > 2 {
            let nearest = self.line.nearest_rival(node);
            let reach = 2 * (depth as u32).div_ceil(TURN as u32);
            for seat in
                node.rivals().filter(|&seat| seat != nearest && self.line.apart(node, seat) > reach)
            {
                if masks[seat].count_ones() > 1 {
                    (masks[seat], is_guessed) = (1 << self.line.plausible_move(node, seat), true);
                }
            }
        }
        (1..SEATS).filter(|&seat| !node.lives(seat)).for_each(|seat| masks[seat] = 1);
        let cost = match masks.iter().map(|mask| mask.count_ones()).product() {
            1 => 0,
            2 => TURN - 2,
            3 | 4 => TURN - 1,
            _ => TURN,
        };
        Choices { masks, is_guessed, depth: depth - cost }
    }

    /// The score of a node in which the advised snake is to choose.
    pub fn best_move(
        &mut self,
        visit: &Visit<WORDS, SEATS>,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Spent> {
        let node = &visit.node;
        if let Some(score) = self.line.ending(node) {
            self.budget.spend()?;
            let score = if visit.takes_draws && node.living == 0 { 0 } else { score };
            return Ok(if visit.is_guessed { score.min(LIKELY) } else { score });
        }
        if depth <= 0 || node.ply == MAX_PLY {
            self.budget.spend()?;
            self.has_horizon = true;
            return Ok(self.evaluate(node));
        }
        // Nothing here ends sooner than on the next turn.
        let soonest = WIN - node.ply as Score - 1;
        if alpha >= soonest || beta <= -soonest {
            self.budget.spend()?;
            return Ok(if alpha >= soonest { soonest } else { -soonest });
        }
        let known = self.table.get(visit.key);
        if let Some(score) = known.and_then(|entry| entry.settles(depth, alpha, beta)) {
            // With many rivals these are thousands in a row, and must not keep the clock waiting.
            self.budget.spend()?;
            self.has_horizon |= score.abs() <= LIKELY;
            return Ok(score);
        }
        let choices = self.choices(node, depth);
        let moves = self.ordered(node, 0, choices.masks[0], known.map(|entry| entry.moves));
        let (mut best, mut best_way) = (-WIN, moves.ways[0]);
        for (tried, &way) in moves.all().iter().enumerate() {
            let floor = alpha.max(best);
            let is_scout = tried > 0 && floor + 1 < beta && choices.depth > 0;
            let ceiling = if is_scout { floor + 1 } else { beta };
            let mut score = self.worst_reply(visit, &choices, way, floor, ceiling)?;
            if is_scout && score > floor && score < beta {
                score = self.worst_reply(visit, &choices, way, floor, beta)?;
            }
            if score > best {
                (best, best_way) = (score, way);
            }
            if best >= beta {
                break;
            }
        }
        if best > alpha {
            self.reward(node, 0, best_way, depth);
        }
        self.table.put(visit.key, depth, (alpha, beta), best, best_way.into());
        Ok(best)
    }

    /// The score of the advised snake's move `way`.
    pub fn worst_reply(
        &mut self,
        visit: &Visit<WORDS, SEATS>,
        choices: &Choices<SEATS>,
        way: u8,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Spent> {
        let key = after(!visit.key, way.into());
        let known = self.table.get(key).map(|entry| entry.moves);
        let (mut worst, mut worst_moves) = (WIN, [0; SEATS]);
        for (tried, moves) in self.replies(&visit.node, choices, way, known).enumerate() {
            let (next, ceiling) = (self.play(visit, choices, moves), beta.min(worst));
            let is_scout = tried > 0 && alpha + 1 < ceiling && choices.depth > 0;
            let floor = if is_scout { ceiling - 1 } else { alpha };
            let mut score = self.best_move(&next, choices.depth, floor, ceiling)?;
            if is_scout && score < ceiling && score > alpha {
                score = self.best_move(&next, choices.depth, alpha, ceiling)?;
            }
            if score < worst {
                (worst, worst_moves) = (score, moves);
            }
            if worst <= alpha {
                break;
            }
        }
        if worst < beta {
            for seat in visit.node.rivals() {
                self.reward(&visit.node, seat, worst_moves[seat], choices.depth + TURN);
            }
        }
        self.table.put(key, choices.depth, (alpha, beta), worst, packed(worst_moves));
        Ok(worst)
    }

    /// Every turn in which the advised snake goes `way`.
    #[inline(always)]
    pub fn replies(
        &self,
        node: &Node<WORDS, SEATS>,
        choices: &Choices<SEATS>,
        way: u8,
        first: Option<u16>,
    ) -> impl Iterator<Item = [u8; SEATS]> + use<WORDS, SEATS> {
        let mut lists = [Moves { ways: [way; 4], count: 1 }; SEATS];
        for seat in node.rivals() {
            lists[seat] = self.ordered(node, seat, choices.masks[seat], first);
        }
        let mut digits = Some([0; SEATS]);
        std::iter::from_fn(move || {
            let now = digits.as_mut()?;
            let moves = std::array::from_fn(|seat| lists[seat].ways[now[seat] % 4]);
            match (1..SEATS).find(|&seat| now[seat] + 1 < lists[seat].count) {
                Some(seat) => {
                    now[..seat].fill(0);
                    now[seat] += 1;
                }
                None => digits = None,
            }
            Some(moves)
        })
    }

    #[inline(always)]
    pub fn play(
        &mut self,
        visit: &Visit<WORDS, SEATS>,
        choices: &Choices<SEATS>,
        moves: [u8; SEATS],
    ) -> Visit<WORDS, SEATS> {
        Visit {
            node: self.line.play(&visit.node, moves),
            key: after(visit.key, packed(moves)),
            is_guessed: visit.is_guessed | choices.is_guessed,
            takes_draws: visit.takes_draws,
        }
    }

    #[inline(always)]
    fn ordered(
        &self,
        node: &Node<WORDS, SEATS>,
        seat: usize,
        mask: u8,
        first: Option<u16>,
    ) -> Moves {
        let history = &self.history[usize::from(node.snakes[seat].head)][seat.min(1)];
        let first = first.map(|moves| usize::from(moves >> (2 * seat) & 3));
        Moves::ranked(mask, |way| if Some(way) == first { FIRST } else { history[way] })
    }

    /// Lets a move gain on the others from its cell, whose past fades.
    #[inline(always)]
    fn reward(&mut self, node: &Node<WORDS, SEATS>, seat: usize, way: u8, depth: i32) {
        let history = &mut self.history[usize::from(node.snakes[seat].head)][seat.min(1)];
        history.iter_mut().for_each(|count| *count -= *count / 4);
        history[usize::from(way % 4)] += 16 * depth.max(1) as u32;
    }

    #[inline(never)]
    fn evaluate(&self, node: &Node<WORDS, SEATS>) -> Score {
        let work = Evaluation { line: &self.line, networks: self.networks, node };
        self.instructions.dispatch(work).expect("this processor has these instructions")
    }
}

struct Evaluation<'a, const WORDS: usize, const SEATS: usize> {
    line: &'a Line<WORDS, SEATS>,
    networks: &'a Networks,
    node: &'a Node<WORDS, SEATS>,
}

impl<const WORDS: usize, const SEATS: usize> WithSimd for Evaluation<'_, WORDS, SEATS> {
    type Output = Score;

    #[inline(always)]
    fn with<S: Simd>(self, simd: S) -> Score {
        simd.vectorize(
            #[inline(always)]
            || self.line.evaluate(simd, self.networks, self.node),
        )
    }
}

#[inline(always)]
fn packed<const SEATS: usize>(moves: [u8; SEATS]) -> u16 {
    moves.iter().rev().fold(0, |bits, &way| bits << 2 | u16::from(way))
}
