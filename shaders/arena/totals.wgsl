// Counts a game that is over before it restarts, so that the totals keep it.

// import constants: CAUSE, MAX_SNAKES, SEATS, TRUNCATED
// import common/dispatch: globals
// import arena/game: ending, is_alive, turn, unpacked, vitals

// The counters, of which the wins go by seat and the causes by their code, from 1.
const TURNS = 0u;
const DRAWS = 1u;
const UNFINISHED = 2u;
const WINS = 3u;
const CAUSES = WINS + MAX_SNAKES - 1u;

fn add_to_counter(counter: u32, amount: u32) {
    if atomicAdd(&globals.counters[2u * counter], amount) > ~amount {
        atomicAdd(&globals.counters[2u * counter + 1u], 1u);
    }
}

fn count_if_over() {
    let end = ending();
    if end != 0u {
        var result = DRAWS;
        for (var seat = 0u; seat < SEATS; seat++) {
            result = select(result, WINS + seat, is_alive(seat));
            if unpacked(vitals[seat], CAUSE) != 0u {
                add_to_counter(CAUSES + unpacked(vitals[seat], CAUSE), 1u);
            }
        }
        add_to_counter(select(result, UNFINISHED, end == TRUNCATED), 1u);
        add_to_counter(TURNS, turn);
    }
}
