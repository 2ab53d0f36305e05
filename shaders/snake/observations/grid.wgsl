// The integer grid.

// import snake/game: follow_tail, game, index_of, is_body, is_food
// import snake/kernels/observe: food_range, put, put_walls

fn depict() {
    put_walls(0u, 1u, 0xfffffffeu);
    let cells = food_range();
    for (var index = cells.x; index < cells.y; index++) {
        if is_food(index) && !is_body(index) {
            put(index, 0xffffffffu);
        }
    }
    for (var number = 1u; number <= game.length; number++) {
        put(index_of(game.tail), number);
        follow_tail();
    }
}
