//! What is said of wrong answers to the questions of each topic.

use std::rc::Rc;

use tacflow::Study;
use tacflow::dataflow::Side;
use tacflow::ir::{BlockId, Body, StmtId, VarId};
use tacflow::lesson::{Lesson, Moment, Prose, Selection};
use tacflow::practice::{Fault, Form, Part, Question, Quiz};
use tacflow::syntax::{self, Level};

use super::Check;
use super::scene::{Said, Scene, closure};
use super::tour::Answer;
use super::values::UNREACHED;
use crate::dependence::{depends, slice};
use crate::practising::slips;
use crate::support::*;

/// Between them, they have all that can be said.
pub const ODD_PROGRAMS: [&str; 6] = [
    "a = 1\nprint a\nb = 2\nc = b + 1\nprint b, c",
    "print a",
    "s = 0\nL: if n <= 0 goto E\nt = n * 2\nif n == k goto M\ns = s + t\nM: n = n - 1\ngoto L\nE: print s",
    "a = 1\nif a > 0 goto L\nb = 2\nL: if c goto M\nb = a\nN: b = 3\nif d goto N\nM: return b\nU: b = 4\ngoto L",
    "while (i < n) { x = x + i * 2; i = i + 1; }\nprint(x);",
    "if c goto L\nE: goto E\nL: print c",
];

/// A wrong answer.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    question: &'a Question,
    fault: &'a Fault,
    text: &'a str,
}

impl std::fmt::Display for Asked<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} = {}", self.question.name, self.text)
    }
}

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("This is about {}, with its out set live at its end.", |s| s.slip().question.block == Some(s.block(0))),
    ("Give the lines in the slice of {}, with that one.", |s| s.lines(slice(s.study, s.id(0))) == s.answer_members()),
    ("Use at most {}.", |s| s.slip().question.form == Form::Colours(s.number(0))),
    ("There are {} registers.", |s| s.number(0) == 3),

    ("The analysis finds no way to here, and {} is the set for that.", |s| s.is_unreached() && s.answer_members() == [s.words(0)]),
    ("{} is only for a point that the analysis finds no way to.", |s| !s.is_unreached() && s.member() == s.words(0)),
    ("As for {}, {}.", |s| s.words(0) == s.member() && s.others("{} {} it").count() == s.doers().len()),
    ("{} {} it", |s| s.doers().contains(&s.id(0))),
    ("No statement of {} does anything about {}.", |s| s.slip().question.block == Some(s.block(0)) && s.doers().is_empty()),

    ("{} dominates {}, which leads to {}, and does not strictly dominate that.",
        |s| s.lacks_member() && s.edges(s.block(1), s.block(2)).any(|edge| s.is_frontier(s.block(0), edge))),
    ("{} strictly dominates {}.", |s| !s.lacks_member() && s.block(0) != s.block(1) && s.dominates(s.block(0), s.block(1))),
    ("{} dominates no predecessor of {}.", |s| !s.lacks_member() && s.cfg.predecessors(s.block(1)).all(|from| !s.dominates(s.block(0), from))),
    ("{} gets to an exit, and avoids {}.", |s| !s.lacks_member() && s.avoids(s.slip().question.block.unwrap(), |end| s.cfg.blocks[end].can_exit())),
    ("No path from {} gets to an exit without {}.",
        |s| s.lacks_member() && s.reach(s.block(0), Some(s.block(1))).iter().all(|&block| !s.cfg.blocks[block].can_exit())),
    ("{} is sure to run after {}, while another way out of {} can avoid it.", |s| {
        let edge = &s.cfg.edges[s.number(1)];
        s.lacks_member() && edge.from == s.block(2) && depends(s.study, s.block(0), [edge.from, edge.to])
    }),
    ("{} has no way out that is sure to lead to {} while another can avoid it.",
        |s| !s.lacks_member() && s.cfg.successors(s.block(0)).all(|to| !depends(s.study, s.block(1), [s.block(0), to]))),
    ("Every path from the entry to {} has {} on it.", |s| s.lacks_member() && s.dominates(s.block(1), s.block(0))),
    ("{} gets to its source, and avoids {}.", |s| s.route()[1] == s.block(1) && s.avoids(ENTRY, |end| end == s.route()[0])),
    ("No path from the entry gets to {}.", |s| !s.is_reached(s.block(0))),
    ("No back edge goes to {}.", |s| s.tails(s.block(0)).is_empty()),
    ("{} gets to a back edge to {} without passing it.", |s| s.lacks_member() && s.avoids(s.slip().question.block.unwrap(), |end| s.tails(s.block(1)).contains(&end))),
    ("From {} no path gets to a back edge to {} without passing it.",
        |s| s.tails(s.block(1)).iter().all(|tail| !s.reach(s.block(0), Some(s.block(1))).contains(tail))),
    ("{} has {} out, and {} has {} in.", |s| s.route() == [s.block(0), s.block(2)] && (s.number(1), s.number(3)) == (s.ways_out(s.block(0)), s.ways_in(s.block(2)))),

        ("No block that can be reached has a second way out.", |s| s.reach(ENTRY, None).into_iter().all(|block| s.ways_out(block) < 2)),
