// The table of a learner's outputs, and the actions that lead to them.

// import constants: ACTION_BYTES, HAS_TENSORS, LOOKUP_WORDS
// import common/dispatch: input, input_byte

// It starts with the twin of `Header` in src/runtime/table.rs, which describes the fields.
struct Table {
    refusal: atomic<u32>,
    is_noted: atomic<u32>,
    bad_action: vec2<u32>,
    lookup: array<u32, LOOKUP_WORDS>,
    words: array<atomic<u32>>,
}

@group(0) @binding(2) var<storage, read_write> table: Table;

// The low half of an action, and the high half.
fn action_at(item: u32) -> vec2<u32> {
    if ACTION_BYTES == 1u {
        return vec2(input_byte(item), 0u);
    }
    return vec2(input[2u * item], input[2u * item + 1u]);
}

// Whether some action has been out of range. If the first is among the `count` from `first` on, it
// is noted for the host, which may look only after the actions are gone.
fn is_refused(first: u32, count: u32) -> bool {
    if !HAS_TENSORS {
        return false;
    }
    let refusal = atomicLoad(&table.refusal);
    if ~refusal - first < count && atomicLoad(&table.is_noted) == 0u {
        table.bad_action = action_at(~refusal);
        atomicStore(&table.is_noted, 1u);
    }
    return refusal != 0u;
}
