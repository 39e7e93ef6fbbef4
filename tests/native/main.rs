//! Every test that runs outside a browser. They are one program, so that they link once.

#![cfg(not(target_arch = "wasm32"))]

mod cases;
mod command;
mod docs;
mod layout;
mod lessons;
mod liveness;
mod model;
mod outside;
mod python;
mod reading;
mod robustness;
mod running;
mod sets;
mod spellings;
mod structure;
mod support;
