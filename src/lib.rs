//! Control-flow graphs and data-flow analysis of three-address code, step by step.
//!
//! ```
//! use tacflow::dataflow::Side;
//!
//! let listing = "again: n = n - step\nprint n\nif n goto again";
//! let study = tacflow::analyze(listing, &Default::default())?;
//! let live_in = study.live.result(tacflow::cfg::Cfg::ENTRY, Side::In);
//! assert_eq!(study.function.names(live_in), ["n", "step"]);
//! # Ok::<(), tacflow::Refusal>(())
//! ```
//!
//! Every algorithm records its steps, and one player replays them. The modules are layers, and
//! each imports only from those above it in this list:
//!
//! | Module | What it holds |
//! |---|---|
//! | [`edition`], [`limits`] | What this build can do, and how much |
//! | [`ir`] | Functions, statements, variables and sets: what every language becomes |
//! | [`syntax`] | Text to `ir`, with diagnostics |
//! | [`cfg`](mod@cfg) | Leaders, blocks and edges |
//! | [`run`] | The interpreter |
//! | [`dataflow`] | One solver and its trace, and a small file for each analysis |
//! | [`ssa`], [`registers`] | SSA form; dead stores and colouring |
//! | [`options`], [`study`], [`solved`], [`shape`], [`renamed`], [`allocation`] | The conventions, and one function analysed under them |
//! | [`layout`] | Box sizes to positions and edge routes |
//! | [`lesson`] | Traces to narrated steps |
//! | [`marking`] | Checking a student's answers |
//! | [`report`] | The result of `analyze` and the other commands, as data and as text |
//! | [`screen`] | Exactly what the page draws |
//! | [`export`] | SVG, DOT, LaTeX, Markdown, CSV and worksheets |
//!
//! The wasm-bindgen boundary, `wasm.rs`, and the command, `cli/`, sit on top.

pub mod allocation;
pub mod cfg;
pub mod dataflow;
pub mod edition;
pub mod export;
pub mod ir;
pub mod layout;
pub mod lesson;
pub mod limits;
pub mod marking;
pub mod options;
pub mod registers;
pub mod renamed;
pub mod report;
pub mod run;
pub mod screen;
pub mod shape;
pub mod solved;
pub mod ssa;
pub mod study;
pub mod syntax;
#[cfg(target_arch = "wasm32")]
pub mod wasm;

pub use options::Options;
pub use study::{Refusal, Study};

/// Reads `text`, builds the graph of one of its functions, and solves liveness on it.
pub fn analyze(text: &str, options: &Options) -> Result<Study, Refusal> {
    Study::of(&syntax::read(text, options.language).into(), options)
}
