// Which actions the snake would live through. If none, tensors allow them all.

// import constants: ACTION_COUNT, HAS_TENSORS
// import common/columns: Column, put_flags, put_value
// import snake/game: survives

fn draw_action_mask(out: Column) {
    var mask = 0u;
    for (var action = 0u; action < ACTION_COUNT; action++) {
        mask |= u32(survives(action)) << action;
    }
    mask = select(mask, 0xfu, mask == 0u && HAS_TENSORS);
    if ACTION_COUNT == 4u {
        put_flags(out, 0u, mask);
        return;
    }
    for (var action = 0u; action < ACTION_COUNT; action++) {
        put_value(out, action, (mask >> action) & 1u);
    }
}
