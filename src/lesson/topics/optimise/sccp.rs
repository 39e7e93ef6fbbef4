//! Sparse conditional constant propagation, beside what plain propagation finds.

use std::ops::Range;

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::cleanup::unreachable;
use super::evidence::{self, citing};
use super::fold::decision;
use crate::cfg::EdgeId;
use crate::dataflow::Constants;
use crate::ir::{BitSet, Constant, Rewrite, StmtId, Term, VarId};
use crate::lesson::engine::prose::{self, code, opening, or_none, place};
use crate::lesson::engine::{
    About, Card, Column, Group, Link, Moment, Narration, Needs, Optimisation, Prose, Row, SetView,
    Spotlight, Table, Tone, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::copy::readable;
use crate::transform::sccp::{Item, Level, Propagation, Reason, Visit, propagate_conditionally};

pub const TOPIC: Topic = super::topic::<Propagation>("sccp", ABOUT, Needs::Ssa);

const ABOUT: About = About {
    group: Group::Optimise,
    why: "Ignoring the edges that cannot run finds constants that no amount of plain folding does.",
    keywords: "SCCP sparse conditional constant propagation Wegman Zadeck executable edges worklist SSA",
    examples: &["hopeful.tac", "known.tac"],
    terms: &[
        (
            "value",
            "⊤ until something that runs writes it, then a constant, and ⊥ once it may vary.",
        ),
        ("plain", "What constant propagation finds if it takes every edge to run."),
    ],
};

/// A step tells of so many variables.
const MOST_TOLD: usize = 4;

impl Optimisation for Propagation {
    type Reason = Reason;

    const TITLE: &str = "Conditional constants";
    const PURPOSE: &str = "At first no edge is taken to run, and every variable may yet be constant. One \
        worklist holds the edges that turn out to run, and the other the lines that read a variable \
        whose value has fallen. Edges not yet taken are grey.";
    const NOTHING: &str = "no constant to put in";
    const QUESTION: &str = "What comes off a worklist next, and what falls?";

    fn apply(study: &Study) -> Result<Self, Exceeded> {
        propagate_conditionally(&study.cfg, &study.premises())
    }

    fn rewrite(&self) -> &Rewrite<Reason> {
        &self.rewrite
    }

    fn phase(&self, entry: usize) -> String {
        if matches!(self.rewrite.reasons[entry], Reason::Visit(_)) {
            "Worklists"
        } else {
            "Rewrite"
        }
        .into()
    }

    fn tell(&self, now: &Study, entry: usize) -> Narration {
        let reasons = &self.rewrite.reasons;
        match reasons[entry] {
            Reason::Visit(ref visit) => self.visit(now, visit),
            Reason::Decide(id, to) => decision(now, id, to),
            Reason::Replace(id, ref constants) => {
                let known = |(var, value): &(VarId, Constant)| {
                    say!(now, "{} is {} on every run.", *var, &[Term::Constant(value.clone())][..])
                };
                let text: Prose = constants.iter().take(MOST_TOLD).map(known).collect();
                let writers =
                    constants.iter().take(MOST_TOLD).filter_map(|&(var, _)| writer(now, var));
                let text =
                    text.or(|| "An operator on constants is worked out as a run would.".into());
                Narration::new(opening(&format!("{} gets its constants", place(now, id))), text)
                    .lighting(evidence::on(now, id, writers.collect()))
            }
            Reason::Remove(_) => {
                let lost = reasons[entry..]
                    .iter()
                    .filter_map(|it| if let Reason::Remove(it) = *it { Some(it) } else { None });
                unreachable(now, &lost.collect())
            }
        }
    }

    fn faint_edges(&self, given: &Study, done: usize) -> BitSet<EdgeId> {
        let taken = self
            .visits(done)
            .filter_map(|it| if let Item::Edge(edge) = it.item { edge } else { None });
        given.cfg.edges.indices().collect::<BitSet<_>>().minus(&taken.collect())
    }

    fn why_not(&self, now: &Study, id: StmtId) -> Option<Card> {
        let levels = self.levels(self.rewrite.reasons.len());
        let operands = now.body.statements[id].operands();
        let mut read = readable(&now.body, id).into_iter().chain(operands.iter());
        let Some(var) = read.find(|&var| levels[var] == Level::Varies) else {
            return Some(
                say!(
                    now,
                    "{} has no operand that a number can stand in for, and nothing to work out.",
                    id
                )
                .into(),
            );
        };
        let Some(writer) = writer(now, var).filter(|_| self.initial[var] == Level::Unseen) else {
            return Some(
                say!(
                    now,
                    "{} is ⊥ from the start, since its value comes from outside or lies in memory.",
                    var
                )
                .into(),
            );
        };
        let text = match now.body.statements[writer].is_phi() {
            true => say!(
                now,
                "{} is ⊥: the phi at {} does not get one constant along the edges that can run.",
                var,
                writer
            ),
            false => say!(now, "{} is ⊥: what {} gives it cannot be worked out.", var, writer),
        };
        Some(citing(text, [writer]))
    }

    fn outcome(&self, given: &Study) -> Prose {
        let (levels, plain) = (self.levels(self.rewrite.reasons.len()), plain_values(given));
        let missed = levels
            .indices()
            .filter(|&var| levels[var].constant().is_some() && plain[var].is_none());
        say!(
            given,
            "Plain propagation does not find that {} {is|are} constant.",
            missed.collect::<Vec<_>>()
        )
    }

    fn table(
        &self,
        given: &Study,
        moment: &Moment,
        news: Range<usize>,
        window: &Window,
    ) -> Option<Table> {
        let (levels, plain) = (self.levels(news.end), plain_values(given));
        let followed: Vec<_> =
            self.initial.indices().filter(|&var| self.initial[var] == Level::Unseen).collect();
        let row = |index: usize| {
            let (var, name) = (followed[index], &given.body.variables[followed[index]]);
            let plain = plain[var].clone().map_or(Level::Varies, Level::Is);
            let cells = [&levels[var], &plain].map(|level| Some(written(given, level)).into());
            Row { link: Link::Variable(name).to_string(), ..Row::named(name, cells) }
        };
        let latest =
            moment.step().and_then(|_| self.visits(news.end).nth(news.end - 1)?.fallen.last());
        let current = latest.and_then(|(var, _)| followed.binary_search(var).ok());
        let columns = ["value", "plain"].map(Column::titled).into();
        Some(Table::new("Values", columns, followed.len(), window, row).by("Variable").at(current))
    }
}

impl Propagation {
    /// The visits among the first so many entries.
    fn visits(&self, done: usize) -> impl Iterator<Item = &Visit> {
        self.rewrite.reasons[..done]
            .iter()
            .map_while(|it| if let Reason::Visit(visit) = it { Some(visit) } else { None })
    }

    fn levels(&self, done: usize) -> IndexVec<VarId, Level> {
        let mut levels = self.initial.clone();
        self.visits(done)
            .flat_map(|visit| &visit.fallen)
            .for_each(|(var, level)| levels[*var] = level.clone());
        levels
    }

    fn visit(&self, now: &Study, Visit { item, is_first, fallen, waiting }: &Visit) -> Narration {
        let (title, text, spotlight) = match *item {
            Item::Edge(None) => {
                let text = say!(
                    now,
                    "The function starts in {}, so its lines are evaluated.",
                    now.cfg.entry()
                );
                ("The way in".into(), text, Spotlight::on(now.cfg.entry()))
            }
            Item::Edge(Some(edge)) => {
                let to = now.cfg.edges[edge].to;
                let text = match is_first {
                    true => say!(
                        now,
                        "{} can run. It is the first way found into {}, whose lines are now evaluated.",
                        edge,
                        to
                    ),
                    false => say!(
                        now,
                        "{} can run. {} has been evaluated, so only its phis can learn from that.",
                        edge,
                        to
                    ),
                };
                (
                    format!("Edge {}", prose::edge(now, edge)),
                    text,
                    Spotlight::on(to).with_edges([edge], Tone::Current),
                )
            }
            Item::Reader(id) => {
                let text =
                    say!(now, "{} reads a variable that has fallen, so it is evaluated again.", id);
                (
                    opening(&format!("{} again", place(now, id))),
                    text,
                    evidence::on(now, id, Vec::new()),
                )
            }
        };
        let fall = |(var, level): &(VarId, Level)| match level.constant() {
            Some(value) => say!(now, "{} is {} so far", *var, &[Term::Constant(value.clone())][..]),
            None => say!(now, "{} falls to ⊥", *var),
        };
        let falls = say!(now, "{}.", fallen.iter().map(fall).collect::<Vec<_>>());
        let brief = |count: usize, words: &dyn Fn(usize) -> String| {
            let listed = (0..count.min(SetView::BRIEF))
                .map(words)
                .chain((count > SetView::BRIEF).then(|| "…".into()));
            or_none(listed.collect::<Vec<_>>().join(", "))
        };
        let (edges, readers) = (&self.edges[waiting[0].clone()], &self.readers[waiting[1].clone()]);
        Narration::new(title, text.and(falls.or(|| "No variable falls.".into())))
            .with("edges to take", brief(edges.len(), &|at| prose::edge(now, edges[at])))
            .with("lines to redo", brief(readers.len(), &|at| place(now, readers[at])))
            .lighting(spotlight)
    }
}

fn writer(study: &Study, var: VarId) -> Option<StmtId> {
    study.body.all().find(|&id| study.body.statements[id].assigned().any(|own| own == var))
}

fn written(study: &Study, level: &Level) -> String {
    match level {
        Level::Unseen => "⊤".into(),
        Level::Is(value) => code(study, &[Term::Constant(value.clone())]),
        Level::Varies => "⊥".into(),
    }
}

/// The constant that plain propagation finds for each variable, just after its write.
fn plain_values(study: &Study) -> Rc<IndexVec<VarId, Option<Constant>>> {
    let values = study.cached("plain values", |_| {
        let solution = Constants::solve(&study.cfg)?;
        let (body, mut cursor) = (&*study.body, solution.cursor());
        let mut values = index_vec![None; body.variables.count()];
        for (at, id) in body.layout().flat_map(|block| body.walk(block)) {
            let known = cursor.seek(at.next());
            body.statements[id]
                .assigned()
                .for_each(|var| values[var] = known.constant(var).cloned());
        }
        Ok(values)
    });
    values.unwrap_or_else(|_| index_vec![None; study.body.variables.count()].into())
}
