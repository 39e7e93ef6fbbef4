//! From tokens to a tree, by recursive descent that counts its depth.

mod bodies;
mod branches;
mod calls;
mod declarations;
mod expressions;
mod functions;
mod initialisers;
mod jumps;
mod literals;
mod loops;
mod operands;
mod pascal;
mod phrases;
mod scopes;
mod statements;
mod switches;
mod type_names;

use self::functions::Draft;
use self::scopes::Scopes;
use super::tokens::{Kind, Lexed, Style, Token};
use super::tree::{Origin, Statement, Unit};
use crate::ir::Span;
use crate::ir::print::Role;
use crate::limits;
use crate::syntax::{Diagnostic, Source, code_in};

/// After so many errors, the rest are not looked for.
const MOST_ERRORS: usize = 1000;

type Outcome<T = ()> = Result<T, Diagnostic>;

pub fn parse<'a>(lexed: &'a Lexed<'a>, source: &'a Source) -> (Unit, Vec<Diagnostic>) {
    let read = |scopes, unit| {
        let mut parser = Parser {
            tokens: &lexed.tokens,
            style: &lexed.style,
            source,
            at: 0,
            depth: 0,
            brackets: 0,
            is_broken: !lexed.diagnostics.is_empty(),
            scopes,
            unit,
            draft: Draft::default(),
            first_values: Vec::new(),
            bare_headers: Vec::new(),
            diagnostics: Vec::new(),
        };
        parser.program();
        parser
    };
    let unit = Unit {
        set_aside: lexed.set_aside.clone(),
        makes_arrays: lexed.style.is_java,
        ..Unit::default()
    };
    let mut parser = read(Scopes::default(), unit);
    // Java may use a field or a method above its declaration. The second reading knows them all.
    if parser.scopes.is_declared_late() {
        let unit = Unit { functions: Vec::new(), initialiser: None, ..parser.unit };
        parser = read(parser.scopes.outermost(), unit);
    }
    parser.name_variables();
    (parser.unit, parser.diagnostics)
}

