//! The steps that change the program: spill code, and the registers' names.

use std::collections::BTreeMap;

use crate::ir::{SLOTS, StmtId, VarId, VarSet};
use crate::lesson::engine::{Naming, Narration, Noun, Prose, SetView, Spotlight, say};
use crate::registers::{Demand, Finishing, Reason, Round, Spill};
use crate::study::Study;

/// The step that renames lists the variables of so many registers.
const MOST_REGISTERS: usize = 8;

/// Tells of some `parts` of spilling `var`.
pub fn spill(study: &Study, demand: &Demand, var: VarId, parts: &[Reason]) -> Narration {
    let (mut text, mut mentions, body) = (Prose::default(), Vec::new(), &*study.body);
    for part in parts {
        match *part {
            Reason::Spill(.., Spill::Slot(number)) => {
                let slot = Noun::of_indices(vec![number], &|number| format!("{SLOTS}[{number}]"));
                let on_entry = demand.live.on_entry().contains(var);
                text = say!(study, "{} has no register, so it lives in the slot {}.", var, slot)
                    .and(on_entry.then(|| {
                        say!(study, "The value that {} has on entry goes there at once.", var)
                    }));
            }
            Reason::Spill(.., Spill::Mention(id)) => mentions.push(id),
            _ => {}
        }
    }
    let with = |test: &dyn Fn(StmtId) -> bool| {
        mentions.iter().copied().filter(|&id| test(id)).collect::<Vec<_>>()
    };
    let text = text
        .and(say!(
            study,
            "{} {reads|read} {}, so a load comes before.",
            with(&|id| body.effects(id).named.contains(var)),
            var
        ))
        .and(say!(
            study,
            "{} {writes|write} {}, so a store comes after.",
            with(&|id| body.effects(id).writes.contains(var)),
            var
        ))
        .and(say!(
            study,
            "{} may give {} a new array, so a store comes after.",
            with(&|id| demand.made_by(id) == Some(var)),
            var
        ))
        .and(
            (!mentions.is_empty())
                .then_some("A new name carries the value for just one statement."),
        );
    let current = mentions.first().map(|&id| body.homes[id]);
    Narration::new(format!("Spill code for {}", &body.variables[var]), text)
        .lighting(Spotlight { current, ..Spotlight::default() })
}

/// Tells of a step after the last `round`.
pub fn finish(study: &Study, round: &Round, step: &Finishing) -> Narration {
    match step {
        Finishing::Rename => {
            let mut sharers = BTreeMap::<_, VarSet>::new();
            for (var, register) in round.outcome().register.iter_enumerated() {
                register.inspect(|&number| sharers.entry(number).or_default().insert(var));
            }
            let text = say!(study, "Nothing spills in this round, so each variable is replaced by its register.");
            sharers.iter().take(MOST_REGISTERS).fold(Narration::new("Variables become registers", text), |all, (&number, set)| {
                all.with(round.demand.bank.name(number), study.body.variables.view(set, SetView::BRIEF))
            })
        }
        Finishing::MoveIn(inputs) => Narration::new(
            "Inputs are moved in",
            say!(study, "{} {gets its value|get their values} from outside, by name, and {is|are} then copied to {its register|their registers}.", inputs),
        ),
        Finishing::MoveOut(results) => Narration::new(
            "Results are moved out",
            say!(study, "{} {is|are} live at exit, so {its name gets its|their names get their} last value there.", results),
        ),
        Finishing::Keep(kept) => Narration::new(
            "Results are kept",
            say!(study, "This program has no output, so each value that may be the last of {} is copied to that name.", kept)
                .and("Once it is said what is live at exit, only that is kept."),
        ),
        Finishing::Drop(copies) => Narration::new(
            "Copies vanish",
            say!(study, "{} now {copies|copy} a register to itself, and {goes|go}.", copies.clone()),
        ),
    }
}
