//! What each piece of the text was taken for. The editor colours by these, so its highlighting
//! cannot disagree with the analysis.

use super::Source;
use crate::ir::Span;
use crate::ir::print::Role;

/// A piece of text and its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The piece.
    pub span: Span,
    /// What it was taken for.
    pub role: Role,
}

impl Mark {
    /// Marks are kept in the order of this.
    pub(super) fn start(&self) -> usize {
        self.span.start()
    }

    /// Whether it is a comment, a line's number or the like, which may lie amid a statement.
    pub fn is_aside(&self) -> bool {
        matches!(self.role, Role::Comment | Role::Number | Role::Skipped)
    }
}

/// The code in `span`, on one line, without what `marks` set aside.
pub fn code_in(span: Span, source: &Source, marks: &[Mark]) -> String {
    let within = marks[marks.partition_point(|mark| mark.start() < span.start())..]
        .iter()
        .take_while(|mark| mark.span.end() <= span.end());
    let gaps = within.filter(|mark| mark.is_aside()).map(|mark| mark.span);
    let (mut words, mut from) = (Vec::new(), span.start());
    for gap in gaps.chain([Span::at(span.end())]) {
        words.extend(source.slice(Span::new(from, gap.start())).split_whitespace());
        from = gap.end();
    }
    words.join(" ")
}
