//! Words whose meaning only the whole listing can settle, such as the `M` of `M[p]`.

use super::clause::Clause;
use super::outline::{self, Outline};
use super::parameters;
use crate::syntax::Diagnostic;
use crate::syntax::scope::Dialect;
use crate::syntax::tac::shapes::{opcode, sign};
use crate::syntax::tac::tokens::token::{Token, Tokens, bracket_length, split_at_commas};
use crate::syntax::tac::tokens::words;

/// What listings call all of memory.
pub const MEMORY: [&str; 3] = ["M", "Mem", "MEM"];
const ELEMENT_TYPES: [&str; 8] =
    ["int", "integer", "long", "float", "double", "char", "bool", "boolean"];

/// The dialect of a listing. What it assumes is added to `notes`.
pub fn of(outlines: &[Outline], notes: &mut Vec<Diagnostic>) -> Dialect {
    let clauses = || outlines.iter().flat_map(|outline| &outline.clauses);
    let headers = || outlines.iter().filter_map(|outline| outline.header.as_ref());
    // Few listings index any of these names, so most are searched just this once.
    let pairs = clauses().flat_map(|clause| clause.body.windows(2));
    let mut indexed: Vec<&str> = Vec::new();
    for pair in pairs.filter(|pair| pair[1].is("[")) {
        let known = MEMORY.into_iter().chain(ELEMENT_TYPES).find(|&name| name == pair[0].text);
        indexed.extend(known.filter(|name| !indexed.contains(name)));
    }
    let is_parameter = |name: &str| {
        headers().flat_map(|header| header.parameters.iter().flatten()).any(|p| p.name.text == name)
    };
    let mut dialect = Dialect {
        pushes_in_reverse: clauses().any(parameters::pushes_in_reverse),
        is_iloc: clauses()
            .any(|each| opcode::arrow(each.body).is_some() && opcode::is_opcode(&each.body[0])),
        has_deref: clauses().any(|clause| clause.body.iter().any(|token| token.text == "deref")),
        defines_def_or_use: headers().any(|header| ["def", "use"].contains(&&*header.name.text)),
        ..Dialect::default()
    };
    for name in indexed.into_iter().filter(|name| !is_parameter(name)) {
        let mentions: Vec<_> = clauses().flat_map(|clause| mentions(clause, name)).collect();
        let (list, meaning) = if MEMORY.contains(&name) {
            let fits = mentions.iter().all(|&(body, at)| is_memory(body, at));
            (fits.then_some(&mut dialect.memory), "memory, and not a variable")
        } else {
            let fits = mentions.iter().all(|&(body, at)| is_type(body, at));
            (fits.then_some(&mut dialect.array_types), "the type of a new array")
        };
        let first = mentions.iter().find(|&&(body, at)| subscript(body, at).is_some());
        if let (Some(list), Some(&(body, at))) = (list, first) {
            list.push(name);
            notes.push(Diagnostic::note(body[at].span, format!("{name} is taken to be {meaning}")));
        }
    }
    dialect
}

/// Where `name` stands in a clause, other than as a jump's target.
fn mentions<'a>(clause: &Clause<'a>, name: &str) -> impl Iterator<Item = (Tokens<'a>, usize)> {
    let body = clause.body;
    let is_target = move |at: usize| at > 0 && body[at - 1].is_word(words::GOTO);
    (0..body.len())
        .filter(move |&at| body[at].text == name && !is_target(at))
        .map(move |at| (body, at))
}

/// The brackets after `body[at]`, with what is in them.
fn subscript(body: Tokens, at: usize) -> Option<Tokens> {
    let rest = &body[at + 1..];
    bracket_length(rest).filter(|_| rest[0].is("[")).map(|length| &rest[..length])
}

/// Whether it has exactly one subscript, and is not being declared.
fn is_memory(body: Tokens, at: usize) -> bool {
    let is_one = |brackets: Tokens| {
        split_at_commas(&brackets[1..brackets.len() - 1]).len() == 1
            && subscript(body, at + brackets.len()).is_none()
    };
    subscript(body, at).is_some_and(is_one)
        && !outline::is_inert(body)
        && !(at > 0 && body[at - 1].is("&"))
}

/// Whether it is all of a right side with its subscript, or else declares or casts something.
fn is_type(body: Tokens, at: usize) -> bool {
    let sign = sign::find(body);
    match subscript(body, at) {
        Some(_) if at > 0 && Token::is_word(&body[at - 1], &["new"]) => true,
        Some(brackets) => {
            sign.is_some_and(|sign| sign.at + sign.length == at)
                && at + 1 + brackets.len() == body.len()
        }
        None => sign.is_none_or(|sign| (at, sign.at) != (0, 1)),
    }
}
