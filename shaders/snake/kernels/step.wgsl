// One step of every game, by the actions in the input.

// import constants: ALREADY_ENDED, CAN_PAUSE, MANUAL, NEXT_STEP, PAUSE, RESTARTED, WORKGROUP
// import common/job: Report, finish, input_byte, job, jobs, lane, spend
// import snake/chores: begin_episode, can_move, do_chores, has_chores
// import snake/game: game, has_ended
// import snake/rules: advance, outcome_of
// import board: load_game, store_game

struct Output {
    report: Report,
    outcomes: array<u32>,
}

@group(0) @binding(2) var<storage, read_write> output: Output;

// The outcome of a game whose restart has outlasted the dispatch, so that it has yet to move.
const PENDING = 0xffffffffu;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    job = jobs[group.z];
    lane = id.x;
    if lane < job.games {
        load_game();
        let action = input_byte();
        var outcome = select(PENDING, 0u, action == PAUSE);
        if CAN_PAUSE && job.resumes == 1u {
            outcome = output.outcomes[lane];
        }
        // A game goes round twice only to restart and then move.
        loop {
            if outcome == PENDING {
                outcome = try_step(action);
            }
            do_chores();
            if outcome != PENDING || !spend() {
                break;
            }
        }
        store_game();
        output.outcomes[lane] = outcome;
        if CAN_PAUSE && (outcome == PENDING || has_chores()) {
            atomicStore(&output.report.unfinished, 1u);
        }
    }
    finish(local);
}

fn try_step(action: u32) -> u32 {
    var outcome = PENDING;
    if can_move() {
        outcome = advance(action);
    } else if has_ended() {
        if job.restart == MANUAL {
            outcome = outcome_of(ALREADY_ENDED);
        } else {
            begin_episode(game.episode + 1u);
            outcome = select(PENDING, RESTARTED, job.restart == NEXT_STEP);
        }
    }
    return outcome;
}
