//! What a class is asked before a step is shown: the sets that the step reads, and what they come to.

use super::subject::{Set, Subject};
use super::{DataFlow, Solved};
use crate::dataflow::{Direction, Effect};
use crate::ir::Point;
use crate::lesson::engine::{Lesson, Moment, Narration};

impl<S: Subject> DataFlow<S> {
    pub(super) fn ask(&self, step: u64, part: Option<usize>) -> Narration {
        let (passes, question) =
            (self.passes(), self.narrate(&Moment::Step(step, part)).left_open());
        let Some(visit) = step.checked_sub(passes.first_step) else { return question };
        let (block, side) = (self.block_of(step), self.direction().meet_side());
        let mut given = Vec::new();
        match part.map(|part| self.point_of(block, part)) {
            Some(Some(point)) => given.extend(self.read_by_statement(visit, point)),
            Some(None) => given.extend(self.operands(visit)),
            None => {
                given.extend(self.operands(visit));
                if passes.sides()[0] != side {
                    given.push((
                        format!("old {}", passes.set_name(block, side)),
                        passes.read_by(visit, block, side),
                    ));
                }
                let name = |local| format!("{local}({})", self.study.name(block));
                given.extend(
                    self.terms
                        .local_names
                        .map(name)
                        .into_iter()
                        .zip(self.locals(block).into_iter().flatten().cloned()),
                );
            }
        }
        passes.giving(question, given.into_iter())
    }

    /// The set that gets to the statement after `point`, and its gen and kill.
    fn read_by_statement(
        &self,
        visit: u64,
        point: Point,
    ) -> impl Iterator<Item = (String, Set<S>)> {
        let (id, [gen_name, kill_name]) = (self.study.body.at(point), self.terms.local_names);
        let (from, side) = match self.direction() {
            Direction::Forward => (point, "before"),
            Direction::Backward => (point.next(), "after"),
        };
        let Effect { generated, killed } = self.subject.effect_of(&[id]);
        let arriving = format!("{side} {}", crate::lesson::prose::number(&self.study, id));
        [
            (arriving, self.during(visit, from)),
            (gen_name.into(), generated),
            (kill_name.into(), killed),
        ]
        .into_iter()
        .take(1 + self.local_names().len())
    }
}
