//! Every field, variant and constant stays, with its type, its number and its name as text.

use std::time::Duration;
use viperpit::*;

macro_rules! fields {
    ($($owner:ty { $($name:ident: $type:ty),+ })+) => {
        $($(const _: fn(&mut $owner) -> &mut $type = |owner| &mut owner.$name;)+)+
    };
}

fields! {
    Adapter {
        index: usize, name: String, kind: AdapterKind, api: String, driver: String, vendor_id: u32,
        device_id: u32, pci_address: String, max_buffer_bytes: u64, max_workgroups: u32
    }
    Budget { time: Duration, memory: usize }
    Capacity { games_per_gigabyte: u64, games: Option<u64> }
    Episode { game: u64, episode: u32, status: Status, score: u32, steps: u32 }
    Extreme { game: u64, score: u32 }
    Position {
        grid: Grid, heading: Option<Direction>, food: Vec<Cell>, owes_growth: bool,
        score: Option<u32>
    }
    Rules {
        width: u32, height: u32, edges: Edges, actions: Actions, tail: Tail, reverse: Reverse,
        start: Option<Cell>, heading: Direction, length: u32, food: Food, max_steps: Option<u32>,
        max_hunger: Option<u32>
    }
    Totals {
        steps: u64, wins: u64, wall_deaths: u64, self_deaths: u64, truncations: u64,
        best: Option<Extreme>, worst: Option<Extreme>
    }
    Tuning {
        threads: Option<usize>, storage: Option<Storage>, workgroup_size: Option<u32>,
        steps_per_dispatch: Option<u32>, games_per_shard: Option<usize>
    }
    Verdict {
        backend: Backend, adapter: Option<Adapter>, cases: usize, steps: u64, checksum: u64,
        mismatch: Option<String>
    }
}

fn _view<'a>(view: &View<'a>) -> (&'a Rules, usize, [Cell; 2], Direction, Option<Cell>, [u32; 2]) {
    let View { rules, index, head, tail, heading, food, length, steps, .. } = *view;
    (rules, index, [head, tail], heading, food, [length, steps])
}

// These three may not grow, since programs can name all their parts.
const _: Cell = Cell { row: 0u32, column: 0u32 };
const _: fn(Direction, Turn) = |direction, turn| {
    let (Direction::Up | Direction::Right | Direction::Down | Direction::Left) = direction;
    let (Turn::Left | Turn::Straight | Turn::Right) = turn;
};

const _: [fn(String) -> Error; 5] =
    [Error::Input, Error::Policy, Error::Adapter, Error::Memory, Error::Device];
const _: fn(std::io::Error) -> Error = Error::Io;
const _: fn(Result<u8>) -> Result<u8, Error> = std::convert::identity::<std::result::Result<_, _>>;
const _: [fn(u32) -> Length; 3] = [Length::Steps, Length::Episodes, Length::TotalEpisodes];
const _: fn(u32) -> Food = Food::Random;
const _: fn(Vec<Cell>) -> Food = Food::List;
const _: fn(Vec<Vec<Cell>>) -> Food = Food::Lists;
const _: fn(Shader) -> Policy = Policy::Wgsl;
const _: fn(Closure) -> Policy = Policy::Rust;
const _: fn(Vec<Direction>) -> Solution = Solution::Moves;
const _: [Solution; 3] = [Solution::Impossible, Solution::OutOfTime, Solution::OutOfMemory];
const _: [Observation; 6] = {
    use Observation::*;
    [Grid, Planes, PlaneBytes, Window(1u32), Features, ActionMask]
};
const _: &str = Adapter::HOW_TO_GET_ONE;

#[test]
fn variants_keep_their_names_and_numbers() {
    macro_rules! check {
        ($($owner:ident: $($variant:ident)+ = $names:literal;)+) => {$(
            assert_eq!([$($owner::$variant.to_string()),+].join(" "), $names);
            assert!([$($owner::$variant as u8),+].into_iter().zip(0..).all(|(a, b)| a == b), $names);
        )+};
    }
    check! {
        Actions: Absolute Relative = "absolute relative";
        AdapterKind: Discrete Integrated Other Software = "discrete integrated other software";
        Backend: Auto Gpu Cpu Reference = "auto gpu cpu reference";
        Direction: Up Right Down Left = "up right down left";
        Edges: Walls Wrap = "walls wrap";
        Element: U8 I8 I16 I32 F32 = "u8 i8 i16 i32 f32";
        Preset: Classic Torus Leetcode = "classic torus leetcode";
        Restart: SameStep NextStep Manual = "same-step next-step manual";
        Reverse: Allow Ignore Fatal = "allow ignore fatal";
        Status: Alive HitWall HitSelf Won Truncated AlreadyEnded Restarted =
            "alive hit_wall hit_self won truncated already_ended restarted";
        Storage: Registers InPlace = "registers in-place";
        Tail: Vacates Blocks = "vacates blocks";
    }
    let policies = [Policy::Random, Policy::Greedy, Policy::Cycle, Policy::Shortcut];
    assert_eq!(policies.map(|policy| policy.to_string()).join(" "), "random greedy cycle shortcut");
}

#[test]
fn constants_keep_their_values() {
    assert_eq!(Direction::ALL.map(|direction| direction as u8), [0, 1, 2, 3]);
    assert_eq!(Turn::ALL, [Turn::Left, Turn::Straight, Turn::Right]);
    assert_eq!(Turn::ALL.map(|turn| turn as u8), [0, 1, 2]);
    let limits: (u32, u32, usize) = (Rules::MAX_SIDE, Observation::MAX_WINDOW, Shader::MAX_SOURCE);
    assert_eq!(limits, (10_000, 63, 1 << 20));
    let elements = [u8::ELEMENT, i8::ELEMENT, i16::ELEMENT, i32::ELEMENT, f32::ELEMENT];
    assert_eq!(elements, [Element::U8, Element::I8, Element::I16, Element::I32, Element::F32]);
    assert_eq!(size_of::<Outcome>(), 4);
}
