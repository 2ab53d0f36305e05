// The policy `flood`, on a board whose bodies are lifted: the twin of src/arena/cpu/flood.rs. A set
// of cells has a word for each line of the board, and a vec4 has a value for each move.

// import constants: APPETITE, BODY, DOWN, FLOOD, FLOOD_FUEL, FOOD, FULL_HEALTH, HAZARDS_AT, HEALTH
// import constants: HEIGHT, HUNGER, LEAD, LEFT, LOW_HEALTH, REACH, RIGHT, ROOMY, SEATS
// import constants: SETTING_HAZARD_DAMAGE, SETTING_WORDS, UP, WIDTH
// import common/dispatch: fuel
// import arena/game: bits_at, entries_at, head_of, is_alive, is_on_board, layers, length_of, lost
// import arena/game: neighbor, unpacked, vitals, wraps
// import arena/policy: towards_food
// import arena/store: setting
// import arena/turn: of_seat

// No segment stays there, and no hazard kills any snake.
var<private> passable: array<u32, HEIGHT>;
var<private> harmless: array<u32, HEIGHT>;
// What the rivals have reached, and what each move has reached before them.
var<private> theirs: array<u32, HEIGHT>;
var<private> rooms: array<u32, 4u * HEIGHT>;

const WHOLE_LINE = (1u << WIDTH) - 1u;

fn damage_at(cell: vec2<i32>) -> i32 {
    return i32(entries_at(cell)) * bitcast<i32>(setting(SETTING_HAZARD_DAMAGE));
}

fn survey() {
    let has_hazards = lost != 0u || setting(SETTING_WORDS) > HAZARDS_AT;
    for (var y = 0u; y < HEIGHT; y++) {
        var deadly = 0u;
        var harmful = 0u;
        for (var x = 0u; has_hazards && x < WIDTH; x++) {
            let damage = damage_at(vec2(i32(x), i32(y)));
            deadly |= u32(damage >= i32(FULL_HEALTH)) << x;
            harmful |= u32(damage > 0) << x;
        }
        let first = y * WIDTH;
        let high = layers((first + WIDTH - 1u) >> 5u) << vec4(1u);
        let bits = (layers(first >> 5u) >> vec4(first & 31u)) | (high << vec4(~first & 31u));
        passable[y] = ~(bits[BODY] | (deadly & ~bits[FOOD])) & WHOLE_LINE;
        harmless[y] = ~harmful | bits[FOOD];
    }
}

// Adds the living heads of the other seats that are at least so long, and gives the greatest length.
fn add_rivals(seat: u32, least: u32) -> u32 {
    var greatest = 0u;
    for (var other = 0u; other < SEATS; other++) {
        if other != seat && is_alive(other) && length_of(other) >= least {
            let head = vec2<u32>(head_of(other));
            theirs[head.y] |= 1u << (head.x & 31u);
            greatest = max(greatest, length_of(other));
        }
    }
    return greatest;
}

// The cells to the left and the right of some in a line, with strays beyond the board.
fn sideways(cells: vec4<u32>) -> vec4<u32> {
    let around = (cells << vec4(WIDTH - 1u)) | (cells >> vec4(WIDTH - 1u));
    return (cells << vec4(1u)) | (cells >> vec4(1u)) | select(vec4(0u), around, wraps);
}

// FXC is not trusted with a dynamic store into an array of vectors.
fn rooms_in(y: u32) -> vec4<u32> {
    return vec4(rooms[4u * y], rooms[4u * y + 1u], rooms[4u * y + 2u], rooms[4u * y + 3u]);
}

fn set_rooms(y: u32, cells: vec4<u32>) {
    rooms[4u * y] = cells.x;
    rooms[4u * y + 1u] = cells.y;
    rooms[4u * y + 2u] = cells.z;
    rooms[4u * y + 3u] = cells.w;
}

