// The twin of src/runtime/random.rs. A 64-bit number is a vec2 with the low half in x.

// import constants: GOLDEN, SLOT_STRIDE, STIR_0, STIR_1

// The key of this lane's episode.
var<private> key: vec2<u32>;

fn stir(value: u32) -> u32 {
    var x = (value ^ (value >> 16u)) * STIR_0;
    x = (x ^ (x >> 15u)) * STIR_1;
    return x ^ (x >> 16u);
}

fn add_wide(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

fn multiply_wide(a: u32, b: u32) -> vec2<u32> {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let middle = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let other = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
    return vec2(a * b, (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other >> 16u));
}

// Scales a draw to 0..count. With a small constant count, half of the product folds away.
fn below(bits: u32, count: u32) -> u32 {
    return multiply_wide(bits, count).y;
}

fn key_to(stream: vec2<u32>, episode: u32) {
    let high = stream.y + stir(stream.x);
    let low = stream.x + stir(high + episode * GOLDEN);
    key = vec2(low, high + stir(low));
}

fn draw_at(steps: u32, slot: u32) -> u32 {
    var x = key.x + steps * GOLDEN + slot * SLOT_STRIDE;
    x = (x ^ (x >> 16u)) * STIR_0 + (key.y ^ slot);
    x = (x ^ (x >> 15u)) * STIR_1;
    return x ^ (x >> 16u);
}
