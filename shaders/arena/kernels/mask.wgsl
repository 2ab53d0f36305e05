// The action masks: a word for each seat.

// import constants: SEATS, WORKGROUP
// import common/job: finish, job, jobs, lane
// import arena/game: is_alive, load_game
// import arena/policy: safe_moves
// import arena/turn: lift

@group(0) @binding(2) var<storage, read_write> masks: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    job = jobs[group.z];
    lane = id.x;
    if lane < job.games {
        load_game(job.first + lane);
        lift();
        for (var seat = 0u; seat < SEATS; seat++) {
            let moves = select(15u, safe_moves(seat), is_alive(seat));
            masks[job.output_at + lane * SEATS + seat] = (moves * 0x204081u) & 0x1010101u;
        }
        lift();
    }
    finish(local);
}
