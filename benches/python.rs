//! Times the way from the Python on standard input to the graphs of all its functions, and prints
//! the median in milliseconds. Then it prints the median of Ruff's parser alone.

mod timing;

use std::io;

use tacflow::cfg::{Cfg, Cutting};
use tacflow::syntax;

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let graphs = || {
        let functions = syntax::read(&text, None).functions;
        assert!(!functions.is_empty(), "the file is Python without errors");
        functions
            .iter()
            .map(|function| Cfg::of(&Cutting::default().cut(function).into()))
            .collect::<Vec<_>>()
    };
    let parse = || ruff_python_parser::parse_module(&text);
    println!("{} {}", timing::median(graphs), timing::median(parse));
    Ok(())
}