// The rivals make a move, and then each room takes what they have left beside it.
fn grow() {
    var their_below = select(0u, theirs[HEIGHT - 1u], wraps);
    var own_below = select(vec4(0u), rooms_in(HEIGHT - 1u), wraps);
    var their_line = theirs[0];
    var own_line = rooms_in(0u);
    let their_top = select(0u, their_line, wraps);
    let own_top = select(vec4(0u), own_line, wraps);
    for (var y = 0u; y < HEIGHT; y++) {
        let above = min(y + 1u, HEIGHT - 1u);
        let their_above = select(theirs[above], their_top, above == y);
        let own_above = select(rooms_in(above), own_top, above == y);
        let free = passable[y];
        let taken = their_line | ((their_below | their_above | sideways(vec4(their_line)).x) & free);
        theirs[y] = taken;
        set_rooms(y, own_line | ((own_below | own_above | sideways(own_line)) & vec4(free & ~taken)));
        their_below = their_line;
        own_below = own_line;
        their_line = their_above;
        own_line = own_above;
    }
}

// Finds a seat's rooms, and gives the length of its longest rival.
fn fill_rooms(seat: u32) -> u32 {
    for (var y = 0u; y < HEIGHT; y++) {
        theirs[y] = 0u;
        set_rooms(y, vec4(0u));
    }
    // A shorter rival loses where both arrive at once, so it sets out a move late.
    var greatest = 0u;
    for (var moves = 0u; moves < REACH; moves++) {
        if moves < 2u {
            greatest = add_rivals(seat, select(0u, length_of(seat), moves == 0u));
        }
        for (var way = 0u; moves == 1u && way < 4u; way++) {
            let next = vec2<u32>(neighbor(head_of(seat), way));
            if all(next < vec2(WIDTH, HEIGHT)) {
                rooms[4u * next.y + way] = (1u << (next.x & 31u)) & passable[next.y] & ~theirs[next.y];
            }
        }
        grow();
    }
    return greatest;
}

// What a move is worth, from its `room` and from what it `gains` if that is enough.
fn worth_of(seat: u32, way: u32, room: u32, gains: u32) -> u32 {
    let next = neighbor(head_of(seat), way);
    if !is_on_board(next) {
        return 0u;
    }
    let eats = bits_at(next)[FOOD] == 1u;
    let damage = select(damage_at(next), 0, eats);
    let lives = eats || i32(unpacked(vitals[seat], HEALTH)) - 1 > damage;
    let worth = select(ROOMY + gains - u32(max(damage, 0)), 1u + room, room < min(length_of(seat), REACH));
    return worth * u32(lives) * ((passable[next.y] >> (u32(next.x) & 31u)) & 1u);
}

fn roomiest_moves(seat: u32) -> u32 {
    let lags = length_of(seat) < fill_rooms(seat) + LEAD;
    let appetite = select(APPETITE * u32(lags), HUNGER, unpacked(vitals[seat], HEALTH) <= LOW_HEALTH);
    var room = vec4(0u);
    var gains = appetite * ((vec4(towards_food(head_of(seat))) >> vec4(UP, DOWN, LEFT, RIGHT)) & vec4(1u));
    for (var y = 0u; y < HEIGHT; y++) {
        let cells = rooms_in(y);
        room += countOneBits(cells);
        gains += countOneBits(cells & vec4(harmless[y]));
    }
    var most = 0u;
    var best = 0u;
    for (var way = 0u; way < 4u; way++) {
        let worth = worth_of(seat, way, room[way], gains[way]);
        best = select(best, 0u, worth > most) | (u32(worth >= most) << way);
        most = max(most, worth);
    }
    return best;
}

// Four bits for each seat: its best moves if it plays `flood`, or else none.
fn best_moves(policies: u32) -> u32 {
    survey();
    var best = 0u;
    for (var seat = 0u; seat < SEATS; seat++) {
        if is_alive(seat) && of_seat(policies, seat) == FLOOD {
            best |= roomiest_moves(seat) << (4u * seat);
        }
    }
    fuel -= i32(FLOOD_FUEL);
    return best;
}
