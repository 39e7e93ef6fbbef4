//! What the Data flow lesson says about the analyses besides liveness.

use std::ops::Range;

use super::subject::Subject;
use super::{constants, why_fact};
use crate::cfg::{BlockId, EdgeId};
use crate::dataflow::{
    Constants, Direction, Effect, FactId, FactSet, Point, Side, Strategy, Trace,
};
use crate::ir::{Action, StmtId, VarSet};
use crate::lesson::{Card, Link, Mention, Naming, Noun, Prose, say};
use crate::limits::{Budget, Exceeded};
use crate::solved::{AnalysisName, Solved};

/// The words that differ from one analysis to the next.
pub struct Wording {
    title: &'static str,
    adjective: &'static str,
    purpose: &'static str,
    setting: &'static str,
    local_rule: &'static str,
    /// What a statement does to generate a fact, and to kill one.
    pub verbs: [&'static str; 2],
}

const REACHING: Wording = Wording {
    title: "Reaching definitions",
    adjective: "reaching",
    purpose: "A definition, such as x@3 for the write to x on line 3, reaches a point if some path \
              gets there without writing its variable again.",
    setting: "Facts flow forward and meet by union. Every set starts empty, and only parameters \
              and globals are defined on entry.",
    local_rule: "gen holds a block's definitions that get to its end, and kill the other \
                 definitions of what it is certain to write.",
    verbs: ["makes", "overwrites"],
};

const AVAILABLE: Wording = Wording {
    title: "Available expressions",
    adjective: "available",
    purpose: "An expression is available where every path has computed it, and has not changed its \
              value since.",
    setting: "Facts flow forward and meet by intersection. Every set starts full, and nothing is \
              available on entry.",
    local_rule: "gen holds what a block computes and then leaves alone, and kill what it may \
                 change and does not compute again.",
    verbs: ["computes", "may change"],
};

const BUSY: Wording = Wording {
    title: "Very busy expressions",
    adjective: "very busy",
    purpose: "An expression is very busy where every path onward computes it before its value \
              changes.",
    setting: "Facts flow backward and meet by intersection. Every set starts full, and nothing is \
              very busy at exit.",
    local_rule: "gen holds what a block computes before changing it, and kill what it may change.",
    verbs: ["computes", "may change"],
};

const CONSTANTS: Wording = Wording {
    title: "Constant propagation",
    adjective: "known",
    purpose: "x=5 is known where every path gives x that value. A variable that is not listed is \
              not constant.",
    setting: "Facts flow forward and meet by intersection. Every set starts as ⊤, which means not \
              yet reached and leaves any set that it meets as it is. Any variable may be an \
              input, so none is known to start with.",
    local_rule: "gen holds the constants that a block assigns outright, and kill has x=*, every \
                 fact about x, for each x that it may write. A visit adds folded: what it can \
                 work out from the facts that enter.",
    verbs: ["sets", "kills"],
};

impl Naming<FactId> for Solved {
    fn text(&self, fact: FactId) -> &str {
        &self.facts[fact].name
    }

    fn link(&self, fact: FactId) -> Link<'_> {
        let named = &self.facts[fact];
        named.statement.map_or_else(
            || {
                Link::Variable(
                    named.var.map_or(&named.name, |var| &self.study.function.variables[var]),
                )
            },
            Link::Statement,
        )
    }
}

impl Solved {
    pub(super) fn wording(&self) -> &'static Wording {
        match self.analysis {
            AnalysisName::Reaching => &REACHING,
            AnalysisName::Available => &AVAILABLE,
            AnalysisName::Busy => &BUSY,
            AnalysisName::Constants => &CONSTANTS,
        }
    }

    /// Why the phis among some statements are in neither gen nor kill, if that is so.
    fn about_phis(&self, statements: Range<StmtId>) -> Option<&'static str> {
        let mut statements = self.study.function.statements[statements].iter();
        (self.folds() && statements.any(|each| matches!(each.action, Action::Phi(..))))
            .then_some("A phi does its work earlier, on each edge into the block.")
    }

    /// `B1 computes a+b, and may change c+d.`
    fn deeds(&self, who: Noun, generated: &FactSet, killed: &FactSet) -> Prose {
        let (study, [generates, kills]) = (&*self.study, self.wording().verbs);
        let [made, ended] = [generated, killed].map(|set| Noun::members(self, set.iter()));
        match (generated.is_empty(), killed.is_empty()) {
            (true, true) => say!(study, "{} generates nothing and kills nothing.", who),
            (false, true) => say!(study, "{} {} {}.", who, generates, made),
            (true, false) => say!(study, "{} {} {}.", who, kills, ended),
            (false, false) => {
                say!(study, "{} {} {}, and {} {}.", who, generates, made, kills, ended)
            }
        }
    }
}

impl Subject for Solved {
    type Member = FactId;

