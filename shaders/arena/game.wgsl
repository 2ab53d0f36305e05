// This lane's game: the twin of src/arena/packed.rs. A field is its shift and its mask.

// import constants: BOARD, DECIDED, DOWN, DRAWN, ENTRY_BITS, EPISODE, FEWEST_WORDS, HAZARDS_AT
// import constants: HEAD_X, HEAD_Y, HEALTH, HEIGHT, LAYER_WORDS, LEFT, LENGTH, LINK_HIGH, LINK_LOW
// import constants: LOST, RIGHT, SEATS, SEATS_AT, SETTING_LAST_TURN, SETTING_SURVIVORS
// import constants: SETTING_WORDS, SETTING_WRAPPED, STACK, STREAM, TAIL_X, TAIL_Y, TRUNCATED, TURN
// import constants: UP, WIDTH
// import common/random: key_to
// import arena/store: find_game, setting, store, stored

var<private> stream: vec2<u32>;
var<private> episode: u32;
var<private> turn: u32;
var<private> lost: u32;
var<private> ends: array<u32, SEATS>;
var<private> vitals: array<u32, SEATS>;
// A word of each layer for every 32 cells. A board that does not fit here stays in place.
var<private> board: array<u32, 4u * FEWEST_WORDS>;
var<private> wraps: bool;

const IN_PLACE = LAYER_WORDS > FEWEST_WORDS;
const SIZE = vec2(i32(WIDTH), i32(HEIGHT));

fn unpacked(word: u32, field: vec2<u32>) -> u32 {
    return (word >> field.x) & field.y;
}

fn put(value: u32, field: vec2<u32>) -> u32 {
    return (value & field.y) << field.x;
}

fn stored_layers(word: u32) -> vec4<u32> {
    let at = BOARD + 4u * word;
    return vec4(stored(at), stored(at + 1u), stored(at + 2u), stored(at + 3u));
}

fn store_layers(word: u32, bits: vec4<u32>) {
    let at = BOARD + 4u * word;
    store(at, bits.x);
    store(at + 1u, bits.y);
    store(at + 2u, bits.z);
    store(at + 3u, bits.w);
}

fn load_game(game: u32) {
    find_game(game);
    wraps = setting(SETTING_WRAPPED) == 1u;
    stream = vec2(stored(STREAM), stored(STREAM + 1u));
    episode = stored(EPISODE);
    turn = stored(TURN);
    lost = stored(LOST);
    key_to(stream, episode);
    for (var seat = 0u; seat < SEATS; seat++) {
        ends[seat] = stored(SEATS_AT + 2u * seat);
        vitals[seat] = stored(SEATS_AT + 2u * seat + 1u);
    }
    if !IN_PLACE {
        for (var word = 0u; word < FEWEST_WORDS; word++) {
            set_layers(word, stored_layers(word));
        }
    }
}

// Only a start changes the stream and the episode, and it stores them itself.
fn store_game() {
    store(TURN, turn);
    store(LOST, lost);
    for (var seat = 0u; seat < SEATS; seat++) {
        store(SEATS_AT + 2u * seat, ends[seat]);
        store(SEATS_AT + 2u * seat + 1u, vitals[seat]);
    }
    if !IN_PLACE {
        for (var word = 0u; word < FEWEST_WORDS; word++) {
            store_layers(word, layers(word));
        }
    }
}

fn layers(word: u32) -> vec4<u32> {
    if IN_PLACE {
        return stored_layers(word);
    }
    let at = word % FEWEST_WORDS * 4u;
    return vec4(board[at], board[at + 1u], board[at + 2u], board[at + 3u]);
}

fn set_layers(word: u32, bits: vec4<u32>) {
    if IN_PLACE {
        store_layers(word, bits);
    } else {
        let at = word % FEWEST_WORDS * 4u;
        board[at] = bits.x;
        board[at + 1u] = bits.y;
        board[at + 2u] = bits.z;
        board[at + 3u] = bits.w;
    }
}

fn index_of(point: vec2<i32>) -> u32 {
    return u32(point.y) * WIDTH + u32(point.x);
}

