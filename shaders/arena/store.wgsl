// Where games lie, and the rules that are no part of a shader's text.

// import constants: SETTING_WORDS, TILE
// import common/dispatch: globals

@group(0) @binding(1) var<storage, read_write> state: array<u32>;

// Where word 0 of this lane's game is.
var<private> origin: u32;

// One of the words that src/arena/gpu/source.rs lists.
fn setting(number: u32) -> u32 {
    return globals.tables[number];
}

fn find_game(game: u32) {
    origin = game / TILE * TILE * setting(SETTING_WORDS) + game % TILE;
}

fn stored(word: u32) -> u32 {
    return state[origin + word * TILE];
}

fn store(word: u32, value: u32) {
    state[origin + word * TILE] = value;
}
