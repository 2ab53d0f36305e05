// import constants: ACTION_COUNT
// import common/random: below
// import snake/game: draw

fn choose() -> u32 {
    return below(draw(0u), ACTION_COUNT);
}
