//! Calls that go through a variable.

use crate::ir::{Term, is_temporary};
use crate::syntax::Role;
use crate::syntax::scope::Scope;
use crate::syntax::tac::tokens::token::Token;

/// The variable that a call goes through, if `callee` is a parameter or a temporary. Any other
/// name is a function's, even where a variable has it too, as in `max = max(a, b)`.
pub fn address(callee: &Token, scope: &Scope) -> Option<Term> {
    let name = callee.name();
    let var = scope.get(&name).filter(|&var| var < scope.parameters || is_temporary(&name))?;
    callee.role.set(Role::Variable);
    Some(Term::Var(var))
}

/// A call of the address that its first operand holds, on so many others.
pub fn indirect(arguments: usize) -> Term {
    Term::call("indirect", 1 + arguments)
}
