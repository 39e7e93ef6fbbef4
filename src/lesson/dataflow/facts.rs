//! What the Data flow lesson says about the analyses besides liveness.

use std::ops::Range;

use super::subject::Subject;
use crate::cfg::{BlockId, EdgeId};
use crate::dataflow::{
    Constants, Decision, Direction, Effect, FactId, FactSet, Point, Question, Side, Strategy, Trace,
};
use crate::ir::StmtId;
use crate::lesson::prose::{self, called, opening, place};
use crate::lesson::{Card, Link, Naming, Spotlight, Tone};
use crate::limits::{Budget, Exceeded};
use crate::solved::{AnalysisName, Solved};

/// The words that differ from one analysis to the next.
struct Wording {
    title: &'static str,
    adjective: &'static str,
    purpose: &'static str,
    setting: &'static str,
    local_rule: &'static str,
    /// What a statement does to generate a fact, and to kill one.
    verbs: [&'static str; 2],
}

const REACHING: Wording = Wording {
    title: "Reaching definitions",
    adjective: "reaching",
    purpose: "A definition, such as x@3 for the write to x on line 3, reaches a point if some path \
              gets there without writing its variable again.",
    setting: "Facts flow forward and meet by union. Every set starts empty, and only parameters \
              are defined on entry.",
    local_rule: "gen holds a block's definitions that get to its end, and kill the other \
                 definitions of what it writes.",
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
              yet reached and leaves any set that it meets as it is. Nothing is known on entry.",
    local_rule: "gen holds the constants that a block assigns outright, and kill has x=*, every \
                 fact about x, for each x that it writes. A visit adds folded: what it can work \
                 out from the facts that enter.",
    verbs: ["sets", "overwrites"],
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
    fn wording(&self) -> &'static Wording {
        match self.analysis {
            AnalysisName::Reaching => &REACHING,
            AnalysisName::Available => &AVAILABLE,
            AnalysisName::Busy => &BUSY,
            AnalysisName::Constants => &CONSTANTS,
        }
    }

    fn deeds(&self, who: &str, generated: &FactSet, killed: &FactSet) -> String {
        let deeds = self
            .wording()
            .verbs
            .into_iter()
            .zip([generated, killed])
            .filter(|(_, set)| !set.is_empty());
        let deeds: Vec<_> =
            deeds.map(|(verb, set)| format!("{verb} {}", prose::members(self, set))).collect();
        format!(
            "{} {}.",
            opening(who),
            if deeds.is_empty() {
                "generates nothing and kills nothing".into()
            } else {
                deeds.join(", and ")
            }
        )
    }

    /// Whether a statement makes `fact` hold, makes it not hold, or leaves it alone.
    fn decides(&self, fact: FactId, id: StmtId) -> Option<bool> {
        let effect = self.rules.effect(id);
        let holds = verdict(&effect, fact)?;
        if self.analysis != AnalysisName::Constants {
            return Some(holds);
        }
        let block = self.study.cfg.block_of(id);
        let mut after = self.trace.result(block, Side::In).clone();
        self.carry(self.study.cfg.blocks[block].leader.statement..id + 1, &mut after);
        Some(after.contains(fact))
    }
}

