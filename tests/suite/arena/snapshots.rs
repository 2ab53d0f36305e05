//! An arena's snapshots.

use super::{BACKENDS, arena, drawn, small};
use viperpit::arena::{Arena, Mode, Policy};
use viperpit::{Backend, Error};

const VERSION_1: &[u8] = include_bytes!("../../data/arena-version-1.snapshot");
const VERSION_2: &[u8] = include_bytes!("../../data/arena-version-2.snapshot");

/// The arena in the fixture: with snakes that are out, listed hazards and a shrunken rectangle.
fn example(backend: Backend) -> Arena {
    let mut rules = small(Mode::Wrapped);
    (rules.royale, rules.shrink_every, rules.minimum_food) = (true, 4, 2);
    let mut arena = arena(&rules, 3, backend);
    arena.set_positions(1, &[drawn("~~ * c012 . / . . . . / a0 b01 . a1")]).unwrap();
    arena.run(&[Policy::Greedy, Policy::Safe, Policy::Random], 5).unwrap();
    arena
}

/// That of version 2 has trails.
fn snail_example(backend: Backend) -> Arena {
    let mut rules = small(Mode::Wrapped);
    rules.snail = true;
    let mut arena = arena(&rules, 3, backend);
    arena.run(&[Policy::Safe], 5).unwrap();
    arena
}

fn saved(arena: &mut Arena) -> Vec<u8> {
    let mut bytes = Vec::new();
    arena.save(&mut bytes).unwrap();
    bytes
}

#[test]
fn every_backend_writes_version_2_and_carries_on_from_each_version_exactly() {
    for backend in BACKENDS {
        assert_eq!(saved(&mut snail_example(backend)), VERSION_2);
        for (mut original, file) in
            [(example(backend), VERSION_1), (snail_example(backend), VERSION_2)]
        {
            let mut loaded = Arena::builder(small(Mode::Solo)).backend(backend).load(file).unwrap();
            assert_eq!(saved(&mut loaded), saved(&mut original));
            for arena in [&mut original, &mut loaded] {
                arena.reset_games(&[2]).unwrap();
                arena.run(&[Policy::Safe], 20).unwrap();
            }
            assert_eq!((loaded.backend(), saved(&mut loaded)), (backend, saved(&mut original)));
        }
    }
}

#[test]
fn a_snapshot_that_is_cut_short_changed_or_extended_is_refused() {
    let is_refused = |bytes: &[u8]| matches!(Arena::load(bytes), Err(Error::Input(_)));
    for at in 0..VERSION_1.len() {
        let mut changed = VERSION_1.to_vec();
        changed[at] ^= 1;
        assert!(is_refused(&VERSION_1[..at]) && is_refused(&changed), "byte {at}");
    }
    assert!(is_refused(&[VERSION_1, b"\n"].concat()));
}

#[test]
fn any_game_with_a_right_checksum_is_refused_or_plays_as_on_the_reference() {
    let (end, mut refused) = (VERSION_1.len() - 4, 0);
    let bits = 8 * example(Backend::Cpu).bytes_per_game();
    for bit in 8 * end - 2 * bits..8 * end - bits {
        let mut bytes = VERSION_1[..end].to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let [found, expected] = [Backend::Cpu, Backend::Reference].map(|backend| {
            let mut arena =
                Arena::builder(small(Mode::Solo)).backend(backend).load(&bytes[..]).ok()?;
            arena.run(&[Policy::Greedy], 5).unwrap();
            Some(arena.checksum().unwrap())
        });
        assert_eq!(found, expected, "bit {bit}");
        refused += usize::from(found.is_none());
    }
    assert!((bits / 2..bits).contains(&refused), "{refused} of {bits}");
}
