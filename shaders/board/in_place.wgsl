// A large board, left in the buffer. src/gpu/source.rs writes out load_game and store_game, which
// move only the header.

@group(0) @binding(1) var<storage, read_write> state: array<u32>;

fn place_of(word: u32) -> u32 {
    return (job.stored_at + lane) * (HEADER_WORDS + BOARD_WORDS) + word;
}

// A cell beyond a wall is looked up too, and its value ignored.
fn word_at(word: u32) -> u32 {
    return state[place_of(HEADER_WORDS + min(word, BOARD_WORDS - 1u))];
}

fn flip_word(word: u32, bits: u32) {
    state[place_of(HEADER_WORDS + word)] ^= bits;
}

// Empties the board, by undoing the body if that is the shorter way, and says whether it is done.
fn wipe() -> bool {
    if FOODS == 1u && game.length <= BOARD_WORDS {
        while game.length > 1u && spend() {
            drop_tail();
            game.length -= 1u;
        }
        return game.length <= 1u;
    }
    while game.cursor < BOARD_WORDS && spend() {
        state[place_of(HEADER_WORDS + game.cursor)] = 0u;
        game.cursor += 1u;
    }
    return game.cursor == BOARD_WORDS;
}
