//! Questions about the final sets: what holds between a block's statements, and why.

use index_vec::Idx;

use super::DataFlow;
use super::subject::{Set, Subject};
use crate::cfg::BlockId;
use crate::dataflow::Point;
use crate::lesson::prose::{self, called, place};
use crate::lesson::{Card, CardLine, Link, Selection, SetView, Spotlight, Tone};

/// A block's card lists at most so many statements.
const MOST_STATEMENTS: usize = 200;

impl<S: Subject> DataFlow<S> {
    pub(super) fn card(&self, selection: Selection) -> Option<Card> {
        let block = selection.block_in(&self.study.cfg)?;
        let Some(offset) = selection.offset else { return Some(self.inside(block)) };
        let length = self.study.cfg.blocks[block].statements().len();
        let point = (offset <= length).then_some(Point { block, offset })?;

        let place = match offset {
            0 => format!("into {}", called(&self.study, block)),
            _ if offset == length => format!("out of {}", called(&self.study, block)),
            _ => format!(
                "before {}",
                place(&self.study, self.study.cfg.blocks[block].leader.statement + offset)
            ),
        };
        let (adjective, universe, present) =
            (self.subject.adjective(), self.subject.universe(), self.finally_at(point));
        let mut card = match selection
            .member
            .and_then(|index| universe.iter().find(|member| member.index() == index))
        {
            Some(member) => {
                let (name, not) =
                    (self.subject.text(member), if present.contains(member) { "" } else { "not " });
                Card {
                    title: format!("Why is {name} {not}{adjective} {place}?"),
                    ..self.subject.why(member, point)
                }
            }
            None => Card {
                title: format!("What is {adjective} {place}?"),
                text: "Pick one to see why it is or is not.".into(),
                ..Card::default()
            },
        };
        card.spotlight.blocks.push((block, Tone::Evidence));
        let line = |label: String, set: &Set<S>| {
            CardLine::new(label, self.subject.view(set, SetView::FULL).selecting(point))
        };
        card.lines = vec![
            line(adjective.into(), &present),
            line(format!("not {adjective}"), &universe.minus(&present)),
        ];
        Some(card)
    }

    fn finally_at(&self, point: Point) -> Set<S> {
        self.carried_to(point, |block, side| self.subject.trace().result(block, side).clone())
    }

    /// The block's statements, with the final set between each two.
    fn inside(&self, block: BlockId) -> Card {
        let statements = self.study.cfg.blocks[block].statements();
        let length = statements.len();
        let set = |label: &str, offset| {
            let point = Point { block, offset };
            CardLine::new(
                label,
                self.subject.view(&self.finally_at(point), SetView::BRIEF).selecting(point),
            )
        };
        let mut lines = vec![set("in", 0)];
        for (done, id) in (1..).zip(statements.take(MOST_STATEMENTS)) {
            let statement = CardLine::new(
                prose::number(&self.study, id),
                self.study.function.statements[id].labelled_text(),
            );
            lines.push(CardLine { link: Some(Link::Statement(id).to_string()), ..statement });
            lines.extend((done < length).then(|| set("", done)));
        }
        lines.extend(
            (length > MOST_STATEMENTS).then(|| {
                CardLine::new("…", format!("{} more statements", length - MOST_STATEMENTS))
            }),
        );
        lines.push(set("out", length));
        Card {
            title: format!(
                "What is {} inside {}, in the end",
                self.subject.adjective(),
                called(&self.study, block)
            ),
            text: String::new(),
            lines,
            spotlight: Spotlight { blocks: vec![(block, Tone::Evidence)], ..Spotlight::default() },
        }
    }
}
