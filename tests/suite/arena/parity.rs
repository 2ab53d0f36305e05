//! The backends agree on rules and positions of every kind, beyond those of `verify`.

use super::{BACKENDS, arena};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use viperpit::arena::{Arena, Mode, Observation, Point, Policy, Position, Rules, Snake};
use viperpit::{Backend, Instructions, Tuning};

const GAMES: usize = 35;

/// Numbers below a bound, from a seed.
fn dice(mut seed: u64) -> impl FnMut(u32) -> u32 {
    move |bound| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((seed >> 32) * u64::from(bound)) >> 32) as u32
    }
}

fn any_rules(width: u32, height: u32, snakes: usize, below: &mut impl FnMut(u32) -> u32) -> Rules {
    let snakes = snakes.min((width * height).div_ceil(2) as usize);
    let mut rules = Rules::new(Mode::Standard).with_size(width, height).with_snakes(snakes);
    (rules.solo, rules.constrictor, rules.royale) = (below(4) == 0, below(5) == 0, below(3) == 0);
    rules.wrapped = below(2) == 0 && width.min(height) >= 3;
    (rules.food_spawn_chance, rules.minimum_food) = (below(110), [0, 1, 4, 700][below(4) as usize]);
    (rules.hazard_damage, rules.shrink_every) = ([14, 0, -9, 120][below(4) as usize], below(4));
    rules.max_turns = (below(3) == 0).then(|| 1 + below(20));
    rules.snail = !rules.royale && below(2) == 0;
    rules
}

/// Snakes of any length with stacked tails, and food and hazards anywhere, even under them.
fn any_position(rules: &Rules, below: &mut impl FnMut(u32) -> u32) -> Position {
    let (width, height) = (rules.width as i32, rules.height as i32);
    let count =
        |most, below: &mut dyn FnMut(u32) -> u32| below(1 + rules.width * rules.height / most);
    let cell = |below: &mut dyn FnMut(u32) -> u32| {
        Point::new(below(rules.width) as i32, below(rules.height) as i32)
    };
    let (mut position, mut taken) =
        (Position { turn: below(9), ..Position::default() }, Vec::new());
    for _ in 0..rules.snakes {
        let (mut body, mut next) = (Vec::new(), cell(below));
        for _ in 0..[1, 2, 9, 200][below(4) as usize] {
            if (0..width).contains(&next.x)
                && (0..height).contains(&next.y)
                && !taken.contains(&next)
            {
                body.push(next);
                taken.push(next);
            }
            let Some(last) = body.last() else { break };
            let (x, y) = [(0, 1), (0, -1), (1, 0), (-1, 0)][below(4) as usize];
            next = Point::new(last.x + x, last.y + y);
            if rules.wrapped {
                next = Point::new(next.x.rem_euclid(width), next.y.rem_euclid(height));
            }
        }
        let stack = [0, 0, 0, 1, 2, 300][below(6) as usize];
        body.extend(body.last().map_or(Vec::new(), |&tail| vec![tail; stack]));
        let health = if body.is_empty() { 0 } else { [1, 2, 15, 100][below(4) as usize] };
        position.snakes.push(Snake { body, health });
    }
    position.food = (0..count(2, below)).map(|_| cell(below)).collect();
    position.hazards = (0..count(1, below)).map(|_| cell(below)).collect();
    // Plain games have a way of their own to run.
    position.hazards.retain(|_| rules.hazard_damage != 14);
    position.food.sort();
    position.food.dedup();
    position.hazards.sort();
    position
}

/// All that an arena shows as it plays from its start and from positions at random.
fn history(mut arena: Arena, seed: u64) -> Vec<(String, Vec<u8>)> {
    let (rules, mut below, mut seen) = (arena.rules().clone(), dice(seed), Vec::new());
    let all = [Policy::Random, Policy::Safe, Policy::Flood, Policy::Greedy, Policy::Greedy];
    let policies = Vec::from_iter((0..rules.snakes).map(|_| all[below(5) as usize]));
    let played = arena.run(&policies, 12).unwrap();
    seen.push((format!("run {played} {}", arena.checksum().unwrap()), Vec::new()));
    let positions = Vec::from_iter((0..GAMES).map(|_| any_position(&rules, &mut below)));
    arena.set_positions(0, &positions).unwrap();
    assert!(arena.games(..).unwrap().iter().map(|game| &game.position).eq(&positions));
    let window = Observation::Window(2 * ((rules.width + rules.height) % 7) + 5);
    for observation in [Observation::ActionMask, Observation::Planes, window] {
        let mut out = vec![9; GAMES * rules.snakes * observation.values(&rules)];
        arena.observe(observation, &mut out).unwrap();
        seen.push((format!("{observation:?}"), out));
    }
    for _ in 0..4 {
        let mut moves = vec![9; GAMES * rules.snakes];
        arena.choose(&policies, &mut moves).unwrap();
        seen.push(("moves".into(), moves.clone()));
        moves
            .iter_mut()
            .for_each(|way| *way = Some(below(15) as u8).filter(|&it| it < 5).unwrap_or(*way));
        let outcomes = bytemuck::cast_slice(arena.step(&moves).unwrap()).to_vec();
        seen.push((format!("step {}", arena.checksum().unwrap()), outcomes));
    }
    arena.set_positions(0, &positions).unwrap();
    for turns in [0, 1, 30] {
        let played = arena.run(&policies, turns).unwrap();
        seen.push((format!("run {played} {}", arena.checksum().unwrap()), Vec::new()));
    }
    seen
}

