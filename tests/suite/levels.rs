//! Levels: walls, starts, changing the set, and saving them.

use crate::boards::{BACKENDS, actions, after, agreed, board, changed, grid, refused};
use std::collections::BTreeMap;
use std::io::Cursor;
use viperpit::{
    Backend, Batch, Builder, Cell, Direction, Edges, Food, Game, Grid, Instructions, Length,
    Observation, Policy, Restart, Rules, Shader, Snapshot, Status, Storage, Tuning, Verification,
};

const ROOMS: [&str; 3] = [
    ". # . . \n . . . . \n . . # #",
    "* . . . \n . # # . \n . . . .",
    "1 2 . # \n . 3 . . \n # . . *",
];

fn rules(drawings: &[&str]) -> Rules {
    Rules::classic().with_levels(drawings.iter().map(|drawing| grid(drawing)).collect())
}

fn builder(drawings: &[&str], games: usize) -> Builder {
    Batch::builder(rules(drawings)).games(games).seed(1)
}

fn walls(game: &Game) -> Vec<Cell> {
    game.walls().collect()
}

/// A level with a wall in about one cell in `odds`.
fn scattered(width: u32, height: u32, odds: u32, salt: u32) -> Grid {
    let is_wall = |index: u32| {
        (crc32fast::hash(&(index ^ salt << 20).to_be_bytes()) / 7).is_multiple_of(odds)
    };
    Grid::new(width, height, (0..width * height).map(|at| -2 * i32::from(is_wall(at))).collect())
        .unwrap()
}

#[test]
fn a_wall_kills_as_an_edge_does_and_filling_the_open_cells_wins() {
    let start = grid("1 2 # \n # * #");
    let rules = rules(&[". . . \n . . ."]);
    let dead = after(rules.clone(), start.clone(), &actions("R"));
    assert_eq!((dead.status(), dead.grid()), (Status::HitWall, start.clone()));
    let won = after(rules, start, &actions("D"));
    assert_eq!((won.status(), won.grid()), (Status::Won, grid("1 2 # \n # 3 #")));
}

#[test]
fn levels_starts_and_food_are_uniform_over_what_each_level_leaves_open() {
    const GAMES: usize = 27_000;
    let mut batch = builder(&ROOMS, GAMES).backend(Backend::Cpu).build().unwrap();
    let mut counts = BTreeMap::new();
    for start in batch.grids(..).unwrap() {
        *counts.entry(start.cells().to_vec()).or_insert(0.0) += 1.0;
    }
    // The first level has 9 cells for the head and 8 for the food, and the second 9 for the head.
    let starts = [9.0 * 8.0, 9.0, 1.0];
    assert_eq!(counts.len(), 72 + 9 + 1);
    for (cells, count) in counts {
        let keeps = |room: &&str| {
            grid(room).cells().iter().zip(&cells).all(|(&drawn, &is)| drawn == 0 || drawn == is)
        };
        let expected = GAMES as f64 / 3.0 / starts[ROOMS.iter().position(keeps).unwrap()];
        assert!(f64::abs(count - expected) < 4.5 * expected.sqrt(), "{count} of {cells:?}");
    }
}

#[test]
fn a_level_depends_only_on_the_seed_the_game_and_the_episode() {
    let mut whole = builder(&ROOMS, 40).build().unwrap();
    whole.run(&Policy::Random, Length::Episodes(3)).unwrap();
    let mut part = builder(&ROOMS, 10).first_game(30).build().unwrap();
    (0..3).for_each(|_| part.reset().unwrap());
    assert_eq!(part.games(..).unwrap(), whole.games(30..).unwrap());
}

#[test]
fn a_drawn_snake_starts_with_its_own_heading_and_no_score() {
    let game = builder(&ROOMS[2..], 1).build().unwrap().games(..).unwrap().remove(0);
    assert_eq!((game.grid(), game.heading(), game.score()), (grid(ROOMS[2]), Direction::Down, 0));
}

#[test]
fn every_observation_shows_the_walls() {
    let seen = agreed(builder(&["* # . \n . 1 #"], 1), |batch| {
        let (mut window, mut planes) = ([0i8; 9], [0u8; 6 * 6]);
        let (mut mask, mut features) = ([0u8; 4], [0u8; 11]);
        batch.observe(Observation::Window(3), .., &mut window).unwrap();
        batch.observe(Observation::PlaneBytes, .., &mut planes).unwrap();
        batch.observe(Observation::ActionMask, .., &mut mask).unwrap();
        batch.observe(Observation::Features, .., &mut features).unwrap();
        (window, planes[30..].to_vec(), mask, features[..3].to_vec())
    });
    let window = [0, 2, 2, 2, 1, 2, -1, 0, 2];
    assert_eq!(seen, (window, vec![0, 255, 0, 0, 0, 255], [0, 0, 0, 1], vec![1, 1, 1]));
    assert_eq!(Observation::Planes.shape(&rules(&ROOMS)), [3, 4, 6]);
    assert_eq!(Observation::Planes.shape(&board(4, 3)), [3, 4, 5]);
}

