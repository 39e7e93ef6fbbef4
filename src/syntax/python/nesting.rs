//! Finds nesting that is past the limit from the tokens alone, before anything recurses over it.
//!
//! A chain such as `a + b + c` or `a.b().c()` makes a tree as deep as it is long, so it counts too.

use ruff_python_ast::token::TokenKind::*;
use ruff_python_parser::{Mode, lexer};

use crate::limits::{self, Exceeded};
use crate::syntax::{Diagnostic, Source};

/// What is inside one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The operators since the last comma.
    chain: usize,
    /// The `lambda`s, `else`s and `yield`s, each of which holds all that follows it.
    holders: usize,
    /// The lambdas whose parameters, commas and all, are still being listed.
    open_lambdas: usize,
    /// The deepest brackets that have closed since the last comma.
    inner: usize,
    /// The deepest of the items before that.
    earlier: usize,
}

impl Level {
    fn current(self) -> usize {
        self.chain + self.holders + self.inner
    }
}

/// An offset on the first line that nests too deeply, if one does.
pub fn too_deep(text: &str) -> Option<usize> {
    // Ruff's lexer does not say where a token is, so the place is found by bisection.
    nests_too_deeply(text).then(|| {
        let ends: Vec<_> =
            text.match_indices(['\n', '\r']).map(|(at, _)| at).chain([text.len()]).collect();
        ends[ends.partition_point(|&end| !nests_too_deeply(&text[..end])).min(ends.len() - 1)]
    })
}

pub fn refusal(source: &Source, offset: usize) -> Diagnostic {
    Diagnostic::error(source.line_span(source.line_of(offset)), Exceeded::Nesting.to_string())
}

fn nests_too_deeply(text: &str) -> bool {
    let mut lexer = lexer::lex(text, Mode::Module);
    // `around` is the depth of the indentation and the open brackets.
    let (mut outer, mut level, mut around): (Vec<Level>, _, usize) =
        (Vec::new(), Level::default(), 0);
    loop {
        match lexer.next_token() {
            EndOfFile => return false,
            Indent => around += 1,
            Dedent => around = around.saturating_sub(1),
            Lpar | Lsqb | Lbrace => {
                level.chain += 1;
                around += level.chain + level.holders;
                outer.push(std::mem::take(&mut level));
            }
            Rpar | Rsqb | Rbrace => {
                if let Some(parent) = outer.pop() {
                    around = around.saturating_sub(parent.chain + parent.holders);
                    level = Level {
                        inner: parent.inner.max(level.earlier).max(level.current()),
                        ..parent
                    };
                }
            }
            Newline | Semi if outer.is_empty() => level = Level::default(),
            kind @ (Comma | And | Or) => {
                let holders =
                    if kind == Comma && level.open_lambdas == 0 { 0 } else { level.holders };
                level = Level {
                    earlier: level.earlier.max(level.current()),
                    chain: 0,
                    inner: 0,
                    holders,
                    ..level
                };
            }
            Lambda => {
                (level.holders, level.open_lambdas) = (level.holders + 1, level.open_lambdas + 1)
            }
            Colon => level.open_lambdas = level.open_lambdas.saturating_sub(1),
            Else => level.holders += 1,
            // Unlike the others, a `yield` goes on past commas.
            Yield => (level.holders, level.open_lambdas) = (level.holders + 1, usize::MAX / 2),
            Dot | Not | Await | Async | Plus | Minus | Star | DoubleStar | Slash | DoubleSlash
            | Percent | At | Amper | Vbar | CircumFlex | Tilde | LeftShift | RightShift => {
                level.chain += 1;
            }
            _ => {}
        }
        if around + level.current() > limits::NESTING {
            return true;
        }
    }
}
