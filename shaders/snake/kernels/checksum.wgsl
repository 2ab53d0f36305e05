// The twin of `Game::hash`, summed.

// import constants: AREA, FOODS, GOLDEN, WALL_WORDS, WORKGROUP
// import common/dispatch: all_params, finish, lane, params
// import common/random: add_wide, stir
// import common/sums: add_to_sum, clear_sums, report_sums
// import snake/game: follow_tail, game, index_of, is_food
// import board: load_game
// import walls: wall_bits

var<private> hash: vec2<u32>;

fn absorb(word: u32) {
    hash.y += stir(hash.x ^ word);
    hash.x += stir(hash.y);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    lane = id.x;
    clear_sums(local);
    workgroupBarrier();
    if lane < params.games {
        load_game();
        hash = add_wide(params.number, vec2(lane, 0u)) ^ vec2(0u, GOLDEN);
        absorb(game.episode);
        absorb(game.steps);
        absorb(game.hunger);
        absorb(game.score);
        absorb(game.length);
        absorb(game.status | (game.heading << 3u) | (game.owes_growth << 5u));
        absorb(index_of(game.food));
        for (var number = 1u; number <= game.length; number++) {
            absorb(index_of(game.tail));
            follow_tail();
        }
        for (var index = 0u; FOODS > 1u && index < AREA; index++) {
            if is_food(index) {
                absorb(index);
            }
        }
        for (var word = 0u; word + 1u < WALL_WORDS; word++) {
            for (var bits = wall_bits(word); bits != 0u; bits &= bits - 1u) {
                absorb(32u * word + firstTrailingBit(bits));
            }
        }
        add_to_sum(0u, hash);
    }
    workgroupBarrier();
    report_sums(local);
    finish(local);
}