#[test]
fn a_policy_of_ones_own_knows_the_walls_and_one_that_follows_a_cycle_refuses_them() {
    let closure = Policy::from_fn(|view| {
        let is_safe = |way| view.rules.neighbor(view.head, way).is_some_and(|it| view.is_safe(it));
        Direction::ALL.into_iter().position(is_safe).unwrap() as u8
    });
    let source = "fn policy(view: View) -> u32 {
        var way = 0u;
        while way < 3u && !is_safe(neighbor(view.head, way)) { way++; }
        return way;
    }";
    for backend in BACKENDS {
        let shader = Policy::Wgsl(Shader::new("own", source));
        let policy = if backend == Backend::Gpu { &shader } else { &closure };
        let mut batch = builder(&[". # . \n . 1 # \n * . ."], 1).backend(backend).build().unwrap();
        batch.run(policy, Length::Steps(1)).unwrap();
        assert_eq!(batch.games(..).unwrap()[0].head(), Cell::new(2, 1), "{backend}");
        refused(batch.run(&Policy::Shortcut, Length::Steps(1)), "cannot play on levels");
    }
}

#[test]
fn new_levels_leave_every_game_as_it_was_seen_and_hold_for_later_episodes() {
    let new = ". . . . \n . . . . \n . # . .";
    for restart in [Restart::SameStep, Restart::NextStep] {
        agreed(builder(&ROOMS, 70).restart(restart), |batch| {
            batch.step(&[0; 70]).unwrap();
            assert!(batch.last_games(..).unwrap().iter().any(|game| game.status().is_end()));
            let before = batch.games(..).unwrap();
            batch.set_levels(vec![grid(new)]).unwrap();
            assert_eq!(batch.games(..).unwrap(), before);
            batch.run(&Policy::Random, Length::Steps(3)).unwrap();
            for (game, old) in batch.games(..).unwrap().iter().zip(&before) {
                let is_new = game.episode() > old.episode();
                assert_eq!(walls(game), if is_new { vec![Cell::new(2, 1)] } else { walls(old) });
            }
            batch.checksum().unwrap()
        });
    }
}

#[test]
fn a_level_that_cannot_be_played_is_refused_by_its_number() {
    let second = |level, change: fn(&mut Rules)| changed(rules(&[". . \n . .", level]), change);
    for (rules, reason) in [
        (second(". . .", |_| ()), "the grid is 3x1, but the rules are for 2x2"),
        (second("# # \n # #", |_| ()), "there is no room for a starting snake of length 1"),
        (second(". # \n # .", |it| it.length = 2), "there is no room for a starting snake"),
        (second("* . \n . .", |it| it.start = Some(Cell::new(0, 0))), "there is no room"),
        (second("1 2 \n # #", |_| ()), "the snake leaves no cell for food"),
        (second("1 . \n . 2", |_| ()), "the body is broken"),
        (second("* * \n . .", |_| ()), "the food at (row 0, column 1) is one too many"),
        (second("-3 . \n . .", |_| ()), "-3 at (row 0, column 0) means nothing"),
        (
            second(". . \n # .", |it| it.food = Food::Lists(vec![vec![Cell::new(1, 0)]])),
            "the listed food at (row 1, column 0) is in a wall",
        ),
    ] {
        refused(Batch::builder(rules).build(), &format!("level 1: {reason}"));
    }
}

#[test]
fn a_refused_change_of_levels_leaves_the_old_ones() {
    let mut batch = builder(&ROOMS, 5).build().unwrap();
    refused(batch.set_levels(vec![grid(ROOMS[0]), grid(". .")]), "level 1: the grid is 2x1");
    refused(batch.set_levels(Vec::new()), "give at least one");
    assert_eq!(batch.rules(), &rules(&ROOMS));
    let mut bare = Batch::builder(board(4, 3)).build().unwrap();
    refused(bare.set_levels(vec![grid(ROOMS[0])]), "made without levels");
    refused(bare.set_grids(0, &[grid(ROOMS[2])], None), "(row 0, column 3) is a wall");
}

