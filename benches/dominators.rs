//! Prints the median milliseconds that immediate dominators take here, and then in `petgraph`,
//! for the program on standard input.

use std::hint::black_box;
use std::io;
use std::time::Instant;

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::DiGraph;
use tacflow::cfg::Dominators;

const RUNS: usize = 51;

fn median<T>(work: impl Fn() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    let mut times: Vec<_> = (0..RUNS).map(time).collect();
    times.sort();
    times[RUNS / 2].as_secs_f64() * 1000.0
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cfg = tacflow::analyze(&io::read_to_string(io::stdin())?, &Default::default())?.cfg;
    let graph = DiGraph::<(), ()>::from_edges(
        cfg.edges.iter().map(|edge| (edge.from.raw(), edge.to.raw())),
    );
    println!("{} {}", median(|| Dominators::of(&cfg)), median(|| simple_fast(&graph, 0.into())));
    Ok(())
}
