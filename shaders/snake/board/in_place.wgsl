// A large board, left in the buffer. Only the header is loaded.

// import constants: BOARD_WORDS, FOODS, HAS_LEVELS, HEADER_WORDS, TILE, USED_HEADER_WORDS, WALLS_AT
// import common/dispatch: lane, params, spend
// import snake/game: drop_tail, game
// import snake/header: header, pack_header, unpack_header
// import walls: bare_word

// Games come in tiles. A tile has the same header word of every game adjacent, and then the boards.
@group(0) @binding(1) var<storage, read_write> state: array<u32>;

fn address(word: u32) -> u32 {
    let stored = params.stored_at + lane;
    return (stored / TILE * (HEADER_WORDS + BOARD_WORDS) + word) * TILE + stored % TILE;
}

fn board_address(word: u32) -> u32 {
    return address(HEADER_WORDS) + (params.stored_at + lane) % TILE * (BOARD_WORDS - 1u) + word;
}

// A game is copied as so many pieces, and its stream as so many more.
alias Piece = u32;
const PIECES = HEADER_WORDS + BOARD_WORDS;
const STREAM_PIECES = 2u;

fn stream_piece(stream: vec2<u32>, piece: u32) -> Piece {
    return select(stream.x, stream.y, piece == 1u);
}

fn piece_address(piece: u32) -> u32 {
    return select(board_address(piece - HEADER_WORDS), address(piece), piece < HEADER_WORDS);
}

// A cell beyond a wall is looked up too, and its value ignored.
fn word_at(word: u32) -> u32 {
    return state[board_address(min(word, BOARD_WORDS - 1u))];
}

fn wall_word(word: u32) -> u32 {
    return word_at(WALLS_AT + word);
}

fn flip_word(word: u32, bits: u32) {
    state[board_address(word)] ^= bits;
}

// Leaves only the level's walls, by undoing the body if that is the shorter way, and says whether
// it is done.
fn wipe() -> bool {
    if FOODS == 1u && game.length <= BOARD_WORDS {
        while game.length > 1u && spend() {
            drop_tail();
            game.length -= 1u;
        }
        if !HAS_LEVELS || game.length > 1u {
            return game.length <= 1u;
        }
        game.cursor = max(game.cursor, WALLS_AT);
    }
    while game.cursor < BOARD_WORDS && spend() {
        state[board_address(game.cursor)] = bare_word(game.cursor);
        game.cursor += 1u;
    }
    return game.cursor == BOARD_WORDS;
}

// Words that these rules never use do not cross the bus.
fn load_word(word: u32) -> u32 {
    if word < USED_HEADER_WORDS { return state[address(word)]; }
    return 0u;
}

fn store_words(first: u32, words: vec4<u32>) {
    if first < USED_HEADER_WORDS {
        state[address(first)] = words.x;
        state[address(first + 1u)] = words.y;
        state[address(first + 2u)] = words.z;
        if first + 3u < USED_HEADER_WORDS { state[address(first + 3u)] = words.w; }
    }
}

fn load_game() {
    header = array(
        load_word(0u), load_word(1u), load_word(2u), load_word(3u), load_word(4u), load_word(5u),
        load_word(6u), load_word(7u), load_word(8u), load_word(9u), load_word(10u),
    );
    unpack_header();
}

fn store_game() {
    pack_header();
    store_words(0u, vec4(header[0], header[1], header[2], header[3]));
    store_words(4u, vec4(header[4], header[5], header[6], header[7]));
    store_words(8u, vec4(header[8], header[9], header[10], 0u));
}
