// One move of a living snake. src/snake/reference/mod.rs is the specification.

// import constants: ALIVE, ATE, FOODS, HIT_SELF, HIT_WALL, LISTED, LIST_PER_GAME, MAX_HUNGER
// import constants: MAX_STEPS, SCORE_SHIFT, STRAIGHT, TRUNCATED, WON
// import common/dispatch: globals, lane, params
// import snake/game: Cell, NO_FOOD, can_go, cell_at, direction, drop_tail, flip_code, flip_food
// import snake/game: game, index_of, is_food, is_walled, neighbor, room_left

// Moves by an action, and returns the outcome. New random food is left to `respawn`.
fn advance(action: u32) -> u32 {
    let way = direction(action);
    let cell = neighbor(game.head, way);
    var eats = false;
    game.steps += 1u;
    if can_go(way) {
        eats = is_food(index_of(cell));
        slither(way, cell, eats);
        if eats {
            eat(cell);
        }
        if MAX_HUNGER != 0u {
            game.hunger = select(game.hunger + 1u, 0u, eats);
        }
        let is_starved = (MAX_HUNGER != 0u) & (game.hunger == MAX_HUNGER);
        game.status = select(ALIVE, TRUNCATED, (game.steps == MAX_STEPS) | is_starved);
        game.status = select(game.status, WON, !LISTED & (room_left() == 0u));
    } else {
        game.status = select(HIT_SELF, HIT_WALL, is_walled(cell));
    }
    return outcome_of(game.status) | select(0u, ATE, eats);
}

// One move in a run, which may have a limit on hunger in place of the rules'. 0 is none.
fn advance_within(action: u32, limit: u32) {
    let ate = (advance(action) & ATE) != 0u;
    if MAX_HUNGER == 0u && limit != 0u {
        let hunger = select(game.hunger + 1u, 0u, ate);
        game.status = select(game.status, TRUNCATED, (game.status == ALIVE) & (hunger == limit));
        game.hunger = select(0u, hunger, game.status == ALIVE);
    }
}

fn outcome_of(status: u32) -> u32 {
    return status | (game.score << SCORE_SHIFT);
}

fn slither(way: u32, cell: Cell, eats: bool) {
    // Food on the cell that the tail is leaving has no room to grow into until the next move.
    let is_owed = LISTED & (game.owes_growth == 1u);
    let grows_later = LISTED & eats & (is_owed | all(cell == game.tail));
    if is_owed | (eats & !grows_later) {
        game.length += 1u;
    } else {
        drop_tail();
    }
    game.owes_growth = u32(grows_later);

    // Only a short snake can turn round, which no code stands for. It lies straight instead.
    let is_short = game.length <= 2u;
    let turn = select((way - game.heading + STRAIGHT) & 3u, STRAIGHT, is_short);
    flip_code(index_of(game.head), select(turn, 0u, game.length == 1u));
    game.tail = select(game.tail, cell, game.length == 1u);
    game.tail_heading = select(game.tail_heading, way, is_short);
    game.head = cell;
    game.heading = way;
}

fn eat(cell: Cell) {
    game.score += 1u;
    if FOODS > 1u {
        flip_food(index_of(cell));
        game.foods -= 1u;
    }
    if (FOODS == 1u) | all(cell == game.food) {
        game.food = listed_food();
    }
}

// The next item of the game's list, if it has one.
fn listed_food() -> Cell {
    if LISTED {
        let list = params.lists_at + select(0u, params.first + lane, LIST_PER_GAME);
        let item = globals.tables[list] + game.score;
        if item < globals.tables[list + 1u] {
            return cell_at(globals.tables[item]);
        }
    }
    return NO_FOOD;
}
