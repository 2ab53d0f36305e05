// One step of every game, by the actions in the input.

// import constants: CAN_PAUSE, PAUSE, WORKGROUP
// import common/dispatch: all_params, finish, globals, input_byte, lane, params
// import snake/respawn: must_respawn
// import snake/step: PENDING, finish_step
// import board: load_game, store_game

@group(0) @binding(2) var<storage, read_write> outcomes: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    lane = id.x;
    if lane < params.games {
        load_game();
        let action = input_byte(params.input_at + lane);
        var outcome = select(PENDING, 0u, action == PAUSE);
        if CAN_PAUSE && params.resumes == 1u {
            outcome = outcomes[lane];
        }
        outcome = finish_step(action, outcome);
        store_game();
        outcomes[lane] = outcome;
        if CAN_PAUSE && (outcome == PENDING || must_respawn()) {
            atomicStore(&globals.report.unfinished, 1u);
        }
    }
    finish(local);
}
