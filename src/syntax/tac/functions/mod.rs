//! Turns one function's clauses into its statements.

mod drawn;
mod entry;
pub mod targets;

use std::borrow::Cow;
use std::collections::HashSet;

use self::entry::Entry;
use crate::ir::{Action, Listed, Listing, Span, Statement, StmtId, Tags, VarId, VarSet, Variables};
use crate::syntax::scope::Scope;
use crate::syntax::tac::lines::breaks;
use crate::syntax::tac::lines::clause::Clause;
use crate::syntax::tac::lines::outline::{self, Outline, Parameter};
use crate::syntax::tac::lines::parameters::Convention;
use crate::syntax::tac::shapes::margin::Name;
use crate::syntax::tac::shapes::{mistakes, sign};
use crate::syntax::tac::statements::meaning::Meaning;
use crate::syntax::tac::statements::{arrows, call, quadruple};
use crate::syntax::tac::tokens::token::{Token, span_of, written};
use crate::syntax::tac::tokens::words;
use crate::syntax::tac::{expressions, statements};
use crate::syntax::{Diagnostic, Mark, Parsed, Role, Source, phis};

/// Reads the function called `name`, and adds it and its diagnostics to `parsed`.
pub fn read(
    name: String,
    outline: &Outline,
    convention: &Convention,
    source: &Source,
    parsed: &mut Parsed,
) {
    let mut body = Reader::of(outline, convention, Vec::new());
    if !body.scope.assigned_constants.is_empty() {
        // A word such as `true` turned out to be a variable, also where it came earlier.
        body = Reader::of(outline, convention, body.scope.assigned_constants);
    }
    let Reader { scope, parameters, floats, mut entries, captions, mut diagnostics } = body;
    targets::name_lines(&mut entries);
    let mut entries = drawn::connect(entries, &mut diagnostics);
    let labels_are_numbers = targets::labels_are_numbers(&entries);

    let flows = targets::resolve(outline, &mut entries, source, &mut diagnostics);

    let take_phi = |(id, entry): (usize, &mut Entry)| {
        matches!(entry.meaning.action, Action::Phi(..))
            .then(|| (StmtId::new(id), std::mem::take(&mut entry.meaning.phi_operands)))
    };
    let written_phis = entries.iter_mut().enumerate().filter_map(take_phi).collect();

    let statement = |(entry, flow): (Entry, _)| {
        let text = |name: Option<Name>| name.map(|name| name.text.into());
        let (heading, label) = (text(entry.heading), text(entry.label));
        let tags = match labels_are_numbers {
            true => Tags { heading, number: label, ..Tags::default() },
            false => Tags {
                heading,
                number: entry.number.map(|n| n.value.to_string().into()).or(text(entry.line_name)),
                label,
                ..Tags::default()
            },
        };
        let (text, line) =
            (written(entry.tokens, source).into(), source.line_of(entry.span.start()));
        let code = Statement { action: entry.meaning.action, flow };
        Listed { code, tags, text, span: entry.span, line, made: None }
    };
    let statements = entries.into_iter().zip(flows).map(statement).collect();
    let mut listing =
        Listing::new(name, Variables { floats, ..scope.finish(parameters) }, statements);
    phis::connect(&mut listing, written_phis, &mut diagnostics);
    parsed.functions.push(listing);
    parsed.diagnostics.append(&mut diagnostics);
    parsed.marks.extend(captions.into_iter().map(|span| Mark { span, role: Role::Skipped }));
}

