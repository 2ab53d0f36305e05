// All that a policy is given, but for the constants that parse.rs adds. A new name here would break
// a policy that already declares it. Each function stands for the rollout's own of that name.

// The twin of `View` in the rollout's view.wgsl.
struct View {
    head: vec2<i32>,
    tail: vec2<i32>,
    food: vec2<i32>,
    has_food: bool,
    heading: u32,
    length: u32,
    steps: u32,
}

fn neighbor(cell: vec2<i32>, direction: u32) -> vec2<i32> { return cell; }
fn direction(action: u32) -> u32 { return 0u; }
fn is_safe(cell: vec2<i32>) -> bool { return false; }
fn survives(action: u32) -> bool { return false; }
fn random() -> u32 { return 0u; }
fn parameter(index: u32) -> f32 { return 0.0; }
