// Moves the games whose indices start the input: from the rest of the input, or else to the output.

// import constants: SETTING_WORDS, WORKGROUP
// import common/job: finish, input, job, jobs, lane
// import arena/store: find_game, setting, store, stored

@group(0) @binding(2) var<storage, read_write> carried: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    job = jobs[group.z];
    lane = id.x;
    if lane < job.games {
        find_game(input[lane]);
        let words = setting(SETTING_WORDS);
        for (var word = 0u; word < words; word++) {
            if job.input_at == 0u {
                carried[lane * words + word] = stored(word);
            } else {
                store(word, input[job.input_at + lane * words + word]);
            }
        }
    }
    finish(local);
}
