// Finds the first action in the exchange that is out of range, before any game moves.

// import constants: ACTION_COUNT, COLUMN_ACTIONS, WORKGROUP
// import common/job: finish, job, jobs, lane
// import snake/exchange: exchange, word_of

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    job = jobs[group.z];
    lane = id.x;
    if lane < job.games {
        let at = word_of(COLUMN_ACTIONS, 8u);
        if exchange.words[at] >= ACTION_COUNT || exchange.words[at + 1u] != 0u {
            atomicMax(&exchange.refusal, ~(job.output_at + lane));
        }
    }
    finish(local);
}
