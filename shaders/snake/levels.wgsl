// The level of an episode, in the table that src/packed/levels.rs describes.

// import constants: HAS_LEVELS, LEVEL_SLOT, WALLS_AT, WALL_WORDS
// import common/job: job, notes
// import common/random: below, draw_at

// Where the parts of a record start in the tables, and where it ends.
struct Level {
    walls: u32,
    links: u32,
    foods: u32,
    tails: u32,
    end: u32,
}

var<private> level: Level;

fn draw_level() {
    let index = below(draw_at(0u, LEVEL_SLOT), notes.tables[job.levels_at]);
    level.walls = job.levels_at + notes.tables[job.levels_at + 1u + index];
    let counts = level.walls + WALL_WORDS;
    level.links = counts + 3u;
    level.foods = level.links + notes.tables[counts];
    level.tails = level.foods + notes.tables[counts + 1u];
    level.end = level.tails + notes.tables[counts + 2u];
}

fn cell_in_level(at: u32) -> vec2<i32> {
    let word = notes.tables[at];
    return vec2<i32>(vec2(word & 0xffffu, word >> 16u));
}

// A word of the board before it has a snake and food.
fn bare_word(word: u32) -> u32 {
    if HAS_LEVELS && word >= WALLS_AT && word < WALLS_AT + WALL_WORDS {
        return notes.tables[level.walls + word - WALLS_AT];
    }
    return 0u;
}
