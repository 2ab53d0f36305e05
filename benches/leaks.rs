//! Makes a million small calls on each backend, and shows the process's memory as they go.
//!
//! This also sees what a driver keeps, which counting bytes in the tests does not.

use sysinfo::{ProcessesToUpdate, System};
use viperpit::{Backend, Batch, Length, Observation, Policy, Result, Rules};

const ROUNDS: usize = 25_000;

fn resident_bytes() -> u64 {
    let (mut system, process) = (System::new(), sysinfo::get_current_pid().unwrap());
    system.refresh_processes(ProcessesToUpdate::Some(&[process]), false);
    system.process(process).unwrap().memory()
}

fn main() -> Result<()> {
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut batch = Batch::builder(Rules::torus()).games(3).backend(backend).build()?;
        let mut sizes = Vec::new();
        for tenth in 1..=10 {
            for _ in 0..ROUNDS {
                batch.step(&[0, 1, 2])?;
                batch.observe(Observation::Features, .., &mut [0u8; 33])?;
                batch.reset_games(&[1])?;
                batch.run(&Policy::Random, Length::Steps(1))?;
            }
            sizes.push(resident_bytes());
            println!("{backend}: {} calls, {} kB", 4 * ROUNDS * tenth, sizes[tenth - 1] / 1000);
        }
        assert!(sizes[9] < sizes[0] + 1_000_000, "{backend} leaks");
    }
    Ok(())
}