fn verdict(effect: &Effect, fact: FactId) -> Option<bool> {
    (effect.generated.contains(fact) || effect.killed.contains(fact))
        .then(|| effect.generated.contains(fact))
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
        self.rules.along(edge).inspect(|effect| effect.apply(&mut set));
        set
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

    fn folded(&self, statements: Range<StmtId>, leaving: &FactSet) -> (FactSet, String) {
        let function = &self.study.function;
        let found = leaving.minus(&self.rules.summary(statements.clone()).generated);
        let folder = |fact: FactId| {
            let var = self.facts[fact].var?;
            let id =
                StmtId::each(statements.clone()).rfind(|&id| function.writes(id).contains(var))?;
            Some((fact, id))
        };
        let folds: Vec<_> = found.iter().filter_map(folder).collect();
        let told = prose::list(folds.iter().map(|&(fact, id)| {
            format!("{} folds to {}", prose::quoted(&self.study, id), self.text(fact))
        }));
        let sentence = if told.is_empty() { told } else { format!("With what is known, {told}.") };
        (folds.into_iter().map(|(fact, _)| fact).collect(), sentence)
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

    fn setting(&self) -> String {
        self.wording().setting.into()
    }

    fn local_rule(&self) -> String {
        self.wording().local_rule.into()
    }

    fn about_locals(&self, block: BlockId) -> String {
        format!(
            "{} {}",
            self.deeds(
                &called(&self.study, block),
                &self.locals[block].generated,
                &self.locals[block].killed
            ),
            self.local_rule()
        )
    }

    fn about_statement(&self, id: StmtId, _before: &[FactSet; 2]) -> String {
        let Effect { generated, killed } = self.rules.summary(id..id + 1);
        self.deeds(&place(&self.study, id), &generated, &killed)
    }

    fn about_transfer(
        &self,
        who: &str,
        [generated, killed]: [&FactSet; 2],
        [arriving, result]: [&FactSet; 2],
    ) -> String {
        if self.folds() && result.contains(Constants::UNREACHED) {
            return format!("No path has reached {who} yet.");
        }
        let removed = arriving.minus(result);
        if killed.is_empty() || !removed.is_empty() {
            return self.deeds(who, generated, &removed);
        }
        let own = match generated.is_empty() {
            true => String::new(),
            false => self.deeds(who, generated, &removed),
        };
        prose::sentences([own, format!("The kill set of {who} takes nothing from what arrives.")])
    }

    fn why(&self, fact: FactId, point: Point) -> Card {
        let (study, name) = (&*self.study, self.text(fact));
        let question = Question {
            direction: self.direction(),
            by_statement: &|id| self.decides(fact, id),
            by_edge: &|edge| verdict(&self.rules.along(edge)?, fact),
            at_boundary: self.rules.boundary().contains(fact),
            counts: &|block| !self.folds() || study.cfg.blocks[block].reachable,
        };
        let decisions = question.decisions(&study.cfg, point);
        let (boundary, [generates, kills]) = (self.boundary().0, self.wording().verbs);
        let at = |decision: &Decision| {
            decision.statement.map_or(format!("the function's {boundary}"), |id| place(study, id))
        };

        // One path can prove that a fact may hold, or that it need not. Otherwise it takes them
        // all.
        let settles = !self.rules.needs_every_path();
        let witness = decisions.iter().find(|decision| decision.holds == settles);
        let mut spotlight = Spotlight::default().with_edges(
            witness.into_iter().flat_map(|decision| decision.path.clone()),
            Tone::Evidence,
        );
        spotlight.statements = witness
            .map_or(&decisions[..], std::slice::from_ref)
            .iter()
            .filter_map(|decision| decision.statement)
            .collect();
        let text = match witness {
            Some(decision) => {
                let along = decision.path.first().map(|&edge| {
                    format!(
                        "{}: ",
                        prose::path(
                            study,
                            &study.cfg.blocks_along(study.cfg.edges[edge].from, &decision.path)
                        )
                    )
                });
                let sentence = match (decision.statement, settles) {
                    (None, true) => format!(
                        "the function's entry makes {name}, and nothing on the way {kills} it."
                    ),
                    (None, false) => {
                        format!("nothing between here and {} {generates} {name}.", at(decision))
                    }
                    (Some(_), true) => format!(
                        "{} {generates} {name}, and nothing on the way {kills} it.",
                        at(decision)
                    ),
                    (Some(_), false) => format!(
                        "{} {kills} {name}, and nothing between there and here {generates} it.",
                        at(decision)
                    ),
                };
                along.map_or_else(
                    || sentence[..1].to_uppercase() + &sentence[1..],
                    |along| along + &sentence,
                )
            }
            None if decisions.is_empty() => format!(
                "No path leads between here and the function's {boundary}, so nothing decides it."
            ),
            None if settles => format!(
                "Going back from here, every path first meets {}, so none brings {name}.",
                prose::list(decisions.iter().map(at))
            ),
            None => format!(
                "Every path has a statement that {generates} {name}, with no change between there \
                 and here: {}.",
                prose::list(decisions.iter().map(at))
            ),
        };
        Card { text, spotlight, ..Card::default() }
    }
}
