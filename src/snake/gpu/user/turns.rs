//! Makes a policy's loops count their turns, so that each of them ends.

use super::counter::Counters;
use super::inner_blocks;
use wgpu::naga::{Arena, Block, Expression, Function, Handle, Literal, Module, Span, Statement};

/// A loop is short if it is sure to end within this many turns, with those of the short loops in
/// it. It is left as it is, since one more way out would keep drivers from unrolling it.
const SHORT: u32 = 64;

/// Starts each loop that is not short with `if is_out_of_turns(n) { break; }`, where n stands for
/// one turn and those of the short loops in it.
pub(super) struct Meter {
    is_out_of_turns: Handle<Function>,
    /// For each function, the turns of its short loops that lie in no other loop.
    uncounted: Vec<u32>,
}

impl Meter {
    pub fn new(is_out_of_turns: Handle<Function>) -> Self {
        Self { is_out_of_turns, uncounted: Vec::new() }
    }

    /// Fits a function that is about to become the next one of `module`.
    pub fn fit(&mut self, module: &Module, function: &mut Function) {
        self.uncounted.resize(module.functions.len(), 0);
        let counters = Counters::new(module, function);
        let turns = self.fit_block(&counters, &mut function.expressions, &mut function.body);
        self.uncounted.push(turns);
    }

    /// Returns the turns in a block that no loop in it counts.
    fn fit_block(
        &self,
        counters: &Counters,
        expressions: &mut Arena<Expression>,
        block: &mut Block,
    ) -> u32 {
        let fit = |statement: &mut Statement| {
            let own = counters.most_turns(expressions, statement);
            let inner = inner_blocks(statement).into_iter();
            let inner: u32 = inner.map(|block| self.fit_block(counters, expressions, block)).sum();
            match (statement, own.map(|own| own.saturating_mul(1 + inner))) {
                (Statement::Loop { .. }, Some(turns @ ..=SHORT)) => turns,
                (Statement::Loop { body, .. }, _) => {
                    body.splice(..0, self.ask(expressions, 1 + inner));
                    0
                }
                (Statement::Call { function, .. }, _) => self.uncounted[function.index()],
                _ => inner,
            }
        };
        block.iter_mut().map(fit).sum()
    }

    fn ask(&self, expressions: &mut Arena<Expression>, turns: u32) -> Block {
        let function = self.is_out_of_turns;
        let [turns, is_out] =
            [Expression::Literal(Literal::U32(turns)), Expression::CallResult(function)]
                .map(|expression| expressions.append(expression, Span::UNDEFINED));
        let accept = Block::from_vec(vec![Statement::Break]);
        Block::from_vec(vec![
            Statement::Call { function, arguments: vec![turns], result: Some(is_out) },
            Statement::If { condition: is_out, accept, reject: Block::new() },
        ])
    }
}
