// One game, and the questions that can be asked of it.

// import constants: AREA, FOODS, GRID_WORDS, HEIGHT, HIT_WALL, RELATIVE, REVERSE_FATAL
// import constants: REVERSE_IGNORED, STRAIGHT, TAIL_VACATES, TRUNCATED, WIDTH, WRAPS
// import common/random: draw_at
// import board: flip_word, word_at
// import walls: has_wall, wall_count

// The column is x and the row is y.
alias Cell = vec2<i32>;

// The twin of `Header` in src/snake/packed/header.rs, which describes the fields.
struct Game {
    head: Cell,
    tail: Cell,
    food: Cell,
    heading: u32,
    tail_heading: u32,
    status: u32,
    owes_growth: u32,
    length: u32,
    score: u32,
    hunger: u32,
    steps: u32,
    episode: u32,
    foods: u32,
    cursor: u32,
    rank: u32,
}

var<private> game: Game;

const SIZE = Cell(WIDTH, HEIGHT);
const NO_FOOD = Cell(0, HEIGHT);

fn draw(slot: u32) -> u32 {
    return draw_at(game.steps, slot);
}

fn index_of(cell: Cell) -> u32 {
    return u32(cell.y * WIDTH + cell.x);
}

fn cell_at(index: u32) -> Cell {
    return Cell(vec2(index % u32(WIDTH), index / u32(WIDTH)));
}

fn is_on_board(cell: Cell) -> bool {
    return all(vec2<u32>(cell) < vec2<u32>(SIZE));
}

// One step in a direction.
fn stride_of(direction: u32) -> Cell {
    let sense = i32(direction & 2u) - 1;
    return select(Cell(0, sense), Cell(-sense, 0), (direction & 1u) == 1u);
}

// The next cell, which is off the board if a wall is in the way.
fn neighbor(cell: Cell, direction: u32) -> Cell {
    let next = vec2<u32>(cell + stride_of(direction));
    if !WRAPS {
        return Cell(next);
    }
    let lifted = min(next, next + vec2<u32>(SIZE));
    return Cell(min(lifted, lifted - vec2<u32>(SIZE)));
}

// A cell's code: 0 if it is empty, or else the turn that the snake took when it left.
fn code_at(index: u32) -> u32 {
    return (word_at(index >> 4u) >> ((index & 15u) * 2u)) & 3u;
}

fn flip_code(index: u32, code: u32) {
    flip_word(index >> 4u, code << ((index & 15u) * 2u));
}

fn is_body(index: u32) -> bool {
    return (code_at(index) != 0u) | (index == index_of(game.head));
}

// The twin of `food_bit` in src/snake/packed/mod.rs: the word in x and the bit in y.
fn food_bit(index: u32) -> vec2<u32> {
    return vec2(GRID_WORDS + (index >> 5u), 1u << ((index & 15u) * 2u + ((index >> 4u) & 1u)));
}

fn is_food(index: u32) -> bool {
    if FOODS == 1u {
        return index == index_of(game.food);
    }
    let bit = food_bit(index);
    return (word_at(bit.x) & bit.y) != 0u;
}

fn flip_food(index: u32) {
    let bit = food_bit(index);
    flip_word(bit.x, bit.y);
}

// Whether a cell is a wall inside the board, or lies beyond an edge.
fn is_walled(cell: Cell) -> bool {
    return !is_on_board(cell) | has_wall(index_of(cell));
}

// The cells that are neither wall nor body.
fn room_left() -> u32 {
    return AREA - wall_count() - game.length;
}

fn has_target() -> bool {
    return game.food.y != HEIGHT;
}

fn has_ended() -> bool {
    return game.status - HIT_WALL <= TRUNCATED - HIT_WALL;
}

fn reverses(direction: u32) -> bool {
    return (game.length > 1u) & ((direction ^ 2u) == game.heading);
}

// The direction in which an action moves the snake.
fn direction(action: u32) -> u32 {
    if RELATIVE {
        return (game.heading + action + 3u) & 3u;
    }
    return select(action & 3u, game.heading, REVERSE_IGNORED & reverses(action));
}

// Whether the head could be on a cell after this step and live.
fn is_safe(cell: Cell) -> bool {
    let index = index_of(cell);
    let is_vacated = TAIL_VACATES & (index == index_of(game.tail)) & (game.owes_growth == 0u);
    return !is_walled(cell) & (is_vacated | !is_body(index));
}

fn can_go(way: u32) -> bool {
    return !(REVERSE_FATAL & reverses(way)) & is_safe(neighbor(game.head, way));
}

// Whether the snake would live through an action.
fn survives(action: u32) -> bool {
    return can_go(direction(action));
}

// Moves `game.tail` one cell towards the head, and returns the code of the cell that it left.
fn follow_tail() -> u32 {
    let code = code_at(index_of(game.tail));
    game.tail_heading = (game.tail_heading + code - STRAIGHT) & 3u;
    game.tail = neighbor(game.tail, game.tail_heading);
    return code;
}

fn drop_tail() {
    let tail = index_of(game.tail);
    flip_code(tail, follow_tail());
}
