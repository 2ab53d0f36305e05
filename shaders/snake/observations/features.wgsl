// Dangers, heading and the direction of the food.

// import common/columns: Column, put_value
// import snake/game: can_go, game, has_target

fn draw_features(out: Column) {
    for (var turn = 0u; turn < 3u; turn++) {
        put_value(out, turn, u32(!can_go((game.heading + turn + 3u) & 3u)));
    }
    put_value(out, 3u + game.heading, 1u);
    if has_target() {
        put_value(out, 7u, u32(game.food.y < game.head.y));
        put_value(out, 8u, u32(game.food.x > game.head.x));
        put_value(out, 9u, u32(game.food.y > game.head.y));
        put_value(out, 10u, u32(game.food.x < game.head.x));
    }
}
