//! Python, parsed by Ruff. Each statement becomes what it reads and writes, and where it can go.
//! `docs/python.md` has the rules. When in doubt, a variable is live.

mod builder;
mod condition;
mod exceptions;
mod mentions;
mod nesting;
mod pasted;
mod scopes;
mod statements;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{PySourceType, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashSet;

use self::builder::Builder;
use self::scopes::Names;
use super::{Diagnostic, Mark, Parsed, Role, Source};
use crate::ir::Span;

/// Put before code that was pasted with a common indent, which makes it a block.
const OPENER: &str = "if 1:\n";

/// The text as Ruff saw it, and what has been made of it so far.
struct Module<'a> {
    source: &'a Source,
    /// How much longer the parsed text is at its start.
    shift: usize,
    parsed: Parsed,
    function_names: FxHashSet<String>,
}

pub(super) fn parse(source: &Source) -> Result<Parsed, Diagnostic> {
    let (text, fences) = pasted::tidy(source);
    let marks = fences.into_iter().map(|span| Mark { span, role: Role::Skipped }).collect();
    let is_indented = text
        .lines()
        .find(|line| !line.trim().is_empty() && !line.trim().starts_with('#'))
        .is_some_and(|line| line.trim_start_matches(pasted::FORM_FEED).starts_with([' ', '\t']));
    let opener = if is_indented { OPENER } else { "" };
    let text = format!("{opener}{text}");
    let mut module = Module {
        source,
        shift: opener.len(),
        parsed: Parsed { marks, ..Parsed::default() },
        function_names: FxHashSet::default(),
    };
    if let Some(offset) = nesting::too_deep(&text) {
        return Err(nesting::refusal(source, offset.saturating_sub(module.shift)));
    }

    let tree = ruff_python_parser::parse_unchecked_source(&text, PySourceType::Python);
    for token in tree
        .tokens()
        .iter()
        .filter(|token| token.start().to_usize() >= opener.len() && !token.range().is_empty())
    {
        module.parsed.marks.extend(
            role(token.kind()).map(|role| Mark { span: span(token.range(), opener.len()), role }),
        );
    }
    module.parsed.marks.sort_by_key(|mark| mark.span);
    let mut last_line = 0;
    for error in tree.errors() {
        // What else goes wrong on the same line follows from the first error.
        let span = module.span(error.location);
        if std::mem::replace(&mut last_line, source.line_of(span.start())) != last_line {
            module.parsed.diagnostics.push(Diagnostic::error(
                span,
                format!("this is not valid Python: {}", error.error),
            ));
        }
    }
    if tree.has_valid_syntax() {
        let body = match &tree.suite()[..] {
            [Stmt::If(block)] if is_indented => &block.body[..],
            [_, outdented, ..] if is_indented => {
                return Err(Diagnostic::error(
                    module.span(outdented.range()),
                    "this line is indented less than the first one",
                ));
            }
            body => body,
        };
        Builder::function(&mut module, "<module>".into(), None, body, &Names::of_module(body));
    }
    Ok(module.parsed)
}

fn span(range: TextRange, shift: usize) -> Span {
    Span::new(
        range.start().to_usize().saturating_sub(shift),
        range.end().to_usize().saturating_sub(shift),
    )
}

impl Module<'_> {
    fn span(&self, range: TextRange) -> Span {
        let (span, text) = (span(range, self.shift), self.source.text());
        Span::new(text.floor_char_boundary(span.start()), text.ceil_char_boundary(span.end()))
    }

    /// A second function of the same name, as a property's setter is, is told apart by its line.
    fn unique_name(&mut self, name: String, range: TextRange) -> String {
        let line = self.source.line_of(self.span(range).start());
        if self.function_names.insert(name.clone()) { name } else { format!("{name}:{line}") }
    }

    /// From the start of `range` on, past the brackets that close what it opens.
    fn balanced(&self, range: TextRange) -> Span {
        let span = self.span(range);
        let marks = &self.parsed.marks
            [self.parsed.marks.partition_point(|mark| mark.span.start() < span.start())..];
        let mut open = 0_isize;
        let last = marks.iter().find(|mark| {
            if mark.role == Role::Plain {
                open += match self.source.slice(mark.span) {
                    "(" => 1,
                    ")" => -1,
                    _ => 0,
                };
            }
            open <= 0 && mark.span.end() >= span.end()
        });
        last.map_or(span, |last| span.to(last.span))
    }

    fn marks_in(&mut self, span: Span) -> &mut [Mark] {
        let marks = &mut self.parsed.marks;
        let start = marks.partition_point(|mark| mark.span.start() < span.start());
        let count = marks[start..].iter().take_while(|mark| mark.span.start() < span.end()).count();
        &mut marks[start..start + count]
    }

    /// The code in `span` on one line, without its comments.
    fn text(&mut self, span: Span) -> String {
        let (source, mut text, mut end) =
            (self.source, String::with_capacity(span.range().len()), span.start());
        for mark in self.marks_in(span).iter().filter(|mark| mark.role != Role::Comment) {
            text.push_str(if mark.span.start() > end { " " } else { "" });
            text.push_str(source.slice(mark.span));
            end = mark.span.end();
        }
        if text.contains(['\r', '\n']) { text.replace(['\r', '\n'], " ") } else { text }
    }
}

fn role(kind: TokenKind) -> Option<Role> {
    use TokenKind::*;
    Some(match kind {
        Newline | NonLogicalNewline | Indent | Dedent | EndOfFile => return Option::None,
        Comment => Role::Comment,
        Int | Float | Complex | String | True | False | None => Role::Constant,
        FStringStart | FStringMiddle | FStringEnd | TStringStart | TStringMiddle | TStringEnd => {
            Role::Constant
        }
        _ if kind.is_keyword() => Role::Keyword,
        _ => Role::Plain,
    })
}
