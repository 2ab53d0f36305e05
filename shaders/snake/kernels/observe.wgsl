// An observation of every game, which `depict` makes by calling `put`.
//
// A lane's own values are far from its neighbours', so a workgroup draws in shared memory and then
// copies whole lines out together. Observations too large for that are drawn straight into a
// cleared output, where only the cells that are not empty are written.

// import constants: AREA, FOODS, GAMES_PER_GROUP, IN_PLACE, SAME_STEP, SHEET_WORDS, VALUES
// import constants: VALUE_BYTES, WALL_WORDS, WORKGROUP
// import common/job: finish, job, jobs, lane
// import snake/chores: begin_episode, do_chores
// import snake/game: game, has_ended, index_of
// import board: load_game, wall_word
// import observation: depict

@group(0) @binding(2) var<storage, read_write> output: array<atomic<u32>>;

var<workgroup> sheet: array<atomic<u32>, max(SHEET_WORDS, 1u)>;
// This game's number among those of its sheet, or of the output.
var<private> slot_on_sheet: u32;

// Sets a value that is still 0.
fn put(item: u32, value: u32) {
    let at = (slot_on_sheet * VALUES + item) * VALUE_BYTES;
    let bits = (value & (0xffffffffu >> (32u - 8u * VALUE_BYTES))) << ((at & 3u) * 8u);
    if SHEET_WORDS > 0u {
        atomicOr(&sheet[at >> 2u], bits);
    } else {
        atomicOr(&output[job.output_at + (at >> 2u)], bits);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    job = jobs[id.z];
    lane = id.x * GAMES_PER_GROUP + local;
    slot_on_sheet = select(lane, local, SHEET_WORDS > 0u);
    for (var word = local; word < SHEET_WORDS; word += WORKGROUP) {
        atomicStore(&sheet[word], 0u);
    }
    workgroupBarrier();
    if local < GAMES_PER_GROUP && lane < job.games {
        load_game();
        // In registers this restart is never stored. For boards in place the host restarts a copy.
        if !IN_PLACE && job.restart == SAME_STEP && has_ended() {
            begin_episode(game.episode + 1u);
            do_chores();
        }
        depict();
    }
    workgroupBarrier();
    for (var word = local; word < SHEET_WORDS; word += WORKGROUP) {
        atomicStore(&output[job.output_at + id.x * SHEET_WORDS + word], atomicLoad(&sheet[word]));
    }
    finish(local);
}

// Sets the item `first + stride * index` for the index of each wall.
fn put_walls(first: u32, stride: u32, value: u32) {
    for (var word = 0u; word + 1u < WALL_WORDS; word++) {
        for (var bits = wall_word(word); bits != 0u; bits &= bits - 1u) {
            put(first + stride * (32u * word + firstTrailingBit(bits)), value);
        }
    }
}

// The cells that may hold food, as a start and an end.
fn food_range() -> vec2<u32> {
    let food = index_of(game.food);
    return select(vec2(food, min(food + 1u, AREA)), vec2(0u, AREA), FOODS > 1u);
}
