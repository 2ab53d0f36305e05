// Many steps of every game, under the policy's `choose`.

// import constants: ACTION_COUNT, BINS, BURST, CHECKS_ACTIONS, LIMITS_HUNGER, MANUAL, MAX_TURNS
// import constants: NEXT_STEP, ROUND_FUEL, SCORE_SHIFT, STEPS, TOTAL_EPISODES, WORKGROUP
// import common/dispatch: all_params, finish, fuel, globals, lane, params, turns_taken
// import snake/game: game, has_ended
// import snake/kernels/tally: clear_tally, count_episode, report_tally, share_tally, tally
// import snake/respawn: begin_episode, can_move, must_respawn, respawn
// import snake/rules: advance_within
// import snake/streams: rekey
// import board: load_game, store_game
// import policy: choose

struct Output {
    bins: array<atomic<u32>, BINS>,
    // The numbers of each workgroup's best episode and of its worst. Then the steps or episodes that
    // each game has yet to play. Then, if the dispatch logs, four words for each episode that has
    // ended in this dispatch.
    words: array<u32>,
}

@group(0) @binding(2) var<storage, read_write> output: Output;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    lane = id.x;
    clear_tally(local);
    workgroupBarrier();
    if lane < params.games {
        load_game();
        rekey(game.episode);
        var left = params.amount;
        if params.resumes == 1u {
            left = output.words[left_at() + lane];
        } else if params.unit == TOTAL_EPISODES {
            left -= min(left, game.episode);
            left -= min(left, u32(has_ended()));
        }
        // The run has failed, so the games that have yet to start need not each wait for a loop.
        if CHECKS_ACTIONS && atomicLoad(&globals.report.out_of_turns) == 1u {
            left = 0u;
        }
        left = play(left);
        store_game();
        output.words[left_at() + lane] = left;
        if params.logs == 1u && any(tally.ends != vec4(0u)) {
            log_episode();
        }
        if left > 0u || must_respawn() {
            atomicStore(&globals.report.unfinished, 1u);
        }
        share_tally();
    }
    workgroupBarrier();
    report_tally(local);
    finish(local);
}

fn left_at() -> u32 {
    return 2u * ((params.games + WORKGROUP - 1u) / WORKGROUP);
}

// Plays until this dispatch's share is done, and returns what is left of `amount`.
//
// Lanes run in lockstep, so a respawn for one stalls all. Moving in bursts lets the lanes that need a
// respawn wait for the end of the burst, and then do it together.
fn play(amount: u32) -> u32 {
    let counts_steps = u32(params.unit == STEPS);
    let restart = params.restart;
    let logs = params.logs == 1u;
    var left = amount;
    var most = params.steps;
    var bad_action = 0u;
    loop {
        let before = tally.steps;
        let burst = min(min(BURST, most - before), select(BURST, left, left == 0u || counts_steps == 1u));
        var moves = 0u;
        if can_move() && burst > 0u {
            loop {
                let action = choose();
                if CHECKS_ACTIONS && action >= ACTION_COUNT {
                    bad_action = action;
                    most = before + moves;
                    break;
                }
                advance_within(action, select(0u, params.max_hunger, LIMITS_HUNGER));
                moves += 1u;
                continuing {
                    break if !can_move() | (moves == burst);
                }
            }
        }
        tally.steps += moves;
        left -= moves * counts_steps;
        if moves > 0u && has_ended() {
            count_episode();
            left -= 1u - counts_steps;
            // The log has room for one episode of each game.
            most = select(most, tally.steps, logs);
        }
        left = select(left, 0u, has_ended() & (restart == MANUAL));
        if has_ended() && !must_respawn() && left > 0u && tally.steps < most {
            begin_episode(game.episode + 1u);
            left -= u32(restart == NEXT_STEP);
        }
        respawn();
        fuel -= i32(BURST) + ROUND_FUEL;
        if left == 0u || tally.steps >= most || fuel <= 0 {
            break;
        }
    }
    if bad_action != 0u {
        atomicMax(&globals.report.bad_action, bad_action);
    }
    if turns_taken > MAX_TURNS {
        atomicStore(&globals.report.out_of_turns, 1u);
    }
    return left;
}

fn log_episode() {
    let at = left_at() + params.games + 4u * atomicAdd(&globals.report.logged, 1u);
    output.words[at] = (lane << SCORE_SHIFT) | game.status;
    output.words[at + 1u] = game.episode;
    output.words[at + 2u] = game.score;
    output.words[at + 3u] = game.steps;
}
