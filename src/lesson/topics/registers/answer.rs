//! What an allocation comes to: what spilled, what that costs, and how few registers would do.

use super::Allocating;
use crate::ir::BitSet;
use crate::ir::print::shortened;
use crate::lesson::engine::prose::{self, count, opening};
use crate::lesson::engine::{Narration, Noun, Prose, Spotlight, say};
use crate::lesson::topics::optimise::verdict::sketched;
use crate::lesson::topics::trial;
use crate::limits::COMPARED_STEPS;
use crate::registers::{Method, Shortage, Work, fewest_registers};
use crate::run::Inputs;

const DRIVING: &str = "To make a choice of your own, step to where it is made and pick a node.";

impl Allocating {
    /// Why it cannot come to its end, if it cannot, as a clause.
    pub fn obstacle(&self) -> Option<Prose> {
        let Shortage { statement, needs } = self.allocation.shortage?;
        let k = self.allocation.rounds[0].demand.bank.k;
        Some(say!(
            self.study_in(0),
            "{} needs {} at once, so no spilling can make do with {}",
            statement,
            Noun::count(needs, "register"),
            k
        ))
    }

    pub(super) fn outcome(&self) -> Narration {
        if let Err(cause) = &self.bank {
            let cause = cause.to_string();
            return Narration::new(
                opening(&format!("there is no allocation: {cause}")),
                self.purpose(),
            );
        }
        let title = match self.allocation.shortage {
            Some(Shortage { needs, .. }) => format!("Too few registers: it takes {needs}"),
            None => format!("{} used, {}", count(self.registers_used(), "register"), self.spills()),
        };
        let (text, lines) = self.summary.get_or_init(|| (self.findings(), self.costs()));
        let statements = Vec::from_iter(self.allocation.shortage.map(|it| it.statement));
        let narration = Narration::new(title, text.clone())
            .lighting(Spotlight { statements, ..Spotlight::default() });
        lines.iter().fold(narration, |all, (name, value)| all.with(*name, value.clone()))
    }

    /// How many registers the last round hands out.
    pub fn registers_used(&self) -> usize {
        let last = self
            .allocation
            .rounds
            .last()
            .map(|round| round.outcome().register.iter().flatten().copied());
        last.into_iter().flatten().collect::<BitSet<_>>().len()
    }

    fn spills(&self) -> String {
        match self.allocation.spilled().len() {
            0 => "nothing spills".into(),
            many => format!("{} spilled", count(many, "variable")),
        }
    }

    fn findings(&self) -> Prose {
        let (first, study) =
            (&self.allocation.rounds[0], self.study_in(self.allocation.rounds.len() - 1));
        let fewest = match &first.work {
            Work::Colouring(colouring) => Some(fewest_registers(&colouring.start)),
            Work::Scan(_) => None,
        };
        let fewest = fewest.map(|fewest| match fewest.into_inner() {
            (least, most) if least == most => say!(
                study,
                "With no spilling, its graph needs exactly {}.",
                Noun::count(least, "register")
            ),
            (least, most) => say!(
                study,
                "With no spilling, its graph needs between {} and {} registers.",
                least,
                most
            ),
        });
        let pressure = study
            .require_code()
            .is_ok()
            .then(|| say!(study, "The greatest pressure is {}.", first.demand.pressure()));
        let spilled = match self.obstacle() {
            Some(cause) => say!(study, "{}.", cause),
            None => say!(
                study,
                "Kept in memory for want of a register: {}.",
                &self.allocation.spilled()
            ),
        };
        let in_memory = say!(
            study,
            "Since other code or a pointer can reach {0}, {it stays|they stay} in memory.",
            &study.body.variables.in_memory()
        );
        spilled
            .and(in_memory)
            .and(fewest)
            .and(pressure)
            .and((self.method == Method::Colouring).then_some(DRIVING))
    }

    /// The loads, stores and copies that are left. For linear scan, those of colouring come beside them.
    fn costs(&self) -> Vec<(&'static str, String)> {
        let input = self.allocation.registers.as_ref().and_then(|_| self.input());
        let [in_text, in_run] = self.traffic(input.as_ref());
        let given = input.as_ref().map(|inputs| shortened(&sketched(&self.study, inputs), 60));
        let mut lines = vec![("in the text", in_text), ("run on", given), ("in that run", in_run)];
        let rival = (self.method == Method::LinearScan)
            .then(|| Self::of(&self.study, &self.syllabus, Method::Colouring).ok());
        if let Some(rival) = rival.flatten().filter(|rival| rival.allocation.shortage.is_none()) {
            let [in_text, in_run] = rival.traffic(input.as_ref());
            lines.extend([
                ("by colouring", Some(rival.spills())),
                ("in its text", in_text),
                ("in its run", in_run),
            ]);
        }
        lines.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// The user's input if a run ends on that, or else a generated one.
    fn input(&self) -> Option<Inputs> {
        let generated =
            || trial::longest_input(&self.study.compare(&self.study, COMPARED_STEPS[0] / 10).ok()?);
        trial::own_input(&self.study, &self.syllabus.inputs).or_else(generated)
    }

    /// What is left in the text, and in a run on some `input`.
    fn traffic(&self, input: Option<&Inputs>) -> [Option<String>; 2] {
        let (body, mut ran) = (&self.allocation.rewrite.log.after, Vec::new());
        let ends =
            input.and_then(|inputs| trial::run(&self.study, body, inputs, |id| ran.push(id)));
        let counts = [
            self.allocation.registers.as_ref().map(|_| self.allocation.traffic(body.all())),
            ends.map(|_| self.allocation.traffic(ran.into_iter())),
        ];
        counts.map(|counts| {
            Some(prose::list(
                counts?
                    .into_iter()
                    .zip(["load", "store", "copy"])
                    .map(|(number, noun)| count(number, noun)),
            ))
        })
    }
}
