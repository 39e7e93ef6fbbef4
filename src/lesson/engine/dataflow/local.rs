//! The first phase: each block's gen and kill, which are computed once.

use super::DataFlow;
use super::subject::{Set, Subject};
use crate::dataflow::Effect;
use crate::ir::{BlockId, Point};
use crate::lesson::engine::prose::called;
use crate::lesson::engine::{Equality, Moment, Naming, Narration, SetView, Spotlight};

impl<S: Subject> DataFlow<S> {
    /// The gen and kill of a block's first `count` statements.
    fn locals_of_first(&self, block: BlockId, count: usize) -> [Set<S>; 2] {
        let Effect { generated, killed } =
            self.subject.effect_of(&self.study.body.code(block)[..count]);
        [generated, killed]
    }

    /// The gen and kill of `block`, once `step` has found them, or has begun to.
    pub(super) fn locals_at(
        &self,
        moment: &Moment,
        block: BlockId,
        step: u64,
    ) -> Option<[SetView; 2]> {
        let (news, locals) = (moment.news(&self.phases), self.locals(block)?);
        let (before, now) = match *moment {
            _ if step >= news.end => return None,
            _ if step < news.start => {
                return Some(locals.map(|set| self.view(set, SetView::BRIEF)));
            }
            Moment::Step(_, Some(part)) => {
                (self.locals_of_first(block, part), self.locals_of_first(block, part + 1))
            }
            _ => (Default::default(), locals.map(Clone::clone)),
        };
        Some([0, 1].map(|which| self.view_since(&before[which], &now[which], SetView::BRIEF)))
    }

    pub(super) fn narrate_local(&self, block: BlockId, part: Option<usize>) -> Narration {
        let names = self.terms.local_names;
        let point = part.map(|offset| Point { block, offset });
        let statement = point.map(|point| self.study.body.at(point));
        let text = point.map_or_else(
            || self.subject.about_locals(block),
            |point| self.subject.about_statement(point),
        );
        let sets = self.locals_at(&Moment::Step(0, part), block, 0).into_iter().flatten();
        let line = |(name, set): (&str, SetView)| {
            Equality::new(format!("{name}({})", self.study.name(block)), [set.into()])
        };
        Narration {
            title: format!("{} and {} of {}", names[0], names[1], called(&self.study, block)),
            text,
            output: None,
            equation: names.into_iter().zip(sets).map(line).collect(),
            spotlight: Spotlight {
                current: Some(block),
                statements: statement.into_iter().collect(),
                ..Spotlight::default()
            },
        }
    }
}
