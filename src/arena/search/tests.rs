//! The search against the reference.

use super::budget::Budget;
use super::cells::Cells;
use super::features::FEATURES;
use super::network::Network;
use super::node::Line;
use super::score::Score;
use super::territory::territories;
use super::tune::{SelfPlay, trial};
use super::*;
use crate::arena::game::{Mode, Move, Outcome, Point, Policy, Snake, Status};
use crate::arena::reference::State;
use crate::runtime::simd::{Instructions, WithSimd};
use fearless_simd::Simd;

/// Small and crowded boards under every rule, and two large ones.
fn rule_sets() -> Vec<Rules> {
    let on =
        |mode, width, height, snakes| Rules::new(mode).with_size(width, height).with_snakes(snakes);
    vec![
        on(Mode::Standard, 5, 5, 2),
        Rules { minimum_food: 6, ..on(Mode::Standard, 6, 4, 3) },
        Rules { minimum_food: 3, ..on(Mode::Wrapped, 4, 5, 4) },
        on(Mode::Constrictor, 7, 7, 2),
        on(Mode::Solo, 3, 3, 1),
        Rules { shrink_every: 2, hazard_damage: 30, ..on(Mode::Royale, 7, 7, 2) },
        Rules { shrink_every: 2, hazard_damage: -5, ..on(Mode::Royale, 5, 5, 2) },
        Rules { snail: true, minimum_food: 4, ..on(Mode::Standard, 7, 7, 3) },
        Rules { snail: true, ..on(Mode::WrappedConstrictor, 19, 21, 4) },
        Rules { minimum_food: 40, ..on(Mode::Wrapped, 25, 25, 8) },
    ]
}

fn play(rules: &Rules, state: &State, moves: &[u8]) -> State {
    let mut next = state.clone();
    next.play(rules, moves, &mut vec![Outcome::default(); rules.snakes]);
    next
}

fn choose(rules: &Rules, state: &State, policy: Policy) -> Vec<u8> {
    (0..rules.snakes).map(|seat| state.choose(rules, policy, seat) as u8).collect()
}

/// The positions of some games in which all snakes live, each with rules under which no more food
/// or hazards come up.
fn positions(rules: &Rules, games: u64) -> Vec<(Rules, State)> {
    let still = Rules { minimum_food: 0, food_spawn_chance: 0, shrink_every: 0, ..rules.clone() };
    let game = |game| {
        let policy = [Policy::Safe, Policy::Greedy][game as usize % 2];
        let next = move |state: &State| Some(play(rules, state, &choose(rules, state, policy)));
        let states = std::iter::successors(Some(State::start(rules, game, 0)), next);
        states.take(40).take_while(|state| state.snakes.iter().all(|snake| !snake.body.is_empty()))
    };
    (0..games).flat_map(game).map(|state| (still.clone(), state)).collect()
}

fn search(rules: &Rules, position: &Position, goal: Goal, rollouts: u64) -> Findings {
    let never = &mut || false;
    Question { rules, position, seat: 0 }.search(
        &TUNED,
        Budget::of_rollouts(rollouts, never),
        goal,
        0,
    )
}

#[test]
fn a_line_of_play_is_that_of_the_reference() {
    for (rules, mut state) in rule_sets().iter().flat_map(|rules| positions(rules, 12)).step_by(3) {
        let (mut line, mut node) = Line::<10, 8>::new(&rules, &state.to_game(&rules).position, 0);
        while !state.score(&rules).status.is_over() && node.ply < 25 {
            let policy = if state.turn % 7 == 6 { Policy::Random } else { Policy::Greedy };
            let moves = choose(&rules, &state, policy);
            node =
                line.play(&node, std::array::from_fn(|seat| moves.get(seat).map_or(0, |&it| it)));
            state = play(&rules, &state, &moves);
            let position = state.to_game(&rules).position;
            let cells = |points: &[Point]| Cells::of(points.iter().map(|&it| rules.index(it)));
            for (seat, Snake { body, health }) in position.snakes.iter().enumerate() {
                let own = node.snakes[seat];
                let seen = (line.body(&node, seat), usize::from(own.length), u32::from(own.health));
                let wanted = (!body.is_empty()).then(|| (cells(body), body.len(), *health));
                assert_eq!(node.lives(seat).then_some(seen), wanted, "{rules:?} {position:?}");
            }
            let bodies = position.snakes.iter().fold(Cells::NONE, |all, it| all | cells(&it.body));
            assert_eq!((node.bodies, node.food), (bodies, cells(&position.food)), "{position:?}");
            let entries =
                (0..rules.area() as u16).map(|cell| usize::from(line.entries(node.ply, cell)));
            let listed = rules.cells().zip(entries).flat_map(|(cell, count)| vec![cell; count]);
            assert_eq!(Vec::from_iter(listed), position.hazards, "{rules:?} {position:?}");
        }
    }
}

/// Whether seat 0 goes out within `turns` after `way`, or else whether it wins within them, against
/// the best replies. It tries every move of every snake on the reference.
fn is_forced(rules: &Rules, state: &State, way: u8, turns: u32, is_win: bool) -> bool {
    let ends_so = |replies: usize| {
        let reply =
            |seat: usize| if seat == 0 { way } else { (replies >> (2 * seat - 2) & 3) as u8 };
        let next = play(rules, state, &Vec::from_iter((0..rules.snakes).map(reply)));
        let then = |way| turns > 1 && is_forced(rules, &next, way, turns - 1, is_win);
        match (next.snakes[0].body.is_empty(), next.score(rules).status == Status::Won(0)) {
            (true, _) => !is_win,
            (_, true) => is_win,
            _ if is_win => (0..4).any(then),
            _ => (0..4).all(then),
        }
    };
    let mut replies = 0..1 << (2 * rules.snakes - 2);
    if is_win { replies.all(ends_so) } else { replies.any(ends_so) }
}

