//! What a run of tokens looks like, which can be told without parsing it.

pub mod margin;
pub mod mistakes;
pub mod opcode;
pub mod sign;
