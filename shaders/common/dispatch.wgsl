// What every kernel is given, and how it proves that it finished.

// import constants: COUNTERS, FUEL, SUMS
// import generated: Params

// The twin of `Report` in src/runtime/gpu/dispatch.rs.
struct Report {
    finished: atomic<u32>,
    unfinished: atomic<u32>,
    cut_short: atomic<u32>,
    bad_action: atomic<u32>,
    out_of_turns: atomic<u32>,
    logged: atomic<u32>,
    best: atomic<u32>,
    worst: atomic<u32>,
    sums: array<atomic<u32>, 2u * SUMS>,
}

struct Globals {
    report: Report,
    counters: array<atomic<u32>, 2u * COUNTERS>,
    // Whatever the game keeps for all its lanes to read.
    tables: array<u32>,
}

// `Params` is written from the structs that `params!` declares in Rust, which describe its fields.
// Only the first is used. Lavapipe compiles a kernel afresh for each value of a plain uniform, but
// not for one that is found by an index.
@group(0) @binding(0) var<uniform> all_params: array<Params, 2>;
var<private> params: Params;
// Binding 1 is the games' state, which the board declares, and 2 is the kernel's output.
// Actions, reset orders or a policy's parameters.
@group(0) @binding(3) var<storage, read> input: array<u32>;
@group(0) @binding(4) var<storage, read_write> globals: Globals;

// This invocation's game, counted from the dispatch's first.
var<private> lane: u32;

// Loop iterations left. Work that would take more stops where it is, and the host dispatches again.
var<private> fuel: i32 = FUEL;

// The turns that a user's loops have taken in this step, which fuel does not count.
var<private> turns_taken: u32;

fn spend() -> bool {
    fuel -= 1;
    return fuel >= 0;
}

fn input_byte(item: u32) -> u32 {
    return (input[item >> 2u] >> ((item & 3u) * 8u)) & 0xffu;
}

// Old Mesa ends every loop after one turn once 65,535 have run, and says nothing. Fuel keeps us
// under that, and this last loop, whose length the compiler cannot know, shows that it did.
fn finish(local: u32) {
    var turns = 1u;
    for (var turn = 0u; turn < params.two; turn++) {
        turns = turns * 2u + 1u;
    }
    if turns != 7u {
        atomicStore(&globals.report.cut_short, 1u);
    }
    // A watchdog can also end a dispatch silently, so the host counts the workgroups that get here.
    workgroupBarrier();
    if local == 0u {
        atomicAdd(&globals.report.finished, 1u);
    }
}
