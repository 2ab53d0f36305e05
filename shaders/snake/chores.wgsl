// The work between moves: starting an episode and putting out food.
//
// On a huge board this can outlast a dispatch, so every loop here spends fuel and keeps its cursor
// in the game's header.

// import constants: ALIVE, FOODS, FOOD_SLOT, FOOD_TRIES, GRID_WORDS, HAS_LEVELS, HEIGHT, LISTED
// import constants: LOW_BITS, SLOTS_PER_FOOD, START_CORNER, START_HEADING, START_LENGTH, START_SLOT
// import constants: START_SPAN, START_TAIL_OFFSET, STRAIGHT, TRUNCATED, WIDTH
// import common/bits: nth_pair
// import common/job: notes, spend
// import common/random: below, rekey
// import snake/game: Cell, SIZE, cell_at, draw, flip_code, flip_food, game, has_target, index_of
// import snake/game: neighbor, room_left
// import snake/levels: cell_in_level, draw_level, level
// import snake/rules: listed_food
// import snake/vacancies: occupy, skip_words
// import board: wall_word, wipe, word_at

// Statuses that exist only in the middle of a restart.
const WIPING = TRUNCATED + 1u;
const LAYING = TRUNCATED + 2u;

fn begin_episode(episode: u32) {
    game.episode = episode;
    game.status = WIPING;
}

fn wants_food() -> bool {
    let foods = select(game.foods, u32(has_target()), FOODS == 1u);
    return !LISTED & (foods < min(FOODS, room_left()));
}

fn has_chores() -> bool {
    return (game.status >= WIPING) | wants_food();
}

fn can_move() -> bool {
    return (game.status == ALIVE) & !wants_food();
}

fn do_chores() {
    if has_chores() {
        rekey(game.episode);
        if HAS_LEVELS && game.status >= WIPING {
            draw_level();
        }
        if game.status == WIPING && wipe() {
            lay_tail();
        }
        while !HAS_LEVELS && START_LENGTH > 1u && game.status == LAYING && spend() {
            extend_body();
        }
        while HAS_LEVELS && game.status == LAYING && spend() {
            lay_level();
        }
        while !LISTED && game.status < WIPING && wants_food() && spend() {
            look_for_food();
        }
    }
}

fn lay_tail() {
    game.steps = 0u;
    let offset = vec2(below(draw(START_SLOT + 1u), START_SPAN.x), below(draw(START_SLOT), START_SPAN.y));
    let tail = START_CORNER + offset + START_TAIL_OFFSET;
    game.tail = Cell(min(tail, tail - vec2<u32>(SIZE)));
    game.head = game.tail;
    game.heading = START_HEADING;
    game.tail_heading = START_HEADING;
    game.status = select(ALIVE, LAYING, START_LENGTH > 1u);
    game.owes_growth = 0u;
    game.length = 1u;
    game.score = 0u;
    game.hunger = 0u;
    game.foods = 0u;
    game.cursor = 0u;
    game.food = listed_food();
    if HAS_LEVELS {
        game.tail = cell_in_level(level.tails + below(draw(START_SLOT), level.end - level.tails));
        game.head = game.tail;
        game.heading = notes.tables[level.links];
        game.tail_heading = game.heading;
        if level.foods < level.tails {
            game.food = cell_in_level(level.foods);
        }
        game.status = select(LAYING, ALIVE, is_level_laid());
    }
    occupy(game.head);
}

fn is_level_laid() -> bool {
    let has_foods = (FOODS == 1u) | (level.foods + game.foods == level.tails);
    return (level.links + game.length == level.foods) & has_foods;
}

// Adds the next cell of the level's snake, or after those, the next of its several foods.
fn lay_level() {
    if level.links + game.length < level.foods {
        let way = notes.tables[level.links + game.length - 1u];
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

fn extend_body() {
    flip_code(index_of(game.head), STRAIGHT);
    game.head = neighbor(game.head, START_HEADING);
    game.length += 1u;
    occupy(game.head);
    game.status = select(LAYING, ALIVE, game.length == START_LENGTH);
}

// One turn of the search: a try anywhere, or after those, one word of the count to the k-th free
// cell. `game.cursor` counts the turns.
fn look_for_food() {
    let slot = FOOD_SLOT + game.foods * SLOTS_PER_FOOD + 2u * min(game.cursor, FOOD_TRIES);
    let bits = draw(slot);
    var cell = Cell(vec2(below(draw(slot + 1u), u32(WIDTH)), below(bits, u32(HEIGHT))));
    if game.cursor == FOOD_TRIES {
        game.rank = below(bits, room_left() - game.foods);
        game.cursor += skip_words();
    }
    let word = select(game.cursor - FOOD_TRIES, index_of(cell) >> 4u, game.cursor < FOOD_TRIES);
    let free = free_cells(word);
    var is_found = ((free >> ((index_of(cell) & 15u) * 2u)) & 1u) == 1u;
    if game.cursor >= FOOD_TRIES {
        is_found = game.rank < countOneBits(free);
        cell = cell_at(word * 16u + nth_pair(free, game.rank) / 2u);
        game.rank -= countOneBits(free);
    }
    game.cursor = select(game.cursor + 1u, 0u, is_found);
    if is_found {
        game.food = select(cell, game.food, has_target());
        if FOODS > 1u {
            flip_food(index_of(cell));
            game.foods += 1u;
            occupy(cell);
        }
    }
}

// The low bit of each cell of a word that has no body, food or wall.
fn free_cells(word: u32) -> u32 {
    let codes = word_at(word);
    let head = index_of(game.head);
    var taken = codes | (codes >> 1u) | (u32((head >> 4u) == word) << ((head & 15u) * 2u));
    if FOODS > 1u {
        taken |= word_at(GRID_WORDS + (word >> 1u)) >> (word & 1u);
    }
    if HAS_LEVELS {
        taken |= spread_bits((wall_word(word >> 1u) >> ((word & 1u) * 16u)) & 0xffffu);
    }
    return ~taken & LOW_BITS;
}

// The twin of `spread_bits` in src/packed/mod.rs.
fn spread_bits(half_word: u32) -> u32 {
    var bits = (half_word | (half_word << 8u)) & 0x00ff00ffu;
    bits = (bits | (bits << 4u)) & 0x0f0f0f0fu;
    bits = (bits | (bits << 2u)) & 0x33333333u;
    return (bits | (bits << 1u)) & LOW_BITS;
}
