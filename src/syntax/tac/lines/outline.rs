//! Divides a listing into functions, and recognises the lines that are not statements: headers,
//! braces and declarations.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::clause::Clause;
use crate::syntax::globals::Declared;
use crate::syntax::tac::shapes::margin::Name;
use crate::syntax::tac::shapes::{margin, sign};
use crate::syntax::tac::tokens::token::{
    Kind, Token, Tokens, bracket_length, mark, plain, span_of, split_at_commas,
};
use crate::syntax::tac::tokens::words;
use crate::syntax::{Diagnostic, Role};

/// One function's clauses.
#[derive(Debug, Default)]
pub struct Outline<'a> {
    /// The statements outside any function have no header.
    pub header: Option<Header<'a>>,
    pub clauses: Vec<Clause<'a>>,
}

#[derive(Debug)]
pub struct Header<'a> {
    pub name: Name,
    /// The parameters, if the header has a list of them.
    pub parameters: Option<Vec<Parameter<'a>>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub name: &'a Token<'a>,
    pub is_float: bool,
}

impl Outline<'_> {
    /// The names that its declarations give to every function, and those that they keep to this
    /// one. A plain declaration outside the functions is of a global, if there are any functions.
    pub fn declared(&self, has_functions: bool) -> Declared {
        let mut declared = Declared::default();
        for body in self.clauses.iter().map(|clause| clause.body) {
            let initialised = sign::declared_length(body).map(|name| &body[..=name]);
            let Some(declaration) = initialised.or(is_declaration(body).then_some(body)) else {
                continue;
            };
            let is_outside = self.header.is_none() && has_functions && !body[0].is_word(&["local"]);
            let names = match body[0].is_word(words::GLOBAL) || is_outside {
                true => &mut declared.globals,
                false => &mut declared.locals,
            };
            for part in split_at_commas(declaration) {
                let Some(name) = declared_name(part).map(|name| name.name().to_string()) else {
                    continue;
                };
                let has = |sign| part.iter().any(|token| token.is(sign));
                let is_array = has("[") || body[0].is_word(&["dec"]);
                if is_array || has("*") {
                    declared.is_array.insert(name.clone(), is_array);
                }
                names.insert(name);
            }
        }
        declared
    }
}

/// The statements outside any function, which may be none, and then each function.
pub fn divide(clauses: Vec<Clause>) -> Vec<Outline> {
    let mut outlines = vec![Outline::default()];
    let mut current = 0;
    let mut braces = 0_usize;
    let mut clauses = clauses.into_iter().peekable();
    while let Some(mut clause) = clauses.next() {
        if let Some(header) = header(&mut clause, clauses.peek()) {
            (current, braces) = (outlines.len(), 0);
            outlines.push(Outline { header: Some(header), clauses: Vec::new() });
            clause.body = &clause.body[clause.body.len()..];
            if clause.heading.is_none() && clause.label.is_none() {
                continue;
            }
        }
        let closes_function = clause.is("}") && braces == 1;
        braces = (braces + usize::from(clause.is("{"))).saturating_sub(clause.is("}").into());
        outlines[current].clauses.push(clause);
        if closes_function {
            current = 0;
        }
    }
    outlines
}

/// An error for each `word (…) {` that is a misspelt loop or branch, and no function: it has a test
/// in its parentheses, is within braces, or follows a statement and is never called.
pub fn false_headers(clauses: &[Clause]) -> Vec<Diagnostic> {
    let mentions = LazyCell::new(|| {
        let mut counts = FxHashMap::<_, usize>::default();
        let tokens = clauses.iter().flat_map(|clause| clause.body);
        tokens.for_each(|token| *counts.entry(token.text).or_default() += 1);
        counts
    });
    let (mut errors, mut braces, mut follows_statement) = (Vec::new(), 0_usize, false);
    for (at, clause) in clauses.iter().enumerate() {
        if let [word, open, inside @ ..] = clause.body
            && open.is("(")
            && is_header(clause, clauses.get(at + 1))
            && (braces > 0
                || inside.iter().any(|token| {
                    token.is_any(&["<", ">", "<=", ">=", "==", "!=", "&&", "||"])
                        || token.is_word(&["in"])
                })
                || follows_statement && mentions[word.text] == 1 && word.text != "main")
        {
            errors.push(Diagnostic::false_header(word.span, word.text));
        }
        braces = (braces + usize::from(clause.is("{"))).saturating_sub(clause.is("}").into());
        follows_statement = clauses.get(at + 2).is_some_and(|later| later.is("{"))
            && sign::find(clause.body).is_some()
            && sign::declared_length(clause.body).is_none();
    }
    errors
}

/// Whether `body` is a brace, a declaration or `BeginFunc 12`, none of which does anything.
pub fn is_inert(body: Tokens) -> bool {
    let keywords = match body {
        [brace] if brace.is_any(&["{", "}"]) => 0,
        _ if is_begin(body) => 1,
        _ if is_declaration(body) => declaration_keywords(body),
        _ => return false,
    };
    mark(&body[..keywords], Role::Keyword);
    true
}

