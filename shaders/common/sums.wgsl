// 64-bit sums from 32-bit atomics, gathered in the workgroup before they reach the report.

// import constants: SUMS
// import common/dispatch: globals
// import common/random: add_wide

var<workgroup> group_sums: array<atomic<u32>, 2u * SUMS>;

fn clear_sums(local: u32) {
    if local < 2u * SUMS {
        atomicStore(&group_sums[local], 0u);
    }
}

// Whoever makes the low half wrap adds the carry.
fn add_to_sum(sum: u32, value: vec2<u32>) {
    if any(value != vec2(0u)) {
        let high = add_wide(vec2(atomicAdd(&group_sums[2u * sum], value.x), 0u), value).y;
        if high != 0u {
            atomicAdd(&group_sums[2u * sum + 1u], high);
        }
    }
}

fn report_sums(local: u32) {
    if local < SUMS {
        let value = vec2(atomicLoad(&group_sums[2u * local]), atomicLoad(&group_sums[2u * local + 1u]));
        if any(value != vec2(0u)) {
            let low = atomicAdd(&globals.report.sums[2u * local], value.x);
            atomicAdd(&globals.report.sums[2u * local + 1u], add_wide(vec2(low, 0u), value).y);
        }
    }
}
