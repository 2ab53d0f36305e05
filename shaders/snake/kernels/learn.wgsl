// One step by the actions in the exchange, which gets the rewards, the flags and the episodes'
// totals. The twin of src/env/ledger.rs.

// import constants: ALIVE, COLUMN_ACTIONS, COLUMN_FINAL_RETURNS, COLUMN_FINAL_SCORES
// import constants: COLUMN_FINAL_STATUS, COLUMN_FINAL_STEPS, COLUMN_RETURNS, COLUMN_REWARDS
// import constants: COLUMN_SCORES, COLUMN_STATUS, COLUMN_STEPS, COLUMN_TERMINATED, COLUMN_TRUNCATED
// import constants: SAME_STEP, TRUNCATED, WORKGROUP
// import common/double: Double, add_double, multiply_double
// import common/job: finish, job, jobs, lane
// import snake/exchange: exchange, word_of
// import snake/game: game, has_ended
// import snake/step: PENDING, finish_step
// import board: load_game, store_game

// Four games share a word of each column of bytes, so their statuses meet here.
var<workgroup> statuses: array<u32, WORKGROUP>;
var<workgroup> is_refused: u32;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    job = jobs[group.z];
    lane = id.x;
    if local == 0u {
        is_refused = atomicLoad(&exchange.refusal);
    }
    workgroupBarrier();
    let moves = lane < job.games && is_refused == 0u;
    if moves {
        load_game();
        let outcome = finish_step(exchange.words[word_of(COLUMN_ACTIONS, 8u)], PENDING);
        store_game();
        put_double(COLUMN_REWARDS, exchange.step_rewards[outcome & 15u]);
        put_totals();
    }
    statuses[local] = game.status;
    workgroupBarrier();
    if moves && local % 4u == 0u {
        put_flags(vec4(statuses[local], statuses[local + 1u], statuses[local + 2u], statuses[local + 3u]));
    }
    finish(local);
}

fn put_double(column: u32, value: Double) {
    exchange.words[word_of(column, 8u)] = value.x;
    exchange.words[word_of(column, 8u) + 1u] = value.y;
}

fn put_totals() {
    let play = add_double(multiply_double(exchange.food, game.score), multiply_double(exchange.step, game.steps));
    let total = add_double(play, exchange.end_rewards[game.status]);
    let kept = u32(job.restart != SAME_STEP || !has_ended());
    exchange.words[word_of(COLUMN_SCORES, 4u)] = kept * game.score;
    exchange.words[word_of(COLUMN_STEPS, 4u)] = kept * game.steps;
    put_double(COLUMN_RETURNS, kept * total);
    if job.restart == SAME_STEP {
        exchange.words[word_of(COLUMN_FINAL_SCORES, 4u)] = game.score;
        exchange.words[word_of(COLUMN_FINAL_STEPS, 4u)] = game.steps;
        put_double(COLUMN_FINAL_RETURNS, total);
    }
}

fn put_bytes(column: u32, bytes: vec4<u32>) {
    exchange.words[word_of(column, 1u)] = bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
}

fn put_flags(status: vec4<u32>) {
    let truncated = status == vec4(TRUNCATED);
    put_bytes(COLUMN_TRUNCATED, vec4<u32>(truncated));
    put_bytes(COLUMN_TERMINATED, vec4<u32>((status != vec4(ALIVE)) & !truncated));
    put_bytes(select(COLUMN_STATUS, COLUMN_FINAL_STATUS, job.restart == SAME_STEP), status);
    if job.restart == SAME_STEP {
        put_bytes(COLUMN_STATUS, vec4(ALIVE));
    }
}
