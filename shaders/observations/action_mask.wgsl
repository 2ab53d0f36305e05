// Which actions the snake would live through.

fn depict() {
    for (var action = 0u; action < ACTION_COUNT; action++) {
        put(action, u32(survives(action)));
    }
}
