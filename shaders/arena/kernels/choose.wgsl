// The moves of the policies in the input.

// import constants: SEATS, WORKGROUP
// import common/dispatch: all_params, finish, input, lane, params
// import flood: best_moves
// import arena/game: ending, load_game
// import arena/policy: choose
// import arena/rows: add_to_row, store_row
// import arena/turn: lift, of_seat

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    lane = id.x;
    if lane < params.games {
        load_game(lane);
        lift();
        let moves = select(0u, choose(input[0], best_moves(input[0])), ending() == 0u);
        lift();
        for (var seat = 0u; seat < SEATS; seat++) {
            add_to_row(seat, of_seat(moves, seat));
        }
        store_row();
    }
    finish(local);
}
