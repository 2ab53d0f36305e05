// The stream that a lane's game draws from.

// import constants: OWN_STREAMS
// import common/dispatch: globals, lane, params
// import common/random: add_wide, key_to

fn current_stream() -> vec2<u32> {
    var stream = add_wide(params.stream, vec2(lane, 0u));
    if OWN_STREAMS && params.own_streams == 1u {
        let at = 2u * (params.first + lane);
        stream = vec2(globals.tables[at], globals.tables[at + 1u]);
    }
    return stream;
}

fn rekey(episode: u32) {
    key_to(current_stream(), episode);
}
