//! The Data flow lesson: each block's local sets, if it has any, and then the passes.
//!
//! The steps are the same for every analysis. A [`Subject`] supplies the sets and the words.

mod card;
mod local;
mod meet;
mod notation;
mod question;
mod solved;
mod subject;
mod table;
mod valued;
mod visit;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use self::notation::Lens;
use super::fit;
use super::passes::Passes;
use super::{
    Card, Content, Equality, Figure, Item, Lesson, Moment, Naming, Narration, OrderCost, Phases,
    Prompt, Prose, Room, Selection, SetView, Table, Window,
};
use crate::dataflow::{
    self, Analysis, Direction, Effect, Meet, Members, Order, Side, Strategy, Trace,
};
use crate::ir::{BlockId, Point, StmtId};
use crate::lesson::engine::{Notation, Syllabus, TableKind};
use crate::limits::Budget;
use crate::study::Study;

pub use self::solved::Solved;
pub use self::subject::{Set, Subject, Terms};
pub use self::valued::{Meeting, Valued};

/// A set that does not just grow is given room for its last value and for so many of its first: a
/// set of facts, and a set of values.
const MEASURED_VALUES: [usize; 2] = [2, 6];

/// The lesson on any analysis.
pub struct DataFlow<S: Subject> {
    study: Rc<Study>,
    subject: S,
    terms: Terms,
    phases: Phases,
    lens: Lens,
    /// See [`Self::every`].
    every: OnceCell<Set<S>>,
    /// See [`Self::longest`].
    longest: OnceCell<[Vec<usize>; 3]>,
    /// What each visiting order costs.
    orders: OnceCell<Vec<OrderCost>>,
}

impl<S: Subject> DataFlow<S> {
    /// The lesson on `subject`.
    pub fn on(subject: S, syllabus: &Syllabus) -> Box<dyn Solved> {
        let (study, terms) = (Rc::clone(subject.study()), subject.terms());

        let mut lesson = Self {
            study,
            subject,
            terms,
            phases: Phases::default(),
            lens: Lens::default(),
            every: OnceCell::new(),
            longest: OnceCell::new(),
            orders: OnceCell::new(),
        };
        lesson.lens = lesson.lens_for(syllabus);
        let passes = lesson.passes();
        lesson.phases = passes.extend(
            Phases::default().then(&terms.local_names.join(" / "), passes.first_step as usize),
        );
        Box::new(lesson)
    }

    fn analysis(&self) -> &S::Analysis {
        &self.subject.solution().analysis
    }

    fn trace(&self) -> &Trace<Set<S>> {
        &self.subject.solution().trace
    }

    fn direction(&self) -> Direction {
        self.analysis().direction()
    }

    /// Whether sets start empty, and never lose a member.
    fn only_grows(&self) -> bool {
        self.subject.summary().is_some_and(|it| it.meeting() == Meet::Union)
            && self.trace().initial.is_nothing()
    }

    /// Whether a transfer can find more than gen.
    fn folds(&self) -> bool {
        self.subject.folded(&[], &Set::<S>::default()).is_some()
    }

    fn locals(&self, block: BlockId) -> Option<[&Set<S>; 2]> {
        let Effect { generated, killed } = self.subject.summary()?.local(block);
        Some([generated, killed])
    }

    /// The widths of the members of a set when it is at its largest.
    fn widest(&self, block: BlockId, side: Side) -> Vec<usize> {
        let last = self.widths(self.trace().result(block, side));
        if self.only_grows() {
            return last;
        }
        let measured = MEASURED_VALUES[usize::from(self.subject.lattice().is_some())];
        let earlier = self.trace().history(block, side).take(measured).map(|set| self.widths(&set));
        earlier.chain([last]).max_by_key(|widths| fit::length(widths)).unwrap_or_default()
    }

