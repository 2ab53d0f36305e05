// A turn. Moves and policies come as four bits for each seat.

// import constants: ANY_CAUSE, ATE, BODY, BY, CAUSE, CHANCE_SLOT, FOOD, FOOD_SLOT, FULL_HEALTH
// import constants: HAZARD, HEADING, HEALTH, LAYER_WORDS, LENGTH, LINK_HIGH, LINK_LOW, MAX_SIDE
// import constants: NO_MOVE, OUT_OF_HEALTH, PLAYED, SEATS, SETTING_CONSTRICTOR
// import constants: SETTING_FOOD_SPAWN_CHANCE, SETTING_HAZARD_DAMAGE, SETTING_MINIMUM_FOOD
// import constants: SETTING_SHRINK_EVERY, SHRINK_SLOT, SNAIL, STACK, UP, WALL_COLLISION
// import common/random: below, draw_at
// import arena/collisions: collision, erase
// import arena/food: add_food
// import arena/game: bits_at, ends, ends_at, entries_at, flip, follow, head_of, is_alive
// import arena/game: is_on_board, layers, length_of, lost, neighbor, only, put, set_layers, tail_of
// import arena/game: turn, unpacked, vitals
// import arena/store: setting
// import arena/trails: fade, leave_trail, trail_of

var<private> outcomes: array<u32, SEATS>;

fn of_seat(all_seats: u32, seat: u32) -> u32 {
    return (all_seats >> (4u * seat)) & 15u;
}

// Makes the bodies as they will be whatever the moves: each head's cell joins, and each tail's
// leaves unless segments are stacked on it. A second call undoes that.
fn lift() {
    for (var seat = 0u; seat < SEATS; seat++) {
        if is_alive(seat) {
            flip(head_of(seat), only(BODY));
            flip(tail_of(seat), only(BODY) * u32(unpacked(ends[seat], STACK) == 0u));
        }
    }
}

// Moves, starves, harms and feeds a snake, and gives its outcome so far.
fn advance(seat: u32, given: u32) -> u32 {
    let way = select(given, unpacked(ends[seat], HEADING), given == NO_MOVE);
    let stack = unpacked(ends[seat], STACK);
    flip(head_of(seat), only(LINK_LOW) * (way & 1u) + only(LINK_HIGH) * (way >> 1u));
    let head = neighbor(head_of(seat), way);
    var tail = tail_of(seat);
    if stack == 0u {
        let next = follow(tail);
        flip(tail, bits_at(tail) & (only(LINK_LOW) | only(LINK_HIGH)));
        tail = next;
    }
    var health = i32(unpacked(vitals[seat], HEALTH)) - 1;
    var ate = 0u;
    var entries = 0u;
    if is_on_board(head) {
        ate = bits_at(head)[FOOD];
        entries = entries_at(head);
        let damage = i32(entries) * bitcast<i32>(setting(SETTING_HAZARD_DAMAGE));
        health = select(clamp(health - damage, 0, i32(FULL_HEALTH)), i32(FULL_HEALTH), ate == 1u);
    }
    // A snake of one segment has no neck to show its heading.
    let heading = select(way, UP, length_of(seat) == 1u);
    ends[seat] = ends_at(head, tail) | put(heading, HEADING) | put(max(stack, 1u) - 1u + ate, STACK);
    vitals[seat] = put(u32(health), HEALTH) | put(length_of(seat) + ate, LENGTH);
    let exhaustion = select(OUT_OF_HEALTH, HAZARD, entries > 0u);
    return PLAYED | (ate * ATE) | select(select(WALL_COLLISION, 0u, is_on_board(head)), exhaustion, health == 0);
}

// Takes away the food that was eaten, judges the `standing` snakes, and removes all that are out.
fn settle(standing: u32) {
    var culprits = 0u;
    for (var seat = 0u; seat < SEATS; seat++) {
        if ((standing >> seat) & 1u) == 1u {
            if (outcomes[seat] & ATE) != 0u {
                flip(head_of(seat), bits_at(head_of(seat)) & only(FOOD));
            }
            let met = collision(seat, standing);
            outcomes[seat] |= met.x;
            culprits |= met.y << (4u * seat);
        }
    }
    for (var seat = 0u; seat < SEATS; seat++) {
        if (outcomes[seat] & ANY_CAUSE) != 0u {
            erase(seat);
            ends[seat] = turn + 1u;
            vitals[seat] = put(outcomes[seat], CAUSE) | put(of_seat(culprits, seat), BY) | put(length_of(seat), LENGTH);
        }
    }
}

fn constrict() {
    for (var word = 0u; word < LAYER_WORDS; word++) {
        set_layers(word, layers(word) * (vec4(1u) - only(FOOD)));
    }
    for (var seat = 0u; seat < SEATS; seat++) {
        if is_alive(seat) {
            let growth = u32(unpacked(ends[seat], STACK) == 0u);
            ends[seat] += put(growth, STACK);
            vitals[seat] = put(FULL_HEALTH, HEALTH) | put(length_of(seat) + growth, LENGTH);
        }
    }
}

fn spawn_food() {
    var count = 0u;
    for (var word = 0u; word < LAYER_WORDS; word++) {
        count += countOneBits(layers(word)[FOOD]);
    }
    let lacking = max(setting(SETTING_MINIMUM_FOOD), count) - count;
    let is_lucky = below(draw_at(turn, CHANCE_SLOT), 100u) + 1u < setting(SETTING_FOOD_SPAWN_CHANCE);
    if lacking > 0u || is_lucky {
        add_food(FOOD_SLOT, max(lacking, 1u));
    }
}

fn shrink() {
    let every = setting(SETTING_SHRINK_EVERY);
    if every != 0u && (turn + 1u) % every == 0u {
        let shift = 8u * below(draw_at(turn, SHRINK_SLOT), 4u);
        lost += u32(((lost >> shift) & 0xffu) < MAX_SIDE) << shift;
    }
}

// The rest of a turn, once the bodies are lifted.
fn play(moves: u32) {
    var standing = 0u;
    for (var seat = 0u; seat < SEATS; seat++) {
        outcomes[seat] = 0u;
        if is_alive(seat) {
            let trail = select(0u, trail_of(seat), SNAIL);
            outcomes[seat] = trail | advance(seat, of_seat(moves, seat));
            standing |= u32((outcomes[seat] & ANY_CAUSE) == 0u) << seat;
        }
    }
    settle(standing);
    if setting(SETTING_CONSTRICTOR) == 1u {
        constrict();
    } else {
        spawn_food();
    }
    shrink();
    if SNAIL {
        fade();
        for (var seat = 0u; seat < SEATS; seat++) {
            outcomes[seat] = leave_trail(outcomes[seat]);
        }
    }
    turn++;
}
