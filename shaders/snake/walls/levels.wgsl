// Walls and starts from levels. That of an episode is in the table that src/snake/packed/levels.rs describes.

// import constants: ALIVE, FOODS, LEVEL_SLOT, LOW_BITS, START_SLOT, STRAIGHT, WALLS_AT, WALL_WORDS
// import common/dispatch: globals, params, spend
// import common/random: below, draw_at
// import snake/game: draw, flip_code, flip_food, game, index_of, neighbor
// import snake/respawn: LAYING
// import snake/streams: rekey
// import board: wall_word

// Where the parts of a record start in the tables, and where it ends.
struct Level {
    walls: u32,
    links: u32,
    foods: u32,
    tails: u32,
    end: u32,
}

var<private> level: Level;

fn draw_level() -> u32 {
    let index = below(draw_at(0u, LEVEL_SLOT), globals.tables[params.levels_at]);
    level.walls = params.levels_at + globals.tables[params.levels_at + 1u + index];
    let counts = level.walls + WALL_WORDS;
    level.links = counts + 3u;
    level.foods = level.links + globals.tables[counts];
    level.tails = level.foods + globals.tables[counts + 1u];
    level.end = level.tails + globals.tables[counts + 2u];
    return index;
}

// The level that the episode draws, or -1 if the game has other walls: the twin of `Levels::read` in
// src/snake/env/levels.rs.
fn level_index() -> i32 {
    rekey(game.episode);
    let index = draw_level();
    var differences = 0u;
    for (var word = 0u; word < WALL_WORDS; word++) {
        differences |= wall_word(word) ^ globals.tables[level.walls + word];
    }
    return select(-1, i32(index), differences == 0u);
}

fn cell_in_level(at: u32) -> vec2<i32> {
    let word = globals.tables[at];
    return vec2<i32>(vec2(word & 0xffffu, word >> 16u));
}

// A word of the board before it has a snake and food.
fn bare_word(word: u32) -> u32 {
    if word >= WALLS_AT && word < WALLS_AT + WALL_WORDS {
        return globals.tables[level.walls + word - WALLS_AT];
    }
    return 0u;
}

// A bit for each of 32 cells.
fn wall_bits(word: u32) -> u32 {
    return wall_word(word);
}

fn has_wall(index: u32) -> bool {
    return ((wall_word(index >> 5u) >> (index & 31u)) & 1u) == 1u;
}

fn wall_count() -> u32 {
    return wall_word(WALL_WORDS - 1u);
}

// The low bit of each cell of a word of the grid that has a wall.
fn wall_cells(word: u32) -> u32 {
    return spread_bits((wall_word(word >> 1u) >> ((word & 1u) * 16u)) & 0xffffu);
}

// The twin of `spread_bits` in src/snake/packed/mod.rs.
fn spread_bits(half_word: u32) -> u32 {
    var bits = (half_word | (half_word << 8u)) & 0x00ff00ffu;
    bits = (bits | (bits << 4u)) & 0x0f0f0f0fu;
    bits = (bits | (bits << 2u)) & 0x33333333u;
    return (bits | (bits << 1u)) & LOW_BITS;
}

fn place_tail() {
    game.tail = cell_in_level(level.tails + below(draw(START_SLOT), level.end - level.tails));
    game.head = game.tail;
    game.heading = globals.tables[level.links];
    game.tail_heading = game.heading;
    if level.foods < level.tails {
        game.food = cell_in_level(level.foods);
    }
    game.status = select(LAYING, ALIVE, is_level_laid());
}

fn lay_body() {
    while game.status == LAYING && spend() {
        lay_next();
    }
}

fn is_level_laid() -> bool {
    let has_foods = (FOODS == 1u) | (level.foods + game.foods == level.tails);
    return (level.links + game.length == level.foods) & has_foods;
}

// Adds the next cell of the level's snake, or after those, the next of its several foods.
fn lay_next() {
    if level.links + game.length < level.foods {
        let way = globals.tables[level.links + game.length - 1u];
        flip_code(index_of(game.head), (way - game.heading + STRAIGHT) & 3u);
        game.head = neighbor(game.head, way);
        game.heading = way;
        game.length += 1u;
    } else if FOODS > 1u {
        flip_food(index_of(cell_in_level(level.foods + game.foods)));
        game.foods += 1u;
    }
    game.status = select(LAYING, ALIVE, is_level_laid());
}
