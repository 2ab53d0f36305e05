//! A saved batch goes on exactly on any backend, and a bad file is refused with the reason.

use crate::boards::{BACKENDS, actions, grid, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::io::Cursor;
use viperpit::{
    Backend, Batch, Cell, Food, Length, Policy, Restart, Result, Rules, Snapshot, Totals,
};

const GAMES: usize = 37;
const TRAILER_BYTES: usize = 12;

fn save(batch: &mut Batch) -> Vec<u8> {
    let mut bytes = Vec::new();
    batch.save_to(&mut bytes, "a note").unwrap();
    bytes
}

fn load(bytes: &[u8], backend: Backend) -> Result<Batch> {
    Snapshot::from_reader(Cursor::new(bytes))?.backend(backend).load()
}

fn refusal(bytes: &[u8]) -> String {
    load(bytes, Backend::Reference).unwrap_err().to_string()
}

/// Plays well and then badly, so that there are long snakes and ended games.
fn play(batch: &mut Batch) -> [Totals; 2] {
    [(Policy::Greedy, 25), (Policy::Random, 2)]
        .map(|(policy, steps)| batch.run(&policy, Length::Steps(steps)).unwrap())
}

/// One of each kind of state that a snapshot holds.
fn kinds() -> [(Rules, Restart); 6] {
    let changed = |mut rules: Rules, food, max_hunger| {
        (rules.food, rules.max_hunger) = (food, max_hunger);
        rules
    };
    let list = |game: usize| (0..9).map(|n| Cell::new(n * game as u32 % 2, n * n % 3)).collect();
    let (leetcode, lists) = (Rules::leetcode().with_size(3, 2), (0..GAMES).map(list).collect());
    [
        (Rules::classic().with_size(3, 2), Restart::SameStep),
        (Rules::torus().with_size(2, 5), Restart::NextStep),
        (changed(Rules::classic().with_size(50, 40), Food::Random(1), Some(20)), Restart::Manual),
        (changed(Rules::torus().with_size(5, 4), Food::Random(12), None), Restart::SameStep),
        (changed(leetcode.clone(), Food::List(list(1)), None), Restart::NextStep),
        (changed(leetcode, Food::Lists(lists), Some(9)), Restart::SameStep),
    ]
}

fn played((rules, restart): (Rules, Restart), backend: Backend, own_seeds: bool) -> Batch {
    let builder = Batch::builder(rules).games(GAMES).seed(7).first_game(1 << 40);
    let mut batch = builder.restart(restart).backend(backend).build().unwrap();
    if own_seeds {
        batch.reseed_games(&[(0, 5), (20, u64::MAX)]).unwrap();
    }
    play(&mut batch);
    batch
}

fn samples() -> Vec<Vec<u8>> {
    let sample = |(index, kind)| save(&mut played(kind, Backend::Reference, index % 2 == 0));
    kinds().into_iter().enumerate().map(sample).collect()
}

/// Gives changed content the trailer that it would have been saved with.
pub fn sealed(content: &[u8]) -> Vec<u8> {
    let length = (content.len() as u64).to_le_bytes();
    [content, &length, &crc32fast::hash(content).to_le_bytes()].concat()
}

fn with_header(bytes: &[u8], change: impl Fn(&mut serde_json::Value)) -> Vec<u8> {
    let end = 20 + u64::from_le_bytes(bytes[12..20].try_into().unwrap()) as usize;
    let mut header = serde_json::from_slice(&bytes[20..end]).unwrap();
    change(&mut header);
    let (header, games) = (header.to_string(), &bytes[end..bytes.len() - TRAILER_BYTES]);
    sealed(&[&bytes[..12], &(header.len() as u64).to_le_bytes(), header.as_bytes(), games].concat())
}

#[test]
fn every_backend_saves_the_same_bytes_and_goes_on_from_them_exactly() {
    for (index, kind) in kinds().into_iter().enumerate() {
        let own_seeds = index % 2 == 0;
        let mut unbroken = played(kind.clone(), Backend::Reference, own_seeds);
        let bytes = save(&mut unbroken);
        let expected = (play(&mut unbroken), unbroken.last_games(..).unwrap());
        for backend in BACKENDS {
            let context = format!("{backend}, {kind:?}");
            assert!(save(&mut played(kind.clone(), backend, own_seeds)) == bytes, "{context}");
            let mut batch = load(&bytes, backend).unwrap();
            assert_eq!((batch.backend(), batch.seed(), batch.first_game()), (backend, 7, 1 << 40));
            assert_eq!((play(&mut batch), batch.last_games(..).unwrap()), expected, "{context}");
        }
    }
}

#[test]
fn growth_owed_and_games_set_from_grids_are_saved() {
    let mut rules = Rules::leetcode().with_size(3, 2);
    rules.food = Food::List(vec![Cell::new(0, 1), Cell::new(0, 0), Cell::new(0, 1)]);
    let mut batch = Batch::builder(rules).games(2).build().unwrap();
    batch.set_grids(1, &[grid("1 2 3 \n * 5 4")], None).unwrap();
    batch.play(&[actions("RL"), actions("L")]).unwrap();
    let games = batch.games(..).unwrap();
    assert!(games[0].owes_growth() && games[1].length() == 6);
    for backend in BACKENDS {
        assert_eq!(load(&save(&mut batch), backend).unwrap().games(..).unwrap(), games);
    }
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    let bytes = &samples()[0];
    for length in 0..bytes.len() {
        assert!(refusal(&bytes[..length]).contains("cut off"), "at {length} bytes");
    }
    assert!(refusal(&[bytes, &b"\n"[..]].concat()).contains("bytes added"));
}

#[test]
fn a_change_to_any_byte_is_refused_with_the_reason() {
    let bytes = &samples()[0];
    for place in 0..bytes.len() {
        let mut altered = bytes.clone();
        altered[place] ^= 4;
        let reason = match (place, bytes.len() - place) {
            (..8, _) => "not a viperpit snapshot",
            (..12, _) => "newer than this viperpit's",
            (_, 5..=TRAILER_BYTES) => "cut off",
            _ => "checksum is wrong",
        };
        assert!(refusal(&altered).contains(reason), "byte {place}: {}", refusal(&altered));
    }
}

#[test]
fn huge_claims_allocate_nothing() {
    let bytes = &samples()[0];
    let mut long_header = bytes[..bytes.len() - TRAILER_BYTES].to_vec();
    long_header[12..20].fill(0xff);
    for (claim, reason) in [
        (sealed(&long_header), "header is not valid"),
        (with_header(bytes, |header| header["games"] = 1_000_000_000.into()), "cannot hold"),
        (with_header(bytes, |header| header["rules"]["width"] = 1_000_000.into()), "each side"),
        (
            with_header(bytes, |header| {
                let rules = &mut header["rules"];
                (rules["width"], rules["height"]) = (10_000.into(), 10_000.into());
                rules["food"]["random"] = 99_000_000.into();
            }),
            "cannot hold",
        ),
    ] {
        let memory = allocation_counter::measure(|| {
            assert!(refusal(&claim).contains(reason), "{}", refusal(&claim));
        });
        assert!(memory.bytes_max < 1 << 18, "{memory:?}");
    }
}

#[test]
fn a_file_that_was_altered_and_sealed_again_is_refused_or_plays_as_the_reference_does() {
    let change = (any::<Index>(), prop_oneof![0..8u8, b'0'..=b'9', any::<u8>()]);
    let loaded = std::cell::Cell::new(0);
    proptest!(seeded(3000), |(bytes in select(samples()), changes in vec(change, 1..3))| {
        let mut content = bytes[..bytes.len() - TRAILER_BYTES].to_vec();
        for (place, byte) in changes {
            *place.get_mut(&mut content) = byte;
        }
        let altered = sealed(&content);
        if let Ok(mut reference) = load(&altered, Backend::Reference) {
            let mut cpu = load(&altered, Backend::Cpu).unwrap();
            prop_assert_eq!(play(&mut cpu), play(&mut reference));
            prop_assert_eq!(cpu.checksum().unwrap(), reference.checksum().unwrap());
            loaded.set(loaded.get() + 1);
        }
    });
    assert!((300..2700).contains(&loaded.get()), "{loaded:?} of 3000 were loaded");
}

#[test]
fn a_file_keeps_its_note_and_a_failed_save_says_where() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut batch) = (folder.path().join("a"), load(&samples()[0], Backend::Cpu).unwrap());
    batch.save(&path, "old").unwrap();
    batch.save(&path, "new ✓").unwrap();
    assert_eq!(Snapshot::open(&path).unwrap().note(), "new ✓");
    let error = batch.save(folder.path().join("missing/b"), "").unwrap_err().to_string();
    assert!(error.contains("cannot write") && error.contains("missing"), "{error}");
    assert!(batch.save_to(&mut [0; 100][..], "").is_err());
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn saving_takes_no_memory_for_each_game() {
    let peak = |games| {
        let builder = Batch::builder(Rules::classic()).games(games).backend(Backend::Cpu);
        let mut batch = builder.build().unwrap();
        allocation_counter::measure(|| batch.save_to(std::io::sink(), "").unwrap()).bytes_max
    };
    let (some, many) = (peak(50_000), peak(400_000));
    assert!(many < some + 350_000, "{some} bytes, and then {many}");
}

/// These files stand for those that users hold, so they are never written again.
#[test]
fn files_of_version_1_load_and_go_on_as_they_did_when_saved() {
    for (bytes, when_saved, after_play) in [
        (
            &include_bytes!("../data/version-1-foods.snapshot")[..],
            0xcf10956a90eb385d,
            0xf5305e4476f8d67e,
        ),
        (
            &include_bytes!("../data/version-1-lists.snapshot")[..],
            0x6952d46dd62b5b2e,
            0xcafb64be15b1d36a,
        ),
    ] {
        for backend in BACKENDS {
            let mut batch = load(bytes, backend).unwrap();
            assert_eq!(batch.checksum().unwrap(), when_saved, "{backend}");
            play(&mut batch);
            assert_eq!(batch.checksum().unwrap(), after_play, "{backend}");
        }
    }
}