#[test]
fn what_is_proved_within_three_turns_is_what_the_reference_gives_move_by_move() {
    let mut proofs = [0; 2];
    let small = rule_sets().into_iter().filter(|rules| rules.snakes <= 2 || rules.area() < 25);
    for rules in small.filter(|rules| rules.snakes <= 3) {
        let all = positions(&rules, 10);
        for (rules, state) in all.iter().step_by(all.len() / 20 + 1) {
            let position = state.to_game(rules).position;
            let (found, most) =
                (search(rules, &position, Goal::Every, 3000), 5 - rules.snakes as u32);
            for (way, is_win) in (0..4).flat_map(|way| [(way, false), (way, true)]) {
                let turns = (1..=most).find(|&turns| is_forced(rules, state, way, turns, is_win));
                let score = found.scores[usize::from(way)] * if is_win { 1 } else { -1 };
                let proved = Some((WIN - score) as u32).filter(|&turns| turns <= most);
                assert_eq!(
                    proved,
                    turns,
                    "{:?} in {rules:?} {position:?}",
                    Move::ALL[usize::from(way)]
                );
                proofs[usize::from(is_win)] += u32::from(turns > Some(1));
            }
        }
    }
    assert!(proofs[0] > 10 && proofs[1] > 0, "{proofs:?}");
}

#[test]
fn no_budget_is_overspent_or_ends_on_a_move_that_is_proved_to_lose_while_another_is_not() {
    for rules in rule_sets() {
        for (at, (rules, state)) in positions(&rules, 2).iter().enumerate().step_by(2) {
            let rollouts = 1 + 37 * at as u64 % 400;
            let found = search(rules, &state.to_game(rules).position, Goal::Advice, rollouts);
            let holds = |score: &Score| *score > -PROVED;
            let best = &found.scores[usize::from(found.best)];
            assert!(found.rollouts <= rollouts, "{found:?}");
            assert_eq!(holds(best), found.scores.iter().any(holds), "{found:?} in {state:?}");
        }
    }
}

#[test]
fn every_instruction_set_and_size_of_bitboard_gives_the_same_score() {
    struct Both<'a>(&'a Rules, &'a Position);
    impl WithSimd for Both<'_> {
        type Output = [Score; 2];

        fn with<S: Simd>(self, simd: S) -> [Score; 2] {
            let (small, large) =
                (Line::<2, 4>::new(self.0, self.1, 0), Line::<10, 8>::new(self.0, self.1, 0));
            [small.0.evaluate(simd, &TUNED, &small.1), large.0.evaluate(simd, &TUNED, &large.1)]
        }
    }
    let usual = [Rules::new(Mode::Standard), Rules::new(Mode::Wrapped).with_snakes(2)];
    for (rules, state) in usual.iter().flat_map(|rules| positions(rules, 2)) {
        let position = state.to_game(&rules).position;
        let scores =
            Instructions::available().flat_map(|it| it.dispatch(Both(&rules, &position)).unwrap());
        let scores = Vec::from_iter(scores);
        assert!(scores.iter().all(|&score| score == scores[0]), "{scores:?} in {position:?}");
    }
}

#[test]
fn a_snake_in_a_pocket_is_trapped_unless_a_tail_opens_it_in_time() {
    // a a a a a     The head has the two cells to its left. They last until the tail is there only
    // a a a a .     if the body is cut short.
    // . . A a .
    let body =
        [(2, 0), (3, 0), (3, 1), (2, 1), (1, 1), (0, 1), (0, 2), (1, 2), (2, 2), (3, 2), (4, 2)];
    let trapped = |length: usize| {
        let body = body[..length].iter().map(|&(x, y)| Point::new(x, y)).collect();
        let position = Position { snakes: vec![Snake { body, health: 50 }], ..Position::default() };
        let (line, root) = Line::<2, 2>::new(&Rules::new(Mode::Solo).with_size(5, 3), &position, 0);
        let (level, shape) = (fearless_simd::Level::new(), line.board.shape);
        fearless_simd::dispatch!(level, simd => territories(simd, &line, shape, &root))[0].trapped
    };
    assert_eq!((trapped(11), trapped(7)), (Some(3), None));
}

#[test]
fn the_tuner_writes_weights_that_can_be_read_and_that_beat_those_it_began_with() {
    let run =
        |games| SelfPlay { games, rollouts: 12, duels: 100, rate: 0.01, is_fresh: true, seed: 1 };
    let read = |games| serde_json::from_str::<Networks>(&run(games).run(|_, _| ())).unwrap();
    let (sides, rules) = ([read(256), read(0)], Rules::new(Mode::Standard).with_snakes(2));
    for Network { rows } in sides[0].iter().chain(&*TUNED) {
        assert_eq!(rows.len(), FEATURES + 2);
    }
    let [won, lost] = trial::wins([&sides[0], &sides[1]], &rules, 20, 12);
    assert!(won >= 16, "{won} to {lost}");
}
