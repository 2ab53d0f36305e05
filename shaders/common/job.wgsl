// What every kernel is given, and how it proves that it finished.

// import constants: COUNTERS, FUEL, SUMS

// The twin of `Job` in src/gpu/job.rs, which describes the fields.
struct Job {
    stream: vec2<u32>,
    number: vec2<u32>,
    games: u32,
    first: u32,
    stored_at: u32,
    restart: u32,
    resumes: u32,
    input_at: u32,
    lists_at: u32,
    reset: u32,
    unit: u32,
    amount: u32,
    steps: u32,
    logs: u32,
    into_group: u32,
    group_games: u32,
    group_parameters: u32,
    output_at: u32,
    order: u32,
    capacity: u32,
    spare_at: u32,
    own_streams: u32,
    two: u32,
    levels_at: u32,
    @size(8) max_hunger: u32,
}

// The twin of `Report` in src/gpu/job.rs.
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

struct Notes {
    report: Report,
    counters: array<atomic<u32>, 2u * COUNTERS>,
    // The games' own streams, their food lists and the levels, if they have any.
    tables: array<u32>,
}

// Only the first is used. Lavapipe compiles a kernel afresh for each value of a plain uniform, but
// not for one that is found by an index.
@group(0) @binding(0) var<uniform> jobs: array<Job, 2>;
var<private> job: Job;
// Binding 1 is the games' state, which the board declares, and 2 is the kernel's output.
// Actions, reset orders or a policy's parameters.
@group(0) @binding(3) var<storage, read> input: array<u32>;
@group(0) @binding(4) var<storage, read_write> notes: Notes;

// This invocation's game, counted from the job's first.
var<private> lane: u32;

// Loop iterations left. Work that would take more stops where it is, and the host dispatches again.
var<private> fuel: i32 = FUEL;

// The turns that a user's loops have taken in this step, which fuel does not count.
var<private> turns_taken: u32;

fn spend() -> bool {
    fuel -= 1;
    return fuel >= 0;
}

// This lane's byte of a row of the input.
fn input_byte() -> u32 {
    return (input[job.input_at + (lane >> 2u)] >> ((lane & 3u) * 8u)) & 0xffu;
}

// Old Mesa ends every loop after one turn once 65,535 have run, and says nothing. Fuel keeps us
// under that, and this last loop, whose length the compiler cannot know, shows that it did.
fn finish(local: u32) {
    var turns = 1u;
    for (var turn = 0u; turn < job.two; turn++) {
        turns = turns * 2u + 1u;
    }
    if turns != 7u {
        atomicStore(&notes.report.cut_short, 1u);
    }
    // A watchdog can also end a dispatch silently, so the host counts the workgroups that get here.
    workgroupBarrier();
    if local == 0u {
        atomicAdd(&notes.report.finished, 1u);
    }
}
