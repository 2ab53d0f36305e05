//! A seed keeps its games. The release build of 1.0.0 gave every number here.

use crate::boards::{agreed, board, changed};
use viperpit::{
    Actions, Batch, Cell, Direction, Edges, Food, Length, Policy, Restart, Reverse, Rules, Shader,
    Tail,
};

/// Plays by every kind of call, and gives the checksum and the number of episodes that runs ended.
fn play(batch: &mut Batch, policy: &Policy) -> (u64, u64) {
    let mut totals = batch.run(policy, Length::Steps(300)).unwrap();
    let count = usize::from(batch.rules().action_count());
    for step in 0..20 {
        let action = |game| ((game * game + step * game / 3 + step) % count) as u8;
        batch.step(&Vec::from_iter((0..batch.len()).map(action))).unwrap();
    }
    batch.reset_games(&[0, 7]).unwrap();
    batch.reseed_games(&[(3, 99)]).unwrap();
    totals.merge(&batch.run(policy, Length::Steps(50)).unwrap());
    (batch.checksum().unwrap(), totals.episodes())
}

#[test]
fn each_kind_of_rule_keeps_its_games() {
    let list = Food::List((0..40).map(|item| Cell::new(item % 3, item * item % 4)).collect());
    let cases = [
        (changed(Rules::leetcode().with_size(4, 3), |rules| rules.food = list), Restart::NextStep),
        (
            changed(board(9, 7), |rules| {
                (rules.reverse, rules.tail, rules.max_steps) =
                    (Reverse::Fatal, Tail::Blocks, Some(90));
                (rules.length, rules.heading) = (4, Direction::Up);
            }),
            Restart::Manual,
        ),
        (
            changed(board(33, 21), |rules| {
                (rules.edges, rules.actions) = (Edges::Wrap, Actions::Relative);
                (rules.food, rules.max_hunger) = (Food::Random(30), Some(7));
            }),
            Restart::SameStep,
        ),
    ];
    let found = cases.map(|(rules, restart)| {
        let builder = Batch::builder(rules).games(50).seed(2026).first_game(1 << 33);
        agreed(builder.restart(restart), |batch| play(batch, &Policy::Greedy))
    });
    assert_eq!(
        found,
        [(0xd9d4_e9cd_7b41_de10, 750), (0xbd11_2d62_bc59_c011, 50), (0xe51e_4ac8_e6ee_1dde, 1746)]
    );
}

#[test]
fn a_wgsl_policy_keeps_its_games() {
    let source = "fn policy(view: View) -> u32 {
        var action = random() % ACTION_COUNT;
        for (var tries = 0.0; tries < parameter(0u) && !survives(action); tries += 1.0) {
            action = random() % ACTION_COUNT;
        }
        return action;
    }";
    let policy = Policy::Wgsl(Shader::new("dice", source).with_parameters(&[1.0, 4.0], 2));
    let builder = Batch::builder(board(6, 6)).games(50).seed(7).backend(viperpit::Backend::Gpu);
    assert_eq!(play(&mut builder.build().unwrap(), &policy), (0x12ed_b467_4501_37a8, 445));
}
