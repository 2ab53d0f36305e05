// Which actions the snake would live through.

// import constants: ACTION_COUNT
// import snake/game: survives
// import snake/kernels/observe: put

fn depict() {
    for (var action = 0u; action < ACTION_COUNT; action++) {
        put(action, u32(survives(action)));
    }
}
