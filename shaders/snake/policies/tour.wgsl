// The longest allowed stride along the cycle. `follow` in src/snake/reference/policy.rs explains it.

// import constants: AREA, CUT_BELOW, CUT_LEEWAY, CUT_MARGIN, TRANSPOSED
// import snake/game: Cell, SIZE, direction, game, has_target, is_on_board, neighbor, reverses
// import snake/policies/cheapest: RULED_OUT, cheapest_action

struct Bearings {
    head_station: u32,
    is_backward: bool,
    longest: u32,
}

var<private> bearings: Bearings;

fn onward(start: u32, end: u32) -> u32 {
    return min(end - start, end - start + AREA);
}

fn station(cell: Cell) -> u32 {
    let at = vec2<u32>(select(cell, cell.yx, TRANSPOSED));
    let width = u32(select(SIZE.x, SIZE.y, TRANSPOSED));
    let swept = at.y * (width - 1u) + select(width - at.x, at.x, (at.y & 1u) == 0u);
    return select(swept, onward(at.y, 0u), at.x == 0u);
}

fn stride_to(cell: Cell) -> u32 {
    let forward = onward(bearings.head_station, station(cell));
    return select(forward, onward(forward, 0u), bearings.is_backward);
}

fn cost_of(action: u32) -> u32 {
    let way = direction(action);
    let cell = neighbor(game.head, way);
    let stride = stride_to(cell);
    let is_allowed = is_on_board(cell) & (stride - 1u < bearings.longest) & !reverses(way);
    return select(RULED_OUT, AREA - stride, is_allowed);
}

fn choose() -> u32 {
    bearings = Bearings(station(game.head), false, 1u);
    let behind = neighbor(game.head, game.heading ^ 2u);
    let neck = select(0u, stride_to(behind), is_on_board(behind));
    bearings.is_backward = neck < select(stride_to(game.tail), onward(neck, 0u), game.length <= 2u);
    if (game.length >= 3u) & (game.length < CUT_BELOW) & has_target() {
        let room = max(stride_to(game.tail), CUT_MARGIN + 1u) - (CUT_MARGIN + 1u);
        let food = stride_to(game.food);
        bearings.longest = select(1u, max(min(food, room), 1u), food + CUT_LEEWAY > game.length);
    }
    return cheapest_action();
}
