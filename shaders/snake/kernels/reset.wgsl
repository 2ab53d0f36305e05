// Starts episodes: by the dispatch's one order, or by an order for each game in the input.

// import constants: FIRST_EPISODE, FROM_INPUT, IF_DUE, KEEP, NEXT_EPISODE, SAME_STEP, WORKGROUP
// import common/dispatch: all_params, finish, globals, input_byte, lane, params
// import snake/game: game, has_ended
// import snake/respawn: begin_episode, must_respawn, respawn
// import board: load_game, store_game

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    lane = id.x;
    if lane < params.games {
        load_game();
        var order = params.reset;
        if order == FROM_INPUT {
            order = input_byte(lane);
        }
        // To the caller, a game with a same-step restart is already in its next episode.
        let is_due = has_ended() & (params.restart == SAME_STEP);
        if params.resumes == 0u && order != KEEP && (order != IF_DUE || is_due) {
            let episode = game.episode + u32(is_due) + u32(order == NEXT_EPISODE);
            begin_episode(select(episode, 0u, order == FIRST_EPISODE));
        }
        respawn();
        store_game();
        if must_respawn() {
            atomicStore(&globals.report.unfinished, 1u);
        }
    }
    finish(local);
}
