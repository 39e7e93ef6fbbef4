//! The interference graph, and its colouring through simplify, spill choice and select.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use crate::dataflow::{Liveness, Summarised};
use crate::ir::{BlockId, Point, StmtId, VarId, VarSet};
use crate::lesson::engine::prose::{count, estimate};
use crate::lesson::engine::{
    About, Column, Figure, FigureEdge, FigureNode, FigureStyle, Group, Kind, Lesson, Link, Moment,
    Naming, Narration, Noun, Phases, Prominence, Prompt, Prose, Row, Selection, SetView, Spotlight,
    Syllabus, Table, Tone, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::registers::{Colouring, Interference, Removal};
use crate::study::Study;

pub const TOPIC: Topic = Topic::new("colouring", "Colouring", ABOUT, Kind::Lesson(Colours::open))
    .on_three_address_code();

const ABOUT: About = About {
    group: Group::Registers,
    why: "Variables that are never live together can share a register.",
    keywords: "coloring register allocation interference graph spill Chaitin Briggs simplify \
               select",
    examples: &["crowded.tac", "largest.tac"],
    terms: &[
        ("interferes with", "The variables that it cannot share a register with."),
        ("spill cost", "Its reads and writes, each counted ten times for each loop around it."),
    ],
};

const PURPOSE: &str = "Two variables interfere if one is written while the other is live, or if \
                       both are live on entry. They cannot share a register, so giving out k \
                       registers is colouring this graph with k colours.";
/// A larger graph is a tangle, and is shown as a table only.
const MOST_DRAWN: usize = 30;

struct Colours {
    study: Rc<Study>,
    live: Rc<Liveness>,
    graph: Rc<Interference>,
    colouring: Colouring,
    k: usize,
    phases: Phases,
    /// Each variable's place on the stack, unless it stays in memory.
    height: IndexVec<VarId, Option<usize>>,
}

/// How far the three phases have got.
struct Progress {
    built: usize,
    /// How many variables have been taken out, and how many of those are still on the stack.
    removed: usize,
    stacked: usize,
}

impl Colours {
    fn open(study: &Rc<Study>, syllabus: &Syllabus) -> Result<Box<dyn Lesson>, Exceeded> {
        let (study, k) = (study.with_nothing_ignored(), syllabus.registers.unwrap_or(3).max(1));
        let (live, graph) = (study.liveness()?, study.interference()?);
        let colouring = Colouring::of(&study.body, &study.loops(), &graph, k);
        let (variables, stack) = (study.body.variables.count(), &colouring.stack);
        let mut height: IndexVec<VarId, Option<usize>> = index_vec![None; variables];
        stack.iter().enumerate().for_each(|(at, removal)| height[removal.var] = Some(at));
        let phases = Phases::default()
            .then("Build", variables)
            .then("Simplify", stack.len())
            .then("Select", stack.len());
        Ok(Box::new(Self { study, live, graph, colouring, k, phases, height }))
    }

    fn name(&self, var: VarId) -> &str {
        &self.study.body.variables[var]
    }

    fn progress(&self, moment: &Moment) -> Progress {
        let (done, variables, all) =
            (moment.done(&self.phases), self.height.len(), self.colouring.stack.len());
        let removed = done.saturating_sub(variables).min(all);
        Progress {
            built: done.min(variables),
            removed,
            stacked: removed - done.saturating_sub(variables + all),
        }
    }

    fn current(&self, moment: &Moment) -> Option<VarId> {
        let stack = self.colouring.stack.iter().map(|removal| removal.var);
        self.height.indices().chain(stack.clone()).chain(stack.rev()).nth(moment.step()?)
    }

    fn is_stacked(&self, var: VarId, progress: &Progress) -> bool {
        self.height[var].is_some_and(|height| height < progress.stacked)
    }

    /// `R1` or `spill`, once that is decided.
    fn outcome(&self, var: VarId, progress: &Progress) -> Option<String> {
        let Some(height) = self.height[var] else { return Some("mem".into()) };
        let register =
            self.colouring.register[var].map_or("spill".into(), |register| format!("R{register}"));
        (progress.stacked..progress.removed).contains(&height).then_some(register)
    }

    fn build(&self, var: VarId) -> Narration {
        let (study @ Study { body, .. }, graph) = (&*self.study, &self.graph);
        let (name, mut writes, mut explained) =
            (self.name(var), Vec::new(), [var].into_iter().collect::<VarSet>());
        let mut reasons = Vec::new();
        let mut because = |when: Prose, others: &VarSet| {
            let new = others.minus(&explained);
            if !new.is_empty() && reasons.len() < 3 {
                reasons.push(say!(study, "{}, so it interferes with {}.", when, &new));
                explained.union_with(others);
            }
        };
        if graph.on_entry.contains(var) {
            because(say!(study, "{} has a value on entry", var), &graph.on_entry);
        }
        let mut cursor = self.live.cursor();
        let is_written = |&(_, id): &(Point, StmtId)| body.effects(id).writes.contains(var);
        let touches = |&block: &BlockId| {
            let local = self.live.analysis.local(block);
            local.generated.contains(var) || local.killed.contains(var)
        };
        for (point, id) in body
            .layout()
            .filter(touches)
            .flat_map(|block| body.walk(block).rev())
            .filter(is_written)
        {
            because(
                say!(study, "{} writes {} while others are live", id, var),
                cursor.seek(point.next()),
            );
            writes.push(id);
        }
        let rest = graph.neighbours[var].minus(&explained);
        let others = say!(
            study,
            "{} interferes with {}, since one is written while the other is live, or both at once.",
            var,
            &rest
        );
        let text = reasons
            .into_iter()
            .collect::<Prose>()
            .and(others)
            .or(|| say!(study, "{} interferes with nothing.", var));
        Narration::new(format!("What {name} interferes with"), text)
            .with("neighbours", body.variables.view(&graph.neighbours[var], SetView::BRIEF))
            .lighting(Spotlight { statements: writes, ..Spotlight::default() })
    }

    fn simplify(&self, Removal { var, degree }: Removal) -> Narration {
        let (name, k, cost) = (self.name(var), self.k, self.colouring.cost[var]);
        let study = &*self.study;
        if degree < k {
            let text = say!(
                study,
                "{} has {} left, fewer than {}, so a register will be free for it whatever they \
                 get. It goes on the stack.",
                var,
                Noun::count(degree, "neighbour"),
                k
            );
            return Narration::new(format!("Simplify: {name}"), text);
        }
        let text = say!(
    study,
    "Every variable left has {} or more neighbours. {} is the cheapest to spill for its degree.",
    k,
    var
)
.and(
    "A read or write costs ten times more for each loop around it. The variable goes on the \
     stack all the same, in case a register turns out to be free.",
);
        Narration::new(format!("Spill choice: {name}"), text).with(
            "cost / degree",
            format!("{} / {degree} = {}", estimate(cost), estimate(cost / degree as f64)),
        )
    }

    fn select(&self, var: VarId) -> Narration {
        let Self { study, graph, colouring, .. } = self;
        let before =
            graph.neighbours[var].iter().filter(|&other| self.height[other] > self.height[var]);
        let taken = before
            .filter_map(|other| Some(say!(study, "{} has R{}", other, colouring.register[other]?)));
        let taken = say!(study, "Of its neighbours, {}.", taken.collect::<Vec<_>>())
            .or(|| say!(study, "No neighbour has a register yet."));
        let was_picked =
            self.height[var].is_some_and(|height| colouring.stack[height].degree >= self.k);
        let result = match colouring.register[var] {
            Some(register) if was_picked => {
                say!(study, "R{} is free, so it need not spill after all.", register)
            }
            Some(register) => say!(study, "R{} is the first that is free.", register),
            None => say!(study, "No register is free, so it is kept in memory."),
        };
        let outcome =
            colouring.register[var].map_or("spills".into(), |register| format!("gets R{register}"));
        let text = say!(study, "{} comes off the stack.", var).and(taken).and(result);
        Narration::new(format!("Select: {} {outcome}", self.name(var)), text)
    }

    fn answer(&self) -> Narration {
        let Self { study, colouring, .. } = self;
        let spilled: VarSet = colouring
            .stack
            .iter()
            .map(|removal| removal.var)
            .filter(|&var| colouring.register[var].is_none())
            .collect();
        let used = colouring.register.iter().flatten().max().map_or(0, |highest| highest + 1);
        let outcome = match spilled.len() {
            0 => "nothing spills".into(),
            many => format!("{} spilled", count(many, "variable")),
        };
        let text = Prose::from(PURPOSE)
            .and(say!(study, "Kept in memory for want of a register: {}.", &spilled))
            .and(say!(
                study,
                "Since other code or a pointer can reach {0}, {it stays|they stay} in memory.",
                &study.body.variables.in_memory()
            ));
        Narration::new(format!("{} used, {outcome}", count(used, "register")), text)
    }
}

impl Lesson for Colours {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn lacks(&self) -> Option<&'static str> {
        (self.study.body.variables.count() == 0).then_some("no variable")
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let (progress, stack) = (self.progress(moment), &self.colouring.stack);
        let narration = match self.current(moment) {
            None if *moment == Moment::Start => {
                return Narration::new("Registers by colouring", PURPOSE);
            }
            None => return self.answer(),
            Some(var) if progress.removed == 0 => return self.build(var),
            Some(_) if progress.stacked == progress.removed => {
                self.simplify(stack[progress.removed - 1])
            }
            Some(var) => self.select(var),
        };
        let first = progress.stacked.saturating_sub(SetView::BRIEF);
        let names: Vec<_> =
            stack[first..progress.stacked].iter().map(|removal| self.name(removal.var)).collect();
        narration
            .with("stack", format!("[{}{}]", if first > 0 { "… " } else { "" }, names.join(" ")))
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let (Self { study, graph, colouring, .. }, progress) = (self, self.progress(moment));
        let row = |index: usize| {
            let var = VarId::new(index);
            let neighbours = (index < progress.built)
                .then(|| study.body.variables.view(&graph.neighbours[var], SetView::BRIEF));
            let state = self
                .outcome(var, &progress)
                .or(self.is_stacked(var, &progress).then(|| "on the stack".into()));
            Row {
                link: Link::Variable(self.name(var)).to_string(),
                ..Row::named(
                    self.name(var),
                    [neighbours.into(), Some(estimate(colouring.cost[var])).into(), state.into()],
                )
            }
        };
        let lines = graph
            .neighbours
            .iter()
            .map(|others| others.len().div_ceil(6))
            .fold(1, usize::max)
            .min(4);
        let columns = ["interferes with", "spill cost", "register"].map(Column::titled).into();
        Table::new("Interference", columns, self.height.len(), window, row)
            .by("Variable")
            .lines_if_long(lines)
            .at(self.current(moment).map(VarId::index))
    }

    fn question(&self, step: u64, _part: Option<usize>) -> Narration {
        let moment = Moment::Step(step, None);
        let progress = self.progress(&moment);
        let name = self.current(&moment).map_or("", |var| self.name(var));
        let question = match progress.removed {
            0 => format!("What does {name} interfere with?"),
            removed if removed == progress.stacked => {
                "Which variable goes on the stack next?".into()
            }
            _ => format!("Which register can {name} have?"),
        };
        Narration::asking(question, None)
    }

    fn figure(&self, moment: &Moment, _selection: Option<Selection>) -> Option<Figure> {
        let (progress, current) = (self.progress(moment), self.current(moment));
        let node = |var: VarId| FigureNode {
            text: self.name(var).into(),
            link: Link::Variable(self.name(var)).to_string(),
            colour: self.outcome(var, &progress).and(self.colouring.register[var]),
            remark: self.outcome(var, &progress),
            tone: (current == Some(var)).then_some(Tone::Current),
            faint: self.is_stacked(var, &progress),
            round: true,
            ..FigureNode::default()
        };
        let edge = |(a, b): (VarId, VarId)| {
            let is_out = |var| self.is_stacked(var, &progress) && current != Some(var);
            let tone = current.filter(|&var| var == a || var == b).map(|_| Tone::Current);
            FigureEdge {
                from: a.index(),
                to: b.index(),
                tone,
                dashed: false,
                hidden: a >= progress.built || is_out(a) || is_out(b),
            }
        };
        (1..=MOST_DRAWN).contains(&self.height.len()).then(|| Figure {
            title: "Interference graph".into(),
            style: FigureStyle::Web,
            prominence: if progress.removed > 0 { Prominence::Subject } else { Prominence::Answer },
            nodes: self.height.indices().map(node).collect(),
            edges: self.graph.pairs().map(edge).collect(),
        })
    }

    fn prompt(&self) -> Option<Prompt> {
        Some(Prompt::Registers)
    }
}
