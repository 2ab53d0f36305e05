// The built-in policies, on a board whose bodies are lifted. A set of moves has a bit for each.

// import constants: BODY, FOOD, GREEDY, LAYER_WORDS, MAX_SIDE, POLICY_SLOT, RANDOM, SEATS
// import common/bits: nth_bit
// import common/dispatch: fuel
// import common/random: draw_at
// import arena/game: SIZE, bits_at, head_of, is_alive, is_on_board, layers, neighbor, point_at
// import arena/game: turn, wraps
// import arena/turn: of_seat

// The moves that are `wanted`, or all of them if none is.
fn narrowed(moves: u32, wanted: u32) -> u32 {
    return select(moves & wanted, moves, (moves & wanted) == 0u);
}

fn safe_moves(seat: u32) -> u32 {
    var free = 0u;
    for (var way = 0u; way < 4u; way++) {
        let cell = neighbor(head_of(seat), way);
        if is_on_board(cell) {
            free |= (bits_at(cell)[BODY] ^ 1u) << way;
        }
    }
    return narrowed(15u, free);
}

fn moves_between(a: vec2<i32>, b: vec2<i32>) -> i32 {
    let apart = abs(a - b);
    let least = select(apart, min(apart, SIZE - apart), wraps);
    return least.x + least.y;
}

// The moves that come closer to the nearest food, of which the first in the board's order counts.
fn towards_food(head: vec2<i32>) -> u32 {
    var nearest = head;
    var least = i32(2u * MAX_SIDE);
    for (var word = 0u; word < LAYER_WORDS; word++) {
        for (var bits = layers(word)[FOOD]; bits != 0u; bits &= bits - 1u) {
            let food = point_at(32u * word + firstTrailingBit(bits));
            nearest = select(nearest, food, moves_between(head, food) < least);
            least = min(least, moves_between(head, food));
            fuel -= 1;
        }
    }
    var closer = 0u;
    for (var way = 0u; way < 4u; way++) {
        closer |= u32(moves_between(neighbor(head, way), nearest) < moves_between(head, nearest)) << way;
    }
    return closer;
}

// The move of every living snake. A seat with any `best` moves takes one of those.
fn choose(policies: u32, best: u32) -> u32 {
    var chosen = 0u;
    for (var seat = 0u; seat < SEATS; seat++) {
        if is_alive(seat) {
            let policy = of_seat(policies, seat);
            var moves = 15u;
            if policy != RANDOM {
                moves = safe_moves(seat);
            }
            if policy == GREEDY {
                moves = narrowed(moves, towards_food(head_of(seat)));
            }
            moves = select(moves, of_seat(best, seat), of_seat(best, seat) != 0u);
            let bits = (draw_at(turn, POLICY_SLOT + seat / 2u) >> (seat % 2u * 16u)) & 0xffffu;
            chosen |= nth_bit(moves, (bits * countOneBits(moves)) >> 16u) << (4u * seat);
        }
    }
    return chosen;
}
