//! Turns the lines of one function into its statements.

use std::collections::HashSet;

use super::names::{self, Declaration, Names};
use super::types::Type;
use super::{Dumped, is_brace, statement};
use crate::ir::{
    Action, Expr, Flow, Listed, Listing, Statement, StmtId, Tags, Target, Term, Variables,
};
use crate::syntax::labels::Labels;
use crate::syntax::tac::shapes::margin::Name;
use crate::syntax::tac::tokens::token::{Tokens, mark, span_of, written};
use crate::syntax::{Diagnostic, Mark, Parsed, Role, Source};

/// The functions of C and GCC that end the program, and those that do not return for other reasons.
const EXITS: [&str; 6] = ["abort", "exit", "_exit", "_Exit", "quick_exit", "trap"];
const NO_RETURNS: [&str; 6] =
    ["__assert_fail", "__assert_rtn", "unreachable", "longjmp", "siglongjmp", "pthread_exit"];

/// A statement whose jump targets are still to be looked up.
struct Entry<'a> {
    action: Action,
    flow: Flow<Name>,
    tags: Tags,
    tokens: Tokens<'a>,
}

struct Reader<'a, 'p> {
    names: Names,
    labels: Labels<'a, StmtId>,
    entries: Vec<Entry<'a>>,
    /// The functions that the dump has.
    defined: &'a Labels<'a, ()>,
    parsed: &'p mut Parsed,
}

pub fn read(
    Dumped { header, lines, dead_ends }: &Dumped,
    defined: &Labels<()>,
    source: &Source,
    parsed: &mut Parsed,
) -> Result<Listing, Diagnostic> {
    let mut names = Names::default();
    let declarations = header.parameters.iter().filter_map(|tokens| Declaration::of(tokens));
    let parameters: Vec<_> = declarations.map(|each| names.parameter(&each)).collect();
    let mut body =
        Reader { names, labels: Labels::new(source), entries: Vec::new(), defined, parsed };
    let mut rest = &lines[..];
    while !rest.is_empty() {
        rest = &rest[body.take(rest)?..];
    }
    body.halt_at(dead_ends);

    let mut statements = body.resolve(source);
    let Names { scope, types, globals, statics, .. } = body.names;
    let floats = parameters
        .iter()
        .copied()
        .filter(|&var| types.of(var).is_some_and(Type::is_float))
        .collect();
    types.apply(&mut statements);
    let name = header.name[0].name().into();
    // A dump does not show the rest of the program, which may hold any global's address.
    let address_taken = globals.clone();
    let variables =
        Variables { floats, globals, statics, address_taken, ..scope.finish(parameters) };
    Ok(Listing::new(name, names::spelled(variables), statements))
}

