// A learner's whole step: a game is loaded once, played, stored, and written to every column that was
// asked for. By the dispatch's order it resets some games instead, or only observes them.

// import constants: COLUMN_ALIVE, COLUMN_CAUSE, COLUMN_GAME_OVER, COLUMN_OUTCOMES, COLUMN_REWARDS
// import constants: COLUMN_TERMINATED, COLUMN_TRUNCATED, COLUMN_WON, MOVES, ORDER_RESET, ORDER_STEP
// import constants: OUTCOMES, SEATS, WORKGROUP
// import generated: draw_finals, draw_observations, flush_columns
// import common/columns: STAGES, begin_columns, put_value, row
// import common/dispatch: all_params, finish, input_byte, lane, params
// import common/table: action_at, is_refused, table
// import arena/game: ending, episode, is_alive, load_game, store_game
// import arena/start: start
// import arena/step: take_turn
// import arena/turn: outcomes

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    if begin_columns(group.x, local) {
        load_game(params.first + lane);
        if MOVES {
            follow_order();
        }
        draw_observations();
    }
    if STAGES {
        workgroupBarrier();
        flush_columns(local);
    }
    finish(local);
}

fn follow_order() {
    var restarts = params.order == ORDER_RESET && input_byte(row()) != 0u;
    if params.order == ORDER_STEP {
        if !is_refused(row() * SEATS, SEATS) {
            restarts = take_turn(moves());
        }
        put_results();
        draw_finals();
    }
    if restarts {
        start(episode + 1u);
    }
    store_game();
    let goes_on = ending() == 0u;
    for (var seat = 0u; seat < SEATS; seat++) {
        put_value(COLUMN_ALIVE, seat, u32(goes_on && is_alive(seat)));
    }
}

fn moves() -> u32 {
    var all_seats = 0u;
    for (var seat = 0u; seat < SEATS; seat++) {
        all_seats |= action_at(row() * SEATS + seat).x << (4u * seat);
    }
    return all_seats;
}

// The host has listed what each outcome means: `lookup` in src/arena/tensors.rs.
fn put_results() {
    for (var seat = 0u; seat < SEATS; seat++) {
        let facts = table.lookup[OUTCOMES + outcomes[seat]];
        put_value(COLUMN_OUTCOMES, seat, outcomes[seat]);
        put_value(COLUMN_REWARDS, seat, table.lookup[outcomes[seat]]);
        put_value(COLUMN_TERMINATED, seat, facts & 1u);
        put_value(COLUMN_TRUNCATED, seat, (facts >> 1u) & 1u);
        put_value(COLUMN_WON, seat, (facts >> 2u) & 1u);
        put_value(COLUMN_CAUSE, seat, facts >> 4u);
    }
    put_value(COLUMN_GAME_OVER, 0u, (table.lookup[OUTCOMES + outcomes[0]] >> 3u) & 1u);
}
