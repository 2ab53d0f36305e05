// For kernels in which no seat plays `flood`.

fn best_moves(policies: u32) -> u32 {
    return 0u;
}
