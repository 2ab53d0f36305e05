// Who has met whom: the twin of src/arena/cpu/events.rs. A set of seats has a bit for each.

// import constants: BODY, FOOD, HEAD_COLLISION, SEATS, SNAKE_COLLISION, SNAKE_SELF_COLLISION
// import common/dispatch: fuel
// import arena/game: bits_at, flip, follow, head_of, length_of, links_of, only, tail_of

fn covers(seat: u32, wanted: vec2<i32>) -> bool {
    var cell = tail_of(seat);
    var left = links_of(seat);
    for (; left > 0u && any(cell != wanted); left--) {
        cell = follow(cell);
        fuel -= 1;
    }
    return left > 0u;
}

fn erase(seat: u32) {
    var cell = tail_of(seat);
    for (var left = links_of(seat); left > 0u; left--) {
        let next = follow(cell);
        flip(cell, bits_at(cell) & ~only(FOOD));
        cell = next;
        fuel -= 1;
    }
}

// Of equally long snakes, the one in the lowest seat.
fn longest(seats: u32) -> u32 {
    var best = 0u;
    for (var seat = 0u; seat < SEATS; seat++) {
        best = max(best, ((seats >> seat) & 1u) * (length_of(seat) * 8u + 7u - seat));
    }
    return 7u - (best & 7u);
}

// The cause and the credit for what a head has met among the `standing` snakes, or zeros.
fn collision(seat: u32, standing: u32) -> vec2<u32> {
    let head = head_of(seat);
    let is_on_body = bits_at(head)[BODY] == 1u;
    var heads = 0u;
    var bodies = 0u;
    for (var other = 0u; other < SEATS; other++) {
        if ((standing >> other) & 1u) == 1u {
            let meets = all(head_of(other) == head);
            // A snake of one segment that has just eaten has its body under its head.
            let is_curled = links_of(other) == 0u && length_of(other) > 1u;
            heads |= u32(meets && other != seat && length_of(other) >= length_of(seat)) << other;
            bodies |= u32((meets && is_curled) || (is_on_body && covers(other, head))) << other;
        }
    }
    if ((bodies >> seat) & 1u) == 1u {
        return vec2(SNAKE_SELF_COLLISION, seat);
    }
    if (bodies | heads) == 0u {
        return vec2(0u);
    }
    return vec2(select(HEAD_COLLISION, SNAKE_COLLISION, bodies != 0u), longest(select(heads, bodies, bodies != 0u)));
}
