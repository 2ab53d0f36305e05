// Plays games on by their policies, for as long as a dispatch has time and fuel.

// import constants: TURN_FUEL, WORKGROUP
// import common/dispatch: all_params, finish, fuel, globals, lane, params
// import common/sums: add_to_sum, clear_sums, report_sums
// import flood: best_moves
// import arena/game: ending, load_game, store_game
// import arena/policy: choose
// import arena/turn: lift, play

// The turns that each game has left for later dispatches.
@group(0) @binding(2) var<storage, read_write> turns_left: array<u32>;

fn roll_out(allowed: u32) {
    load_game(params.first + lane);
    var played = 0u;
    for (; played < min(allowed, params.steps) && fuel > 0 && ending() == 0u; played++) {
        lift();
        play(choose(params.policies, best_moves(params.policies)));
        fuel -= i32(TURN_FUEL);
    }
    store_game();
    add_to_sum(0u, vec2(played, 0u));
    turns_left[lane] = select(0u, allowed - played, ending() == 0u);
    if turns_left[lane] > 0u {
        atomicStore(&globals.report.unfinished, 1u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    lane = id.x;
    clear_sums(local);
    workgroupBarrier();
    if lane < params.games {
        let allowed = select(params.turns, turns_left[lane], params.resumes == 1u);
        if allowed > 0u {
            roll_out(allowed);
        }
    }
    workgroupBarrier();
    report_sums(local);
    finish(local);
}
