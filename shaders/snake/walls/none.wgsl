// A board with no levels: it has no wall inside, and its snake starts straight.

// import constants: ALIVE, START_CORNER, START_HEADING, START_LENGTH, START_SLOT, START_SPAN
// import constants: START_TAIL_OFFSET, STRAIGHT
// import common/dispatch: spend
// import common/random: below
// import snake/game: Cell, SIZE, draw, flip_code, game, index_of, neighbor
// import snake/respawn: LAYING
// import snake/vacancies: occupy

fn draw_level() -> u32 { return 0u; }
fn level_index() -> i32 { return -1; }
fn bare_word(word: u32) -> u32 { return 0u; }
fn wall_bits(word: u32) -> u32 { return 0u; }
fn has_wall(index: u32) -> bool { return false; }
fn wall_count() -> u32 { return 0u; }
fn wall_cells(word: u32) -> u32 { return 0u; }

fn place_tail() {
    let offset = vec2(below(draw(START_SLOT + 1u), START_SPAN.x), below(draw(START_SLOT), START_SPAN.y));
    let tail = START_CORNER + offset + START_TAIL_OFFSET;
    game.tail = Cell(min(tail, tail - vec2<u32>(SIZE)));
    game.head = game.tail;
    game.heading = START_HEADING;
    game.tail_heading = START_HEADING;
    game.status = select(ALIVE, LAYING, START_LENGTH > 1u);
}

fn lay_body() {
    while START_LENGTH > 1u && game.status == LAYING && spend() {
        flip_code(index_of(game.head), STRAIGHT);
        game.head = neighbor(game.head, START_HEADING);
        game.length += 1u;
        occupy(game.head);
        game.status = select(LAYING, ALIVE, game.length == START_LENGTH);
    }
}
