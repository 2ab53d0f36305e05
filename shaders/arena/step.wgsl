// A step: a turn, with the restart that the job asks for.

// import constants: NEXT_STEP, SAME_STEP, SEATS
// import common/job: job
// import arena/game: ending, episode, store_game
// import arena/start: start
// import arena/turn: lift, outcomes, play

// Leaves each seat's outcome in `outcomes`, which must hold zeros.
fn take_step(moves: u32) {
    let was_over = ending() != 0u;
    if !was_over {
        lift();
        play(moves);
    }
    let is_due = was_over && job.restart == NEXT_STEP;
    let end = select(ending(), 0u, is_due);
    for (var seat = 0u; seat < SEATS; seat++) {
        outcomes[seat] |= end;
    }
    if is_due || (end != 0u && job.restart == SAME_STEP) {
        start(episode + 1u);
    }
    store_game();
}