struct Parser<'a> {
    tokens: &'a [Token<'a>],
    style: &'a Style,
    source: &'a Source,
    at: usize,
    depth: usize,
    /// How many brackets of an expression are open. Within them, a line's end means nothing.
    brackets: usize,
    /// Whether there has been an error, after which a word that closes nothing is no surprise.
    is_broken: bool,
    scopes: Scopes,
    unit: Unit,
    /// The function that is being read.
    draft: Draft,
    /// What gives the statics their first values.
    first_values: Vec<Statement>,
    /// The names of the functions that have no keyword or type to show that they are ones.
    bare_headers: Vec<&'a Token<'a>>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    fn next(&self) -> &'a Token<'a> {
        &self.tokens[self.at]
    }

    /// The token so many past the next.
    fn ahead(&self, count: usize) -> &'a Token<'a> {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    fn previous(&self) -> &'a Token<'a> {
        &self.tokens[self.at.saturating_sub(1)]
    }

    fn is_at(&self, key: &str) -> bool {
        self.next().key == key
    }

    /// Whether the next token is `key`, on the line of the one before it.
    fn goes_on_with(&self, key: &str) -> bool {
        self.is_at(key) && !self.next().starts_line
    }

    /// Takes the next token, which has a `role` if it is a word.
    fn take(&mut self, role: Role) -> &'a Token<'a> {
        let token = self.next();
        if token.is_word() {
            token.role.set(role);
        }
        self.at += usize::from(!token.is_end());
        token
    }

    /// Takes the next token, as a keyword or a sign.
    fn keyword(&mut self) -> &'a Token<'a> {
        self.take(Role::Keyword)
    }

    fn eat(&mut self, key: &str) -> bool {
        self.is_at(key) && !self.keyword().is_end()
    }

    fn eat_any(&mut self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.eat(key))
    }

    fn expect(&mut self, key: &str) -> Outcome {
        if self.eat(key) { Ok(()) } else { Err(self.missing(key)) }
    }

    fn name(&mut self, role: Role) -> Outcome<&'a Token<'a>> {
        if self.next().is_word() { Ok(self.take(role)) } else { Err(self.missing("a name")) }
    }

    /// The error for `what`, which is due next.
    fn missing(&self, what: &str) -> Diagnostic {
        let (previous, next) = (self.previous(), self.next());
        match next.kind {
            Kind::Unknown if next.text.starts_with(['"', '\'']) => {
                Diagnostic::error(next.span, "this quotation is never closed")
            }
            Kind::Unknown => Diagnostic::error(
                next.span,
                format!("the character {} means nothing here", next.text.escape_debug()),
            ),
            _ if self.at == 0 => {
                Diagnostic::error(next.span, format!("{what} is missing before {}", next.text))
            }
            _ => Diagnostic::error(
                previous.span,
                format!("{what} is missing after {}", previous.text),
            ),
        }
    }

    /// What `parse` reads between a bracket, which is next, and its `closer`.
    fn bracketed<T>(
        &mut self,
        closer: &str,
        parse: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let open = self.keyword();
        self.brackets += 1;
        let inside = self.nested(parse);
        self.brackets -= 1;
        let inside = inside?;
        match self.next() {
            _ if self.eat(closer) => Ok(inside),
            next if next.starts_line
                || matches!(next.key, ";" | "{" | "}" | ")" | "]" | "then" | "do") =>
            {
                let error =
                    Diagnostic::error(open.span, format!("this {} is never closed", open.text));
                Err(error.with_fix(
                    &format!("Add {closer}"),
                    Span::at(self.previous().span.end()),
                    closer,
                ))
            }
            _ => Err(self.stray()),
        }
    }

    /// What `parse` reads, any number of times, with commas between, up to `closer`.
    fn list<T>(
        &mut self,
        closer: &str,
        mut parse: impl FnMut(&mut Self) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        self.bracketed(closer, |this| {
            let mut items = Vec::new();
            while !this.is_at(closer)
                && (items.is_empty() || this.eat(",") && !(closer == "}" && this.is_at(closer)))
            {
                items.push(parse(this)?);
            }
            Ok(items)
        })
    }

    /// What `parse` reads, once or more, with commas between.
    fn several<T>(&mut self, parse: impl Fn(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let mut items = Vec::new();
        while items.is_empty() || self.eat(",") {
            items.push(parse(self)?);
        }
        Ok(items)
    }

    /// The error for the next token, which cannot follow what is before it.
    fn stray(&self) -> Diagnostic {
        let (previous, next) = (self.previous(), self.next());
        match next.kind {
            Kind::Unknown => self.missing(""),
            Kind::Symbol => Diagnostic::error(
                next.span,
                format!("{} does not belong after {}", next.text, previous.text),
            ),
            _ => Diagnostic::error(
                next.span,
                format!(
                    "an operator or a ; is missing between {} and {}",
                    previous.text, next.text
                ),
            ),
        }
    }

    /// What `parse` reads, one level down.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.within_limit(self.depth + 1)?;
        self.depth += 1;
        let inside = parse(self);
        self.depth -= 1;
        inside
    }

    /// Past the limit, nothing more is read.
    fn within_limit(&mut self, depth: usize) -> Outcome {
        if depth <= limits::NESTING {
            return Ok(());
        }
        let error = Diagnostic::error(
            self.previous().span,
            "this code nests deeper than the limit of 200 levels",
        );
        self.report(error.clone());
        self.at = self.tokens.len() - 1;
        Err(error)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        // At the end of the text, all that is still open would complain.
        let is_echo = self.is_broken
            && self.next().is_end()
            && self.diagnostics.last().is_some_and(|last| last.message.contains("nests deeper"));
        self.is_broken |= diagnostic.is_error();
        if !is_echo && self.diagnostics.last() != Some(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
        if self.is_broken && self.diagnostics.len() > MOST_ERRORS {
            self.at = self.tokens.len() - 1;
        }
    }

    /// Reports an error in what began at the token `start`, and passes over the rest of that.
    fn recover(&mut self, start: usize, error: Diagnostic) {
        self.report(error);
        if self.at == start {
            self.take(Role::Plain);
        }
        let is_header = self.tokens[start].key == "for";
        while !self.next().starts_line
            && !matches!(self.next().key, "{" | "}")
            && (self.take(Role::Plain).key != ";" || is_header)
        {}
    }

    /// From the token `start` to the last that was taken.
    fn span_from(&self, start: usize) -> Span {
        self.tokens[start].span.to(self.tokens[self.at.max(start + 1) - 1].span)
    }

    /// Some text, on one line.
    fn quoted(&self, span: Span) -> String {
        code_in(span, self.source, &self.unit.set_aside)
    }

    fn origin_from(&self, start: usize) -> Origin {
        Origin {
            span: self.span_from(start),
            number: self.tokens[start].number,
            ..Origin::default()
        }
    }

    /// Sets aside the rest of a statement that says nothing of what the code does.
    fn skip_statement(&mut self) {
        loop {
            let token = self.take(Role::Skipped);
            token.role.set(Role::Skipped);
            if token.key == ";" || self.next().starts_line {
                break;
            }
        }
    }
}

/// The refusal of something that tacflow does not read.
fn unsupported(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(span, format!("{what} is not supported"))
}