fn agree(backend: Backend, tuning: Tuning, rules: &Rules, seed: u64) -> Result<(), TestCaseError> {
    let builder = Arena::builder(rules.clone()).games(GAMES).seed(seed);
    let found = history(builder.clone().backend(backend).tuning(tuning).build().unwrap(), seed);
    let expected = history(builder.backend(Backend::Reference).build().unwrap(), seed);
    for (found, expected) in found.iter().zip(&expected) {
        prop_assert!(found == expected, "{} under {rules:?}", expected.0);
    }
    Ok(())
}

#[test]
fn every_instruction_set_plays_any_position_as_the_reference_does() {
    let config = Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let side = || prop_oneof![1..8u32, 1..=25u32];
    let strategy = (side(), side(), 1..=8usize, any::<u64>());
    let sets = Vec::from_iter(Instructions::available());
    let result = TestRunner::new(config).run(&strategy, |(width, height, snakes, seed)| {
        let mut tuning = Tuning::default();
        tuning.instructions = Some(sets[seed as usize % sets.len()]);
        let mut rules = any_rules(width, height, snakes, &mut dice(seed));
        agree(Backend::Cpu, tuning.clone(), &rules, seed)?;
        (rules.wrapped, rules.constrictor, rules.royale) = (false, false, false);
        rules.snail = false;
        (rules.width, rules.hazard_damage) = (rules.width.min(128 / rules.height), 14);
        agree(Backend::Cpu, tuning, &rules, seed)
    });
    result.unwrap();
}

#[test]
fn the_gpu_plays_any_position_as_the_reference_does_across_shards_and_dispatches() {
    let mut tuning = Tuning::default();
    (tuning.games_per_shard, tuning.steps_per_dispatch) = (Some(33), Some(5));
    for (width, height, snakes, seeds) in [(4, 5, 3, 12), (18, 9, 6, 4)] {
        for seed in 0..seeds {
            let rules = any_rules(width, height, snakes, &mut dice(seed));
            agree(Backend::Gpu, tuning.clone(), &rules, seed).unwrap();
        }
    }
}

#[test]
fn snakes_that_grow_long_in_a_run_keep_their_whole_bodies() {
    let mut rules = Rules::new(Mode::Solo).with_size(8, 16);
    rules.minimum_food = 0;
    // It winds along the rows, and may have 40 more segments to lay down.
    let cell = |at: i32| Point::new(if at / 8 % 2 == 0 { at % 8 } else { 7 - at % 8 }, at / 8);
    let [found, expected] = [Backend::Cpu, Backend::Reference].map(|backend| {
        let mut arena = arena(&rules, 128, backend);
        let snake = |length: i32| Snake {
            body: (-(length % 3) * 20..=length).rev().map(|at: i32| cell(at.max(0))).collect(),
            health: 99,
        };
        let position = |length| Position { snakes: vec![snake(length)], ..Position::default() };
        arena.set_positions(0, &Vec::from_iter((0..128).map(position))).unwrap();
        [3, 20]
            .map(|turns| (arena.run(&[Policy::Greedy], turns).unwrap(), arena.games(..).unwrap()))
    });
    assert!(found == expected);
}

#[test]
fn a_seed_keeps_giving_the_same_games() {
    for backend in BACKENDS {
        let mut arena = arena(&Rules::new(Mode::Royale), 40, backend);
        let policies = [Policy::Greedy, Policy::Safe, Policy::Random, Policy::Greedy];
        let turns = arena.run(&policies, u32::MAX).unwrap();
        assert_eq!(
            (turns, arena.checksum().unwrap()),
            (913, 8_449_868_994_777_557_596),
            "{backend}"
        );
    }
}

#[test]
fn a_seed_keeps_giving_the_same_games_of_flood_in_snail_mode() {
    let mut rules = Rules::new(Mode::Standard);
    rules.snail = true;
    for backend in BACKENDS {
        let mut arena = arena(&rules, 10, backend);
        let turns = arena.run(&[Policy::Flood], u32::MAX).unwrap();
        assert_eq!(
            (turns, arena.checksum().unwrap()),
            (1116, 12_171_909_177_218_243_569),
            "{backend}"
        );
    }
}

#[test]
fn neither_threads_nor_splitting_a_run_change_its_games() {
    let run = |first: u64, games, threads| {
        let mut tuning = Tuning::default();
        tuning.threads = Some(threads);
        let builder = Arena::builder(Rules::new(Mode::Standard)).seed(3).backend(Backend::Cpu);
        let mut arena = builder.first_game(first).games(games).tuning(tuning).build().unwrap();
        let mut moves = vec![0; 4 * games];
        arena.choose(&[Policy::Greedy], &mut moves).unwrap();
        arena.step(&moves).unwrap();
        let turns =
            arena.run(&[Policy::Safe], 7).unwrap() + arena.run(&[Policy::Safe], u32::MAX).unwrap();
        let totals = arena.totals().unwrap();
        assert_eq!(totals.turns, turns + games as u64);
        (arena.checksum().unwrap(), totals)
    };
    let ((checksum, mut totals), rest) = (run(0, 1001, 1), run(1001, 3999, 2));
    totals.merge(&rest.1);
    assert_eq!(totals.wins.iter().sum::<u64>() + totals.draws, 5000);
    assert_eq!((checksum.wrapping_add(rest.0), totals), run(0, 5000, 3));
}
