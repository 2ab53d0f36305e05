//! Plays whole games of four snakes on 11×11 on one core, in an arena and in
//! `battlesnake-game-types`, from the same starts. Every snake picks a safe move at random.

use battlesnake_game_types::compact_representation::StandardCellBoard4Snakes11x11 as Board;
use battlesnake_game_types::types::{
    RandomReasonableMovesGame, SimulableGame, SimulatorInstruments, StandardFoodPlaceableGame,
    VictorDeterminableGame, build_snake_id_map,
};
use battlesnake_game_types::wire_representation as wire;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use std::time::{Duration, Instant};
use viperpit::arena::{Arena, Mode, Point, Policy, Position, Rules, Snake};
use viperpit::{Backend, Restart, Result, Tuning};

/// The contenders take turns, and the best round of each counts.
const ROUNDS: usize = 15;
/// Each plays for about as long.
const PEER_GAMES: usize = 500;
const RUN_GAMES: usize = 16_384;
const STEPPED_GAMES: usize = 1024;
const STEPS: usize = 1000;

#[derive(Debug)]
struct Unobserved;

impl SimulatorInstruments for Unobserved {
    fn observe_simulation(&self, _: Duration) {}
}

fn peer_board(position: &Position) -> Board {
    let point = |point: &Point| wire::Position::new(point.x, point.y);
    let snake = |(seat, snake): (usize, &Snake)| wire::BattleSnake {
        id: seat.to_string(),
        name: seat.to_string(),
        head: point(&snake.body[0]),
        body: snake.body.iter().map(point).collect(),
        health: snake.health as i32,
        shout: None,
        actual_length: None,
    };
    let snakes = Vec::from_iter(position.snakes.iter().enumerate().map(snake));
    let food = position.food.iter().map(point).collect();
    let ruleset = wire::Ruleset { name: "standard".into(), version: String::new(), settings: None };
    let game = wire::Game {
        you: snakes[0].clone(),
        board: wire::Board { height: 11, width: 11, food, snakes, hazards: Vec::new() },
        turn: 0,
        game: wire::NestedGame {
            id: String::new(),
            ruleset,
            timeout: 500,
            map: None,
            source: None,
        },
    };
    game.as_cell_board(&build_snake_id_map(&game)).expect("the peer takes a usual start")
}

/// Each of these gives the turns that it played, and the games that it finished.
fn play_peer(starts: &[Board], rng: &mut SmallRng) -> (u64, u64) {
    let (mut turns, mut moves) = (0, Vec::new());
    for mut board in starts.iter().copied() {
        while board.alive_snake_count() > 1 {
            moves.extend(board.random_reasonable_move_for_each_snake(rng).map(|it| (it.0, [it.1])));
            let next = board.simulate_with_moves(&Unobserved, moves.drain(..)).next();
            board = next.expect("one move each has one result").1;
            board.place_food(rng);
            turns += 1;
        }
    }
    (turns, starts.len() as u64)
}

fn run(arena: &mut Arena) -> Result<(u64, u64)> {
    arena.reset()?;
    Ok((arena.run(&[Policy::Safe], u32::MAX)?, arena.len() as u64))
}

fn choose_and_step(arena: &mut Arena) -> Result<(u64, u64)> {
    let (mut moves, mut finished) = (vec![0; 4 * arena.len()], 0);
    for _ in 0..STEPS {
        arena.choose(&[Policy::Safe], &mut moves)?;
        finished += arena.step(&moves)?.iter().step_by(4).filter(|it| it.game_over()).count();
    }
    Ok(((STEPS * arena.len()) as u64, finished as u64))
}

fn main() -> Result<()> {
    let mut tuning = Tuning::default();
    tuning.threads = Some(1);
    let builder = Arena::builder(Rules::new(Mode::Standard)).seed(1).restart(Restart::SameStep);
    let builder = builder.backend(Backend::Cpu).tuning(tuning);
    let mut whole = builder.clone().games(RUN_GAMES).build()?;
    let mut stepped = builder.games(STEPPED_GAMES).build()?;
    let starts =
        Vec::from_iter(whole.games(..PEER_GAMES)?.iter().map(|it| peer_board(&it.position)));
    let mut rng = SmallRng::seed_from_u64(1);

    let names = ["`battlesnake-game-types` 0.17", "`Arena::run`", "`Arena::choose` and `step`"];
    let contenders: [&mut dyn FnMut() -> Result<(u64, u64)>; 3] =
        [&mut || Ok(play_peer(&starts, &mut rng)), &mut || run(&mut whole), &mut || {
            choose_and_step(&mut stepped)
        }];
    let (mut speeds, mut sums) = ([0f64; 3], [(0, 0); 3]);
    for which in (0..3).cycle().take(3 * ROUNDS) {
        let started = Instant::now();
        let (turns, games) = contenders[which]()?;
        speeds[which] = speeds[which].max(turns as f64 / started.elapsed().as_secs_f64());
        sums[which] = (sums[which].0 + turns, sums[which].1 + games);
    }
    assert_eq!(whole.totals()?.unfinished, 0);

    let lengths = sums.map(|(turns, games)| turns as f64 / games as f64);
    println!("| Simulator | Million turns a second | Ratio | Turns a game |\n|---|---|---|---|");
    for ((name, speed), length) in names.iter().zip(speeds).zip(lengths) {
        println!("| {name} | {:.2} | {:.1} | {length:.0} |", speed / 1e6, speed / speeds[0]);
        assert!((length / lengths[0] - 1.0).abs() < 0.25, "{name} plays games of another kind");
    }
    Ok(())
}
