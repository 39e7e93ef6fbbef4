//! `switch (k) case 1, 2: goto A, case 3 ... 5: goto B, default: goto C`, and the same as GCC
//! writes it.

use rustc_hash::FxHashMap;

use crate::ir::{Arm, Case, Constant, Flow, Term};
use crate::syntax::scope::Scope;
use crate::syntax::tac::expressions;
use crate::syntax::tac::shapes::margin::Name;
use crate::syntax::tac::statements::jump;
use crate::syntax::tac::tokens::literal;
use crate::syntax::tac::tokens::token::{Kind, Token, Tokens, span_of, split_at_commas};
use crate::syntax::{Diagnostic, Role};

const HEADINGS: &[&str] = &["case", "default"];

/// Parses `body`, if it is `switch`, a value and some arms.
pub fn parse(body: Tokens, scope: &mut Scope) -> Option<Result<Flow<Name>, Diagnostic>> {
    body.first().filter(|word| word.is_word(&["switch"]))?;
    let first = body.iter().skip(2).position(|token| token.is_word(HEADINGS))? + 2;
    body[0].role.set(Role::Keyword);
    let (mut tested, mut listed) = (&body[1..first], &body[first..]);
    if let [value @ .., opening] = tested
        && !value.is_empty()
        && opening.is_any(&["<", "[", ":", ","])
    {
        let is_closed = opening.is_any(&["<", "["]) && listed[listed.len() - 1].is_any(&[">", "]"]);
        (tested, listed) = (value, &listed[..listed.len() - usize::from(is_closed)]);
    }
    let target = |tokens: Tokens| {
        let has_goto = tokens.len() > 1 && tokens[1].keyword(&["goto"]);
        jump::last_target(tokens, 1 + usize::from(has_goto))
    };
    Some(
        expressions::value(tested, scope)
            .and_then(|value| Ok(Flow::Switch { value, arms: arms(listed, &target)? })),
    )
}

/// The arms in `tokens`, with one for each target. `target` reads a colon and what follows it.
pub fn arms(
    tokens: Tokens,
    target: &dyn Fn(Tokens) -> Result<Name, Diagnostic>,
) -> Result<Box<[Arm<Name>]>, Diagnostic> {
    let (mut arms, mut places) = (Vec::<Arm<Name>>::new(), FxHashMap::default());
    let mut has_default = false;
    for arm in tokens.chunk_by(|_, next| !next.is_word(HEADINGS)) {
        let unreadable = || {
            Diagnostic::error(
                span_of(arm),
                "an arm of a switch is written case 1: goto L, or default: goto L",
            )
        };
        let colon = arm
            .iter()
            .position(|token| token.is(":"))
            .filter(|_| arm[0].keyword(HEADINGS))
            .ok_or_else(unreadable)?;
        let cases: Vec<_> = split_at_commas(&arm[1..colon])
            .into_iter()
            .map(case)
            .collect::<Option<_>>()
            .ok_or_else(unreadable)?;
        if cases.is_empty() != arm[0].is_word(&["default"]) {
            return Err(unreadable());
        } else if cases.is_empty() && std::mem::replace(&mut has_default, true) {
            return Err(Diagnostic::error(arm[0].span, "this switch has a default already"));
        }
        let target = target(&arm[colon..arm.len() - usize::from(arm[arm.len() - 1].is(","))])?;
        let place = *places.entry(target.text.clone()).or_insert(arms.len());
        match arms.get_mut(place) {
            Some(same) if same.cases.is_empty() || cases.is_empty() => same.cases.clear(),
            Some(same) => same.cases.extend(cases),
            None => arms.push(Arm { cases, target }),
        }
    }
    Ok(arms.into())
}

fn case(tokens: Tokens) -> Option<Case> {
    let number = |tokens: &[Token]| {
        let (digits, sign) = match tokens {
            [minus, digits] if minus.is("-") => (digits, -1),
            [digits] => (digits, 1),
            _ => return None,
        };
        match matches!(digits.kind, Kind::Number | Kind::Text).then(|| literal::spelled(digits))? {
            Term::Constant(Constant::Integer(value)) => Some(value.wrapping_mul(sign)),
            Term::Constant(Constant::Text(text)) => {
                text.parse::<char>().ok().map(|c| u32::from(c).into())
            }
            _ => None,
        }
    };
    let mut ends = tokens.splitn(2, |token| token.is("..."));
    let first = ends.next()?;
    match (number(first), tokens) {
        (Some(low), _) => Some(Case::Between(low, ends.next().map_or(Some(low), number)?)),
        (None, [name]) if matches!(name.kind, Kind::Word | Kind::Text) => {
            Some(Case::Named(name.name().into()))
        }
        _ => None,
    }
}
