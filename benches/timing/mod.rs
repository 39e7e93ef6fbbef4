//! The stopwatch that the benchmarks share.

use std::hint::black_box;
use std::time::Instant;

const RUNS: usize = 101;

/// The median milliseconds of `work`.
pub fn median<T>(work: impl Fn() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<_> = (0..RUNS).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[RUNS / 2]
}
