//! Dead stores, removed round by round.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use crate::ir::{BitSet, BlockSet, Effects, Hazard, Log, Point, StmtId, Term, VarId};
use crate::lesson::engine::prose::{count, place};
use crate::lesson::engine::{
    About, Group, Kind, Narration, Pass, Prompt, Prose, Rewriting, Spotlight, Topic, say,
};
use crate::study::Study;
use crate::transform::dce::{Dead, DeadStores, remove_dead_stores};

pub const TOPIC: Topic =
    Topic::new("deadStores", "Dead stores", ABOUT, Kind::Pass(PASS)).on_three_address_code();

const ABOUT: About = About {
    group: Group::Optimise,
    why: "An assignment that nothing reads can go, and may take others with it.",
    keywords: "dead code elimination DCE useless assignments",
    examples: &["never-live.tac"],
    terms: &[],
};

const PASS: Pass = Pass {
    name: "dce",
    run: |study| {
        let found = remove_dead_stores(&study.body, &study.at_exit)?;
        let rounds =
            found.rewrite.reasons.iter().map(|dead| (dead.statement, dead.round)).collect();
        Ok(Box::new(Removal { study: Rc::clone(study), found, rounds }))
    },
    subject: |study| Ok(study.for_rewriting()),
};

const PURPOSE: &str = "A store is dead if its variable is not live after it. Removing it takes its \
                       reads away too, which can make another store dead.";

struct Removal {
    study: Rc<Study>,
    found: DeadStores,
    /// The round in which each statement is removed.
    rounds: HashMap<StmtId, usize>,
}

impl Removal {
    /// The statements that can read what `id` writes, unless a handler can.
    fn readers(&self, id: StmtId, var: VarId) -> Option<Vec<StmtId>> {
        let Study { body, cfg, .. } = &*self.study;
        let (mut readers, mut seen) = (BitSet::new(), BlockSet::new());
        let mut stack = vec![body.before(id).next()];
        while let Some(Point { block, offset }) = stack.pop() {
            if cfg.handlers(block).next().is_some() {
                return None;
            }
            let onward = &body.code(block)[offset..];
            let write = onward.iter().position(|&other| body.effects(other).writes.contains(var));
            let reached = &onward[..write.map_or(onward.len(), |at| at + 1)];
            readers.extend(
                reached.iter().copied().filter(|&other| body.effects(other).reads.contains(var)),
            );
            for next in cfg.successors(block).filter(|_| write.is_none()) {
                let phis = body.entering(next, Some(block));
                readers.extend(
                    phis.filter(|(.., value)| value.and_then(Term::var) == Some(var))
                        .map(|(phi, ..)| phi),
                );
                if !seen.contains(next) {
                    seen.insert(next);
                    stack.push(Point::top(next));
                }
            }
        }
        Some(readers.iter().collect())
    }

    fn assumption(&self) -> Option<Prose> {
        self.study.is_fragment().then(|| {
            say!(
                self.study,
                "This program prints nothing, returns nothing and calls nothing, so every name but \
                 temporaries is taken to be live at exit."
            )
        })
    }
}

impl Rewriting for Removal {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn log(&self) -> &Log {
        &self.found.rewrite.log
    }

    fn phase(&self, entry: usize) -> String {
        format!("Round {}", self.found.rewrite.reasons[entry].round)
    }

    fn start(&self) -> Narration {
        Narration::new(TOPIC.title, Prose::from(PURPOSE).and(self.assumption()))
    }

    fn step(&self, entries: Range<usize>) -> Narration {
        let (study, Dead { statement: id, round }) =
            (&*self.study, self.found.rewrite.reasons[entries.start]);
        let Effects { writes, trap, .. } = study.body.effects(id);
        let reason = if round == 1 {
            say!(
                study,
                "{} writes {}, but no path reads {it|them} before the next write or the exit.",
                id,
                &writes
            )
        } else {
            let only = writes.iter().next().filter(|_| writes.len() == 1);
            let mut readers = only.and_then(|var| self.readers(id, var)).unwrap_or_default();
            readers
                .retain(|reader| self.rounds.get(reader).is_some_and(|&earlier| earlier < round));
            say!(
                study,
                "{} writes {}, but that value was read only by {}, now gone.",
                id,
                &writes,
                readers
            )
            .or(|| {
                say!(
                    study,
                    "{} writes {}, but only stores that are now gone read {it|them}.",
                    id,
                    &writes
                )
            })
        };
        let how = match trap {
            Some(Hazard::Division) => "dividing by zero",
            Some(Hazard::Load) => "loading from where there is no value",
            Some(Hazard::Exception) => "raising an exception",
            Some(Hazard::Conduct) | None => "",
        };
        let text = reason.and(say!(
            study,
            "If it would have stopped the run, by {}, that error goes with it.",
            how
        ));
        Narration::new(format!("Round {round}: {} is dead", place(study, id)), text)
            .lighting(Spotlight::on(study.body.homes[id]))
    }

    fn question(&self, _entry: usize) -> Narration {
        Narration::asking("Which store is dead now?", None)
    }

    fn answer(&self) -> Narration {
        let (study, removed) = (&*self.study, &self.found.rewrite.reasons);
        let kept = say!(
            study,
            "{} {writes|write} only what is dead, but may do more than that, and so {stays|stay}.",
            self.found.kept.clone()
        );
        // The warning is only a help, so a function that is too large for it goes without.
        let unset = study.unset_reads().unwrap_or_default();
        let reads: Vec<_> =
            unset.iter().map(|(&var, &id)| say!(study, "{} at {}", var, id)).collect();
        let warning = say!(study, "Written somewhere, but may have no value when read: {}.", reads);
        let rounds = removed.last().map(|last| format!(", in {}", count(last.round, "round")));
        Narration::new(
            count(removed.len(), "dead store") + &rounds.unwrap_or_default(),
            Prose::from(PURPOSE).and(self.assumption()).and(kept).and(warning),
        )
    }

    fn lacks(&self) -> Option<&'static str> {
        (self.rounds.is_empty() && self.found.kept.is_empty()).then_some("no dead store")
    }

    fn prompt(&self) -> Option<Prompt> {
        (!self.study.program.has_output()).then_some(Prompt::LiveAtExit)
    }
}
