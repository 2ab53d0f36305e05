// A large board, left in the buffer. src/gpu/source.rs writes out load_game and store_game, which
// move only the header.

// Games come in tiles. A tile has the same header word of every game adjacent, and then the boards.
@group(0) @binding(1) var<storage, read_write> state: array<u32>;

fn place_of(word: u32) -> u32 {
    let stored = job.stored_at + lane;
    return (stored / TILE * (HEADER_WORDS + BOARD_WORDS) + word) * TILE + stored % TILE;
}

fn place_on_board(word: u32) -> u32 {
    return place_of(HEADER_WORDS) + (job.stored_at + lane) % TILE * (BOARD_WORDS - 1u) + word;
}

// A cell beyond a wall is looked up too, and its value ignored.
fn word_at(word: u32) -> u32 {
    return state[place_on_board(min(word, BOARD_WORDS - 1u))];
}

fn flip_word(word: u32, bits: u32) {
    state[place_on_board(word)] ^= bits;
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
        state[place_on_board(game.cursor)] = 0u;
        game.cursor += 1u;
    }
    return game.cursor == BOARD_WORDS;
}
