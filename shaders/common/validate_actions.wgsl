// Finds the first action that is out of range, before any game moves.

// import constants: ACTION_COUNT, WORKGROUP
// import common/dispatch: all_params, finish, params
// import common/table: action_at, table

// Memory of the host's, which can look at it without waiting.
@group(0) @binding(1) var<storage, read_write> alarm: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    let item = params.first + id.x;
    // An earlier step's refusal stands until the host has told of it.
    if id.x < params.games && any(action_at(item) >= vec2(ACTION_COUNT, 1u)) && atomicLoad(&table.is_noted) == 0u {
        atomicMax(&table.refusal, ~item);
        atomicStore(&alarm[0], 1u);
    }
    finish(local);
}
