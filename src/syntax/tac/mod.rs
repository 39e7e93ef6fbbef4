//! Three-address code, as any course spells it. `docs/notations.md` lists the forms.
//!
//! The text passes through these stages, each of which imports only from earlier ones:
//!
//! 1. [`tokens`] makes lines of tokens.
//! 2. [`shapes`] tells what a run of them looks like: a margin, an assignment, a mistake.
//! 3. [`expressions`] and then
//! 4. [`statements`] parse one each.
//! 5. [`lines`] sets titles aside, cuts the rest into clauses, and groups those into functions.
//! 6. [`functions`] reads each function's statements, and looks up their jumps.
//!
//! GCC's dumps and graphs without code have readers of their own, [`gimple`] and [`bare_graph`],
//! on the same tokens. The [`writer`] goes the other way.

pub(super) mod bare_graph;
mod expressions;
mod functions;
pub(super) mod gimple;
mod lines;
mod listing;
mod shapes;
mod statements;
pub(super) mod tokens;
mod writer;

pub(super) use listing::parse;
pub use tokens::spelling::fold_name;
pub use writer::{Labelling, write};
