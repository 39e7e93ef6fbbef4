//! Control-flow graphs and data-flow analysis of three-address code, step by step.
//!
//! ```
//! let listing = "again: n = n - step\nprint n\nif n goto again";
//! let study = tacflow::analyze(listing, &Default::default())?;
//! let live_in = study.liveness()?.on_entry();
//! assert_eq!(study.body.variables.names_of(&live_in), ["n", "step"]);
//! # Ok::<(), tacflow::Refusal>(())
//! ```
//!
//! Every algorithm records its steps, and one player replays them. Every change to a program is a
//! logged edit with a reason. The modules are layers, and each imports only from those above it in
//! this list:
//!
//! | Module | What it holds |
//! |---|---|
//! | [`limits`] | What this build can do, and how much |
//! | [`ir`] | Listings and bodies, effects, and the rewriter, printer and verifier |
//! | [`syntax`] | Text to listings, with diagnostics, and bodies back to text |
//! | [`cfg`](mod@cfg) | Leaders, blocks and edges; dominators, loops, paths and frequencies |
//! | [`dataflow`] | One solver, the lattices, and a small file for each analysis |
//! | [`run`] | The interpreter |
//! | [`coverage`] | What tests must cover, paths that do, and what runs cover |
//! | [`transform`] | A file for each pass |
//! | [`registers`] | Webs, colouring, linear scan and spill code |
//! | [`study`] | The conventions, and one function under them with its cache of analyses |
//! | [`lesson`] | Traces and logs to narrated steps, and the registry of topics |
//! | [`practice`] | Exercises, questions, diagnoses and marks |
//! | [`view`] | Layout, and exactly what the page draws |
//! | [`output`] | Reports as data and text, programs, pictures, tables and worksheets |
//!
//! The wasm-bindgen boundary, `wasm/`, and the command, `cli/`, sit on top.

pub mod cfg;
pub mod coverage;
pub mod dataflow;
pub mod ir;
pub mod lesson;
pub mod limits;
pub mod output;
pub mod practice;
pub mod registers;
pub mod run;
pub mod study;
pub mod syntax;
pub mod transform;
pub mod view;
#[cfg(target_arch = "wasm32")]
pub mod wasm;

pub use study::{Options, Refusal, Study};

/// Reads `text`, and builds the graph of one of its functions.
pub fn analyze(text: &str, options: &Options) -> Result<std::rc::Rc<Study>, Refusal> {
    Study::of(&syntax::read(text, options.language).into(), options)
}
