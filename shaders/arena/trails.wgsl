// Snail Mode's trails: the twin of src/arena/cpu/trails.rs.

// import constants: ENTRY_BITS, HAZARDS_AT, MOST_ENTRIES, SEATS, SETTING_WORDS, STACK
// import common/dispatch: fuel
// import arena/game: ends, head_of, index_of, is_alive, length_of, locate_entries, put, tail_of
// import arena/game: unpacked
// import arena/store: setting, store, stored

// A trail waits for the end of the turn above the byte of an outcome, where it needs no register.
const TRAIL_CELL = vec2(8u, 0x3ffu);
const TRAIL_ENTRIES = vec2(18u, 0x3ffu);

// What a living snake that has yet to move will leave.
fn trail_of(seat: u32) -> u32 {
    let entries = select(0u, length_of(seat), unpacked(ends[seat], STACK) == 0u);
    return put(index_of(tail_of(seat)), TRAIL_CELL) | put(entries, TRAIL_ENTRIES);
}

// Takes one from each count that is not 0. Any bit of a count carries into its top one.
fn fade() {
    let top = ENTRY_BITS - 1u;
    let lowest = 0xffffffffu / ((2u << top) - 1u);
    let below_top = ~(lowest << top);
    for (var word = HAZARDS_AT; word < setting(SETTING_WORDS); word++) {
        let counts = stored(word);
        if counts != 0u {
            store(word, counts - (((((counts & below_top) + below_top) | counts) >> top) & lowest));
        }
    }
    fuel -= i32((setting(SETTING_WORDS) - HAZARDS_AT + SEATS * (SEATS + 2u)) / 4u);
}

// Lays the trail above an outcome, and gives the outcome alone.
fn leave_trail(outcome: u32) -> u32 {
    let index = unpacked(outcome, TRAIL_CELL);
    var entries = unpacked(outcome, TRAIL_ENTRIES);
    for (var seat = 0u; seat < SEATS; seat++) {
        entries = select(entries, 0u, is_alive(seat) && index_of(head_of(seat)) == index);
    }
    let at = locate_entries(index);
    let room = MOST_ENTRIES - unpacked(stored(at.x), vec2(at.y, at.z));
    store(at.x, stored(at.x) + put(min(entries, room), vec2(at.y, at.z)));
    return outcome & 0xffu;
}
