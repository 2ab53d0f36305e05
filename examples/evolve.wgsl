// A small network that rates each move. Its weights are the parameters of this game's group.

fn weights(first: u32) -> vec4<f32> {
    return vec4(parameter(first), parameter(first + 1u), parameter(first + 2u), parameter(first + 3u));
}

fn distance_between(a: vec2<i32>, b: vec2<i32>) -> f32 {
    return f32(abs(a.x - b.x) + abs(a.y - b.y));
}

// What the network is told of a move. It has to learn what each of these is worth.
fn senses(view: View, action: u32) -> vec4<f32> {
    let cell = neighbor(view.head, direction(action));
    var exits = 0.0;
    for (var way = 0u; way < 4u; way++) {
        exits += f32(is_safe(neighbor(cell, way)));
    }
    return vec4(
        f32(survives(action)),
        exits / 3.0,
        distance_between(view.head, view.food) - distance_between(cell, view.food),
        distance_between(view.head, view.tail) - distance_between(cell, view.tail),
    );
}

fn policy(view: View) -> u32 {
    let layer = mat4x4(weights(0u), weights(4u), weights(8u), weights(12u));
    let bias = weights(16u);
    let readout = weights(20u);
    var best = 0u;
    var best_rating = -1e30;
    for (var action = 0u; action < ACTION_COUNT; action++) {
        let rating = dot(readout, max(layer * senses(view, action) + bias, vec4(0.0)));
        if rating > best_rating {
            best = action;
            best_rating = rating;
        }
    }
    return best;
}