#[test]
fn the_vector_engine_equals_the_reference_on_levels_of_every_kind_of_size() {
    let sizes = [(2, 3), (8, 4), (11, 3), (12, 12), (16, 16), (17, 2), (23, 19)];
    let kinds = Instructions::available().flat_map(|it| sizes.map(|size| (it, size)));
    for (index, (instructions, (width, height))) in (0..).zip(kinds) {
        let mut rules = board(width, height).with_default_hunger();
        rules.edges = [Edges::Walls, Edges::Wrap][index as usize % 2];
        rules.food = Food::Random(1 + 2 * u32::from(index % 5 == 4));
        let plays =
            |level: &Grid| rules.clone().with_levels(vec![level.clone()]).validate().is_ok();
        let levels = (2..7).map(|odds| scattered(width, height, odds, index)).filter(plays);
        let rules = rules.clone().with_levels(levels.collect());
        let mut tuning = Tuning::default();
        tuning.instructions = Some(instructions);
        tuning.storage = (index % 4 == 3).then_some(Storage::InPlace);
        let check = Verification::new(Backend::Cpu).rules(rules).games(67).tuning(tuning);
        let mismatch = check.run(|_, _| ()).unwrap().mismatch;
        assert!(mismatch.is_none(), "{}", mismatch.unwrap());
    }
}

#[test]
fn a_level_too_large_to_lay_in_one_dispatch_is_laid_in_several() {
    let snake = crate::boards::coil(500, 400, 7000);
    let levels = vec![scattered(500, 400, 3, 0), snake];
    agreed(Batch::builder(Rules::classic().with_levels(levels)).games(4).seed(2), |batch| {
        let outcomes = [0, 2, 0, 2].map(|action| batch.step(&[action; 4]).unwrap().to_vec());
        let totals = batch.run(&Policy::Random, Length::Steps(10)).unwrap();
        assert!(totals.wall_deaths > 0 && totals.self_deaths > 0);
        (outcomes, totals, batch.checksum().unwrap())
    });
}

fn saved(backend: Backend) -> (Batch, Vec<u8>) {
    let mut batch = builder(&ROOMS, 20).backend(backend).build().unwrap();
    batch.run(&Policy::Greedy, Length::Steps(9)).unwrap();
    batch.set_levels(vec![grid(ROOMS[1])]).unwrap();
    batch.run(&Policy::Random, Length::Steps(1)).unwrap();
    let mut bytes = Vec::new();
    batch.save_to(&mut bytes, "").unwrap();
    (batch, bytes)
}

#[test]
fn a_snapshot_of_version_2_keeps_the_levels_and_the_walls_of_older_ones() {
    let fixture = include_bytes!("../data/version-2-levels.snapshot");
    assert_eq!(fixture[8], 2);
    for backend in BACKENDS {
        let (mut unbroken, bytes) = saved(backend);
        assert!(bytes == fixture, "{backend}");
        let snapshot = Snapshot::from_reader(Cursor::new(fixture)).unwrap();
        let mut loaded = snapshot.backend(backend).load().unwrap();
        assert!(loaded.games(..).unwrap().iter().any(|game| game.walls().count() == 3));
        let [found, expected] = [&mut loaded, &mut unbroken].map(|batch| {
            (batch.run(&Policy::Greedy, Length::Steps(30)).unwrap(), batch.games(..).unwrap())
        });
        assert_eq!(found, expected, "{backend}");
    }
}

#[test]
fn a_snapshot_with_a_snake_in_a_wall_is_refused() {
    let (_, mut bytes) = saved(Backend::Reference);
    bytes.truncate(bytes.len() - 12);
    *bytes.last_chunk_mut().unwrap() = [0xff; 4];
    let bytes = crate::snapshots::sealed(&bytes);
    refused(Snapshot::from_reader(Cursor::new(bytes)).unwrap().load(), "it is in a wall");
}

#[test]
fn the_planner_fills_levels_with_streets_and_outlives_greedy_on_the_rest() {
    let pillars = ". . . . . . . . \n . . . . . . . . \n . . # # . . # # \n . . # # . . # # \n\
                   . . . . . . . . \n . . . . . . . .";
    let corner = "# # # # . . . . \n # # # # . . . . \n . . . . . . . . \n . . . . . . . . \n\
                  . . # # # # . . \n . . # # # # . .";
    let score = |rules: &Rules, policy| {
        let builder = Batch::builder(rules.clone().with_default_hunger()).games(100).seed(1);
        builder.backend(Backend::Cpu).build().unwrap().run(&policy, Length::Episodes(2)).unwrap()
    };
    assert_eq!(score(&rules(&[pillars, corner]), Policy::Planner).wins, 200);

    let rough = Rules::classic().with_levels((0..20).map(|it| scattered(8, 8, 10, it)).collect());
    let [planner, greedy] = [Policy::Planner, Policy::Greedy].map(|policy| score(&rough, policy));
    assert!(10 * planner.deaths() < greedy.deaths(), "{planner:?}\n{greedy:?}");
    assert!(planner.mean_score() > greedy.mean_score(), "{planner:?}\n{greedy:?}");
}
