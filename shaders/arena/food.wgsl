// Picking cells at random.

// import constants: BODY, DOWN, FOOD, LAYER_WORDS, LEFT, RIGHT, SEATS, SETTING_BOARD, UP
// import common/bits: nth_bit
// import common/dispatch: fuel
// import common/random: below, draw_at
// import arena/game: flip, head_of, index_of, is_alive, is_on_board, layers, moved, only, point_at
// import arena/game: turn
// import arena/store: setting

// The cells to pick from.
var<private> open: array<u32, LAYER_WORDS>;

fn count_open() -> u32 {
    var count = 0u;
    for (var word = 0u; word < LAYER_WORDS; word++) {
        count += countOneBits(open[word]);
    }
    return count;
}

fn close(point: vec2<i32>) {
    if is_on_board(point) {
        open[index_of(point) >> 5u] &= ~(1u << (index_of(point) & 31u));
    }
}

// Takes one of the `count` open cells.
fn take_open(slot: u32, count: u32) -> vec2<i32> {
    var before = below(draw_at(turn, slot), count);
    var word = 0u;
    for (; word + 1u < LAYER_WORDS && before >= countOneBits(open[word]); word++) {
        before -= countOneBits(open[word]);
        fuel -= 1;
    }
    let cell = point_at(32u * word + nth_bit(open[word], before));
    close(cell);
    return cell;
}

// Adds food on cells with no food and no snake that are not beside a head, while there are any.
fn add_food(first_slot: u32, wanted: u32) {
    for (var word = 0u; word < LAYER_WORDS; word++) {
        let bits = layers(word);
        open[word] = setting(SETTING_BOARD + word) & ~(bits[BODY] | bits[FOOD]);
    }
    for (var seat = 0u; seat < SEATS; seat++) {
        if is_alive(seat) {
            let head = head_of(seat);
            close(head);
            close(moved(head, UP));
            close(moved(head, DOWN));
            close(moved(head, LEFT));
            close(moved(head, RIGHT));
        }
    }
    let count = count_open();
    for (var food = 0u; food < min(wanted, count); food++) {
        flip(take_open(first_slot + food, count - food), only(FOOD));
        fuel -= 1;
    }
}