    /// The widths of the members of the largest gen, the largest kill and the largest solved set.
    fn longest(&self) -> &[Vec<usize>; 3] {
        self.longest.get_or_init(|| {
            let blocks = || self.study.cfg.blocks.indices();
            let largest = |sets: &mut dyn Iterator<Item = &Set<S>>| {
                sets.max_by_key(|set| set.count()).map(|set| self.widths(set)).unwrap_or_default()
            };
            let local = |which: usize| {
                largest(&mut blocks().filter_map(|block| Some(self.locals(block)?[which])))
            };
            let sides = blocks().flat_map(|block| Side::BOTH.map(|side| (block, side)));
            let solved = match self.only_grows() && self.lens.shows_all() {
                true => largest(&mut sides.map(|(block, side)| self.trace().result(block, side))),
                false => {
                    let widest = sides.map(|(block, side)| self.widest(block, side));
                    widest.max_by_key(Vec::len).unwrap_or_default()
                }
            };
            [local(0), local(1), solved]
        })
    }

    fn passes(&self) -> Passes<'_, Set<S>> {
        let passes = Passes::new(&self.study, self.trace(), self, self.direction());
        let locals = self.subject.summary().map_or(0, |_| self.study.cfg.blocks.len());
        Passes { first_step: locals as u64, ..passes }
    }

    /// The block that a step is about. Local sets are found in the order of a pass.
    fn block_of(&self, step: u64) -> BlockId {
        let visit = step.checked_sub(self.passes().first_step).unwrap_or(step);
        self.trace().schedule.block(visit)
    }

    fn point(&self, block: BlockId, side: Side) -> Point {
        side.of(&self.study.body, block)
    }

    /// The visits that are new for one side of a block. Part of the way through a visit, a side
    /// may still be waiting for its turn.
    fn news(&self, moment: &Moment, side: Side) -> Range<u64> {
        let visits = self.passes().visits(&moment.news(&self.phases));
        match *moment {
            Moment::Step(step, Some(part))
                if !self.has_updated(self.block_of(step), part, side) =>
            {
                visits.start..visits.start
            }
            _ => visits,
        }
    }

    /// `in(B) = use(B) ∪ (out(B) − def(B))`, without its left side.
    fn transfer_formula(&self, block: &str) -> Item {
        let [generated, killed] = self.terms.local_names;
        let from = self.direction().meet_side().name();
        if self.subject.summary().is_none() {
            return format!("transfer({block}, {from}({block}))").into();
        }
        let folded = if self.folds() { format!(" ∪ folded({block})") } else { String::new() };
        format!("{generated}({block}){folded} ∪ ({from}({block}) − {killed}({block}))").into()
    }

    fn start(&self) -> Narration {
        let direction = self.direction();
        let (meet, transfer) = (direction.meet_side().name(), direction.transfer_side().name());
        let sign = self.subject.meet_sign();
        let neighbours = match direction {
            Direction::Forward => format!("{sign} out(P), each predecessor P"),
            Direction::Backward => format!("{sign} in(S), each successor S"),
        };
        let equation = vec![
            Equality::new(format!("{meet}(B)"), [neighbours.into()]),
            Equality::new(format!("{transfer}(B)"), [self.transfer_formula("B")]),
        ];
        let text = Prose::from(self.terms.purpose).and(self.subject.setting());
        match self.subject.opening() {
            Some(opening) => Narration {
                text: Prose::from(self.terms.purpose).and(opening.text).and(self.subject.setting()),
                ..opening
            },
            None => Narration { equation, ..Narration::new(self.terms.title, text) },
        }
    }

    fn answer(&self) -> Narration {
        let passes = self.passes();
        let lattice = self.subject.lattice();
        let text =
            Prose::from(self.terms.purpose).and(passes.rule()).and(lattice.map(Valued::closing));
        let answer = Narration::new(passes.tally(), text.and("Pick a member of a set to ask why."));
        let at_exit = lattice.and_then(Valued::at_exit);
        at_exit
            .iter()
            .fold(answer, |answer, known| answer.with("at exit", self.view(known, SetView::BRIEF)))
    }
}

impl<S: Subject> Lesson for DataFlow<S> {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    /// One part for each statement and, in a visit, one for the meet.
    fn parts(&self, step: u64) -> usize {
        self.study.body.code(self.block_of(step)).len()
            + usize::from(step >= self.passes().first_step)
    }

