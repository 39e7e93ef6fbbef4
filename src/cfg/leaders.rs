//! Leaders: the statements that start a basic block.

use index_vec::{IndexVec, index_vec};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::ir::{Action, Landing, Listing, StmtId};

/// Which statements are leaders, besides the first and any that follows a jump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Leaders {
    /// Every label and every jump target.
    #[default]
    Labels,
    /// Jump targets only: a label that nobody jumps to starts no block.
    Targets,
    /// Every statement. A label joins the statement after it.
    Statements,
}

/// A statement that starts a block, and every rule that says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leader {
    /// The statement.
    pub statement: StmtId,
    /// It is the function's first.
    pub is_first: bool,
    /// The first statement that jumps to it.
    pub target_of: Option<StmtId>,
    /// The first statement, other than the one before it, that goes on to it without a jump.
    pub reached_from: Option<StmtId>,
    /// It has a label, and labels count.
    pub is_labelled: bool,
    /// It stands under a heading.
    pub has_heading: bool,
    /// The statement before it is a jump or a return, or goes on to another.
    pub follows_jump: bool,
}

impl Leader {
    /// Whether nothing in the text says that a block starts here.
    pub fn is_implied(&self) -> bool {
        !(self.is_first || self.is_labelled || self.has_heading || self.follows_jump)
            && self.target_of.or(self.reached_from).is_none()
    }
}

impl Leaders {
    /// The leaders of `function`, in source order. With `separate_conditions`, each test is one.
    pub fn find(self, function: &Listing, separate_conditions: bool) -> Vec<Leader> {
        let statements = &function.statements;
        let jumps = statements
            .iter_enumerated()
            .flat_map(|(id, listed)| listed.code.flow.targets().map(move |&to| (id, to)));
        let jumpers = first_sources(function, jumps);
        let leading = first_sources(function, function.onward.iter().copied());
        let candidates = statements.iter_enumerated().map(|(id, statement)| Leader {
            statement: id,
            is_first: id == 0,
            target_of: jumpers[id],
            reached_from: leading[id],
            is_labelled: self == Self::Labels && statement.tags.label.is_some(),
            has_heading: statement.tags.heading.is_some(),
            follows_jump: id > 0
                && (statements[id - 1].code.is_terminator()
                    || function.onward_from(id - 1).is_some()),
        });
        let is_leader = |candidate: &Leader| {
            let Leader { statement: id, is_first, is_labelled, has_heading, follows_jump, .. } =
                *candidate;
            let starts_anyway =
                is_first || has_heading || follows_jump || statements[id].tags.leads.is_some();
            let starts_anyway = starts_anyway
                || separate_conditions
                    && statements[id].code.flow.is_test()
                    && statements[id - 1].code.action != Action::Label;
            let is_target = candidate.target_of.or(candidate.reached_from).is_some();
            match self {
                Self::Labels | Self::Targets => starts_anyway || is_labelled || is_target,
                Self::Statements if starts_anyway => true,
                Self::Statements if statements[id].code.is_phi() => false,
                Self::Statements if statements[id - 1].code.action == Action::Label => false,
                // Arrows do nothing, so they join the statement that they lead out of.
                Self::Statements => statements[id].code.action != Action::Arrows || is_target,
            }
        };
        candidates.filter(is_leader).collect()
    }
}

/// For each statement, the first from which one of the `ways` leads to it.
fn first_sources(
    function: &Listing,
    ways: impl Iterator<Item = (StmtId, Landing)>,
) -> IndexVec<StmtId, Option<StmtId>> {
    let mut sources = index_vec![None; function.statements.len()];
    for (from, to) in ways.filter_map(|(from, to)| Some((from, to.inside()?))) {
        sources[to].get_or_insert(from);
    }
    sources
}
