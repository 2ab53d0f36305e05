//! The vector engine against the reference, at each instruction set that this processor has.

use crate::batch::Backend;
use crate::lanes::FORCED_LEVEL;
use crate::verify::Verification;
use fearless_simd::{Level, Simd};

#[test]
fn every_instruction_set_equals_the_reference() {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let all = [
        best.as_avx512().map(Simd::level),
        best.as_avx2().map(Simd::level),
        best.as_sse2().map(Simd::level),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let all = [Some(fearless_simd::dispatch!(best, simd => simd.level()))];
    for level in all.into_iter().flatten() {
        FORCED_LEVEL.set(Some(level));
        let report = Verification::new(Backend::Cpu).run(|_, _| ()).unwrap();
        assert_eq!(report.mismatch, None, "{level:?}");
    }
}
