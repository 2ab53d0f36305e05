// The planes of every seat. A workgroup lists what is in each cell of one game, and then its lanes
// write neighbouring words.

// import constants: FOOD, HEALTH, HEIGHT, IS_WINDOW, PLANES, PLANE_BOARD, PLANE_FOOD, PLANE_HAZARDS
// import constants: PLANE_LONG_HEADS, PLANE_OTHER_BODIES, PLANE_OWN_BODY, PLANE_OWN_HEAD
// import constants: PLANE_SHORT_HEADS, SEATS, VIEW_HEIGHT, VIEW_WIDTH, WIDTH, WORKGROUP
// import common/job: finish, job, jobs
// import arena/game: bits_at, entries_at, follow, head_of, index_of, is_alive, is_on_board
// import arena/game: length_of, links_of, load_game, point_at, put, tail_of, unpacked, vitals
// import arena/game: wraps

@group(0) @binding(2) var<storage, read_write> views: array<u32>;

var<workgroup> cells: array<u32, WIDTH * HEIGHT>;

// The fields of a cell.
const TURNS = vec2(0u, 0xffu);
const ENTRIES = vec2(8u, 0xffu);
const OWNER = vec2(16u, 7u);
const IS_HEAD = vec2(19u, 1u);
const IS_FOOD = vec2(20u, 1u);

const PLANE_BYTES = VIEW_WIDTH * VIEW_HEIGHT;
const VIEW_WORDS = PLANES * PLANE_BYTES / 4u;

fn mark_body(seat: u32) {
    var cell = tail_of(seat);
    let last = length_of(seat);
    for (var turns = last - links_of(seat); turns <= last; turns++) {
        cells[index_of(cell)] |= put(min(turns, 255u), TURNS) | put(seat, OWNER) | put(u32(turns == last), IS_HEAD);
        cell = follow(cell);
    }
}

fn value_at(seat: u32, byte: u32) -> u32 {
    var point = vec2(byte % VIEW_WIDTH, byte / VIEW_WIDTH % VIEW_HEIGHT);
    if IS_WINDOW {
        // Whole boards are added before the remainder is taken, so that it is of nothing negative.
        let size = vec2(WIDTH, HEIGHT);
        point += vec2<u32>(head_of(seat)) - VIEW_WIDTH / 2u;
        point = select(point, (point + size * VIEW_WIDTH) % size, wraps);
    }
    if !is_alive(seat) || !is_on_board(vec2<i32>(point)) {
        return 0u;
    }
    let cell = cells[index_of(vec2<i32>(point))];
    let owner = unpacked(cell, OWNER);
    let body = select(PLANE_OTHER_BODIES, PLANE_OWN_BODY, owner == seat);
    let other = select(PLANE_SHORT_HEADS, PLANE_LONG_HEADS, length_of(owner) >= length_of(seat));
    let head = select(other, PLANE_OWN_HEAD, owner == seat);
    let plane = byte / PLANE_BYTES;
    return u32(plane == body) * unpacked(cell, TURNS)
        + u32(plane == head) * unpacked(cell, IS_HEAD) * unpacked(vitals[owner], HEALTH)
        + u32(plane == PLANE_FOOD) * unpacked(cell, IS_FOOD)
        + u32(plane == PLANE_HAZARDS) * unpacked(cell, ENTRIES)
        + u32(plane == PLANE_BOARD);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    job = jobs[group.z];
    load_game(job.first + group.x);
    for (var index = local; index < WIDTH * HEIGHT; index += WORKGROUP) {
        let cell = point_at(index);
        cells[index] = put(min(entries_at(cell), 255u), ENTRIES) | put(bits_at(cell)[FOOD], IS_FOOD);
    }
    workgroupBarrier();
    if local < SEATS && is_alive(local) {
        mark_body(local);
    }
    workgroupBarrier();
    for (var word = local; word < SEATS * VIEW_WORDS; word += WORKGROUP) {
        var bytes = 0u;
        for (var at = 0u; at < 4u; at++) {
            bytes |= value_at(word / VIEW_WORDS, word % VIEW_WORDS * 4u + at) << (8u * at);
        }
        views[job.output_at + group.x * SEATS * VIEW_WORDS + word] = bytes;
    }
    finish(local);
}
