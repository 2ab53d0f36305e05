// Starts games again: from the job's stream, all of them, or those marked in the input.

// import constants: FROM_STREAMS, MARKED, WORKGROUP
// import common/job: finish, input_byte, job, jobs, lane
// import common/random: add_wide
// import arena/game: episode, load_game, store_game, stream
// import arena/start: start

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    job = jobs[group.z];
    lane = id.x;
    if lane < job.games && (job.reset != MARKED || input_byte() == 1u) {
        load_game(lane);
        stream = select(stream, add_wide(job.stream, vec2(lane, 0u)), job.reset == FROM_STREAMS);
        start(select(episode + 1u, 0u, job.reset == FROM_STREAMS));
        store_game();
    }
    finish(local);
}
