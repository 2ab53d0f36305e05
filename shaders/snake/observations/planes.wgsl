// Body, head, tail, food, order and any walls: as floats with the planes last, or as bytes with
// them first.

// import constants: AREA, PLANES
// import common/columns: Column, put_value
// import snake/game: follow_tail, game, index_of, is_food
// import snake/observations/cells: food_range, put_walls

fn put_in_plane(out: Column, plane: u32, index: u32, value: u32) {
    put_value(out, select(index * PLANES + plane, plane * AREA + index, out.value_bytes == 1u), value);
}

// The bits of the float nearest to part / whole, for 0 < part <= whole < 2^15. A GPU's own division
// may be off in the last digit.
fn quotient(part: u32, whole: u32) -> u32 {
    var shift = firstLeadingBit(whole) - firstLeadingBit(part);
    shift += u32((part << (shift & 31u)) < whole);
    let scaled = part << ((shift + 12u) & 31u);
    let digits = ((scaled / whole) << 12u) | (((scaled % whole) << 12u) / whole);
    // The leading digit adds the last 1 to the exponent.
    return ((126u - shift) << 23u) + ((digits + 1u) >> 1u);
}

fn draw_planes(out: Column) {
    let in_bytes = out.value_bytes == 1u;
    let one = select(0x3f800000u, 255u, in_bytes);
    put_walls(out, select(5u, 5u * AREA, in_bytes), select(PLANES, 1u, in_bytes), one);
    put_in_plane(out, 1u, index_of(game.head), one);
    put_in_plane(out, 2u, index_of(game.tail), one);
    let cells = food_range();
    for (var index = cells.x; index < cells.y; index++) {
        if is_food(index) {
            put_in_plane(out, 3u, index, one);
        }
    }
    let before = game;
    for (var number = 1u; number <= game.length; number++) {
        let order = select(quotient(number, game.length), 255u * number / game.length, in_bytes);
        put_in_plane(out, 0u, index_of(game.tail), one);
        put_in_plane(out, 4u, index_of(game.tail), order);
        follow_tail();
    }
    game = before;
}
