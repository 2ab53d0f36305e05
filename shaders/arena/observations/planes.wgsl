// The planes of every seat, over the whole board or over a window. A board is mostly empty, so only
// what is on it is visited.

// import constants: FOOD, HAZARDS_AT, HEALTH, HEIGHT, LAYER_WORDS, PLANES, PLANE_BOARD, PLANE_FOOD
// import constants: PLANE_HAZARDS, PLANE_LONG_HEADS, PLANE_OTHER_BODIES, PLANE_OWN_BODY
// import constants: PLANE_OWN_HEAD, PLANE_SHORT_HEADS, SEATS, SETTING_WORDS, WIDTH
// import common/columns: Column, put_ones, put_value
// import arena/game: SIZE, entries_at, follow, head_of, index_of, is_alive, layers, length_of
// import arena/game: links_of, lost, point_at, tail_of, unpacked, vitals, wraps
// import arena/store: setting

struct View {
    out: Column,
    // That of a window, or 0 for the whole board.
    side: u32,
}

fn draw_planes(out: Column, side: u32) {
    let view = View(out, side);
    for (var owner = 0u; owner < SEATS; owner++) {
        if is_alive(owner) {
            draw_snake(view, owner);
            draw_board(view, owner);
        }
    }
    for (var word = 0u; word < LAYER_WORDS; word++) {
        for (var bits = layers(word)[FOOD]; bits != 0u; bits &= bits - 1u) {
            put_for_all(view, PLANE_FOOD, point_at(32u * word + firstTrailingBit(bits)), 1u);
        }
    }
    let has_hazards = lost != 0u || setting(SETTING_WORDS) > HAZARDS_AT;
    for (var index = 0u; has_hazards && index < WIDTH * HEIGHT; index++) {
        let entries = entries_at(point_at(index));
        if entries != 0u {
            put_for_all(view, PLANE_HAZARDS, point_at(index), min(entries, 255u));
        }
    }
}

fn draw_snake(view: View, owner: u32) {
    var cell = tail_of(owner);
    let last = length_of(owner);
    for (var turns = last - links_of(owner); turns <= last; turns++) {
        for (var seat = 0u; seat < SEATS; seat++) {
            put_cell(view, seat, select(PLANE_OTHER_BODIES, PLANE_OWN_BODY, seat == owner), cell, min(turns, 255u));
        }
        cell = follow(cell);
    }
    for (var seat = 0u; seat < SEATS; seat++) {
        let other = select(PLANE_SHORT_HEADS, PLANE_LONG_HEADS, last >= length_of(seat));
        put_cell(view, seat, select(other, PLANE_OWN_HEAD, seat == owner), head_of(owner), unpacked(vitals[owner], HEALTH));
    }
}

fn draw_board(view: View, seat: u32) {
    let first = first_of(view, seat, PLANE_BOARD);
    if view.side == 0u || wraps {
        put_ones(view.out, first, first_of(view, 0u, 1u));
        return;
    }
    let origin = i32(view.side / 2u) - head_of(seat);
    let start = vec2<u32>(max(origin, vec2(0)));
    let end = min(vec2<u32>(origin + SIZE), vec2(view.side));
    for (var y = start.y; y < end.y; y++) {
        put_ones(view.out, first + y * view.side + start.x, end.x - start.x);
    }
}

fn first_of(view: View, seat: u32, plane: u32) -> u32 {
    return (seat * PLANES + plane) * select(view.side * view.side, WIDTH * HEIGHT, view.side == 0u);
}

fn put_for_all(view: View, plane: u32, cell: vec2<i32>, value: u32) {
    for (var seat = 0u; seat < SEATS; seat++) {
        put_cell(view, seat, plane, cell, value);
    }
}

// A window that is larger than a wrapped board shows a cell several times.
fn put_cell(view: View, seat: u32, plane: u32, cell: vec2<i32>, value: u32) {
    let first = first_of(view, seat, plane);
    if view.side == 0u {
        put_value(view.out, first + index_of(cell), value * u32(is_alive(seat)));
    } else if is_alive(seat) {
        // A whole board is added before the remainder is taken, so that it is of nothing negative.
        let size = vec2(WIDTH, HEIGHT);
        let offset = vec2<u32>(cell - head_of(seat)) + view.side / 2u;
        let start = select(offset, (offset + size) % size, wraps);
        let stride = select(vec2(view.side), size, wraps);
        var at = start;
        while all(at < vec2(view.side)) {
            put_value(view.out, first + at.y * view.side + at.x, value);
            at = select(vec2(start.x, at.y + stride.y), vec2(at.x + stride.x, at.y), at.x + stride.x < view.side);
        }
    }
}
