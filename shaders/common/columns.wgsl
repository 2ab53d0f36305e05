// Writes a game's values to the columns of the table.
//
// A lane's values are far from its neighbours', so a workgroup stages them in its own memory and then
// copies whole lines out together. Where they do not fit, the host clears the columns, and only what
// is not 0 is written.

// import constants: GAMES_PER_GROUP, STAGED_WORDS, WORKGROUP
// import common/dispatch: lane, params
// import common/table: table

struct Column {
    // The bytes of one game in the columns before this one, and in this one. One that was not asked
    // for has none.
    before: u32,
    bytes: u32,
    value_bytes: u32,
}

const STAGES = STAGED_WORDS > 0u;

var<workgroup> staged: array<atomic<u32>, max(STAGED_WORDS, 1u)>;
// The workgroup's first game, counted as a lane is.
var<private> group_lane: u32;

// Every lane calls this first, and learns whether it has a game.
fn begin_columns(group: u32, local: u32) -> bool {
    group_lane = group * GAMES_PER_GROUP;
    lane = group_lane + local;
    if STAGES {
        for (var word = local; word < STAGED_WORDS; word += WORKGROUP) {
            atomicStore(&staged[word], 0u);
        }
        workgroupBarrier();
    }
    return local < GAMES_PER_GROUP && lane < params.games;
}

// This lane's game among those of the table.
fn row() -> u32 {
    return params.first_row + lane;
}

// Where the workgroup's part of a column starts. Four games always make whole words.
fn table_word(column: Column) -> u32 {
    return params.capacity / 4u * column.before + (params.first_row + group_lane) / 4u * column.bytes;
}

fn staged_word(column: Column) -> u32 {
    return GAMES_PER_GROUP / 4u * column.before;
}

// The byte of a value within the workgroup's part.
fn byte_of(column: Column, item: u32) -> u32 {
    return (lane - group_lane) * column.bytes + item * column.value_bytes;
}

// Sets bits of the word in which a byte lies. `is_whole` says that nothing else will.
fn put_bits(column: Column, at: u32, bits: u32, is_whole: bool) {
    if column.bytes == 0u || bits == 0u {
        return;
    }
    if STAGES {
        atomicOr(&staged[staged_word(column) + at / 4u], bits);
    } else if is_whole {
        atomicStore(&table.words[table_word(column) + at / 4u], bits);
    } else {
        atomicOr(&table.words[table_word(column) + at / 4u], bits);
    }
}

// Sets a value that is still 0.
fn put_value(column: Column, item: u32, value: u32) {
    let at = byte_of(column, item);
    let bits = value & (0xffffffffu >> ((32u - 8u * column.value_bytes) & 31u));
    put_bits(column, at, bits << ((at & 3u) * 8u), column.value_bytes == 4u);
}

// Sets four bytes to the low four of `bits`, from an item that starts a word.
fn put_flags(column: Column, item: u32, bits: u32) {
    put_bits(column, byte_of(column, item), (bits * 0x204081u) & 0x1010101u, true);
}

// Sets `count` bytes to 1.
fn put_ones(column: Column, item: u32, count: u32) {
    let start = byte_of(column, item);
    let end = start + count;
    for (var at = start & ~3u; at < end; at += 4u) {
        let from_start = 0x1010101u << ((8u * (max(start, at) - at)) & 31u);
        let to_end = 0x1010101u >> ((8u * (at + 4u - min(end, at + 4u))) & 31u);
        put_bits(column, at, from_start & to_end, false);
    }
}

// Copies the workgroup's part of a column out, after a barrier.
fn flush(column: Column, local: u32) {
    let bytes = min(params.games - group_lane, GAMES_PER_GROUP) * column.bytes;
    for (var word = local; word < GAMES_PER_GROUP / 4u * column.bytes; word += WORKGROUP) {
        if 4u * word < bytes {
            atomicStore(&table.words[table_word(column) + word], atomicLoad(&staged[staged_word(column) + word]));
        }
    }
}