fn is_begin(body: Tokens) -> bool {
    match body {
        [begin] => begin.is_word(words::BEGIN),
        [begin, size] => begin.is_word(words::BEGIN) && size.kind == Kind::Number,
        _ => false,
    }
}

/// How many of the first tokens are types, or words such as `global` and `DEC`.
fn declaration_keywords(body: Tokens) -> usize {
    let is_lead = |word: &Token| {
        word.is_word(words::GLOBAL) || word.is_word(words::LOCAL) || word.is_word(&["dec"])
    };
    let lead = usize::from(body.first().is_some_and(is_lead));
    lead + body[lead..].iter().take_while(|token| token.is_word(words::TYPE)).count()
}

/// Names, stars, sizes and commas, with no assignment: `unsigned int *p, a[10]`, `global n`.
fn is_declaration(body: Tokens) -> bool {
    // Most lines are assignments, and this spares looking their first word up.
    let may_be = body.get(1).is_some_and(|second| !second.is("="));
    let types = if may_be { declaration_keywords(body) } else { 0 };
    if types == 0 {
        return false;
    }
    if body[0].is_word(&["dec"]) {
        return matches!(body, [_, name, size] if name.kind == Kind::Word && size.kind == Kind::Number);
    }
    // `struct node` and `var x : int` have one more word than `int x`.
    let fits = |token: &Token| {
        matches!(token.kind, Kind::Word | Kind::Number) || token.is_any(&["*", ",", "[", "]", ":"])
    };
    let rest = &body[types..];
    let words_in_a_row =
        rest.windows(2).filter(|pair| pair.iter().all(|t| t.kind != Kind::Symbol)).count();
    rest.iter().all(fits) && words_in_a_row <= usize::from(body[types - 1].is_word(&["struct"]))
}

/// Whether `clause` starts a function. `next` is the clause after it.
pub fn is_header(clause: &Clause, next: Option<&Clause>) -> bool {
    signature(clause.body, next).is_some()
}

/// The header that `clause` is. In Decaf it is the label before `BeginFunc`, which is taken.
fn header<'a>(clause: &mut Clause<'a>, next: Option<&Clause>) -> Option<Header<'a>> {
    let begins = |body: Tokens| is_begin(body) && !body[0].is_word(&["begin"]);
    if begins(clause.body)
        || clause.body.is_empty() && next.is_some_and(|n| n.label.is_none() && begins(n.body))
    {
        return clause.label.take().map(|(name, _)| Header { name, parameters: None });
    }
    let (name, list) = signature(clause.body, next)?;
    for token in clause.body {
        token.keyword(&[token.text]);
    }
    mark(name, Role::Plain);
    let parameter = |declaration: Tokens<'a>| {
        let is_float = declaration.iter().any(|token| token.is_word(&["float", "double", "real"]))
            && !declaration.iter().any(|token| token.is_any(&["*", "["]));
        Some(Parameter { name: declared_name(declaration)?, is_float })
    };
    let parameters =
        list.map(|list| split_at_commas(list).into_iter().filter_map(parameter).collect());
    Some(Header { name: Name { text: plain(name), span: span_of(name) }, parameters })
}

/// The name and the parameter list in `FUNCTION f :`, `func f(a, b):` or `int f (int a) {`.
fn signature<'a>(
    body: Tokens<'a>,
    next: Option<&Clause>,
) -> Option<(Tokens<'a>, Option<Tokens<'a>>)> {
    let first = body.first().filter(|_| sign::find(body).is_none())?;
    let lead = body.iter().take_while(|token| token.kind == Kind::Word || token.is("*")).count();
    body[..lead].last().filter(|name| name.kind == Kind::Word)?;
    let (name, rest) = body[lead - 1..].split_at(margin::name_length(&body[lead - 1..]));
    let list_length = bracket_length(rest).filter(|_| rest[0].is("("));
    let list = list_length.map(|length| &rest[1..length - 1]);
    let tail = &rest[list_length.unwrap_or(0)..];
    let is_signature = if first.is_word(words::FUNCTION) && lead > 1 {
        (lead == 2 && !name[0].is_word(&["end"])
            || lead == 3 && (body[1].is_word(words::BEGIN) || body[1].is_word(words::TYPE)))
            && (tail.is_empty()
                || tail[0].is_any(&[":", "->"])
                    && tail[1..].iter().all(|t| t.is_word(words::TYPE) || t.is(":")))
    } else {
        let is_typed = lead > 1 && first.is_word(words::TYPE);
        let opens = next.is_some_and(|next| next.is("{")) && !words::is_keyword(first);
        list.is_some()
            && (tail.is_empty() || matches!(tail, [colon] if colon.is(":")) && is_typed)
            && (is_typed || opens)
    };
    is_signature.then_some((name, list))
}

/// The name in `a`, `int a`, `int a[]`, `a: int` or `DEC a 20`. There is none in `void`.
fn declared_name<'a>(declaration: Tokens<'a>) -> Option<&'a Token<'a>> {
    let is_past = |token: &Token| token.is_any(&["[", ":"]) || token.kind == Kind::Number;
    let end = declaration.iter().position(is_past).unwrap_or(declaration.len());
    declaration[..end].last().filter(|name| name.kind == Kind::Word && !name.is_word(words::TYPE))
}
