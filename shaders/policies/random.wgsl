fn choose() -> u32 {
    return below(draw(0u), ACTION_COUNT);
}
