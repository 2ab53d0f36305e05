// An output with a byte for each seat, in whole words for each game.

// import constants: ROW_WORDS
// import common/dispatch: lane

@group(0) @binding(2) var<storage, read_write> rows: array<u32>;

var<private> row: vec2<u32>;

fn add_to_row(seat: u32, value: u32) {
    row |= vec2(u32(seat < 4u), u32(seat >= 4u)) * (value << (seat % 4u * 8u));
}

fn store_row() {
    rows[lane * ROW_WORDS] = row.x;
    if ROW_WORDS > 1u {
        rows[lane * ROW_WORDS + 1u] = row.y;
    }
}
