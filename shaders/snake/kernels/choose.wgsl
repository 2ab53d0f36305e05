// The policy's action in every game, or `PAUSE` for one that has ended. No game moves.

// import constants: ACTION_COUNT, CHECKS_ACTIONS, IN_PLACE, PAUSE, SAME_STEP, WORKGROUP
// import common/dispatch: all_params, finish, globals, lane, params
// import snake/game: game, has_ended
// import snake/respawn: begin_episode, respawn
// import snake/streams: rekey
// import board: load_game
// import policy: choose

@group(0) @binding(2) var<storage, read_write> actions: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    lane = id.x;
    // Once the call has failed, the other games need not each wait for a loop.
    let has_failed = CHECKS_ACTIONS && atomicLoad(&globals.report.out_of_turns) == 1u;
    if lane < params.games && !has_failed {
        load_game();
        // In registers this restart is never stored. For boards in place the host sees to it.
        if !IN_PLACE && params.restart == SAME_STEP && has_ended() {
            begin_episode(game.episode + 1u);
            respawn();
        }
        var action = PAUSE;
        if !has_ended() {
            rekey(game.episode);
            action = choose();
            if CHECKS_ACTIONS && action >= ACTION_COUNT {
                atomicMax(&globals.report.bad_action, action);
            }
        }
        actions[lane] = action;
    }
    finish(local);
}
