//! Memory and threads: what a game takes, what a step allocates, and sharing a device.

use crate::boards::{board, changed};
use viperpit::{Backend, Batch, Food, Length, Observation, Policy, Rules};

const FAST: [Backend; 2] = [Backend::Cpu, Backend::Gpu];

#[test]
fn a_game_takes_32_bytes_at_8x8_and_at_most_64_at_12x12() {
    for backend in FAST {
        let bytes = |rules: Rules| {
            let builder = Batch::builder(rules.with_default_hunger()).backend(backend);
            builder.build().unwrap().bytes_per_game()
        };
        assert_eq!([bytes(Rules::torus()), bytes(board(8, 8))], [32; 2]);
        assert!(bytes(Rules::classic()) <= 64);
        // Only rules with several foods pay for the plane that holds them.
        let foods = changed(board(32, 32), |rules| rules.food = Food::Random(2));
        assert_eq!(bytes(foods) - bytes(board(32, 32)), 32 * 32 / 8);
    }
}

#[test]
fn a_step_and_its_observation_allocate_nothing_on_the_cpu() {
    for rules in [Rules::classic(), board(40, 30)] {
        let mut grids = vec![0i16; 100 * rules.area() as usize];
        let mut batch = Batch::builder(rules).games(100).backend(Backend::Cpu).build().unwrap();
        let mut play = |steps| {
            for _ in 0..steps {
                batch.step(&[1; 100]).unwrap();
                batch.observe(Observation::Grid, .., &mut grids).unwrap();
            }
        };
        play(50);
        assert_eq!(allocation_counter::measure(|| play(100)).count_total, 0);
    }
}

#[test]
fn batches_on_several_threads_share_a_device_and_a_pool() {
    let play = |backend, seed| {
        let builder = Batch::builder(Rules::torus()).games(3000).seed(seed).backend(backend);
        let mut batch = builder.build().unwrap();
        for step in 0..20 {
            batch.step(&[step % 3; 3000]).unwrap();
            batch.run(&Policy::Random, Length::Steps(10)).unwrap();
        }
        batch.checksum().unwrap()
    };
    let alone = Vec::from_iter((0..6).map(|seed| play(Backend::Cpu, seed)));
    for backend in FAST {
        let together: Vec<u64> = std::thread::scope(|scope| {
            let threads =
                Vec::from_iter((0..6).map(|seed| scope.spawn(move || play(backend, seed))));
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        assert_eq!(together, alone, "{backend}");
    }
}
