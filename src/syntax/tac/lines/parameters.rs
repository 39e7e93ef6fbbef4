//! `PARAM x` declares a parameter in some courses and passes an argument in others.
//!
//! At the start of a function it declares one, unless a call consumes it. Where a listing has no
//! headers, that is also what shows a label to start a function.

use std::collections::{HashMap, HashSet};

use super::clause::Clause;
use super::outline::{Header, Outline};
use crate::syntax::scope::Dialect;
use crate::syntax::tac::shapes::sign;
use crate::syntax::tac::statements::call;
use crate::syntax::tac::tokens::token::{Kind, Token};
use crate::syntax::tac::tokens::words;

/// What the whole listing says about how it passes arguments.
pub struct Convention {
    pub dialect: Dialect,
    /// How many parameters each function of the listing takes, at most.
    arity: HashMap<String, usize>,
}

impl Convention {
    pub fn of(outlines: &[Outline], dialect: Dialect) -> Self {
        let arity = outlines.iter().filter_map(|outline| {
            let header = outline.header.as_ref()?;
            let listed = header.parameters.as_ref().map(Vec::len);
            Some((header.name.text.clone(), listed.unwrap_or_else(|| leading(outline).count())))
        });
        Self { dialect, arity: arity.collect() }
    }

    /// Makes functions of a listing that has no headers, if any of them then has a parameter.
    pub fn find_functions(outlines: &mut Vec<Outline>, dialect: &Dialect) {
        let [whole] = &outlines[..] else { return };
        let follows_label =
            |pair: &[Clause]| pair[0].body.is_empty() && declares(&pair[1]).is_some();
        if !whole.clauses.windows(2).any(follows_label) {
            return;
        }
        let divided = divide_at_labels(&whole.clauses);
        let convention = Self::of(&divided, dialect.clone());
        if divided.iter().any(|outline| !convention.declared(outline).is_empty()) {
            *outlines = divided;
        }
    }

    /// The names that the first clauses of `outline` declare as parameters, one each.
    pub fn declared<'a>(&self, outline: &Outline<'a>) -> Vec<&'a Token<'a>> {
        if outline.header.as_ref().is_some_and(|header| header.parameters.is_some()) {
            return Vec::new();
        }
        let mut names: Vec<_> = leading(outline).collect();
        if self.dialect.pushes_in_reverse || names.is_empty() {
            return names;
        }
        // Arguments are a stack. Whatever is never taken off its bottom was no argument.
        let mut stacked = 0_usize;
        for clause in &outline.clauses {
            stacked += usize::from(passes_argument(clause));
            if let Some(taken) = self.arguments_taken(clause) {
                stacked = stacked.saturating_sub(taken);
                names.truncate(stacked);
            }
        }
        names
    }

    /// How many arguments the call in `clause` takes off the stack. One that does not say, to a
    /// function that is not in the listing, takes them all.
    fn arguments_taken(&self, clause: &Clause) -> Option<usize> {
        let start = sign::find(clause.body).map_or(0, |sign| sign.at + sign.length);
        let (keyword, rest) = clause.body[start..].split_first()?;
        let operands: Vec<_> = rest.iter().filter(|token| token.kind != Kind::Symbol).collect();
        let lists_arguments = rest.get(1).is_some_and(|token| token.is("("));
        match operands[..] {
            [] if call::has_call_shape(&clause.body[start..]) => Some(usize::MAX),
            _ if !keyword.is_word(words::CALL) || lists_arguments => None,
            [callee] => Some(self.arity.get(&*callee.name()).copied().unwrap_or(usize::MAX)),
            [_, count] => count.whole_number()?.try_into().ok(),
            _ => None,
        }
    }
}

/// Whether `clause` passes an argument with `ARG` or `PushParam`, which pass the last one first.
pub fn pushes_in_reverse(clause: &Clause) -> bool {
    passes_argument(clause) && !clause.body[0].is_word(&["param"])
}

/// Starts a function at each label that stands alone, and that control can neither jump nor fall
/// to.
fn divide_at_labels<'a>(clauses: &[Clause<'a>]) -> Vec<Outline<'a>> {
    let pairs = clauses.iter().flat_map(|clause| clause.body.windows(2));
    let mentioned: HashSet<_> =
        pairs.filter(|pair| !pair[0].is_word(words::CALL)).map(|pair| pair[1].name()).collect();
    let mut outlines = vec![Outline::default()];
    let mut is_fallen_to = false;
    for clause in clauses {
        match (&clause.label, outlines.last_mut()) {
            (Some((name, _)), _)
                if clause.body.is_empty() && !is_fallen_to && !mentioned.contains(&*name.text) =>
            {
                let header = Some(Header { name: name.clone(), parameters: None });
                outlines.push(Outline { header, clauses: Vec::new() });
            }
            (_, Some(current)) => current.clauses.push(clause.clone()),
            (_, None) => unreachable!("there is one from the start"),
        }
        let leaves = |word: &Token| {
            [words::RETURN, words::HALT, words::END, words::GOTO]
                .iter()
                .any(|list| word.is_word(list))
        };
        is_fallen_to =
            !clause.body.first().is_some_and(leaves) || sign::find(clause.body).is_some();
    }
    outlines
}

fn passes_argument(clause: &Clause) -> bool {
    matches!(clause.body, [word, _, ..] if word.is_word(words::ARGUMENT))
        && sign::find(clause.body).is_none()
}

/// The names in the run of `PARAM x` with which a function starts.
fn leading<'a>(outline: &Outline<'a>) -> impl Iterator<Item = &'a Token<'a>> {
    outline.clauses.iter().map_while(declares)
}

fn declares<'a>(clause: &Clause<'a>) -> Option<&'a Token<'a>> {
    let [word, name] = clause.body else { return None };
    (word.is_word(&["param"]) && name.kind == Kind::Word && clause.label.is_none()).then_some(name)
}
