//! Every test that runs outside a browser. They are one program, so that they link once.

#![cfg(not(target_arch = "wasm32"))]

mod allocating;
mod analyses;
mod behaviour;
mod cases;
mod claims;
mod classroom;
mod command;
mod coverage;
mod dead_stores;
mod dependence;
mod docs;
mod fairness;
mod gimple;
mod globals;
mod layers;
mod layout;
mod lessons;
#[cfg(target_os = "linux")]
mod limits;
mod liveness;
mod memory;
mod model;
mod notations;
mod numbers;
mod optimising;
mod outside;
mod practising;
mod printing;
mod python;
mod reading;
mod rewriting;
mod robustness;
mod rules;
mod running;
mod sets;
mod spellings;
mod structure;
mod structured;
mod support;
mod wide;
