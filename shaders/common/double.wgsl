// 64-bit floats from 32-bit integers, rounded as a CPU rounds them. Few GPUs have their own, and a
// compiler may fuse those. Nothing here overflows, or is subnormal but 0.

// import common/random: add_wide, multiply_wide

// The bits of a float, low half first.
alias Double = vec2<u32>;
// A 96-bit number, low word first. A float's digits fill its top two words.
alias Digits = vec3<u32>;

const SIGN = 0x80000000u;
const HIDDEN_BIT = 0x100000u;

fn is_zero(value: Double) -> bool {
    return (value.x | (value.y & ~SIGN)) == 0u;
}

fn exponent_of(value: Double) -> u32 {
    return (value.y & ~SIGN) >> 20u;
}

fn digits_of(value: Double) -> Digits {
    return Digits(0u, value.x, (value.y & (HIDDEN_BIT - 1u)) | HIDDEN_BIT);
}

fn add_digits(a: Digits, b: Digits) -> Digits {
    let low = add_wide(vec2(a.x, 0u), vec2(b.x, 0u));
    return Digits(low.x, add_wide(add_wide(a.yz, b.yz), vec2(low.y, 0u)));
}

fn shift_up(digits: Digits, bits: u32) -> Digits {
    let words = select(select(digits, Digits(0u, digits.xy), bits >= 32u), Digits(0u, 0u, digits.x), bits >= 64u);
    return (words << Digits(bits & 31u)) | ((Digits(0u, words.xy) >> Digits(1u)) >> Digits(~bits & 31u));
}

// Whatever falls off is kept as a 1 in the last bit, which is all that rounding needs of it.
fn shift_down(digits: Digits, bits: u32) -> Digits {
    let words = select(select(digits, Digits(digits.yz, 0u), bits >= 32u), Digits(digits.z, 0u, 0u), bits >= 64u);
    let kept = (words >> Digits(bits & 31u)) | ((Digits(words.yz, 0u) << Digits(1u)) << Digits(~bits & 31u));
    return kept | Digits(u32(any(shift_up(kept, bits) != digits)), 0u, 0u);
}

// The float nearest to `digits`, which are not 0, on the scale of `exponent`. A tie goes to even.
fn rounded(negative: u32, exponent: u32, digits: Digits) -> Double {
    let tops = firstLeadingBit(digits) + Digits(0u, 32u, 64u);
    let top = select(select(tops.x, tops.y, digits.y != 0u), tops.z, digits.z != 0u);
    let normal = select(shift_up(digits, 84u - top), shift_down(digits, 1u), top > 84u);
    let rounds_up = (normal.x | (normal.y & 1u)) > SIGN;
    // The hidden bit adds the last 1 to the exponent.
    return add_wide(normal.yz, vec2(u32(rounds_up), negative | ((exponent + top - 85u) << 20u)));
}

fn multiply_double(value: Double, count: u32) -> Double {
    if is_zero(value) || count == 0u {
        return Double();
    }
    let digits = digits_of(value);
    let product = add_digits(Digits(multiply_wide(digits.y, count), 0u), Digits(0u, multiply_wide(digits.z, count)));
    return rounded(value.y & SIGN, exponent_of(value) + 32u, product);
}

fn add_double(a: Double, b: Double) -> Double {
    let swaps = select((a.y & ~SIGN) < (b.y & ~SIGN), a.x < b.x, (a.y << 1u) == (b.y << 1u));
    let large = select(a, b, swaps);
    let small = select(b, a, swaps);
    if is_zero(small) {
        return large;
    }
    let aligned = shift_down(digits_of(small), min(exponent_of(large) - exponent_of(small), 95u));
    let subtracts = ((a.y ^ b.y) & SIGN) != 0u;
    let sum = add_digits(digits_of(large), select(aligned, add_digits(~aligned, Digits(1u, 0u, 0u)), subtracts));
    if all(sum == Digits()) {
        return Double();
    }
    return rounded(large.y & SIGN, exponent_of(large), sum);
}