("No edge goes from {} to {}.", |s| s.edges(s.block(0), s.block(1)).count() == 0 && s.has_steps(&[s.block(0), s.block(1)])),
    ("{} is not the entry.", |s| s.block(0) != ENTRY),
    ("The function can be left from {}.", |s| s.lacks_member() && s.cfg.blocks[s.block(0)].can_exit()),
    ("The function cannot be left from {}.", |s| !s.cfg.blocks[s.block(0)].can_exit()),
    ("{} is no exit, and can go on to {}.",
        |s| !s.cfg.blocks[s.block(0)].can_exit() && s.route().ends_with(&[s.block(0)]) && s.is_simple(&[s.route(), vec![s.block(1)]].concat())),
    ("It is still simple with {} after it.", |s| s.is_simple(&[s.route(), vec![s.block(0)]].concat())),
    ("It is still simple with {} before it.", |s| s.is_simple(&[vec![s.block(0)], s.route()].concat())),
    ("On the way, {} writes {} again.", |s| s.body.writes(s.id(0)).contains(s.var(1)) && s.route()[1..s.route().len() - 1].contains(&s.body.homes[s.id(0)])),
    ("No statement of {} writes {}.", |s| s.route()[0] == s.block(0) && s.body.each(s.block(0)).all(|id| !s.body.writes(id).contains(s.var(1)))),

    ("{} does not write {}.", |s| s.on_line(s.id(0)).all(|id| !s.body.writes(id).plus(&s.body.possible_writes(id)).contains(s.var(1)))),
    ("Nothing in the slice of {} depends on {}.", |s| s.on_line(s.id(1)).all(|id| !slice(s.study, s.id(0)).contains(&id))),

    ("{} gives {} a new version, and has {} in its frontier.", |s| s.lacks_member() && s.givers(s.var(1)).contains(&s.block(0)) && s.frontier(s.block(0)).contains(&s.block(2))),
    ("No block that gives {} a new version has {} in its frontier.", |s| s.givers(s.var(0)).iter().all(|&from| !s.frontier(from).contains(&s.block(1)))),
    ("{} is not live at the top of {}.", |s| s.topic.name == "prunedSsa" && !s.study.with_nothing_ignored().liveness().unwrap().result(s.block(1), Side::In).contains(s.var(0))),
    ("{} writes {}, which has a value from elsewhere too.", |s| {
        let is_given = s.body.variables.parameters.contains(&s.var(1)) || s.live.on_entry().contains(s.var(1));
        s.writers(s.var(1)).contains(&s.id(0)) && (is_given || s.writers(s.var(1)).len() > 1)
    }),
    ("{} reads {}, whose write does not dominate that read.", |s| {
        let comes_first = |id: &StmtId| match (s.body.homes[*id], s.body.homes[s.id(0)]) {
            (own, other) if own == other => *id < s.id(0),
            (own, other) => s.dominates(own, other),
        };
        s.statement(0).is_phi() || s.body.reads(s.id(0)).contains(s.var(1)) && !s.writers(s.var(1)).iter().any(comes_first)
    }),
        ("Nothing in it writes {}.", |s| s.body.variables.named(s.words(0)).is_none_or(|var| s.writers(var).iter().all(|&id| s.body.statements[id].is_phi()))),
