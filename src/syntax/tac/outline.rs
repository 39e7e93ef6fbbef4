//! Divides a listing into functions, and recognises the lines that are not statements: headers,
//! braces and declarations.

use super::clause::Clause;
use super::margin::Name;
use super::token::{Kind, Token, Tokens, bracket_length, mark, split_at_commas};
use super::{assignment, words};
use crate::syntax::Role;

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
    pub parameters: Option<Vec<&'a Token<'a>>>,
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

/// Whether `body` is a brace, a declaration or `BeginFunc 12`, none of which does anything.
pub fn is_inert(body: Tokens) -> bool {
    let keywords = match body {
        [brace] if brace.is_any(&["{", "}"]) => 0,
        [dec, name, size]
            if dec.is_word(&["dec"]) && name.kind == Kind::Word && size.kind == Kind::Number =>
        {
            1
        }
        _ if is_begin(body) => 1,
        [first, _, ..] if first.is_word(words::TYPE) && is_declaration(body) => {
            body.iter().take_while(|token| token.is_word(words::TYPE)).count()
        }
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

/// Names, stars, sizes and commas, with no assignment: `unsigned int *p, a[10]`.
fn is_declaration(body: Tokens) -> bool {
    let types = body.iter().take_while(|token| token.is_word(words::TYPE)).count();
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
    for token in clause.body.iter().filter(|token| !std::ptr::eq(*token, name)) {
        token.keyword(&[token.text]);
    }
    let parameters =
        list.map(|list| split_at_commas(list).into_iter().filter_map(parameter).collect());
    Some(Header { name: Name::of(name), parameters })
}

/// The name and the parameter list in `FUNCTION f :`, `func f(a, b):` or `int f (int a) {`.
fn signature<'a>(
    body: Tokens<'a>,
    next: Option<&Clause>,
) -> Option<(&'a Token<'a>, Option<Tokens<'a>>)> {
    let first = body.first().filter(|_| assignment::sign(body).is_none())?;
    let lead = body.iter().take_while(|token| token.kind == Kind::Word || token.is("*")).count();
    let name = body[..lead].last().filter(|name| name.kind == Kind::Word)?;
    let list_length = bracket_length(&body[lead..]).filter(|_| body[lead].is("("));
    let list = list_length.map(|length| &body[lead + 1..lead + length - 1]);
    let tail = &body[lead + list_length.unwrap_or(0)..];

    let is_signature = if first.is_word(words::FUNCTION) && lead > 1 {
        (lead == 2 && !name.is_word(&["end"])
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

/// The name in `a`, `int a`, `int a[]` or `a: int`. There is none in `void`.
fn parameter<'a>(declaration: Tokens<'a>) -> Option<&'a Token<'a>> {
    let end =
        declaration.iter().position(|token| token.is_any(&["[", ":"])).unwrap_or(declaration.len());
    declaration[..end].last().filter(|name| name.kind == Kind::Word && !name.is_word(words::TYPE))
}
