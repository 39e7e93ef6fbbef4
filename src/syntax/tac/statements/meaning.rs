//! What a statement means, before its jumps are looked up.

use crate::ir::{Action, Flow};
use crate::syntax::phis::Written;
use crate::syntax::tac::shapes::margin::Name;

/// What a statement means, with its jump targets still to be looked up.
#[derive(Debug)]
pub struct Meaning {
    pub action: Action,
    pub flow: Flow<Name>,
    pub phi_operands: Written,
}

impl From<Action> for Meaning {
    fn from(action: Action) -> Self {
        Self { action, flow: Flow::Next, phi_operands: Vec::new() }
    }
}

impl From<Flow<Name>> for Meaning {
    fn from(flow: Flow<Name>) -> Self {
        Self { flow, ..Action::Nothing.into() }
    }
}
