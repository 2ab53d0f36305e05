//! Confidence intervals.

/// The standard errors in half of a 95% confidence interval.
pub(crate) const Z_95: f64 = 1.96;

/// The ends of the 95% interval of a share. This is Wilson's, which holds near 0 and 1 too.
pub(crate) fn wilson(part: u64, all: u64) -> Option<[f64; 2]> {
    let (rate, weight) = (part as f64 / all as f64, Z_95 * Z_95 / all as f64);
    let reach = (weight * (rate * (1.0 - rate) + weight / 4.0)).sqrt();
    let end = |reach: f64| (rate + weight / 2.0 + reach) / (1.0 + weight);
    (all > 0).then(|| [end(-reach).clamp(0.0, rate), end(reach).clamp(rate, 1.0)])
}
