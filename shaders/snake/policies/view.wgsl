// What a user's `policy` sees: the twin of src/snake/reference/view.rs. docs/policies.md describes it,
// and src/snake/gpu/user/given.wgsl lists the names that the user's code can reach.

// import constants: ACTION_COUNT, MAX_TURNS, START_SLOT
// import common/dispatch: input, lane, params, turns_taken
// import snake/game: draw, game, has_target

struct View {
    head: vec2<i32>,
    tail: vec2<i32>,
    food: vec2<i32>,
    has_food: bool,
    heading: u32,
    length: u32,
    steps: u32,
}

var<private> draws_taken: u32;
var<private> parameters_at: u32;

fn random() -> u32 {
    draws_taken += 1u;
    return draw((draws_taken - 1u) % START_SLOT);
}

fn parameter(index: u32) -> f32 {
    let count = params.group_parameters;
    return select(0.0, bitcast<f32>(input[parameters_at + min(index, max(count, 1u) - 1u)]), index < count);
}

// The user's own takes the place of this.
fn policy(view: View) -> u32 {
    return 0u;
}

// src/snake/gpu/user/turns.rs has the user's loops ask this at the start of each turn, and end if so.
fn is_out_of_turns(turns: u32) -> bool {
    turns_taken = min(turns_taken, MAX_TURNS) + turns;
    return turns_taken > MAX_TURNS;
}

fn choose() -> u32 {
    draws_taken = 0u;
    turns_taken = 0u;
    parameters_at = (params.into_group + lane) / params.group_games * params.group_parameters;
    let food = select(game.head, game.food, has_target());
    let action = policy(View(game.head, game.tail, food, has_target(), game.heading, game.length, game.steps));
    // With no action, the game stops where it is.
    return select(action, ACTION_COUNT, turns_taken > MAX_TURNS);
}
