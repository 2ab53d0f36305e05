// One step of every game, by the moves in the input.

// import constants: SEATS, WORKGROUP
// import common/dispatch: all_params, finish, input, lane, params
// import arena/game: episode, load_game, store_game
// import arena/rows: add_to_row, store_row
// import arena/start: start
// import arena/step: take_turn
// import arena/turn: outcomes

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    lane = id.x;
    if lane < params.games {
        var moves = 0u;
        for (var seat = 0u; seat < SEATS; seat++) {
            let at = lane * SEATS + seat;
            moves |= ((input[at >> 2u] >> ((at & 3u) * 8u)) & 15u) << (4u * seat);
        }
        load_game(lane);
        if take_turn(moves) {
            start(episode + 1u);
        }
        store_game();
        for (var seat = 0u; seat < SEATS; seat++) {
            add_to_row(seat, outcomes[seat]);
        }
        store_row();
    }
    finish(local);
}