fn point_at(index: u32) -> vec2<i32> {
    return vec2<i32>(vec2(index % WIDTH, index / WIDTH));
}

fn is_on_board(point: vec2<i32>) -> bool {
    return all(vec2<u32>(point) < vec2(WIDTH, HEIGHT));
}

// A cell's bit of each layer.
fn bits_at(cell: vec2<i32>) -> vec4<u32> {
    let index = index_of(cell);
    return (layers(index >> 5u) >> vec4(index & 31u)) & vec4(1u);
}

fn flip(cell: vec2<i32>, bits: vec4<u32>) {
    let index = index_of(cell);
    set_layers(index >> 5u, layers(index >> 5u) ^ (bits << vec4(index & 31u)));
}

fn only(layer: u32) -> vec4<u32> {
    return vec4<u32>(vec4(layer) == vec4(0u, 1u, 2u, 3u));
}

fn moved(point: vec2<i32>, way: u32) -> vec2<i32> {
    return point + vec2(i32(way == RIGHT) - i32(way == LEFT), i32(way == UP) - i32(way == DOWN));
}

fn neighbor(cell: vec2<i32>, way: u32) -> vec2<i32> {
    let next = moved(cell, way);
    let wrapped = select(select(next, SIZE - 1, next < vec2(0)), vec2(0), next == SIZE);
    return select(next, wrapped, wraps);
}

// The cell after one of a body, towards the head.
fn follow(cell: vec2<i32>) -> vec2<i32> {
    let bits = bits_at(cell);
    return neighbor(cell, bits[LINK_LOW] | (bits[LINK_HIGH] << 1u));
}

fn is_alive(seat: u32) -> bool {
    return unpacked(vitals[seat], HEALTH) != 0u;
}

fn length_of(seat: u32) -> u32 {
    return unpacked(vitals[seat], LENGTH);
}

// The cells that a snake takes, but for its head's.
fn links_of(seat: u32) -> u32 {
    return length_of(seat) - unpacked(ends[seat], STACK) - 1u;
}

fn head_of(seat: u32) -> vec2<i32> {
    return vec2<i32>(vec2(unpacked(ends[seat], HEAD_X), unpacked(ends[seat], HEAD_Y)));
}

fn tail_of(seat: u32) -> vec2<i32> {
    return vec2<i32>(vec2(unpacked(ends[seat], TAIL_X), unpacked(ends[seat], TAIL_Y)));
}

fn ends_at(head: vec2<i32>, tail: vec2<i32>) -> u32 {
    return put(u32(head.x), HEAD_X) | put(u32(head.y), HEAD_Y) | put(u32(tail.x), TAIL_X) | put(u32(tail.y), TAIL_Y);
}

// The word with the listed entries of the cell with this index, and their field.
fn locate_entries(index: u32) -> vec3<u32> {
    let first = index * ENTRY_BITS;
    return vec3(HAZARDS_AT + (first >> 5u), first & 31u, (1u << ENTRY_BITS) - 1u);
}

// A cell's entries in the whole hazard list.
fn entries_at(cell: vec2<i32>) -> u32 {
    let margins = vec4<u32>(vec4(SIZE.y - 1 - cell.y, cell.y, cell.x, SIZE.x - 1 - cell.x));
    var entries = u32(any(margins < ((vec4(lost) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xffu))));
    if setting(SETTING_WORDS) > HAZARDS_AT {
        let at = locate_entries(index_of(cell));
        entries += unpacked(stored(at.x), vec2(at.y, at.z));
    }
    return entries;
}

// The bits of an outcome that say how the game has ended, or 0 if it goes on.
fn ending() -> u32 {
    var living = 0u;
    for (var seat = 0u; seat < SEATS; seat++) {
        living += u32(is_alive(seat));
    }
    let survivors = setting(SETTING_SURVIVORS);
    if living <= survivors {
        return select(DECIDED, DRAWN, living < survivors);
    }
    return select(0u, TRUNCATED, turn >= setting(SETTING_LAST_TURN));
}
