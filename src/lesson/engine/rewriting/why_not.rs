//! The cards of an optimisation: for a line, why it is left alone.

use super::Replay;
use crate::ir::{BlockId, Edit, Point, StmtId};
use crate::lesson::engine::prose::place;
use crate::lesson::engine::{Card, Selection, say};

/// A block's card offers so many of its lines.
const MOST_OFFERED: usize = 16;

impl Replay {
    /// The card of a statement, once so many edits are `done`.
    pub(super) fn line_card(&self, id: StmtId, done: usize) -> Option<Card> {
        let now = self.rewind.to(self.pass.study(), self.pass.log(), done);
        now.body.statements.get(id).filter(|statement| !statement.is_blank())?;
        let is_due =
            self.pass.log().edits[done..].iter().map(Edit::statement).any(|it| it == Some(id));
        let mut card = match self.pass.why_not(&now, id) {
            _ if is_due => say!(now, "A later step rewrites {}.", id).into(),
            card => card?,
        };
        card.title = format!("Why not {}?", place(&now, id));
        card.spotlight.statements.push(id);
        self.resolve(&mut card.spotlight, done);
        Some(card)
    }

    /// The lines of a block that can be asked about, once so many edits are `done`.
    pub(super) fn offers(&self, block: BlockId, done: usize) -> Vec<(String, Selection)> {
        let now = self.rewind.to(self.pass.study(), self.pass.log(), done);
        let is_there = |&(_, id): &(Point, StmtId)| {
            now.body.statements.get(id).is_some_and(|it| !it.is_blank())
        };
        let lines = self.history.stage.body.walk(block).filter(is_there).take(MOST_OFFERED);
        lines.map(|(at, id)| (format!("Why not {}?", place(&now, id)), at.into())).collect()
    }
}
