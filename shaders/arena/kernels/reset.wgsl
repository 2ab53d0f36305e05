// Starts games again: from the dispatch's stream, all of them, or those marked in the input.

// import constants: FROM_STREAMS, MARKED, WORKGROUP
// import common/dispatch: all_params, finish, input_byte, lane, params
// import common/random: add_wide
// import arena/game: episode, load_game, store_game, stream
// import arena/start: start

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    lane = id.x;
    if lane < params.games && (params.reset != MARKED || input_byte(lane) == 1u) {
        load_game(lane);
        stream = select(stream, add_wide(params.stream, vec2(lane, 0u)), params.reset == FROM_STREAMS);
        start(select(episode + 1u, 0u, params.reset == FROM_STREAMS));
        store_game();
    }
    finish(local);
}
