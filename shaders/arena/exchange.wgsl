// Memory that a learner reads and writes in place: columns with a value for each seat of each game.

// import constants: COLUMNS, COLUMN_ACTIONS, OUTCOMES, SEATS
// import common/job: job, lane

// The twin of `Preamble` in src/arena/exchange.rs, which describes the fields, and the columns.
struct Exchange {
    refusal: atomic<u32>,
    starts: array<u32, COLUMNS>,
    rewards: array<u32, OUTCOMES>,
    flags: array<u32, OUTCOMES>,
    words: array<atomic<u32>>,
}

@group(0) @binding(2) var<storage, read_write> exchange: Exchange;

// A seat of this lane's game, among those of all games.
fn item_of(seat: u32) -> u32 {
    return (job.output_at + lane) * SEATS + seat;
}

// The low half of a seat's action, and the high half.
fn action_of(seat: u32) -> vec2<u32> {
    let at = exchange.starts[COLUMN_ACTIONS] + 2u * item_of(seat);
    return vec2(atomicLoad(&exchange.words[at]), atomicLoad(&exchange.words[at + 1u]));
}

// Other games may share the word.
fn set_byte(column: u32, seat: u32, value: u32) {
    let at = exchange.starts[column] + item_of(seat) / 4u;
    let shift = item_of(seat) % 4u * 8u;
    let change = ((atomicLoad(&exchange.words[at]) >> shift) ^ value) & 0xffu;
    if change != 0u {
        atomicXor(&exchange.words[at], change << shift);
    }
}
