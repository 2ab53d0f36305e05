// The work between moves: starting an episode and putting out food.
//
// On a huge board this can outlast a dispatch, so every loop here spends fuel and keeps its cursor
// in the game's header.

// import constants: ALIVE, FOODS, FOOD_SLOT, FOOD_TRIES, GRID_WORDS, HEIGHT, LISTED, LOW_BITS
// import constants: SLOTS_PER_FOOD, TRUNCATED, WIDTH
// import common/bits: nth_pair
// import common/dispatch: spend
// import common/random: below
// import snake/game: Cell, cell_at, draw, flip_food, game, has_target, index_of, room_left
// import snake/rules: listed_food
// import snake/streams: rekey
// import snake/vacancies: occupy, skip_words
// import board: wipe, word_at
// import walls: draw_level, lay_body, place_tail, wall_cells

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

fn must_respawn() -> bool {
    return (game.status >= WIPING) | wants_food();
}

fn can_move() -> bool {
    return (game.status == ALIVE) & !wants_food();
}

fn respawn() {
    if must_respawn() {
        rekey(game.episode);
        if game.status >= WIPING {
            draw_level();
        }
        if game.status == WIPING && wipe() {
            lay_tail();
        }
        lay_body();
        while !LISTED && game.status < WIPING && wants_food() && spend() {
            look_for_food();
        }
    }
}

fn lay_tail() {
    game.steps = 0u;
    game.owes_growth = 0u;
    game.length = 1u;
    game.score = 0u;
    game.hunger = 0u;
    game.foods = 0u;
    game.cursor = 0u;
    game.food = listed_food();
    place_tail();
    occupy(game.head);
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
    return ~(taken | wall_cells(word)) & LOW_BITS;
}
