//! The record of a translation: which rule wrote each line, and filled each hole.

use std::ops::Range;
use std::rc::Rc;

use super::{Level, Translator};
use crate::ir::{Span, StmtId};

/// A step keeps the first so many jumps of a list, so that the record stays linear in size.
const MOST_LISTED: usize = 12;

/// How one function became three-address code.
#[derive(Debug, Default)]
pub struct Lowering {
    /// The rules that were applied, in order.
    pub steps: Vec<Step>,
    /// The temporaries, in order.
    pub temporaries: Vec<Rc<str>>,
    /// For each statement, the step that fills in each of its targets.
    pub filled: Vec<Vec<usize>>,
    /// The same for each hole, while the function is being translated.
    pub(super) filled_holes: Vec<usize>,
    /// What has been filled in since the last step.
    patches: Vec<(Jumps, StmtId)>,
}

/// The first few jumps of a list, and how many it has.
pub type Jumps = (Vec<StmtId>, usize);

/// One use of a rule.
#[derive(Debug)]
pub struct Step {
    /// The rule.
    pub rule: Rule,
    /// The text that it is applied to.
    pub span: Span,
    /// The statements that it writes.
    pub written: Range<usize>,
    /// The lists that it fills in, each with its target.
    pub patches: Vec<(Jumps, StmtId)>,
    /// The lists that it hands on, by name.
    pub lists: Vec<(&'static str, Jumps)>,
}

/// A rule of translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// An operator's result gets a temporary.
    Operator,
    /// A value is converted to another type.
    Conversion,
    /// An index becomes an offset.
    Offset,
    /// An address is worked out.
    Address,
    /// A value is fetched from memory.
    Load,
    /// A value is kept, since what comes later may change it.
    Keep,
    /// A variable or a place in memory is given its value.
    Assignment,
    /// Arguments are passed, and a function is called.
    Call,
    /// Input or output.
    Transput,
    /// A condition with no `&&`, `||` or `!` becomes a jump.
    Test,
    /// `&&`
    And,
    /// `||`
    Or,
    /// `!`
    Not,
    /// Jumps become a value.
    Choice,
    /// One way through a branch jumps over the other.
    Skip,
    /// An `if`.
    Branch,
    /// A loop whose test comes first.
    Loop,
    /// A loop whose test comes last.
    Repeat,
    /// A `switch` jumps.
    Switch,
    /// Its cases are known.
    Cases,
    /// `goto`, `break` or `continue`.
    Jump,
    /// Jumps that wait for what comes next are filled in.
    Next,
    /// The function is left.
    Return,
    /// A statement that does nothing, or stands for any.
    Nothing,
}

impl Translator<'_> {
    /// Puts what has been written and filled in since the last step down to `rule`.
    pub(super) fn step(&mut self, rule: Rule, span: Span, lists: &[(&'static str, &[usize])]) {
        if self.level == Level::ThreeAddress {
            let written = self.log.steps.last().map_or(0, |last| last.written.end)..self.here();
            let lists = lists.iter().map(|&(name, holes)| (name, self.jumps(holes))).collect();
            self.log.steps.push(Step {
                rule,
                span,
                written,
                patches: std::mem::take(&mut self.log.patches),
                lists,
            });
        }
    }

    pub(super) fn log_patch(&mut self, holes: &[usize], target: usize) {
        if self.level == Level::ThreeAddress && !holes.is_empty() {
            self.log.filled_holes.resize(self.holes.len(), 0);
            holes.iter().for_each(|&hole| self.log.filled_holes[hole] = self.log.steps.len());
            self.log.patches.push((self.jumps(holes), StmtId::new(target)));
        }
    }

    fn jumps(&self, holes: &[usize]) -> Jumps {
        let mut lines: Vec<_> =
            holes.iter().take(MOST_LISTED).map(|&hole| StmtId::new(self.holes[hole].0)).collect();
        lines.sort_unstable();
        (lines, holes.len())
    }
}
