// The head, the tail, the food, the heading and the length.

// import common/columns: Column, put_value
// import snake/game: Cell, game, has_target

fn put_cell(out: Column, item: u32, cell: Cell) {
    put_value(out, item, u32(cell.y));
    put_value(out, item + 1u, u32(cell.x));
}

fn draw_positions(out: Column) {
    put_cell(out, 0u, game.head);
    put_cell(out, 2u, game.tail);
    put_cell(out, 4u, select(Cell(-1), game.food, has_target()));
    put_value(out, 6u, game.heading);
    put_value(out, 7u, game.length);
}
