//! What the lesson adds for an analysis of values: each join and widening, and the grid.

use super::DataFlow;
use super::subject::{Set, Subject};
use crate::cfg::EdgeId;
use crate::dataflow::{Analysis, Members, Side, Sides};
use crate::ir::{BlockId, PerBlock};
use crate::lesson::engine::passes::Progress;
use crate::lesson::engine::{
    Cell, Column, Equality, Figure, Member, Moment, Naming, Prompt, Prose, Row, Selection, SetView,
    Table, Window, columns,
};

/// The grid has columns for so many variables. The matrix has a row for every one.
const MOST_VARIABLES: usize = 24;

/// An analysis whose facts, of type `F`, are the values of variables. They travel forward.
pub trait Valued<F> {
    /// What `known` says of a variable, by itself.
    fn value(&self, known: &F, var: usize) -> String;

    /// What conditions, joins and widening do where facts meet.
    fn about_meet(&self, meeting: &Meeting<F>) -> Prose;

    /// The sign of widening or of narrowing, if that comes into what a block keeps.
    fn adjustment(&self, meeting: &Meeting<F>) -> Option<&'static str>;

    /// The lattice, with the joins of a `meeting`, or else that of a selection.
    fn figure(&self, meeting: Option<Meeting<F>>, selection: Option<Selection>) -> Figure;

    /// The meet over all paths, if it can be had.
    fn all_paths(&self) -> Option<&PerBlock<Sides<F>>>;

    /// What is known at exit, if conditions can make that more than the last block knows.
    fn at_exit(&self) -> Option<F>;

    /// What there is to point out in the answer.
    fn closing(&self) -> Prose;

    /// The conventions that apply.
    fn prompt(&self) -> Prompt;
}

/// The facts that meet at the top of a block in one visit.
pub struct Meeting<F> {
    pub block: BlockId,
    /// Each edge into it, with the out set that it comes from.
    pub sent: Vec<(EdgeId, F)>,
    /// What arrives along each and, last, from the function's entry.
    pub arrived: Vec<F>,
    /// What those come to.
    pub met: F,
    /// The block's set before the visit, and after it.
    pub kept: Progress<F>,
    /// Whether the visit narrows.
    pub narrows: bool,
}

impl<F: Members> Meeting<F> {
    /// What meets at `block`, given the out sets that are `sent`.
    pub fn of(
        analysis: &impl Analysis<Fact = F>,
        block: BlockId,
        is_entry: bool,
        sent: Vec<(EdgeId, F)>,
        kept: Progress<F>,
    ) -> Self {
        let across = sent.iter().map(|(edge, set)| analysis.cross(*edge, set).into_owned());
        let arrived: Vec<_> = across.chain(is_entry.then(|| analysis.boundary())).collect();
        let mut met = analysis.initial();
        arrived.iter().for_each(|set| analysis.meet(&mut met, set));
        Self { block, sent, arrived, met, kept, narrows: false }
    }
}

impl<S: Subject> DataFlow<S> {
    pub(super) fn meeting(&self, visit: u64) -> Meeting<Set<S>> {
        let (passes, block) = (self.passes(), self.trace().schedule.block(visit));
        let sources = self.direction().sources(&self.study.cfg, block);
        let sent = sources
            .map(|(edge, source)| (edge, passes.read_by(visit, source, Side::Out)))
            .collect();
        let kept = passes.across(&(visit..visit + 1), block, Side::In);
        let meeting =
            Meeting::of(self.analysis(), block, self.study.body.is_entry(block), sent, kept);
        Meeting { narrows: self.trace().narrows(visit), ..meeting }
    }

    /// The words on the values that meet in a visit, and their equation.
    pub(super) fn meet_values(
        &self,
        lattice: &dyn Valued<Set<S>>,
        visit: u64,
    ) -> (Prose, Vec<Equality>) {
        let (passes, meeting) = (self.passes(), self.meeting(visit));
        let (text, own) = (lattice.about_meet(&meeting), passes.set_name(meeting.block, Side::In));
        let joined = |left, result| {
            passes.meet_equation(left, self.subject.meet_sign(), self.operands(visit), result)
        };
        let Some(sign) = lattice.adjustment(&meeting) else {
            return (text, joined(own, &meeting.kept));
        };
        let met = Progress { before: meeting.met.clone(), now: meeting.met.clone() };
        let mut equation = joined("joined".into(), &met);
        let operands =
            [(format!("old {own}"), meeting.kept.before.clone()), ("joined".into(), meeting.met)];
        equation.extend(passes.meet_equation(own, sign, operands.into_iter(), &meeting.kept));
        (text, equation)
    }

    /// The value of one variable, as a set that can be pointed at.
    fn alone(&self, var: usize, value: String, stands_out: bool) -> SetView {
        let member = Member { text: value.into(), ..self.member(self.every(), var, stands_out) };
        SetView { members: vec![member], ..SetView::default() }
    }

    /// A row for each side of each block, and a column for each variable. In the answer the meet
    /// over all paths stands beside it, if that differs.
    pub(super) fn grid(
        &self,
        lattice: &dyn Valued<Set<S>>,
        moment: &Moment,
        window: &Window,
    ) -> Table {
        let (blocks, mut variables) = (&self.study.cfg.blocks, self.shown());
        variables.truncate(MOST_VARIABLES);
        let differs = |all: &&PerBlock<Sides<_>>| {
            blocks.indices().any(|block| {
                Side::BOTH.iter().any(|&side| all[block][side] != *self.trace().result(block, side))
            })
        };
        let all_paths =
            (*moment == Moment::Answer).then(|| lattice.all_paths()).flatten().filter(differs);
        let groups = if all_paths.is_some() { &["Fixed point", "All paths"][..] } else { &[""] };
        let column = |group: &str, var| {
            let width = |block| columns(&lattice.value(self.trace().result(block, Side::Out), var));
            let longest = blocks.indices().take(200).map(width).max().into_iter().collect();
            Column {
                group: group.into(),
                longest,
                ..Column::titled(&self.subject.asked_as(self.every(), var))
            }
        };
        let columns = groups
            .iter()
            .flat_map(|group| variables.iter().map(|&var| column(group, var)))
            .collect();
        let row = |index: usize| {
            let (block, side) = (BlockId::new(index / 2), Side::BOTH[index % 2]);
            let (name, set) = self.sets_at(moment, block)[index % 2].clone();
            let earlier = self.trace().after(self.news(moment, side).start, block, side);
            let cell = |var: usize| {
                let Some(set) = &set else { return Cell::default() };
                let (text, is_solved) = (lattice.value(set, var), name == side.name());
                let is_fresh = is_solved && text != lattice.value(&earlier, var);
                let selects = is_solved.then(|| self.point(block, side).into());
                Cell {
                    repeats: !set.has(var),
                    ..Some(SetView { selects, ..self.alone(var, text, is_fresh) }).into()
                }
            };
            let beside = all_paths.into_iter().flat_map(|all| {
                variables.iter().map(move |&var| {
                    let [ours, theirs] = [self.trace().result(block, side), &all[block][side]]
                        .map(|set| lattice.value(set, var));
                    let differs = ours != theirs;
                    Cell { repeats: !differs, ..Some(self.alone(var, theirs, differs)).into() }
                })
            });
            let cells = variables.iter().map(|&var| cell(var)).chain(beside);
            Row {
                name: format!("{name}({})", self.study.name(block)),
                ..Row::of_block(&self.study, block, cells)
            }
        };
        Table::new(self.terms.title, columns, 2 * blocks.len(), window, row)
            .by("Point")
            .at(self.current(moment).map(|block| 2 * block + 1))
    }
}
