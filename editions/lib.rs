//! The page's two small builds of the wasm. They are the main crate and nothing more, but cargo does
//! no link-time optimisation of a crate that is also a Rust library.

use tacflow as _;
