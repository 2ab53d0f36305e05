// Dangers, heading and the direction of the food.

// import snake/game: can_go, game, has_target
// import snake/kernels/observe: put

fn depict() {
    for (var turn = 0u; turn < 3u; turn++) {
        put(turn, u32(!can_go((game.heading + turn + 3u) & 3u)));
    }
    put(3u + game.heading, 1u);
    if has_target() {
        put(7u, u32(game.food.y < game.head.y));
        put(8u, u32(game.food.x > game.head.x));
        put(9u, u32(game.food.y > game.head.y));
        put(10u, u32(game.food.x < game.head.x));
    }
}
