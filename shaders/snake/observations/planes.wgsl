// Body, head, tail, food, order and any walls: as floats with the planes last, or as bytes with
// them first.

// import constants: AREA, PLANES, VALUE_BYTES
// import snake/game: follow_tail, game, index_of, is_food
// import snake/kernels/observe: food_range, put, put_walls

const IN_BYTES = VALUE_BYTES == 1u;
const ONE = select(0x3f800000u, 255u, IN_BYTES);

fn put_in_plane(plane: u32, index: u32, value: u32) {
    put(select(index * PLANES + plane, plane * AREA + index, IN_BYTES), value);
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

fn depict() {
    put_walls(select(5u, 5u * AREA, IN_BYTES), select(PLANES, 1u, IN_BYTES), ONE);
    put_in_plane(1u, index_of(game.head), ONE);
    put_in_plane(2u, index_of(game.tail), ONE);
    let cells = food_range();
    for (var index = cells.x; index < cells.y; index++) {
        if is_food(index) {
            put_in_plane(3u, index, ONE);
        }
    }
    for (var number = 1u; number <= game.length; number++) {
        let order = select(quotient(number, game.length), 255u * number / game.length, IN_BYTES);
        put_in_plane(0u, index_of(game.tail), ONE);
        put_in_plane(4u, index_of(game.tail), order);
        follow_tail();
    }
}
