//! One statement, without its `;`.

use super::names::Names;
use super::value::{right_side, unreadable};
use crate::ir::{Action, Flow, Place, Term};
use crate::syntax::tac::shapes::margin::Name;
use crate::syntax::tac::statements::switch;
use crate::syntax::tac::tokens::token::{
    Kind, Tokens, bracket_length, mark, outside_brackets, span_of,
};
use crate::syntax::{Diagnostic, Role};

type Outcome<T> = Result<T, Diagnostic>;

pub fn parse(tokens: Tokens, names: &mut Names) -> Outcome<(Action, Flow<Name>)> {
    let [first, rest @ ..] = tokens else { return Ok((Action::Nothing, Flow::Next)) };
    if let Some((at, _)) = outside_brackets(tokens).find(|(_, token)| token.is("=")) {
        return Ok((assignment(tokens, at, names)?, Flow::Next));
    }
    let flow = if first.keyword(&["goto"]) {
        Flow::Goto(label(rest).ok_or_else(|| unreadable(tokens))?)
    } else if first.keyword(&["return"]) {
        Flow::Return((!rest.is_empty()).then(|| right_side(rest, names)).transpose()?)
    } else if first.keyword(&["if"]) {
        branch(rest, names).ok_or_else(|| unreadable(tokens))??
    } else if first.keyword(&["switch"]) {
        let (tested, listed) = after_test(rest)
            .filter(|(_, listed)| !listed.is_empty())
            .ok_or_else(|| unreadable(tokens))?;
        let target = |tokens: Tokens| label(&tokens[1..]).ok_or_else(|| unreadable(tokens));
        Flow::Switch {
            value: right_side(tested, names)?,
            arms: switch::arms(&listed[1..], &target)?,
        }
    } else if rest.is_empty() && first.keyword(&["gimple_nop"]) {
        Flow::Next
    } else {
        let call = right_side(tokens, names)?;
        let is_call = matches!(call.terms.last(), Some(Term::Call(..)));
        return if is_call {
            Ok((Action::Evaluate(call), Flow::Next))
        } else {
            Err(unreadable(tokens))
        };
    };
    Ok((Action::Nothing, flow))
}

/// `L`, `<D.12>` or `<bb 3>`, with whatever `>` or `;` closes what is around it.
pub fn label(tokens: Tokens) -> Option<Name> {
    let parts: Vec<_> =
        tokens.iter().filter(|token| !token.is_any(&["<", ">", ">>", ";"])).collect();
    let (first, last) = (parts.first()?, parts.last()?);
    let fits =
        first.kind == Kind::Word && (parts.len() == 1 || parts.len() == 2 && first.text == "bb");
    let inside = parts.iter().map(|part| part.name()).collect::<Vec<_>>().join(" ");
    let text = if tokens[0].is("<") { format!("<{inside}>") } else { inside };
    fits.then(|| {
        mark(tokens, Role::Label);
        Name { text, span: first.span.to(last.span) }
    })
}

fn assignment(tokens: Tokens, sign: usize, names: &mut Names) -> Outcome<Action> {
    let (left, right) = match (&tokens[..sign], &tokens[sign + 1..]) {
        // A volatile access is marked `={v}`.
        (left, [open, _, close, right @ ..]) if tokens[sign].touches(open) && close.is("}") => {
            (left, right)
        }
        sides => sides,
    };
    if left.is_empty() || right.is_empty() {
        return Err(unreadable(tokens));
    }
    let target = right_side(left, names)?;
    let place = match target.terms[..] {
        [Term::Var(var)] => Place::Var(var),
        [.., Term::Load(_)] => Place::Memory(target),
        _ => return Err(unreadable(left)),
    };
    Ok(Action::Assign(place, right_side(right, names)?))
}

/// What is in the parentheses that `tokens` start with, and what follows them.
fn after_test(tokens: Tokens) -> Option<(Tokens, Tokens)> {
    let length = bracket_length(tokens).filter(|&length| length > 2)?;
    Some((&tokens[1..length - 1], &tokens[length..]))
}

/// `(a < b) goto A; else goto B`
fn branch(tokens: Tokens, names: &mut Names) -> Option<Outcome<Flow<Name>>> {
    let (tested, ways) = after_test(tokens)?;
    let mut targets = ways.split(|token| token.keyword(&["else"])).map(|way| match way {
        [goto, target @ ..] if goto.keyword(&["goto"]) => label(target),
        _ => None,
    });
    let (target, otherwise) = (targets.next()??, Some(targets.next()??));
    let flow = |test| Flow::Branch { test, jump_on: true, target, otherwise };
    Some(right_side(tested, names).map(flow))
}

/// The refusal of a statement that brings edges which the dump's text does not show.
pub fn hidden_edges(line: Tokens) -> Option<Diagnostic> {
    const CAUSES: [(&[&str], &str); 4] = [
        (
            &["setjmp", "_setjmp", "__sigsetjmp", "__builtin_setjmp", ".ABNORMAL_DISPATCHER"],
            "setjmp",
        ),
        (&["resx", "eh_dispatch", "catch"], "an exception"),
        (&["__asm__", "asm"], "inline assembly"),
        (&["__builtin_nonlocal_goto"], "a jump out of a nested function"),
    ];
    let calls = |names: &[&str]| {
        line.windows(2).any(|pair| {
            names.contains(&pair[0].text)
                && !pair[1].is_any(&["=", ";"])
                && (pair[1].is("(") || pair[0].span == line[0].span)
        })
    };
    let (_, cause) = CAUSES.into_iter().find(|(names, _)| calls(names))?;
    let message = format!("tacflow cannot tell where control goes or what is read at {cause}");
    Some(Diagnostic::error(span_of(line), message))
}
