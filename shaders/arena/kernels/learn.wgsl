// A learner's step, from and to the exchange. With a job of no steps it only tells who plays next.

// import constants: COLUMN_ALIVE, COLUMN_OUTCOMES, COLUMN_REWARDS, COLUMN_TERMINATED
// import constants: COLUMN_TRUNCATED, SEATS, WORKGROUP
// import common/job: finish, job, jobs, lane
// import arena/exchange: action_of, exchange, item_of, set_byte
// import arena/game: ending, is_alive, load_game
// import arena/step: take_step
// import arena/turn: outcomes

fn step_and_tell() {
    var moves = 0u;
    for (var seat = 0u; seat < SEATS; seat++) {
        moves |= action_of(seat).x << (4u * seat);
    }
    take_step(moves);
    for (var seat = 0u; seat < SEATS; seat++) {
        let outcome = outcomes[seat];
        atomicStore(&exchange.words[exchange.starts[COLUMN_REWARDS] + item_of(seat)], exchange.rewards[outcome]);
        set_byte(COLUMN_TERMINATED, seat, exchange.flags[outcome] & 1u);
        set_byte(COLUMN_TRUNCATED, seat, exchange.flags[outcome] >> 1u);
        set_byte(COLUMN_OUTCOMES, seat, outcome);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    job = jobs[group.z];
    lane = id.x;
    if lane < job.games {
        load_game(lane);
        if job.steps > 0u && atomicLoad(&exchange.refusal) == 0u {
            step_and_tell();
        }
        let goes_on = ending() == 0u;
        for (var seat = 0u; seat < SEATS; seat++) {
            set_byte(COLUMN_ALIVE, seat, u32(goes_on && is_alive(seat)));
        }
    }
    finish(local);
}
