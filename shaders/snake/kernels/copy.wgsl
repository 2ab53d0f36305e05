// One stage of copying games. The input lists the sources, and then the targets, if they are not the
// dispatch's own games in order. A game waits in a row while the other sources are read.

// import constants: LAY, LIFT, OWN_STREAMS, RESEED, RESTART, SHARERS, STAGE, WORKGROUP
// import common/dispatch: all_params, finish, globals, input, lane, params
// import common/random: add_wide
// import snake/game: game, has_ended
// import snake/respawn: begin_episode, must_respawn, respawn
// import snake/streams: current_stream
// import board: PIECES, Piece, STREAM_PIECES, load_game, piece_address, state, store_game
// import board: stream_piece

// A row is a game and its stream. It is no struct, since FXC refuses one with a long array.
const ROW = PIECES + STREAM_PIECES;

@group(0) @binding(2) var<storage, read_write> rows: array<Piece>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    params = all_params[group.z];
    // Several lanes share the pieces of a large game.
    let row = id.x / SHARERS;
    if row < params.copies {
        lane = row;
        if STAGE == LIFT || params.indices_at > 0u {
            lane = input[params.indices_at + row] - params.first_index;
        }
        // A source may be in another shard.
        if lane < params.games {
            do_stage(row * ROW, id.x % SHARERS);
        }
    }
    finish(local);
}

fn do_stage(row_at: u32, first: u32) {
    if STAGE == LIFT {
        for (var piece = first; piece < PIECES; piece += SHARERS) {
            rows[row_at + piece] = state[piece_address(piece)];
        }
        if first == 0u {
            let stream = current_stream();
            rows[row_at + PIECES] = stream_piece(stream, 0u);
            rows[row_at + ROW - 1u] = stream_piece(stream, 1u);
        }
    } else if STAGE == LAY {
        for (var piece = first; piece < PIECES; piece += SHARERS) {
            state[piece_address(piece)] = rows[row_at + piece];
        }
        if OWN_STREAMS && first == 0u {
            set_stream(vec2(vec4(rows[row_at + PIECES]).x, vec4(rows[row_at + ROW - 1u]).y));
        }
    } else if STAGE == RESTART {
        restart_if_ended();
    } else if STAGE == RESEED {
        set_stream(add_wide(params.stream, vec2(lane, 0u)));
    }
}

fn set_stream(stream: vec2<u32>) {
    let at = 2u * (params.first + lane);
    globals.tables[at] = stream.x;
    globals.tables[at + 1u] = stream.y;
}

fn restart_if_ended() {
    load_game();
    if has_ended() || must_respawn() {
        if has_ended() {
            begin_episode(game.episode + 1u);
        }
        respawn();
        store_game();
        if must_respawn() {
            atomicStore(&globals.report.unfinished, 1u);
        }
    }
}
