// What the observations of a whole board have in common.

// import constants: AREA, FOODS, WALL_WORDS
// import common/columns: Column, put_value
// import snake/game: game, index_of
// import walls: wall_bits

// Sets the item `first + stride * index` for the index of each wall.
fn put_walls(out: Column, first: u32, stride: u32, value: u32) {
    for (var word = 0u; word + 1u < WALL_WORDS; word++) {
        for (var bits = wall_bits(word); bits != 0u; bits &= bits - 1u) {
            put_value(out, first + stride * (32u * word + firstTrailingBit(bits)), value);
        }
    }
}

// The cells that may hold food, as a start and an end.
fn food_range() -> vec2<u32> {
    let food = index_of(game.food);
    return select(vec2(food, min(food + 1u, AREA)), vec2(0u, AREA), FOODS > 1u);
}
