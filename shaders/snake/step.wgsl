// One step of a game that may have ended: the twin of `Snake::step`.

// import constants: ALREADY_ENDED, MANUAL, NEXT_STEP, RESTARTED
// import common/dispatch: params, spend
// import snake/game: game, has_ended
// import snake/respawn: begin_episode, can_move, respawn
// import snake/rules: advance, outcome_of

// The outcome of a game that has yet to move, as when its restart has outlasted a dispatch.
const PENDING = 0xffffffffu;

// Carries a step as far as the fuel lasts, and returns its outcome.
fn finish_step(action: u32, so_far: u32) -> u32 {
    var outcome = so_far;
    // A game goes round twice only to restart and then move.
    loop {
        if outcome == PENDING {
            outcome = try_step(action);
        }
        respawn();
        if outcome != PENDING || !spend() {
            break;
        }
    }
    return outcome;
}

fn try_step(action: u32) -> u32 {
    var outcome = PENDING;
    if can_move() {
        outcome = advance(action);
    } else if has_ended() {
        if params.restart == MANUAL {
            outcome = outcome_of(ALREADY_ENDED);
        } else {
            begin_episode(game.episode + 1u);
            outcome = select(PENDING, RESTARTED, params.restart == NEXT_STEP);
        }
    }
    return outcome;
}
