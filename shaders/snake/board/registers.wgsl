// A small board, loaded whole.
//
// An array indexed at run time may be put in memory, so the board is a few vectors, and a word is
// found by comparing. Every test of a constant folds away, and the unused words with it.

// import constants: BOARD_WORDS, HEADER_WORDS, TILE, WALLS_AT
// import common/dispatch: lane, params
// import snake/header: header, pack_header, unpack_header
// import walls: bare_word

// Games come in tiles, and within a tile the same four words of every game are adjacent.
@group(0) @binding(1) var<storage, read_write> state: array<vec4<u32>>;

const HEADER_QUADS = HEADER_WORDS / 4u;
const BOARD_QUADS = (BOARD_WORDS + 3u) / 4u;

var<private> quad0: vec4<u32>;
var<private> quad1: vec4<u32>;
var<private> quad2: vec4<u32>;
var<private> quad3: vec4<u32>;
// Only walls reach these.
var<private> quad4: vec4<u32>;
var<private> quad5: vec4<u32>;
var<private> quad6: vec4<u32>;

fn address(quad: u32) -> u32 {
    let stored = params.stored_at + lane;
    return (stored / TILE * (HEADER_QUADS + BOARD_QUADS) + quad) * TILE + stored % TILE;
}

// A game is copied as so many pieces, and its stream as so many more.
alias Piece = vec4<u32>;
const PIECES = HEADER_QUADS + BOARD_QUADS;
const STREAM_PIECES = 1u;

fn stream_piece(stream: vec2<u32>, piece: u32) -> Piece {
    return Piece(stream, stream);
}

fn piece_address(piece: u32) -> u32 {
    return address(piece);
}

// Which of the four words from `first` on is `word` of the grid.
fn is_word(word: u32, first: u32) -> vec4<bool> {
    let words = first + vec4(0u, 1u, 2u, 3u);
    return (words == vec4(word)) & (words < vec4(WALLS_AT));
}

fn pick(otherwise: u32, quad: vec4<u32>, is: vec4<bool>) -> u32 {
    return select(select(select(select(otherwise, quad.x, is.x), quad.y, is.y), quad.z, is.z), quad.w, is.w);
}

fn word_at(word: u32) -> u32 {
    let found = pick(pick(0u, quad0, is_word(word, 0u)), quad1, is_word(word, 4u));
    return pick(pick(found, quad2, is_word(word, 8u)), quad3, is_word(word, 12u));
}

// Which of them is `word` of the walls.
fn is_wall_word(word: u32, first: u32) -> vec4<bool> {
    let words = first + vec4(0u, 1u, 2u, 3u);
    return (words == vec4(WALLS_AT + word)) & (words >= vec4(WALLS_AT)) & (words < vec4(BOARD_WORDS));
}

fn wall_word(word: u32) -> u32 {
    var found = pick(pick(0u, quad0, is_wall_word(word, 0u)), quad1, is_wall_word(word, 4u));
    found = pick(pick(found, quad2, is_wall_word(word, 8u)), quad3, is_wall_word(word, 12u));
    found = pick(pick(found, quad4, is_wall_word(word, 16u)), quad5, is_wall_word(word, 20u));
    return pick(found, quad6, is_wall_word(word, 24u));
}

fn flip_word(word: u32, bits: u32) {
    quad0 ^= select(vec4(0u), vec4(bits), is_word(word, 0u));
    quad1 ^= select(vec4(0u), vec4(bits), is_word(word, 4u));
    quad2 ^= select(vec4(0u), vec4(bits), is_word(word, 8u));
    quad3 ^= select(vec4(0u), vec4(bits), is_word(word, 12u));
}

fn bare_quad(first: u32) -> vec4<u32> {
    return vec4(bare_word(first), bare_word(first + 1u), bare_word(first + 2u), bare_word(first + 3u));
}

fn wipe() -> bool {
    quad0 = bare_quad(0u);
    quad1 = bare_quad(4u);
    quad2 = bare_quad(8u);
    quad3 = bare_quad(12u);
    if BOARD_QUADS > 4u { quad4 = bare_quad(16u); }
    if BOARD_QUADS > 5u { quad5 = bare_quad(20u); }
    if BOARD_QUADS > 6u { quad6 = bare_quad(24u); }
    return true;
}

// The words beyond the board are known to be 0, so they take no register.
fn load_quad(quad: u32) -> vec4<u32> {
    let is_used = 4u * quad + vec4(0u, 1u, 2u, 3u) < vec4(BOARD_WORDS);
    return select(vec4(0u), state[address(HEADER_QUADS + quad)], is_used);
}

fn load_game() {
    let low = state[address(0u)];
    var high = vec4(0u);
    if HEADER_QUADS > 1u { high = state[address(1u)]; }
    header = array(low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w, 0u, 0u, 0u);
    unpack_header();
    quad0 = load_quad(0u);
    if BOARD_QUADS > 1u { quad1 = load_quad(1u); }
    if BOARD_QUADS > 2u { quad2 = load_quad(2u); }
    if BOARD_QUADS > 3u { quad3 = load_quad(3u); }
    if BOARD_QUADS > 4u { quad4 = load_quad(4u); }
    if BOARD_QUADS > 5u { quad5 = load_quad(5u); }
    if BOARD_QUADS > 6u { quad6 = load_quad(6u); }
}

fn store_game() {
    pack_header();
    state[address(0u)] = vec4(header[0], header[1], header[2], header[3]);
    if HEADER_QUADS > 1u { state[address(1u)] = vec4(header[4], header[5], header[6], header[7]); }
    state[address(HEADER_QUADS)] = quad0;
    if BOARD_QUADS > 1u { state[address(HEADER_QUADS + 1u)] = quad1; }
    if BOARD_QUADS > 2u { state[address(HEADER_QUADS + 2u)] = quad2; }
    if BOARD_QUADS > 3u { state[address(HEADER_QUADS + 3u)] = quad3; }
    if BOARD_QUADS > 4u { state[address(HEADER_QUADS + 4u)] = quad4; }
    if BOARD_QUADS > 5u { state[address(HEADER_QUADS + 5u)] = quad5; }
    if BOARD_QUADS > 6u { state[address(HEADER_QUADS + 6u)] = quad6; }
}
