// Memory that a learner reads and writes in place: a column of values for each thing that it needs.

// import constants: COLUMNS
// import common/double: Double
// import common/job: job, lane

// The twin of `Preamble` in src/engine/exchange.rs, which describes the fields, and the columns.
struct Exchange {
    refusal: atomic<u32>,
    padding: u32,
    food: Double,
    step: Double,
    step_rewards: array<Double, 16>,
    end_rewards: array<Double, 8>,
    starts: array<u32, COLUMNS>,
    words: array<u32>,
}

@group(0) @binding(2) var<storage, read_write> exchange: Exchange;

// The word of a column, with values of so many bytes, in which a lane's value starts.
fn word_of(column: u32, bytes: u32) -> u32 {
    return exchange.starts[column] + (job.output_at + lane) * bytes / 4u;
}
