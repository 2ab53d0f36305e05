// The action whose `cost_of` is lowest, and the lowest action in a tie.

// import constants: ACTION_COUNT
// import policy: cost_of

const RULED_OUT = 0x3fffffffu;

fn offer(action: u32) -> u32 {
    return (cost_of(action) << 2u) | action;
}

fn cheapest_action() -> u32 {
    var best = min(offer(0u), min(offer(1u), offer(2u)));
    if ACTION_COUNT == 4u {
        best = min(best, offer(3u));
    }
    return best & 3u;
}