#[derive(Default)]
struct Reader<'a> {
    scope: Scope,
    parameters: Vec<VarId>,
    floats: VarSet,
    entries: Vec<Entry<'a>>,
    /// Headings with nothing under them.
    captions: Vec<Span>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn of(outline: &Outline<'a>, convention: &Convention, assigned_constants: Vec<String>) -> Self {
        let mut body = Self::default();
        body.scope.assigned_constants = assigned_constants;
        body.scope.dialect = convention.dialect.clone();

        let declared = convention.declared(outline);
        let (declarations, clauses) = outline.clauses.split_at(declared.len());
        declarations.iter().for_each(|clause| clause.body[0].role.set(Role::Keyword));
        let listed = outline.header.iter().flat_map(|header| header.parameters.iter().flatten());
        let declared = declared.into_iter().map(|name| Parameter { name, is_float: false });
        for Parameter { name, is_float } in listed.copied().chain(declared) {
            name.role.set(Role::Variable);
            let var = *body.parameters.push_mut(expressions::assigned(name, &mut body.scope));
            if is_float {
                body.floats.insert(var);
            }
        }

        body.scope.parameters = body.scope.count();

        let has_headings = clauses.iter().any(|clause| clause.heading.is_some());
        let mentioned: HashSet<_> = clauses
            .iter()
            .filter(|_| has_headings)
            .flat_map(|clause| clause.body)
            .map(Token::name)
            .collect();
        let mut heading = None;
        body.entries.reserve(clauses.len());
        for (at, clause) in clauses.iter().enumerate() {
            if clause.heading.is_some() {
                body.empty_heading(
                    std::mem::replace(&mut heading, clause.heading.clone()),
                    &mentioned,
                );
            }
            if let Some(entry) = body.entry(clause, clauses.get(at + 1)) {
                body.entries.push(Entry { heading: heading.take(), ..entry });
            }
        }
        body.empty_heading(heading, &mentioned);
        let doubts =
            body.entries.iter().filter_map(|entry| call::doubtful(entry.tokens, &body.scope));
        body.diagnostics.extend(doubts);
        body
    }

    /// A heading with nothing under it is an empty block if something leads to it.
    fn empty_heading(&mut self, heading: Option<Name>, mentioned: &HashSet<Cow<str>>) {
        let Some(Name { text, span }) = heading.clone() else { return };
        if mentioned.contains(&*text) {
            self.entries.push(Entry {
                meaning: Action::Nothing.into(),
                heading,
                number: None,
                label: None,
                line_name: None,
                tokens: &[],
                span: Span::at(span.end()),
            });
        } else {
            let note = format!("{text} has no statements under it, so it is skipped as a caption");
            self.diagnostics.push(Diagnostic::note(span, note));
            self.captions.push(span);
        }
    }

    /// The statement in `clause`, if it holds one. One that cannot be read still takes its place,
    /// so that its label and number cause no further errors.
    fn entry(&mut self, clause: &Clause<'a>, next: Option<&Clause>) -> Option<Entry<'a>> {
        let is_inert = outline::is_inert(clause.body);
        let mut label = clause.label.as_ref().map(|(name, _)| name.clone());
        let (meaning, tokens) = match (&clause.label, clause.body) {
            (Some((_, tokens)), body) if body.is_empty() || is_inert => {
                (Action::Label.into(), *tokens)
            }
            (None, body) if is_inert || body.is_empty() && clause.number.is_none() => return None,
            (None, body) if let Some(name) = quadruple::label(body) => {
                label = Some(name);
                (Action::Label.into(), body)
            }
            (_, body) => {
                let meaning = self.meaning(clause, next).unwrap_or_else(|error| {
                    self.diagnostics.push(error);
                    Action::Nothing.into()
                });
                (meaning, body)
            }
        };
        let span = match tokens {
            [] => Span::at(clause.number?.span.end()),
            _ => span_of(tokens),
        };
        Some(Entry {
            meaning,
            heading: None,
            number: clause.number,
            label,
            line_name: None,
            tokens,
            span,
        })
    }

    fn meaning(&mut self, clause: &Clause, next: Option<&Clause>) -> Result<Meaning, Diagnostic> {
        if let Some(bar) =
            clause.body.iter().find(|token| token.is("|")).filter(|_| clause.in_table)
        {
            let message = "this | could be an operator or start another cell: keep only the \
                           columns of line numbers, labels and statements";
            return Err(Diagnostic::error(bar.span, message));
        }
        if let (Some((label, _)), [word, sign, ..]) = (&clause.label, clause.body)
            && word.is_word(words::TYPE)
            && sign.is("=")
        {
            let message = format!(
                "{} could be a label, or a variable of type {}: leave out the type, or put Bril \
                 inside @main {{ … }}",
                label.text, word.text
            );
            return Err(Diagnostic::error(label.span, message));
        }
        if let [word] = clause.body
            && statements::is_named_placeholder(word)
        {
            let note = format!(
                "{} is taken to stand for statements that read and write nothing",
                word.text
            );
            self.diagnostics.push(Diagnostic::note(word.span, note));
        }
        statements::parse(clause.body, &mut self.scope).or_else(|error| {
            let before_arrows = next.is_some_and(|next| arrows::parse(next.body).is_some());
            if before_arrows && let Some(test) = arrows::test(clause.body, &mut self.scope) {
                return Ok(test);
            }
            if next.is_some_and(|next| next.is("{")) && sign::find(clause.body).is_none() {
                return Err(mistakes::structured(clause.body));
            }
            let merged =
                clause.number.and_then(|number| breaks::in_statement(number.value, clause.body));
            Err(merged.unwrap_or(error))
        })
    }
}
