//! Prints the median milliseconds that immediate dominators take here, and then in `petgraph`,
//! for the program on standard input.

mod timing;

use std::io;

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::DiGraph;
use tacflow::cfg::Dominators;

use self::timing::median;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cfg = &tacflow::analyze(&io::read_to_string(io::stdin())?, &Default::default())?.cfg;
    let graph = DiGraph::<(), ()>::from_edges(
        cfg.edges.iter().map(|edge| (edge.from.raw(), edge.to.raw())),
    );
    println!("{} {}", median(|| Dominators::of(cfg)), median(|| simple_fast(&graph, 0.into())));
    Ok(())
}
