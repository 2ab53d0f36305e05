// What a step gives beside observations: the twin of `Env::put_results` in src/snake/env/tensors.rs.

// import constants: COLUMN_ENDED, COLUMN_FINAL_RETURNS, COLUMN_FINAL_SCORES, COLUMN_FINAL_STATUS
// import constants: COLUMN_FINAL_STEPS, COLUMN_OUTCOMES, COLUMN_RETURNS, COLUMN_REWARDS
// import constants: COLUMN_SCORES, COLUMN_STATUS, COLUMN_STEPS, COLUMN_TERMINATED, COLUMN_TRUNCATED
// import constants: END_REWARDS, FOOD_REWARD, HAS_TENSORS, MOVE_REWARD, SAME_STEP, TRUNCATED
// import common/columns: Column, put_value
// import common/dispatch: params
// import common/table: table
// import snake/game: game, has_ended
// import walls: level_index

fn put_results(outcome: u32) {
    put_value(COLUMN_OUTCOMES, 0u, outcome);
    if HAS_TENSORS {
        put_value(COLUMN_REWARDS, 0u, table.lookup[outcome & 15u]);
        put_value(COLUMN_TERMINATED, 0u, u32(has_ended() & (game.status != TRUNCATED)));
        put_value(COLUMN_TRUNCATED, 0u, u32(game.status == TRUNCATED));
        put_value(COLUMN_ENDED, 0u, u32(has_ended()));
        put_totals(COLUMN_FINAL_STATUS, COLUMN_FINAL_SCORES, COLUMN_FINAL_STEPS, COLUMN_FINAL_RETURNS);
        if params.restart != SAME_STEP || !has_ended() {
            put_totals(COLUMN_STATUS, COLUMN_SCORES, COLUMN_STEPS, COLUMN_RETURNS);
        }
    }
}

fn put_level(column: Column) {
    if column.bytes != 0u {
        put_value(column, 0u, bitcast<u32>(level_index()));
    }
}

fn put_totals(status: Column, scores: Column, steps: Column, returns: Column) {
    put_value(status, 0u, game.status);
    put_value(scores, 0u, game.score);
    put_value(steps, 0u, game.steps);
    let play = rounded(reward(FOOD_REWARD) * f32(game.score)) + rounded(reward(MOVE_REWARD) * f32(game.steps));
    put_value(returns, 0u, bitcast<u32>(rounded(play) + reward(END_REWARDS + game.status)));
}

fn reward(entry: u32) -> f32 {
    return bitcast<f32>(table.lookup[entry]);
}

// A compiler cannot see through this, and so cannot fuse or reorder what a CPU rounds in turn.
fn rounded(value: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(value) ^ (params.two - 2u));
}
