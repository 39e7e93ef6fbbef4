//! `PARAM x` declares a parameter in some courses and passes an argument in others.
//!
//! Straight after a function's header it declares one, unless a call consumes it.

use std::collections::HashMap;

use super::clause::Clause;
use super::outline::Outline;
use super::token::{Kind, Token};
use super::{assignment, words};

/// What the whole listing says about how it passes arguments.
pub struct Convention {
    /// Whether arguments are passed with `ARG` or `PushParam`, which pass the last one first.
    pub has_other_word: bool,
    /// How many parameters each function of the listing takes, at most.
    arity: HashMap<String, usize>,
}

impl Convention {
    pub fn of(outlines: &[Outline]) -> Self {
        let has_other_word = outlines
            .iter()
            .flat_map(|outline| &outline.clauses)
            .any(|clause| passes_argument(clause) && !clause.body[0].is_word(&["param"]));
        let arity = outlines.iter().filter_map(|outline| {
            let header = outline.header.as_ref()?;
            let listed = header.parameters.as_ref().map(Vec::len);
            Some((header.name.text.clone(), listed.unwrap_or_else(|| leading(outline).count())))
        });
        Self { has_other_word, arity: arity.collect() }
    }

    /// The names that the first clauses of `outline` declare as parameters, one each.
    pub fn declared<'a>(&self, outline: &Outline<'a>) -> Vec<&'a Token<'a>> {
        if outline.header.as_ref().is_none_or(|header| header.parameters.is_some()) {
            return Vec::new();
        }
        let mut names: Vec<_> = leading(outline).collect();
        if self.has_other_word {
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
        let start = assignment::sign(clause.body).map_or(0, |sign| sign.at + sign.length);
        let (keyword, rest) = clause.body[start..].split_first()?;
        let operands: Vec<_> = rest.iter().filter(|token| token.kind != Kind::Symbol).collect();
        let lists_arguments = rest.get(1).is_some_and(|token| token.is("("));
        match operands[..] {
            _ if !keyword.is_word(words::CALL) || lists_arguments => None,
            [callee] => Some(self.arity.get(&*callee.name()).copied().unwrap_or(usize::MAX)),
            [_, count] => count.whole_number()?.try_into().ok(),
            _ => None,
        }
    }
}

fn passes_argument(clause: &Clause) -> bool {
    matches!(clause.body, [word, _, ..] if word.is_word(words::ARGUMENT))
        && assignment::sign(clause.body).is_none()
}

/// The names in the run of `PARAM x` with which a function starts.
fn leading<'a>(outline: &Outline<'a>) -> impl Iterator<Item = &'a Token<'a>> {
    outline.clauses.iter().map_while(|clause| match clause.body {
        [word, name]
            if word.is_word(&["param"]) && name.kind == Kind::Word && clause.label.is_none() =>
        {
            Some(name)
        }
        _ => None,
    })
}
