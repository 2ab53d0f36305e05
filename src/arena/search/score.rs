//! What a position is worth to the advised snake.

use super::board::Shape;
use super::features::features;
use super::network::{Kind, Networks};
use super::node::{Line, MAX_PLY, Node, Snake};
use super::territory::{Territory, territories};
use fearless_simd::Simd;

/// Log-odds of a win in steps of 1/[`UNIT`], or a proved end: [`WIN`] less its turn, or minus that.
pub type Score = i32;

const UNIT: f32 = 128.0;
pub const WIN: Score = 30_000;
/// The least that a proved win is worth, and the most that anything else is.
pub const PROVED: Score = WIN - MAX_PLY as Score;
pub const LIKELY: Score = 16 * UNIT as Score;

/// The chance of a win, which is 0 or 1 only if that is proved.
pub fn chance(score: Score) -> f64 {
    match score.abs() >= PROVED {
        true => f64::from(u8::from(score > 0)),
        false => (1.0 / (1.0 + (f64::from(-score) / f64::from(UNIT)).exp())).clamp(0.001, 0.999),
    }
}

impl<const WORDS: usize, const SEATS: usize> Line<WORDS, SEATS> {
    /// The score of a game that is over for the advised snake. A draw is as bad as a loss.
    #[inline(always)]
    pub fn ending(&self, node: &Node<WORDS, SEATS>) -> Option<Score> {
        let win = WIN - node.ply as Score;
        match node.living {
            1 if !self.board.rules.solo => Some(win),
            _ => (!node.lives(0)).then_some(-win),
        }
    }

    #[inline(always)]
    pub fn kind(&self, node: &Node<WORDS, SEATS>) -> Kind {
        let (board, rules) = (&self.board, &self.board.rules);
        let is_plain = !(rules.constrictor || rules.snail || rules.royale);
        match node.living.count_ones() {
            3.. => Kind::Melee,
            _ if is_plain && board.shape == Shape::USUAL && board.harmful.is_empty() => Kind::Duel,
            _ => Kind::Variant,
        }
    }

    /// A guess at the score of a game that goes on.
    #[inline(always)]
    pub fn evaluate(
        &self,
        simd: impl Simd,
        networks: &Networks,
        node: &Node<WORDS, SEATS>,
    ) -> Score {
        let features = match self.board.shape {
            Shape::USUAL if WORDS == 2 && !self.board.rules.solo => {
                features(self, Shape::USUAL, node, &territories(simd, self, Shape::USUAL, node))
            }
            shape => match territories(simd, self, shape, node) {
                [own, _] if self.board.rules.solo => return survival(&own, &node.snakes[0]),
                sides => features(self, shape, node, &sides),
            },
        };
        let network = &networks[self.kind(node) as usize];
        let odds = network.output(simd, &network.hidden(simd, &features));
        ((odds * UNIT) as Score).clamp(-LIKELY, LIKELY)
    }
}

/// With nobody to beat, a snake wants room, and to eat no sooner than it must.
fn survival<const WORDS: usize>(land: &Territory<WORDS>, snake: &Snake) -> Score {
    let hunger = (land.foodless.unwrap_or(20) as Score + 15 - Score::from(snake.health)).max(0);
    let room = land.cells.len().min(2 * u32::from(snake.length)) * 100 / u32::from(snake.length);
    let danger = if land.trapped.is_some() { 600 } else { 0 };
    (room as Score + 200 - 20 * hunger - danger).max(-LIKELY)
}
