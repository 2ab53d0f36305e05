// The safe moves of every seat.

// import constants: SEATS
// import common/columns: Column, put_flags
// import arena/game: is_alive
// import arena/policy: safe_moves
// import arena/turn: lift

fn draw_action_mask(out: Column) {
    lift();
    for (var seat = 0u; seat < SEATS; seat++) {
        put_flags(out, 4u * seat, select(15u, safe_moves(seat), is_alive(seat)));
    }
    lift();
}
