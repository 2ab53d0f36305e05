// A step's turn, and whether the dispatch then asks for a restart.

// import constants: NEXT_STEP, SAME_STEP, SEATS
// import common/dispatch: params
// import arena/game: ending
// import arena/turn: lift, outcomes, play

// Leaves each seat's outcome in `outcomes`, which must hold zeros.
fn take_turn(moves: u32) -> bool {
    let was_over = ending() != 0u;
    if !was_over {
        lift();
        play(moves);
    }
    let is_due = was_over && params.restart == NEXT_STEP;
    let end = select(ending(), 0u, is_due);
    for (var seat = 0u; seat < SEATS; seat++) {
        outcomes[seat] |= end;
    }
    return is_due || (end != 0u && params.restart == SAME_STEP);
}