    fn changed(&self, steps: Range<u64>) -> bool {
        let passes = self.passes();
        steps.start < passes.first_step || !passes.trace.changing(passes.visits(&steps)).is_empty()
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let passes = self.passes();
        match (moment, passes.visits(&moment.news(&self.phases)).next()) {
            (Moment::Start, _) => self.start(),
            (Moment::Answer, _) => self.answer(),
            (Moment::Step(step, part), None) => self.narrate_local(self.block_of(*step), *part),
            (Moment::Step(_, part), Some(visit)) => self.narrate_visit(visit, *part),
            (Moment::Phase(_), None) => {
                Narration::new(self.terms.local_names.join(" and "), self.subject.local_rule())
            }
            (Moment::Phase(_), Some(visit)) => {
                passes.summary(passes.trace.schedule.round_of(visit))
            }
        }
    }

    fn room(&self, block: BlockId) -> Room {
        let [top, bottom] = Side::BOTH.map(|side| {
            let local = self.locals(block).map(|sets| self.widths(sets[side as usize]));
            local.into_iter().chain([self.widest(block, side)]).collect()
        });
        Room {
            top,
            bottom,
            set_name: self.local_names().iter().map(|name| name.len()).fold(3, usize::max),
            ..Room::default()
        }
    }

    fn content(&self, moment: &Moment, block: BlockId) -> Content {
        let passes = self.passes();
        let [top, bottom] = if moment.news(&self.phases).end > passes.first_step {
            [Side::In, Side::Out].map(|side| {
                let set = passes.view(&passes.across(&self.news(moment, side), block, side));
                Some((side.name().into(), set.selecting(self.point(block, side))))
            })
        } else {
            let [generated, killed] = self.terms.local_names.map(String::from);
            let sets = self.locals_at(moment, block, passes.trace.schedule.turn_of(block) as u64);
            sets.map_or([None, None], |[first, second]| {
                [Some((generated, first)), Some((killed, second))]
            })
        };
        Content { top, bottom, ..Content::default() }
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        match window.kind {
            TableKind::Matrix => self.matrix(moment, window),
            TableKind::Sets if let Some(lattice) = self.subject.lattice() => {
                self.grid(lattice, moment, window)
            }
            TableKind::Sets if *moment == Moment::Answer => self.final_table(window),
            TableKind::Sets | TableKind::Passes => self.working_table(moment, window),
        }
    }

    fn figure(&self, moment: &Moment, selection: Option<Selection>) -> Option<Figure> {
        let (lattice, passes) = (self.subject.lattice()?, self.passes());
        let visit = passes
            .visits(&moment.news(&self.phases))
            .next()
            .filter(|_| matches!(moment, Moment::Step(..)));
        Some(lattice.figure(visit.map(|visit| self.meeting(visit)), selection))
    }

    fn prompt(&self) -> Option<Prompt> {
        self.subject.lattice().map(Valued::prompt)
    }

    fn flows(&self) -> Option<Direction> {
        Some(self.direction())
    }

    fn question(&self, step: u64, part: Option<usize>) -> Narration {
        self.ask(step, part)
    }

    fn line_name(&self, id: StmtId) -> Option<Rc<str>> {
        self.subject.line_name(id)
    }

    fn notations(&self) -> Vec<Notation> {
        self.subject.notations().into()
    }

    fn followable(&self) -> Vec<Rc<str>> {
        self.names_to_follow()
    }

    fn lacks(&self) -> Option<&'static str> {
        (self.study.ignored.is_empty() && self.every().is_nothing()).then_some(self.terms.nothing)
    }

    fn compare_orders(&self) -> Vec<OrderCost> {
        let (blocks, own) = (&self.study.cfg.blocks, self.trace());
        let cost = |order| {
            let strategy = Strategy { order: Some(order), ..self.study.options.strategy() };
            let trace =
                dataflow::solve(self.analysis(), &self.study.cfg, strategy, &mut Budget::default())
                    .ok()?;
            let same = blocks.indices().all(|block| {
                [Side::In, Side::Out]
                    .iter()
                    .all(|&side| trace.result(block, side) == own.result(block, side))
            });
            Some(OrderCost {
                order,
                passes: trace.schedule.passes(),
                visits: trace.schedule.visits(),
                same,
            })
        };
        let all = [
            Order::Backward,
            Order::Forward,
            Order::Postorder,
            Order::ReversePostorder,
            Order::Worklist,
        ];
        self.orders.get_or_init(|| all.into_iter().filter_map(cost).collect()).clone()
    }

    fn inspect(&self, moment: &Moment, selection: Selection) -> Option<Card> {
        self.card(moment, selection)
    }
}
