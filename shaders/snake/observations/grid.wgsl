// The integer grid.

// import common/columns: Column, put_value
// import snake/game: follow_tail, game, index_of, is_body, is_food
// import snake/observations/cells: food_range, put_walls

fn draw_grid(out: Column) {
    put_walls(out, 0u, 1u, 0xfffffffeu);
    let cells = food_range();
    for (var index = cells.x; index < cells.y; index++) {
        if is_food(index) && !is_body(index) {
            put_value(out, index, 0xffffffffu);
        }
    }
    let before = game;
    for (var number = 1u; number <= game.length; number++) {
        put_value(out, index_of(game.tail), number);
        follow_tail();
    }
    game = before;
}