    fn direction(&self) -> Direction {
        self.rules.direction()
    }

    fn trace(&self) -> &Trace<FactSet> {
        &self.trace
    }

    fn solve(&self, strategy: Strategy) -> Result<Trace<FactSet>, Exceeded> {
        Ok(self.rules.solve(&self.study.cfg, strategy, &mut Budget::default())?.1)
    }

    fn universe(&self) -> FactSet {
        self.facts.indices().filter(|&fact| !self.facts[fact].is_notation).collect()
    }

    fn boundary(&self) -> (&'static str, FactSet) {
        (
            if self.direction() == Direction::Forward { "entry" } else { "exit" },
            self.rules.boundary(),
        )
    }

    fn cross(&self, edge: EdgeId, mut set: FactSet) -> FactSet {
        if let Some(effect) = self.rules.along(edge, &set) {
            effect.apply(&mut set);
        }
        set
    }

    fn leaves_early(&self, edge: EdgeId) -> bool {
        self.rules.leaves_early(&self.study.cfg.edges[edge])
    }

    fn is_unreached(&self, set: &FactSet) -> bool {
        self.folds() && set.contains(Constants::UNREACHED)
    }

    fn largest(&self, block: BlockId, side: Side) -> FactSet {
        // Sets only grow under union. Under intersection they only shrink, once they are not ⊤.
        match self.rules.needs_every_path() {
            true => {
                self.trace.history(block, side).take(2).max_by_key(FactSet::len).unwrap_or_default()
            }
            false => self.trace.result(block, side).clone(),
        }
    }

    fn locals(&self, block: BlockId) -> [&FactSet; 2] {
        [&self.locals[block].generated, &self.locals[block].killed]
    }

    fn locals_of(&self, statements: Range<StmtId>) -> [FactSet; 2] {
        let Effect { generated, killed } = self.rules.summary(statements);
        [generated, killed]
    }

    fn carry(&self, statements: Range<StmtId>, set: &mut FactSet) {
        self.rules.carry(statements.clone(), &self.rules.summary(statements), set);
    }

    fn folds(&self) -> bool {
        self.analysis == AnalysisName::Constants
    }

    fn folded(&self, statements: Range<StmtId>, arriving: &FactSet) -> (FactSet, Prose) {
        constants::folded(self, statements, arriving)
    }

    fn not_constant(&self, set: &FactSet) -> Option<FactSet> {
        let known: VarSet = set.iter().filter_map(|fact| self.facts[fact].var).collect();
        let all: VarSet = self.study.function.variables.indices().collect();
        let others = all.minus(&known).minus(&self.study.liveness.ignored);
        (self.folds() && !self.is_unreached(set))
            .then(|| others.iter().map(Constants::any).collect())
    }

    fn can_gain(&self) -> bool {
        !self.rules.needs_every_path() || self.folds()
    }

    fn title(&self) -> &'static str {
        self.wording().title
    }

    fn adjective(&self) -> &'static str {
        self.wording().adjective
    }

    fn local_names(&self) -> [&'static str; 2] {
        ["gen", "kill"]
    }

    fn meet_sign(&self) -> &'static str {
        if self.rules.needs_every_path() { "∩" } else { "∪" }
    }

    fn purpose(&self) -> &'static str {
        self.wording().purpose
    }

    fn setting(&self) -> Prose {
        self.wording().setting.into()
    }

    fn local_rule(&self) -> Prose {
        self.wording().local_rule.into()
    }

    fn about_locals(&self, block: BlockId) -> Prose {
        let Effect { generated, killed } = &self.locals[block];
        let phis = self.about_phis(self.study.cfg.blocks[block].range());
        self.deeds(block.noun(&self.study), generated, killed).and(self.local_rule()).and(phis)
    }

    fn about_statement(&self, id: StmtId, _before: &[FactSet; 2]) -> Prose {
        let Effect { generated, killed } = self.rules.summary(id..id + 1);
        self.deeds(id.noun(&self.study), &generated, &killed).and(self.about_phis(id..id + 1))
    }

    fn about_transfer(
        &self,
        who: Noun,
        statements: Range<StmtId>,
        [arriving, result]: [&FactSet; 2],
    ) -> Prose {
        if self.is_unreached(result) {
            return say!(self.study, "No path has reached {} yet.", who);
        }
        let (Effect { generated, killed }, removed) =
            (self.rules.summary(statements), arriving.minus(result));
        if killed.is_empty() || !removed.is_empty() {
            return self.deeds(who, &generated, &removed);
        }
        let own = (!generated.is_empty()).then(|| self.deeds(who.clone(), &generated, &removed));
        Prose::from(own).and(say!(self.study, "{} kills nothing that arrives.", who))
    }

    fn why(&self, fact: FactId, point: Point) -> Card {
        if self.folds() {
            constants::card(self, fact, point)
        } else {
            why_fact::card(self, fact, point)
        }
    }
}
