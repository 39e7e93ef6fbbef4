//! Obeys `#define`, `#if` and their kin, and skips `#include` and `#pragma`.

use rustc_hash::FxHashMap;

use super::{Kind, Lexed, Token};
use crate::ir::print::Role;
use crate::ir::{Span, UnaryOp, Value};
use crate::limits;
use crate::syntax::{Diagnostic, Mark};

const DIRECTIVES: [&str; 12] = [
    "include", "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "pragma",
    "error", "line",
];
/// Macros expand to no more than so many tokens in all.
const MOST_EXPANDED: usize = 2_000_000;

/// The value of a name that C's own headers or its compiler define, on a 64-bit machine.
pub fn header_constant(name: &str) -> Option<i64> {
    Some(match name {
        "NULL" | "EXIT_SUCCESS" => 0,
        "EXIT_FAILURE" | "__STDC__" => 1,
        "EOF" => -1,
        "__STDC_VERSION__" => 201_710,
        "CHAR_BIT" => 8,
        "CHAR_MIN" | "SCHAR_MIN" => i8::MIN.into(),
        "CHAR_MAX" | "SCHAR_MAX" => i8::MAX.into(),
        "UCHAR_MAX" => u8::MAX.into(),
        "SHRT_MIN" => i16::MIN.into(),
        "SHRT_MAX" => i16::MAX.into(),
        "USHRT_MAX" => u16::MAX.into(),
        "INT_MIN" => i32::MIN.into(),
        "INT_MAX" => i32::MAX.into(),
        "UINT_MAX" => u32::MAX.into(),
        "LONG_MIN" | "LLONG_MIN" => i64::MIN,
        "LONG_MAX" | "LLONG_MAX" => i64::MAX,
        _ => return None,
    })
}

/// Whether what follows a `#` is a directive. After a space it could be a comment, as `# if so` is.
pub fn is_directive(rest: &str) -> bool {
    let word = rest
        .trim_start_matches([' ', '\t'])
        .split(|c: char| !c.is_ascii_alphabetic())
        .next()
        .unwrap_or("");
    DIRECTIVES.contains(&word)
        && (rest.starts_with(word)
            || word != "if" && word != "else" && word != "line" && word != "error")
}

pub fn obey(lexed: &mut Lexed) {
    if lexed.tokens.iter().all(|token| token.key != "#") {
        return;
    }
    let tokens = std::mem::take(&mut lexed.tokens);
    let mut state = Preprocessor { room: MOST_EXPANDED, ..Preprocessor::default() };
    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        let (role, outcome) = match line {
            [hash, name, rest @ ..] if hash.key == "#" => {
                (Role::Comment, state.directive(name, rest))
            }
            _ if state.is_skipping() => (Role::Skipped, Ok(())),
            _ => {
                lexed.diagnostics.extend(state.expand(line, &mut lexed.tokens).err());
                continue;
            }
        };
        lexed.set_aside.extend(line.iter().map(|token| Mark { span: token.span, role }));
        lexed.diagnostics.extend(outcome.err());
    }
    lexed.diagnostics.extend(
        state.open.iter().map(|open| Diagnostic::error(open.span, "this #if has no #endif")),
    );
}

#[derive(Default)]
struct Preprocessor<'t, 'a> {
    /// What each stands for, unless it takes arguments.
    macros: FxHashMap<&'a str, Option<&'t [Token<'a>]>>,
    open: Vec<Conditional>,
    room: usize,
    has_headers: bool,
}

struct Conditional {
    span: Span,
    is_taken: bool,
    /// Whether no later branch can be taken.
    is_settled: bool,
}

impl<'t, 'a> Preprocessor<'t, 'a> {
    fn is_skipping(&self) -> bool {
        self.open.last().is_some_and(|open| !open.is_taken)
    }

    fn is_defined(&self, name: &str) -> bool {
        self.macros.contains_key(name)
            || header_constant(name).is_some() && (self.has_headers || name.starts_with("__"))
    }

    fn directive(&mut self, name: &Token, rest: &'t [Token<'a>]) -> Result<(), Diagnostic> {
        let error = |message: &str| Diagnostic::error(name.span, message);
        if name.text.starts_with("if") {
            self.open.push(Conditional {
                span: name.span,
                is_taken: false,
                is_settled: self.is_skipping(),
            });
        }
        match (name.text, rest) {
            ("endif", _) => _ = self.open.pop().ok_or_else(|| error("this #endif has no #if"))?,
            ("if" | "ifdef" | "ifndef" | "elif" | "else", _) => {
                let open = self.open.pop().ok_or_else(|| error("there is no #if before this"))?;
                let holds = match (name.text, rest) {
                    _ if open.is_settled => Some(false),
                    ("else", _) => Some(true),
                    ("ifdef" | "ifndef", [asked]) => {
                        Some(self.is_defined(asked.text) == (name.text == "ifdef"))
                    }
                    _ => self.holds(rest),
                };
                let is_taken = holds == Some(true);
                self.open.push(Conditional {
                    is_taken,
                    is_settled: open.is_settled || is_taken,
                    ..open
                });
                holds.ok_or_else(|| error("tacflow cannot work out this condition"))?;
            }
            _ if self.is_skipping() => {}
            ("define", [defined, body @ ..]) => {
                let takes_arguments =
                    body.first().is_some_and(|open| open.key == "(" && defined.touches(open));
                self.macros.insert(defined.text, (!takes_arguments).then_some(body));
            }
            ("include", _) => self.has_headers = true,
            ("undef", [defined]) => drop(self.macros.remove(defined.text)),
            ("error", _) => return Err(error("this #error is reached")),
            _ => {}
        }
        Ok(())
    }

