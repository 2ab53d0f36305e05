// The safe move that ends nearest to the food.

// import constants: WRAPS
// import snake/game: SIZE, direction, game, has_target, neighbor, survives
// import snake/policies/cheapest: RULED_OUT, cheapest_action

fn cost_of(action: u32) -> u32 {
    let direct = abs(neighbor(game.head, direction(action)) - game.food);
    let apart = select(direct, min(direct, SIZE - direct), WRAPS);
    return select(RULED_OUT, select(0u, u32(apart.x + apart.y), has_target()), survives(action));
}

fn choose() -> u32 {
    return cheapest_action();
}
