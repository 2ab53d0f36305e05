// Packs and unpacks a game's header. src/snake/packed/header.rs says where each field lies.

// import constants: AT_CURSOR, AT_EPISODE, AT_FOODS, AT_FOOD_COLUMN, AT_FOOD_ROW, AT_HEADING
// import constants: AT_HEAD_COLUMN, AT_HEAD_ROW, AT_HUNGER, AT_LENGTH, AT_OWES_GROWTH, AT_RANK
// import constants: AT_SCORE, AT_STATUS, AT_STEPS, AT_TAIL_COLUMN, AT_TAIL_HEADING, AT_TAIL_ROW
// import snake/game: game

struct Field {
    word: u32,
    shift: u32,
    // 0 for a field that these rules do not store.
    mask: u32,
}

// Only ever indexed by constants, so that it stays in registers.
var<private> header: array<u32, 11>;

fn bits_of(word: u32, field: Field) -> u32 {
    return (word >> field.shift) & field.mask;
}

fn bits_for(value: u32, field: Field) -> u32 {
    return select(value << field.shift, 0u, field.mask == 0u);
}

fn unpack_header() {
    game.head.y = i32(bits_of(header[AT_HEAD_ROW.word], AT_HEAD_ROW));
    game.head.x = i32(bits_of(header[AT_HEAD_COLUMN.word], AT_HEAD_COLUMN));
    game.tail.y = i32(bits_of(header[AT_TAIL_ROW.word], AT_TAIL_ROW));
    game.tail.x = i32(bits_of(header[AT_TAIL_COLUMN.word], AT_TAIL_COLUMN));
    game.food.y = i32(bits_of(header[AT_FOOD_ROW.word], AT_FOOD_ROW));
    game.food.x = i32(bits_of(header[AT_FOOD_COLUMN.word], AT_FOOD_COLUMN));
    game.heading = bits_of(header[AT_HEADING.word], AT_HEADING);
    game.tail_heading = bits_of(header[AT_TAIL_HEADING.word], AT_TAIL_HEADING);
    game.status = bits_of(header[AT_STATUS.word], AT_STATUS);
    game.owes_growth = bits_of(header[AT_OWES_GROWTH.word], AT_OWES_GROWTH);
    game.length = bits_of(header[AT_LENGTH.word], AT_LENGTH);
    game.score = bits_of(header[AT_SCORE.word], AT_SCORE);
    game.hunger = bits_of(header[AT_HUNGER.word], AT_HUNGER);
    game.steps = bits_of(header[AT_STEPS.word], AT_STEPS);
    game.episode = bits_of(header[AT_EPISODE.word], AT_EPISODE);
    game.foods = bits_of(header[AT_FOODS.word], AT_FOODS);
    game.cursor = bits_of(header[AT_CURSOR.word], AT_CURSOR);
    game.rank = bits_of(header[AT_RANK.word], AT_RANK);
}

fn pack_header() {
    header = array<u32, 11>();
    header[AT_HEAD_ROW.word] |= bits_for(u32(game.head.y), AT_HEAD_ROW);
    header[AT_HEAD_COLUMN.word] |= bits_for(u32(game.head.x), AT_HEAD_COLUMN);
    header[AT_TAIL_ROW.word] |= bits_for(u32(game.tail.y), AT_TAIL_ROW);
    header[AT_TAIL_COLUMN.word] |= bits_for(u32(game.tail.x), AT_TAIL_COLUMN);
    header[AT_FOOD_ROW.word] |= bits_for(u32(game.food.y), AT_FOOD_ROW);
    header[AT_FOOD_COLUMN.word] |= bits_for(u32(game.food.x), AT_FOOD_COLUMN);
    header[AT_HEADING.word] |= bits_for(game.heading, AT_HEADING);
    header[AT_TAIL_HEADING.word] |= bits_for(game.tail_heading, AT_TAIL_HEADING);
    header[AT_STATUS.word] |= bits_for(game.status, AT_STATUS);
    header[AT_OWES_GROWTH.word] |= bits_for(game.owes_growth, AT_OWES_GROWTH);
    header[AT_LENGTH.word] |= bits_for(game.length, AT_LENGTH);
    header[AT_SCORE.word] |= bits_for(game.score, AT_SCORE);
    header[AT_HUNGER.word] |= bits_for(game.hunger, AT_HUNGER);
    header[AT_STEPS.word] |= bits_for(game.steps, AT_STEPS);
    header[AT_EPISODE.word] |= bits_for(game.episode, AT_EPISODE);
    header[AT_FOODS.word] |= bits_for(game.foods, AT_FOODS);
    header[AT_CURSOR.word] |= bits_for(game.cursor, AT_CURSOR);
    header[AT_RANK.word] |= bits_for(game.rank, AT_RANK);
}