impl<'a> Reader<'a, '_> {
    /// Reads what `lines` start with, and returns how many of them that takes.
    fn take(&mut self, lines: &[Tokens<'a>]) -> Result<usize, Diagnostic> {
        let line = lines[0];
        if let Some(refusal) = statement::hidden_edges(line) {
            return Err(refusal);
        }
        match line {
            [brace] if brace.is("{") => self.names.open_brace(),
            [brace, ..] if brace.is("}") => self.names.close_brace(),
            _ if opens_record(line) => return Ok(self.take_record(lines)),
            [word, ..] if word.keyword(&["typedef"]) => mark(line, Role::Keyword),
            [word] if word.keyword(&["try"]) => {}
            [word] if word.text == "finally" => return self.skip_finally(lines),
            [name @ .., colon]
                if colon.is(":")
                    && let Some(label) = statement::label(name) =>
            {
                self.label(label, line)
            }
            _ if let Some(declaration) = Declaration::of(line) => {
                self.parsed.diagnostics.extend(self.names.declare(&declaration));
            }
            _ => self.statement(line),
        }
        Ok(1)
    }

    /// Reads a declaration whose `struct` or `union` has no name, and so lists its fields.
    fn take_record(&mut self, lines: &[Tokens]) -> usize {
        let mut depth = 0;
        let closes = |line: &Tokens| {
            depth += isize::from(is_brace(line, "{")) - isize::from(line[0].is("}"));
            depth == 0 && !opens_record(line)
        };
        let end = lines.iter().position(closes).unwrap_or(0);
        lines[..end].iter().for_each(|line| mark(line, Role::Keyword));
        if let Some(declaration) = Declaration::of(lines[end]) {
            self.parsed.diagnostics.extend(self.names.declare(&declaration.of_record(lines[0])));
        }
        end + 1
    }

    /// GCC ends the lives of variables in memory in a `finally`, which computes nothing.
    fn skip_finally(&mut self, lines: &[Tokens]) -> Result<usize, Diagnostic> {
        let end = lines.iter().position(|line| is_brace(line, "}")).unwrap_or(0);
        let is_idle = |line: &Tokens| {
            is_brace(line, "{")
                || line
                    .iter()
                    .any(|token| token.is("...") || token.text == "__builtin_stack_restore")
        };
        if end == 0 || !lines[1..end].iter().all(is_idle) {
            let message = "this finally runs on every way out of its try: dump the function with \
                           -fdump-tree-cfg, which shows those ways";
            return Err(Diagnostic::error(span_of(lines[0]), message));
        }
        let skipped =
            lines[..=end].iter().map(|line| Mark { span: span_of(line), role: Role::Skipped });
        self.parsed.marks.extend(skipped);
        Ok(end + 1)
    }

    /// `<bb 4>` starts the block B4, and the labels under it are further names for that block.
    fn label(&mut self, Name { text, span }: Name, line: Tokens<'a>) {
        mark(line, Role::Label);
        let number = text.strip_prefix("<bb ").map(|rest| rest.trim_end_matches('>'));
        let heading = number.map(|number| format!("B{number}").into());
        let is_under_heading = self.entries.last().is_some_and(|last| last.tags.heading.is_some());
        if heading.is_some() || !is_under_heading {
            let tags = Tags { heading, label: Some(text.as_str().into()), ..Tags::default() };
            self.entries.push(Entry {
                action: Action::Label,
                flow: Flow::Next,
                tags,
                tokens: line,
            });
        }
        let id = StmtId::new(self.entries.len() - 1);
        self.parsed.diagnostics.extend(self.labels.define(&text, span, id).err());
    }

    fn statement(&mut self, line: Tokens<'a>) {
        // What follows the last `;` is a remark in brackets, such as `[tail call]`.
        let end = line
            .iter()
            .rposition(|token| token.is(";"))
            .filter(|&end| line.get(end + 1).is_none_or(|next| next.is("[")));
        let (tokens, remark) = line.split_at(end.unwrap_or(line.len()));
        mark(remark.get(1..).unwrap_or_default(), Role::Comment);
        let (action, flow) = match statement::parse(tokens, &mut self.names) {
            Ok((Action::Evaluate(call), Flow::Next)) => self.call(call),
            Ok(meaning) => meaning,
            Err(error) => {
                self.parsed.diagnostics.push(error);
                (Action::Nothing, Flow::Next)
            }
        };
        if !tokens.is_empty() {
            self.entries.push(Entry { action, flow, tags: Tags::default(), tokens });
        }
    }

    /// A call that stands alone, and whether control comes back from it.
    fn call(&self, call: Expr) -> (Action, Flow<Name>) {
        let name = match call.terms.last() {
            Some(Term::Call(name, _)) if self.defined.get(name).is_none() => {
                name.trim_start_matches("__builtin_")
            }
            _ => "",
        };
        if let [status @ .., last] = &*call.terms
            && EXITS.contains(&name)
            && last.arity() <= 1
        {
            return (
                Action::Nothing,
                Flow::Halt((!status.is_empty()).then(|| status.to_vec().into())),
            );
        }
        let flow = if NO_RETURNS.contains(&name) { Flow::Halt(None) } else { Flow::Next };
        (Action::Evaluate(call), flow)
    }

    /// Ends each of these blocks, whose last call the program has declared never to return.
    fn halt_at(&mut self, dead_ends: &HashSet<String>) {
        for block in self.entries.chunk_by_mut(|_, next| next.tags.heading.is_none()) {
            let is_dead_end =
                block[0].tags.label.as_deref().is_some_and(|label| dead_ends.contains(label));
            if let Some(last) =
                block.last_mut().filter(|last| is_dead_end && last.flow == Flow::Next)
            {
                last.flow = Flow::Halt(None);
            }
        }
    }

    fn resolve(&mut self, source: &Source) -> Vec<Listed> {
        let mut look_up = |&Name { ref text, span }: &Name| {
            self.labels.get(text).map(Target::At).unwrap_or_else(|| {
                let message = match self.names.is_own(text) {
                    true => format!(
                        "this jump goes to the address in {text}, which tacflow cannot follow"
                    ),
                    false => format!("{text} is not defined: no line has that label"),
                };
                self.parsed.diagnostics.push(Diagnostic::error(span, message));
                Target::Exit
            })
        };
        let statement = |Entry { action, flow, tags, tokens }| {
            let flow = flow.map(&mut look_up);
            let span = span_of(tokens);
            let (text, line) = (written(tokens, source).into(), source.line_of(span.start()));
            Listed { code: Statement { action, flow }, tags, text, span, line, made: None }
        };
        self.entries.drain(..).map(statement).collect()
    }
}

fn opens_record(line: Tokens) -> bool {
    line.last().is_some_and(|last| last.text.ends_with("struct") || last.text.ends_with("union"))
}
