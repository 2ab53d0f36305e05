// Finding a set bit by its rank.

// The shift of the pair of bits that holds the set bit with `rank` set bits below it, by halving.
fn nth_pair(bits: u32, rank: u32) -> u32 {
    var shift = select(0u, 16u, countOneBits(bits & 0xffffu) <= rank);
    shift += select(0u, 8u, countOneBits(bits & ~(0xffffff00u << shift)) <= rank);
    shift += select(0u, 4u, countOneBits(bits & ~(0xfffffff0u << shift)) <= rank);
    return shift + select(0u, 2u, countOneBits(bits & ~(0xfffffffcu << shift)) <= rank);
}

fn nth_bit(bits: u32, rank: u32) -> u32 {
    let shift = nth_pair(bits, rank);
    return shift + u32(countOneBits(bits & ~(0xfffffffeu << shift)) <= rank);
}
