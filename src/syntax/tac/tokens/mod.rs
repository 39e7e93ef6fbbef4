//! The text becomes lines of tokens. This stage also knows what single tokens can mean.

pub mod lexer;
pub mod literal;
pub mod operators;
pub mod spelling;
pub mod token;
pub mod words;
