// The totals of a rollout: kept by each lane, then by its workgroup, then in the report.

// import constants: BINS, BIN_BITS, HIT_SELF, HIT_WALL, LANE_BITS, SUM_EPISODE_STEPS, SUM_SCORES
// import constants: SUM_SELF_DEATHS, SUM_SQUARES, SUM_STEPS, SUM_TRUNCATIONS, SUM_WALL_DEATHS
// import constants: SUM_WINS, SUM_WIN_STEPS, TRUNCATED, WON, WORKGROUP
// import common/dispatch: globals, lane
// import common/random: add_wide, multiply_wide
// import common/sums: add_to_sum, clear_sums, report_sums
// import snake/game: game
// import kernel: output

struct Tally {
    // Episodes by their status, from HIT_WALL on.
    ends: vec4<u32>,
    scores: vec2<u32>,
    squares: vec2<u32>,
    episode_steps: vec2<u32>,
    steps: u32,
    // A key for the report, and the episode's number, inverted.
    best: vec2<u32>,
    worst: vec2<u32>,
}

var<private> tally: Tally;
var<workgroup> group_bins: array<atomic<u32>, BINS>;
var<workgroup> group_best: atomic<u32>;
var<workgroup> group_worst: atomic<u32>;

fn clear_tally(local: u32) {
    clear_sums(local);
    for (var bin = local; bin < BINS; bin += WORKGROUP) {
        atomicStore(&group_bins[bin], 0u);
    }
    if local == 0u {
        atomicStore(&group_best, 0u);
        atomicStore(&group_worst, 0u);
    }
}

// The twin of `Totals::add`.
fn count_episode() {
    tally.ends += vec4<u32>(vec4(game.status) == vec4(HIT_WALL, HIT_SELF, WON, TRUNCATED));
    tally.scores = add_wide(tally.scores, vec2(game.score, 0u));
    tally.squares = add_wide(tally.squares, multiply_wide(game.score, game.score));
    tally.episode_steps = add_wide(tally.episode_steps, vec2(game.steps, 0u));
    // Wins are too rare to keep registers for.
    if game.status == WON {
        add_to_sum(SUM_WIN_STEPS, vec2(game.steps, 0u));
    }
    // With the score above the inverted lane, a maximum finds both, and the lowest lane in a tie.
    let inverted = ~lane & ((1u << LANE_BITS) - 1u);
    tally.best = higher(tally.best, vec2((game.score << LANE_BITS) | inverted, ~game.episode));
    tally.worst = higher(tally.worst, vec2((~game.score << LANE_BITS) | inverted, ~game.episode));
    let dropped = max(firstLeadingBit(game.score | 1u) + 1u, BIN_BITS) - BIN_BITS;
    atomicAdd(&group_bins[(dropped << (BIN_BITS - 1u)) + (game.score >> dropped)], 1u);
}

fn higher(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return select(a, b, (b.x > a.x) | ((b.x == a.x) & (b.y > a.y)));
}

fn share_tally() {
    add_to_sum(SUM_STEPS, vec2(tally.steps, 0u));
    if any(tally.ends != vec4(0u)) {
        add_to_sum(SUM_WALL_DEATHS, vec2(tally.ends.x, 0u));
        add_to_sum(SUM_SELF_DEATHS, vec2(tally.ends.y, 0u));
        add_to_sum(SUM_WINS, vec2(tally.ends.z, 0u));
        add_to_sum(SUM_TRUNCATIONS, vec2(tally.ends.w, 0u));
        add_to_sum(SUM_SCORES, tally.scores);
        add_to_sum(SUM_SQUARES, tally.squares);
        add_to_sum(SUM_EPISODE_STEPS, tally.episode_steps);
        atomicMax(&group_best, tally.best.x);
        atomicMax(&group_worst, tally.worst.x);
    }
}

fn report_tally(local: u32) {
    report_sums(local);
    for (var bin = local; bin < BINS; bin += WORKGROUP) {
        let episodes = atomicLoad(&group_bins[bin]);
        if episodes != 0u {
            atomicAdd(&output.bins[bin], episodes);
        }
    }
    // No atomic is wide enough for a key and an episode, so the host looks in the workgroup that won.
    if any(tally.ends != vec4(0u)) {
        if tally.best.x == atomicLoad(&group_best) {
            output.words[2u * (lane / WORKGROUP)] = ~tally.best.y;
        }
        if tally.worst.x == atomicLoad(&group_worst) {
            output.words[2u * (lane / WORKGROUP) + 1u] = ~tally.worst.y;
        }
    }
    if local == 0u {
        atomicMax(&globals.report.best, atomicLoad(&group_best));
        atomicMax(&globals.report.worst, atomicLoad(&group_worst));
    }
}