("{} {has|have} more than one operator.", |s| s.all(0, |id: StmtId| s.body.statements[id].terms().filter(|term| term.arity() > 0).count() > 1)),

    ("{} writes {}, and {} is live after it.", |s| s.body.writes(s.id(0)).contains(s.var(1)) && s.whole_live_after(s.id(0), s.var(2))),
    ("{} and {} both have a value on entry.", |s| {
        let live = s.study.with_nothing_ignored().liveness().unwrap().on_entry();
        [0, 1].iter().all(|&at| live.contains(s.var(at)) || s.body.variables.parameters.contains(&s.var(at)))
    }),
    ("Neither of {} and {} is written while the other is live, except by a copy of it.", |s| {
        let is_copy = |id: StmtId, of| s.body.statements[id].assignment().is_some_and(|(_, value)| value.as_var() == Some(of));
        [(s.var(0), s.var(1)), (s.var(1), s.var(0))].iter()
            .all(|&(own, other)| s.writers(own).iter().all(|&id| is_copy(id, other) || !s.whole_live_after(id, other)))
    }),
];

impl<'a> Said<'a> {
    fn slip(&self) -> Asked<'a> {
        self.asking.unwrap()
    }

    fn member(&self) -> &'a str {
        &self.slip().fault.members[0].0
    }

    fn lacks_member(&self) -> bool {
        self.slip().fault.members[0].1
    }

    fn answer_members(&self) -> Vec<String> {
        let Asked { question, .. } = self.slip();
        let mut members = question.members(&question.answer);
        members.sort();
        members
    }

    fn lines(&self, statements: impl IntoIterator<Item = StmtId>) -> Vec<String> {
        let numbers =
            statements.into_iter().filter_map(|id| Some(self.body.origin(id)?.known_as()));
        Vec::from_iter(std::collections::BTreeSet::from_iter(numbers))
    }

    fn on_line(&self, id: StmtId) -> impl Iterator<Item = StmtId> {
        self.body.all().filter(move |&other| self.lines([other]) == self.lines([id]))
    }

    fn is_unreached(&self) -> bool {
        let Question { name, block, .. } = self.slip().question;
        let side = if name.starts_with("in(") { Side::In } else { Side::Out };
        self.finally(block.unwrap(), side).contains(&UNREACHED)
    }

    /// The statements of the block that generate or kill the member.
    fn doers(&self) -> Vec<StmtId> {
        let fact = self.solved().names.position(|named| *named.name == *self.member()).unwrap();
        let does = |&id: &StmtId| {
            let effect = self.solved().solution.analysis.of_statement(id);
            effect.generated.contains(fact) || effect.killed.contains(fact)
        };
        self.body.each(self.slip().question.block.unwrap()).filter(does).collect()
    }

    /// The blocks of the member, which is a path.
    fn route(&self) -> Vec<BlockId> {
        let block =
            |name| self.body.layout().find(|&block| self.study.name(block) == name).unwrap();
        self.member().split("->").map(block).collect()
    }

    fn has_steps(&self, blocks: &[BlockId]) -> bool {
        let names: Vec<_> = blocks.iter().map(|&block| self.study.name(block)).collect();
        self.slip().text.contains(&names.join("->"))
    }

    fn is_simple(&self, path: &[BlockId]) -> bool {
        let is_once =
            |part: &[BlockId]| std::collections::BTreeSet::from_iter(part).len() == part.len();
        path.windows(2).all(|pair| self.edges(pair[0], pair[1]).count() > 0)
            && is_once(&path[1..])
            && is_once(&path[..path.len() - 1])
    }

    /// Whether the first noun is a path from `start` to an end, which avoids the second.
    fn avoids(&self, start: BlockId, is_end: impl Fn(BlockId) -> bool) -> bool {
        self.path(0).is_some_and(|path| {
            path[0] == start && is_end(path[path.len() - 1]) && !path.contains(&self.block(1))
        })
    }

    fn tails(&self, header: BlockId) -> Vec<BlockId> {
        self.cfg.predecessors(header).filter(|&tail| self.dominates(header, tail)).collect()
    }

    fn frontier(&self, of: BlockId) -> Vec<BlockId> {
        self.cfg
            .edges
            .iter()
            .filter(|edge| self.is_frontier(of, edge))
            .map(|edge| edge.to)
            .collect()
    }

    fn writers(&self, var: VarId) -> Vec<StmtId> {
        self.body.all().filter(|&id| Body::writes(self.body, id).contains(var)).collect()
    }

    /// The blocks that write a variable, and their iterated frontier.
    fn givers(&self, var: VarId) -> Vec<BlockId> {
        let homes = self.writers(var).into_iter().map(|id| self.body.homes[id]);
        closure(homes, |block| self.frontier(block)).into_iter().collect()
    }

    fn whole_live_after(&self, id: StmtId, var: VarId) -> bool {
        self.study.with_nothing_ignored().liveness().unwrap().at(self.after(id)).contains(var)
    }
}

