//! Questions about the final sets: what holds between a block's statements, and why.

use index_vec::Idx;

use super::DataFlow;
use super::subject::{Set, Subject};
use crate::cfg::BlockId;
use crate::dataflow::{Point, Side};
use crate::lesson::prose::{self, called, place};
use crate::lesson::{
    Card, CardLine, Link, Moment, Noun, Prose, Selection, SetView, Spotlight, Tone, say,
};

/// A block's card lists at most so many statements.
const MOST_STATEMENTS: usize = 200;

impl<S: Subject> DataFlow<S> {
    pub(super) fn card(&self, moment: &Moment, selection: Selection) -> Option<Card> {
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
        } + if *moment == Moment::Answer { "" } else { ", in the end" };

        let (adjective, present) = (self.subject.adjective(), self.finally_at(point));
        let absent = self.subject.universe().minus(&present);
        let mut lists =
            vec![(adjective.to_string(), present), (format!("not {adjective}"), absent)];
        lists
            .extend(self.subject.not_constant(&lists[0].1).map(|set| ("not constant".into(), set)));
        let asked = |(label, set): &(String, Set<S>)| {
            let member = set.iter().find(|member| Some(member.index()) == selection.member)?;
            let why = self.subject.why(member, point);
            let name = self.subject.text(member).trim_end_matches("=*");
            let text = self.so_far(moment, member, point).and(why.text);
            Some(Card { title: format!("Why is {name} {label} {place}?"), text, ..why })
        };
        let mut card = lists.iter().find_map(asked).unwrap_or_else(|| Card {
            title: format!("What is {adjective} {place}?"),
            text: "Pick one to see why it is or is not.".into(),
            ..Card::default()
        });
        card.spotlight.blocks.push((block, Tone::Evidence));
        let line = |(label, set)| {
            CardLine::new(label, self.subject.view(&set, SetView::FULL).selecting(point))
        };
        card.lines = lists.into_iter().map(line).collect();
        Some(card)
    }

    /// Says so if the set on show at `point` is not yet as it will be, as far as `member` goes.
    fn so_far(&self, moment: &Moment, member: S::Member, point: Point) -> Prose {
        let sides = [Side::In, Side::Out].into_iter();
        let differs = |side: Side| {
            let trace = self.subject.trace();
            let is_there =
                trace.after(self.news(moment, side).end, point.block, side).contains(member);
            (is_there != trace.result(point.block, side).contains(member))
                .then_some((side, is_there))
        };
        let name = Noun::members(&self.subject, [member]);
        match sides.filter(|&side| self.point(point.block, side) == point).find_map(differs) {
            Some((side, true)) => say!(
                self.study,
                "At this step {} has {}, but a later visit takes it out.",
                (point.block, side),
                name
            ),
            Some((side, false)) => say!(
                self.study,
                "At this step {} lacks {}, but a later visit adds it.",
                (point.block, side),
                name
            ),
            None => Prose::default(),
        }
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
            text: Prose::default(),
            lines,
            spotlight: Spotlight { blocks: vec![(block, Tone::Evidence)], ..Spotlight::default() },
        }
    }
}
