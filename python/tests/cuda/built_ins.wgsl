// A policy that uses what C++ lacks or means otherwise, and shows one result in its action. Its
// parameter says which.

struct Record { threadIdx: vec3<f32>, xy: i32, size: array<u32, 3> }
const TABLE = array(vec2(1, -2), vec2(3, 4), vec2(-5, 6));
const TURN = mat2x2(0.0, 1.0, -1.0, 0.0);
var<private> blockIdx: u32;
var<private> results: u32;

fn fold(word: u32) {
    blockIdx = select(blockIdx, word * 0x9e3779b1u, results == u32(parameter(0u)));
    results++;
}
fn fold_all(words: vec3<u32>) { fold(words.x); fold(words.y); fold(words.z); }
fn fold_signed(words: vec3<i32>) { fold_all(bitcast<vec3<u32>>(words)); }
// Adapters may differ in the last digits.
fn near(found: f32, expected: f32) { fold(u32(abs(found - expected) < 0.01)); }

fn integers(u: vec3<u32>, wild: u32) {
    let i = bitcast<vec3<i32>>(u);
    fold(u.x << wild); fold(u.y >> wild); fold(u32(i.z >> wild));
    fold_all(u << vec3(wild)); fold_signed(i >> u.zxy);
    fold(u.x / (wild & 1u)); fold_signed(i / (i & vec3(3))); fold_all(u % (u.yzx & vec3(7u)));
    fold_signed(i * i + i - 7); fold_signed(-i); fold_all(~u); fold(u32(i.x * i.y + i.z));
    fold_signed(abs(i)); fold_signed(sign(i)); fold_signed(clamp(i, vec3(-9), vec3(9)));
    fold_all(min(u, u.zzx) ^ max(u, u.yxx)); fold(dot(u, u.zyx)); fold(u32(dot(i.xy, i.zz)));
    fold_all(countOneBits(u) + countLeadingZeros(u) + countTrailingZeros(u) + reverseBits(u));
    fold_all(firstLeadingBit(u) + firstTrailingBit(u)); fold_signed(firstLeadingBit(i) + firstTrailingBit(i));
    fold(u32(firstLeadingBit(i.x) + countOneBits(i.y) + abs(i.z) + sign(i.x)));
    fold_all(extractBits(u, wild & 31u, 9u)); fold(u32(extractBits(i.x, 3u, wild & 15u)));
    fold_all(insertBits(u, u.yzx, 5u, wild & 31u));
    fold(pack4xI8(vec4(i, 1)) ^ pack4xI8Clamp(vec4(i, 3)) ^ dot4U8Packed(u.x, u.y));
    fold_all(unpack4xU8(wild).wzy); fold_signed(unpack4xI8(wild).xyw); fold(u32(dot4I8Packed(u.x, u.z)));
    fold_all(select(u, u.zxy, (u > u.yzx) | !(i <= i.zxy))); fold(u32(any(u == u.xzy)) + u32(all(i != i.yzx)));
}

fn floats(x: f32) {
    let v = vec3(x, 0.5 * x, 0.25);
    fold(bitcast<u32>(x * 0.1)); fold_signed(vec3<i32>(floor(v * 9.0) + ceil(v) + round(v * 4.0) + trunc(-v)));
    near(sin(x) * sin(x) + cos(v).x * cos(x), 1.0); near(tan(atan(x)), x); near(atan2(x, 1.0), atan(x));
    near(asin(x) + acos(x), radians(90.0)); near(degrees(radians(x)), x); near(tanh(x), sinh(x) / cosh(x));
    near(asinh(sinh(x)) + atanh(tanh(x)), 2.0 * x); near(acosh(cosh(x + 1.0)), x + 1.0);
    near(log(exp(v)).x, x); near(log2(exp2(x)), x); near(pow(v + 1.0, vec3(2.0)).z, 1.5625); near(ldexp(x, 2), 4.0 * x);
    near(sqrt(x + 1.0) * inverseSqrt(x + 1.0), 1.0); near(fract(x + 3.0) + sign(-1.0 - x), x - 1.0); near((x + 2.0) % 1.0, x);
    near(fma(x, 2.0, saturate(x + 7.0)), 2.0 * x + 1.0); near(mix(v, 3.0 * v, 0.5).y, x);
    near(step(vec3(0.3), v).z + smoothstep(0.0, 1.0, x), x * x * (3.0 - 2.0 * x));
    near(length(normalize(v)) + distance(v, v + vec3(3.0, 4.0, 0.0)) + length(x), 6.0 + x); near(dot(cross(v, v.zxy), v), 0.0);
    near(reflect(v, vec3(1.0, 0.0, 0.0)).x + faceForward(v, v, v).x, -2.0 * x);
    var m = transpose(TURN * x) * TURN + TURN - 2.0 * TURN;
    m[u32(x * 2.0)][1] += 0.0;
    near((m * v.xz).x, x * x + 0.25); near((v.xz * m).x, x * x - 0.25);
}

fn policy(view: View) -> u32 {
    let wild = random();
    integers(vec3(random(), random(), random()), wild);
    floats(f32(wild & 0xffu) / 256.0);
    var record = Record(vec3(1.0), view.head.yx.x, array(1u, 2u, 3u));
    // An index out of range may give any item, but must reach nothing else.
    record.size[wild] = 5u;
    record.threadIdx[wild] = 2.0;
    fold(u32(record.xy) + u32(abs(TABLE[wild].x) < 6) + u32(parameter(wild)));
    return blockIdx >> 30u;
}
