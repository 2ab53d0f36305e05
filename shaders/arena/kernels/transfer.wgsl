// Moves the games whose indices start the input: from the rest of the input, or else to the output.

// import constants: SETTING_WORDS, WORKGROUP
// import common/dispatch: all_params, finish, input, lane, params
// import arena/store: find_game, setting, store, stored

@group(0) @binding(2) var<storage, read_write> downloads: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    lane = id.x;
    if lane < params.games {
        find_game(input[lane]);
        let words = setting(SETTING_WORDS);
        for (var word = 0u; word < words; word++) {
            if params.uploads_at == 0u {
                downloads[lane * words + word] = stored(word);
            } else {
                store(word, input[params.uploads_at + lane * words + word]);
            }
        }
    }
    finish(local);
}
