// Finds the first action in the exchange that is out of range, before any game moves.

// import constants: NO_MOVE, SEATS, WORKGROUP
// import common/job: finish, job, jobs, lane
// import arena/exchange: action_of, exchange, item_of

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    job = jobs[group.z];
    lane = id.x;
    if lane < job.games {
        for (var seat = 0u; seat < SEATS; seat++) {
            if any(action_of(seat) > vec2(NO_MOVE, 0u)) {
                atomicMax(&exchange.refusal, ~item_of(seat));
            }
        }
    }
    finish(local);
}
