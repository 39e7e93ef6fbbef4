//! Questions about the final sets: what holds between a block's statements, and why.

use super::DataFlow;
use super::subject::{Set, Subject};
use crate::dataflow::{Direction, Members, Side};
use crate::ir::{BlockId, Listed, Point};
use crate::lesson::engine::prose::{self, called, place};
use crate::lesson::engine::{
    Card, CardLine, Link, Moment, Naming, Noun, Prose, Selection, SetView, Spotlight, Tone, say,
};

/// A block's card lists at most so many statements.
const MOST_STATEMENTS: usize = 200;

impl<S: Subject> DataFlow<S> {
    pub(super) fn card(&self, moment: &Moment, selection: Selection) -> Option<Card> {
        let block = selection.block_in(&self.study.cfg)?;
        let Some(offset) = selection.offset else { return Some(self.inside(block)) };
        let length = self.study.body.code(block).len();
        let point = (offset <= length).then_some(Point { block, offset })?;
        let place = match offset {
            0 => format!("into {}", called(&self.study, block)),
            _ if offset == length => format!("out of {}", called(&self.study, block)),
            _ => format!("before {}", place(&self.study, self.study.body.at(point))),
        } + if *moment == Moment::Answer { "" } else { ", in the end" };

        let ([adjective, opposite], present) =
            (self.terms.adjectives, self.subject.solution().at(point));
        let lists = [(opposite, self.subject.lacking(&present)), (adjective, present)];
        let asked = |(label, set): &(&str, Set<S>)| {
            let member = set.ids().find(|&member| Some(member) == selection.member)?;
            let (why, name) = (self.subject.why(member, point), self.subject.asked_as(set, member));
            let text = self.so_far(moment, member, point).and(why.text);
            let follows =
                self.subject.known_as(self.every(), member).first().map(ToString::to_string);
            Some(Card { title: format!("Why is {name} {label} {place}?"), text, follows, ..why })
        };
        let mut card = lists.iter().find_map(asked).unwrap_or_else(|| Card {
            title: format!("What is {adjective} {place}?"),
            text: "Pick one to see why it is or is not.".into(),
            ..Card::default()
        });
        card.spotlight.blocks.push((block, Tone::Evidence));
        let line = |(label, set): (&str, Set<S>)| {
            let mut view = self.subject.view(&set, SetView::FULL).selecting(point);
            view.members
                .iter_mut()
                .filter(|_| !set.is_unreached())
                .for_each(|member| member.text = self.subject.asked_as(&set, member.id));
            CardLine::new(label, view)
        };
        card.lines = lists.into_iter().rev().map(line).collect();
        Some(card)
    }

    /// Says so if the set on show at `point` is not yet as it will be, as far as `member` goes.
    fn so_far(&self, moment: &Moment, member: usize, point: Point) -> Prose {
        let differs = |side: Side| {
            let now =
                self.trace().after(self.news(moment, side).end, point.block, side).only(member);
            let finally = self.trace().result(point.block, side).only(member);
            let is_there = now.count() > 0;
            (is_there != (finally.count() > 0)).then(|| {
                (
                    side,
                    is_there,
                    Noun::members(&self.subject, if is_there { &now } else { &finally }),
                )
            })
        };
        let sides = [Side::In, Side::Out].into_iter();
        match sides.filter(|&side| self.point(point.block, side) == point).find_map(differs) {
            Some((side, true, name)) => say!(
                self.study,
                "At this step {} has {}, but a later visit takes it out.",
                (point.block, side),
                name
            ),
            Some((side, false, name)) => say!(
                self.study,
                "At this step {} lacks {}, but a later visit adds it.",
                (point.block, side),
                name
            ),
            None => Prose::default(),
        }
    }

    /// The block's statements, with the final set between each two.
    fn inside(&self, block: BlockId) -> Card {
        let statements = self.study.body.each(block);
        let length = statements.len();
        let mut offsets: Vec<_> = (0..length.min(MOST_STATEMENTS + 1)).chain([length]).collect();
        if self.direction() == Direction::Backward {
            offsets.reverse();
        }
        let mut cursor = self.subject.solution().cursor();
        let view = |offset| {
            let point = Point { block, offset };
            (offset, self.view(cursor.seek(point), SetView::BRIEF).selecting(point))
        };
        let sets: Vec<_> = offsets.into_iter().map(view).collect();
        let set = |label: &str, offset| {
            let found = sets.iter().find(|(at, _)| *at == offset);
            CardLine::new(label, found.map(|(_, set)| set.clone()).unwrap_or_default())
        };
        let mut lines = vec![set("in", 0)];
        for (done, id) in (1..).zip(statements.take(MOST_STATEMENTS)) {
            let statement = CardLine::new(
                prose::number(&self.study, id),
                self.study
                    .body
                    .as_listed(id)
                    .map_or_else(|| prose::quoted(&self.study, id), Listed::labelled_text),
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
                self.terms.adjectives[0],
                called(&self.study, block)
            ),
            lines,
            spotlight: Spotlight::default().with_blocks([block], Tone::Evidence),
            ..Card::default()
        }
    }
}
