// The head, the tail, the food, the heading and the length.

// import snake/game: Cell, game, has_target
// import snake/kernels/observe: put

fn put_cell(item: u32, cell: Cell) {
    put(item, u32(cell.y));
    put(item + 1u, u32(cell.x));
}

fn depict() {
    put_cell(0u, game.head);
    put_cell(2u, game.tail);
    put_cell(4u, select(Cell(-1), game.food, has_target()));
    put(6u, game.heading);
    put(7u, game.length);
}
