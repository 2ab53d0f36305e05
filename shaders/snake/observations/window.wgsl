// The square around the head, turned so that it faces up.

// import constants: WRAPS
// import common/columns: Column, put_value
// import snake/game: Cell, SIZE, game, index_of, is_body, is_food, is_walled, stride_of

fn draw_window(out: Column, side: u32) {
    let ahead = stride_of(game.heading);
    let right = stride_of(game.heading + 1u);
    for (var item = 0u; item < side * side; item++) {
        let offset = Cell(vec2(item % side, item / side)) - i32(side / 2u);
        var cell = game.head + offset.x * right - offset.y * ahead;
        if WRAPS {
            // Lifted first, since back ends disagree on the remainder of a negative number.
            cell = Cell(vec2<u32>(cell + i32(side) * SIZE) % vec2<u32>(SIZE));
        }
        var value = 2u;
        if !is_walled(cell) {
            value = select(select(0u, 0xffu, is_food(index_of(cell))), 1u, is_body(index_of(cell)));
        }
        put_value(out, item, value);
    }
}
