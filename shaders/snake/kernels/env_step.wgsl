// A learner's whole step: a game is loaded once, moved, stored, and written to every column that was
// asked for. By the dispatch's order it resets some games instead, or only observes them.

// import constants: ALREADY_ENDED, COLUMN_FINAL_LEVELS, COLUMN_LEVELS, FUEL, HAS_SPARES, IN_PLACE
// import constants: MOVES, ORDER_RESET, ORDER_STEP, SAME_STEP, WORKGROUP
// import generated: draw_finals, draw_observations, flush_columns
// import common/columns: STAGES, begin_columns, row
// import common/dispatch: all_params, finish, fuel, input_byte, params
// import common/table: action_at, is_refused
// import snake/game: game, has_ended
// import snake/respawn: begin_episode, respawn
// import snake/results: put_level, put_results
// import snake/step: PENDING, finish_step
// import board: load_game, store_game

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    if begin_columns(group.x, local) {
        load_game();
        if MOVES {
            let outcome = follow_order();
            store_game();
            if params.order == ORDER_STEP {
                put_results(outcome);
                put_level(COLUMN_FINAL_LEVELS);
                draw_finals();
            }
        }
        // Without spares, the host has restarted a copy of the boards that are in place.
        if (!IN_PLACE || HAS_SPARES) && is_due() {
            show_restart();
        }
        put_level(COLUMN_LEVELS);
        draw_observations();
    }
    if STAGES {
        workgroupBarrier();
        flush_columns(local);
    }
    finish(local);
}

fn is_due() -> bool {
    return has_ended() & (params.restart == SAME_STEP);
}

fn follow_order() -> u32 {
    var action = 0u;
    var outcome = ALREADY_ENDED;
    if params.order == ORDER_STEP && !is_refused(row(), 1u) {
        action = action_at(row()).x;
        outcome = PENDING;
    } else if params.order == ORDER_RESET && input_byte(row()) != 0u {
        // To the caller, a game that is due is already in its next episode.
        begin_episode(game.episode + 1u + u32(is_due()));
    }
    return finish_step(action, outcome);
}

// The game stays stored as it ended. Its next episode starts in registers, or on its spare board.
fn show_restart() {
    let episode = game.episode + 1u;
    if HAS_SPARES {
        params.stored_at += params.spare_at;
        load_game();
    }
    fuel = FUEL;
    begin_episode(episode);
    respawn();
    if HAS_SPARES {
        store_game();
    }
}