/// Checks the task of a topic's quiz, and what it says of each slip. The words that it takes from the
/// lesson are checked with that; of an analysis they must be the card of the member at that point.
pub fn tour(
    listed: &Rc<Study>,
    quiz: &Quiz,
    lesson: &dyn Lesson,
    scene: Scene,
    check: &mut dyn FnMut(&Scene, &Prose),
) {
    let mut own = |study: &Rc<Study>, prose: &Prose, asked: Asked| {
        let live = &study.liveness().unwrap();
        let scene =
            Scene { study, cfg: &study.cfg, body: &study.body, live, asking: Some(asked), ..scene };
        check(&scene, prose);
    };
    if let Some(question) = quiz.questions.last() {
        own(&quiz.study, &quiz.task, Asked { question, fault: &Fault::default(), text: "" });
    }
    for question in &quiz.questions {
        let mut wrong = slips(quiz, question);
        if question.form == Form::Code {
            wrong.extend(odd_programs(&question.answer));
            wrong.push(listed.program.reading.source.text().into());
        }
        for text in &wrong {
            let Some(fault) = &question.fault(text) else { continue };
            assert!(!fault.to_string().is_empty());
            let has_cause = !fault.cause.is_empty() || text.is_empty();
            assert!(
                has_cause
                    || !matches!(question.part, Part::Locals | Part::Sets | Part::Values)
                    || fault.remark.contains("not a number")
                    || quiz.topic.name == "paths",
                "no cause for {} = {text} of {}:\n{}",
                question.name,
                quiz.topic.name,
                listed.program.reading.source.text()
            );
            let theirs = (question.form == Form::Code)
                .then(|| {
                    listed
                        .counterpart(&syntax::read(text, None).into())
                        .ok()?
                        .at(Level::ThreeAddress)
                        .ok()
                })
                .flatten();
            own(
                theirs.as_ref().unwrap_or(&quiz.study),
                &fault.cause,
                Asked { question, fault, text },
            );
            if let (Answer::Facts(facts), Part::Sets, Some((member, _))) =
                (scene.answer, question.part, fault.members.first())
                && let Some(member) = facts.names.iter().position(|named| *named.name == **member)
            {
                let side = if question.name.starts_with("in(") { Side::In } else { Side::Out };
                let point = side.of(&quiz.study.body, question.block.unwrap());
                let picked = Selection {
                    block: point.block.index(),
                    offset: Some(point.offset),
                    member: Some(member),
                };
                assert_eq!(
                    fault.cause.to_string(),
                    lesson.inspect(&Moment::Answer, picked).unwrap().text.to_string()
                );
            }
        }
    }
}

/// The same program with something idle in front, which is no three-address code or is not in SSA form.
fn odd_programs(key: &str) -> [String; 2] {
    ["zz = 1 + 2 * 3", "if 1 goto Zz\nzz = 1\nzy = zz\ngoto Zy\nZz: if 1 goto Zy\nzx = zz\nZy:"]
        .map(|lead| format!("{lead}\n{key}"))
}
