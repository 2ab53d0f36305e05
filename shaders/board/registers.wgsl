// A small board, loaded whole into named variables.
//
// An array indexed at run time may be put in memory, so src/gpu/source.rs writes out the variables
// and the functions over them: word_at, flip_word, clear_words, load_game and store_game.

// Games come in tiles, and within a tile the same four words of every game are adjacent.
@group(0) @binding(1) var<storage, read_write> state: array<vec4<u32>>;

fn place_of(quad: u32) -> u32 {
    let stored = job.stored_at + lane;
    return (stored / TILE * QUADS + quad) * TILE + stored % TILE;
}

fn wipe() -> bool {
    clear_words();
    return true;
}