    /// Adds `line` to `out`, with each macro replaced. None is replaced within itself.
    fn expand(&mut self, line: &[Token<'a>], out: &mut Vec<Token<'a>>) -> Result<(), Diagnostic> {
        let mut starts_line = true;
        for (at, used) in line.iter().enumerate() {
            let mut stack = vec![("", std::slice::from_ref(used).iter())];
            while let Some((_, rest)) = stack.last_mut() {
                let Some(token) = rest.next() else {
                    stack.pop();
                    continue;
                };
                self.room = self.room.saturating_sub(stack.len() - 1);
                let is_called =
                    || stack.len() > 1 || line.get(at + 1).is_some_and(|next| next.key == "(");
                match self
                    .macros
                    .get(token.text)
                    .filter(|_| stack.iter().all(|(name, _)| *name != token.text))
                {
                    Some(_) if self.room == 0 || stack.len() > limits::NESTING => {
                        return Err(Diagnostic::error(
                            used.span,
                            "this macro expands to more than tacflow can take",
                        ));
                    }
                    Some(None) if is_called() => {
                        let message = format!(
                            "{} is a macro with arguments, which tacflow does not expand: write it out, or make it a function",
                            token.text
                        );
                        out.extend_from_slice(&line[at..]);
                        return Err(Diagnostic::error(used.span, message));
                    }
                    Some(Some(body)) => stack.push((token.text, body.iter())),
                    _ => {
                        out.push(Token {
                            span: used.span,
                            column: used.column,
                            number: used.number,
                            starts_line,
                            ..token.clone()
                        });
                        starts_line = false;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether the condition of an `#if` holds.
    fn holds(&mut self, mut written: &[Token<'a>]) -> Option<bool> {
        let mut answered = Vec::new();
        while let [first, rest @ ..] = written {
            let asked;
            (asked, written) = match rest {
                [open, name, _, rest @ ..] if first.text == "defined" && open.key == "(" => {
                    (Some(name), rest)
                }
                [name, rest @ ..] if first.text == "defined" => (Some(name), rest),
                _ => (None, rest),
            };
            let answer = asked.map(|name| if self.is_defined(name.text) { "1" } else { "0" });
            answered.push(answer.map_or(first.clone(), |text| Token {
                kind: Kind::Number,
                text,
                key: text,
                ..first.clone()
            }));
        }
        let mut expanded = Vec::new();
        self.expand(&answered, &mut expanded).ok()?;
        let is_unsigned =
            |token: &Token| token.kind == Kind::Number && token.text.contains(['u', 'U']);
        if expanded.iter().any(is_unsigned) && expanded.iter().any(|token| token.key == "-") {
            return None;
        }
        let mut rest = &expanded[..];
        evaluate(&mut rest, 0, limits::NESTING).filter(|_| rest.is_empty()).map(Value::is_true)
    }
}

/// An operand, and every following operator that binds more tightly than `outer`. A name that
/// nothing defines is 0.
fn evaluate(rest: &mut &[Token], outer: u8, levels: usize) -> Option<Value<'static>> {
    let (first, levels) = (rest.split_off_first()?, levels.checked_sub(1)?);
    let mut value = match first.key {
        "(" => evaluate(rest, 0, levels)
            .filter(|_| rest.split_off_first().is_some_and(|close| close.key == ")"))?,
        "!" => evaluate(rest, u8::MAX, levels)?.unary(UnaryOp::Not).ok()?,
        "-" => evaluate(rest, u8::MAX, levels)?.unary(UnaryOp::Negate).ok()?,
        name if first.is_word() => Value::Integer(header_constant(name).unwrap_or(0)),
        digits => Value::Integer(digits.trim_end_matches(['L', 'l', 'U', 'u']).parse().ok()?),
    };
    while let Some((op, tightness)) =
        rest.first().and_then(|next| next.infix(true)).filter(|found| found.1 > outer)
    {
        rest.split_off_first();
        value = value.binary(op, evaluate(rest, tightness, levels)?).ok()?;
    }
    Some(value)
}
