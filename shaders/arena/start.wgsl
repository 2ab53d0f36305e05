// The start of a game: the twin of src/arena/cpu/start.rs.

// import constants: COIN_SLOT, EPISODE, FIRST_FOOD_SLOT, FOOD, FULL_HEALTH, HAS_FIRST_FOOD
// import constants: HAS_FIXED_START, HAZARDS_AT, HEALTH, LAYER_WORDS, LENGTH, POINT_SLOT, SEATS
// import constants: SETTING_CONSTRICTOR, SETTING_EVEN, SETTING_WORDS, STACK, STREAM, WIDTH
// import common/bits: nth_bit
// import common/random: below, draw_at, key_to
// import arena/food: add_food, count_open, open, take_open
// import arena/game: SIZE, bits_at, ends, ends_at, episode, flip, head_of, lost, moved, only, put
// import arena/game: set_layers, stream, turn, vitals
// import arena/store: setting, store
// import arena/totals: count_if_over

const MIDDLE = i32((WIDTH - 1u) / 2u);

fn hatch(seat: u32, point: vec2<i32>) {
    ends[seat] = ends_at(point, point) | put(2u, STACK);
    vitals[seat] = put(FULL_HEALTH, HEALTH) | put(3u, LENGTH);
}

fn corner_point(number: u32) -> vec2<i32> {
    return select(vec2(1), SIZE - 2, (vec2(number) & vec2(1u, 2u)) != vec2(0u));
}

fn side_point(way: u32) -> vec2<i32> {
    return clamp(MIDDLE + moved(vec2(0), way) * SIZE, vec2(1), SIZE - 2);
}

fn diagonal(head: vec2<i32>, number: u32) -> vec2<i32> {
    return head + select(vec2(-1), vec2(1), (vec2(number) & vec2(1u, 2u)) != vec2(0u));
}

fn place_first_food(seat: u32) {
    let head = head_of(seat);
    var options = 0u;
    for (var number = 0u; number < 4u; number++) {
        let cell = diagonal(head, number);
        let is_further = any((head != vec2(MIDDLE)) & (abs(cell - MIDDLE) > abs(head - MIDDLE)));
        let is_corner = all((cell == vec2(0)) | (cell == SIZE - 1));
        options |= u32(is_further && !is_corner && bits_at(cell)[FOOD] == 0u) << number;
    }
    if options != 0u {
        let before = below(draw_at(0u, FIRST_FOOD_SLOT + seat), countOneBits(options));
        flip(diagonal(head, nth_bit(options, before)), only(FOOD));
    }
}

fn start_on_points(has_food: bool) {
    let coin = below(draw_at(0u, COIN_SLOT), 2u);
    var left = 0u;
    for (var seat = 0u; seat < SEATS; seat++) {
        left = select(left, 15u, left == 0u);
        let number = nth_bit(left, below(draw_at(0u, POINT_SLOT + seat), countOneBits(left)));
        left ^= 1u << number;
        hatch(seat, select(side_point(number), corner_point(number), coin == seat / 4u));
        if has_food && HAS_FIRST_FOOD {
            place_first_food(seat);
        }
    }
    if has_food {
        flip(vec2(MIDDLE), only(FOOD));
    }
}

fn start_anywhere(has_food: bool) {
    for (var word = 0u; word < LAYER_WORDS; word++) {
        open[word] = setting(SETTING_EVEN + word);
    }
    let count = count_open();
    for (var seat = 0u; seat < SEATS; seat++) {
        hatch(seat, take_open(POINT_SLOT + seat, count - seat));
    }
    add_food(FIRST_FOOD_SLOT, SEATS * u32(has_food));
}

fn start(number: u32) {
    count_if_over();
    episode = number;
    turn = 0u;
    lost = 0u;
    key_to(stream, episode);
    store(STREAM, stream.x);
    store(STREAM + 1u, stream.y);
    store(EPISODE, episode);
    for (var word = 0u; word < LAYER_WORDS; word++) {
        set_layers(word, vec4(0u));
    }
    for (var word = HAZARDS_AT; word < setting(SETTING_WORDS); word++) {
        store(word, 0u);
    }
    let has_food = setting(SETTING_CONSTRICTOR) == 0u;
    if HAS_FIXED_START {
        start_on_points(has_food);
    } else {
        start_anywhere(has_food);
    }
}
