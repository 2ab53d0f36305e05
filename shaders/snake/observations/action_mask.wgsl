// Which actions the snake would live through. If none, the job may ask for all of them.

// import constants: ACTION_COUNT
// import common/job: job
// import snake/game: survives
// import snake/kernels/observe: put

fn depict() {
    var mask = 0u;
    for (var action = 0u; action < ACTION_COUNT; action++) {
        mask |= u32(survives(action)) << action;
    }
    mask = select(mask, 0xfu, mask == 0u && job.opens_masks == 1u);
    for (var action = 0u; action < ACTION_COUNT; action++) {
        put(action, (mask >> action) & 1u);
    }
}
