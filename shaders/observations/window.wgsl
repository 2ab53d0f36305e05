// The square around the head, turned so that it faces up.

fn depict() {
    let ahead = stride_of(game.heading);
    let right = stride_of(game.heading + 1u);
    for (var place = 0u; place < VALUES; place++) {
        let offset = Cell(vec2(place % WINDOW, place / WINDOW)) - i32(WINDOW / 2u);
        var cell = game.head + offset.x * right - offset.y * ahead;
        if WRAPS {
            // Lifted first, since back ends disagree on the remainder of a negative number.
            cell = Cell(vec2<u32>(cell + i32(WINDOW) * SIZE) % vec2<u32>(SIZE));
        }
        var value = 2u;
        if is_on_board(cell) {
            value = select(select(0u, 0xffu, is_food(index_of(cell))), 1u, is_body(index_of(cell)));
        }
        put(place, value);
    }
}
