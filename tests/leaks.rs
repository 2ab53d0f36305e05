//! This test has a process to itself: on a shared device, one thread frees what another allocated.

use viperpit::{Backend, Batch, Length, Observation, Policy, Rules};

#[test]
fn small_calls_leak_nothing() {
    // A call on a device takes a thousand times as long. `benches/leaks.rs` makes a million there.
    for (backend, rounds) in [(Backend::Cpu, 250_000), (Backend::Gpu, 1000)] {
        let builder = Batch::builder(Rules::torus()).games(3).seed(1);
        let mut batch = builder.backend(backend).build().unwrap();
        let mut play = |rounds| {
            for _ in 0..rounds {
                batch.step(&[0, 1, 2]).unwrap();
                batch.observe(Observation::Features, .., &mut [0u8; 33]).unwrap();
                batch.reset_games(&[1]).unwrap();
                batch.run(&Policy::Random, Length::Steps(1)).unwrap();
            }
        };
        // Scratch space is made when first needed, and some only once a game has ended.
        play(rounds / 10);
        // A list that grows is one allocation however long it gets, so this counts bytes.
        let kept = allocation_counter::measure(|| play(rounds)).bytes_current;
        assert!(kept < 1000, "{backend} kept {kept} bytes after {rounds} rounds");
    }
}
