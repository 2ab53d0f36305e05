// One stage of copying games. The input lists the sources, and then the targets, if they are not the
// job's own games in order. A game waits in a row while the other sources are read.

// import constants: LAY, LIFT, OWN_STREAMS, RESEED, RESTART, SHARERS, STAGE, WORKGROUP
// import common/job: finish, input, job, jobs, lane, notes
// import common/random: add_wide, current_stream
// import snake/chores: begin_episode, do_chores, has_chores
// import snake/game: game, has_ended
// import board: PIECES, Piece, STREAM_PIECES, load_game, piece_address, state, store_game
// import board: stream_piece

// A row is a game and its stream. It is no struct, since FXC refuses one with a long array.
const ROW = PIECES + STREAM_PIECES;

@group(0) @binding(2) var<storage, read_write> rows: array<Piece>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    job = jobs[group.z];
    // Several lanes share the pieces of a large game.
    let row = id.x / SHARERS;
    if row < job.amount {
        lane = row;
        if STAGE == LIFT || job.input_at > 0u {
            lane = input[job.input_at + row] - job.output_at;
        }
        // A source may be in another shard.
        if lane < job.games {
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
        set_stream(add_wide(job.stream, vec2(lane, 0u)));
    }
}

fn set_stream(stream: vec2<u32>) {
    let at = 2u * (job.first + lane);
    notes.tables[at] = stream.x;
    notes.tables[at + 1u] = stream.y;
}

fn restart_if_ended() {
    load_game();
    if has_ended() || has_chores() {
        if has_ended() {
            begin_episode(game.episode + 1u);
        }
        do_chores();
        store_game();
        if has_chores() {
            atomicStore(&notes.report.unfinished, 1u);
        }
    }
}
