//! Dead stores, removed round by round, and then the assignments to faint variables.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::evidence::{assumption, lost_error, of_decision};
use crate::dataflow::{Direction, Search, has_own_purpose};
use crate::ir::{Effects, Log, StmtId, VarId};
use crate::lesson::engine::prose::{count, opening, place};
use crate::lesson::engine::{
    About, Card, Equality, Group, Kind, Naming, Narration, Needs, PICK_A_LINE, Pass, Prompt, Prose,
    Rewriting, SetView, Spotlight, Tone, Topic, say,
};
use crate::registers::chains;
use crate::study::Study;
use crate::transform::dce::{Dead, DeadStores, remove_dead_code, remove_dead_stores};

pub const TOPIC: Topic =
    Topic::new("deadStores", "Dead stores", ABOUT, Kind::Pass(PASS)).on_three_address_code();

const ABOUT: About = About {
    group: Group::Optimise,
    why: "An assignment that nothing reads can go, and may take others with it.",
    keywords: "dead code elimination DCE useless assignments faint variables",
    examples: &["never-live.tac", "faint.tac"],
    terms: &[],
};

const PASS: Pass = Pass {
    name: "dce",
    needs: Needs::Nothing,
    run: |study| {
        let remove = if study.manner().has_values { remove_dead_code } else { remove_dead_stores };
        let found = remove(&study.body, &study.at_exit)?;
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
    /// The round in which each statement is removed, which is none for a faint one.
    rounds: HashMap<StmtId, Option<usize>>,
}

impl Removal {
    /// The statements that can read what `id` writes, unless the function has handlers.
    fn readers(&self, id: StmtId, var: VarId) -> Option<Vec<StmtId>> {
        let cfg = &self.study.cfg;
        let has_handlers = cfg.body.blocks.iter().any(|block| block.unwinding.is_some());
        (!has_handlers).then(|| chains::uses(cfg, Some(id), var).statements.iter().collect())
    }

    fn faint(&self, id: StmtId) -> Narration {
        let (study, writes) = (&*self.study, self.study.body.effects(id).writes);
        let readers = writes.iter().flat_map(|var| self.readers(id, var).unwrap_or_default());
        let (own, readers): (Vec<_>, Vec<_>) = readers
            .filter(|reader| self.rounds.get(reader) == Some(&None))
            .partition(|&reader| reader == id);
        let text = say!(study, "{} writes {}, which is faint: no path leads from that value to output, a store, a test or the exit.", id, &writes)
        .and(say!(study, "It is read by {}, whose own {result is|results are} faint.", readers.clone()))
.and(say!(study, "{} reads it the next time round, but feeding itself does not make it needed.", own));
        let spotlight = Spotlight { evidence: readers, ..Spotlight::on(study.body.homes[id]) };
        Narration::new(
            opening(&format!("{} is faint", place(study, id))),
            text.and(lost_error(study, id)),
        )
        .lighting(spotlight.meaning(Tone::Evidence, "its readers"))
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
        self.found.rewrite.reasons[entry]
            .round
            .map_or("Faint".into(), |round| format!("Round {round}"))
    }

    fn start(&self) -> Narration {
        Narration::new(TOPIC.title, Prose::from(PURPOSE).and(assumption(&self.study)))
    }

    fn step(&self, entries: Range<usize>) -> Narration {
        let (study, Dead { statement: id, round }) =
            (&*self.study, self.found.rewrite.reasons[entries.start]);
        let Some(round) = round else { return self.faint(id) };
        let writes = study.body.effects(id).writes;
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
            readers.retain(|reader| {
                self.rounds.get(reader).is_some_and(|it| it.is_some_and(|earlier| earlier < round))
            });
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
        let text = reason.and(lost_error(study, id));
        Narration::new(format!("Round {round}: {} is dead", place(study, id)), text)
            .lighting(Spotlight::on(study.body.homes[id]))
    }

    fn facts(&self, now: &Study, entry: usize) -> Option<Vec<Equality>> {
        let Dead { statement, round: Some(_) } = self.found.rewrite.reasons[entry] else {
            return None;
        };
        let live = now.liveness().ok()?.at(now.body.before(statement).next());
        Some(vec![Equality::new(
            "live after it",
            [now.body.variables.view(&live, SetView::BRIEF).into()],
        )])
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
        let faint = removed.iter().filter(|dead| dead.round.is_none()).count();
        let rounds = removed.iter().filter_map(|dead| dead.round).max();
        let title = count(removed.len() - faint, "dead store")
            + &rounds.map(|rounds| format!(", in {}", count(rounds, "round"))).unwrap_or_default()
            + &if faint > 0 { format!(", and {faint} faint") } else { String::new() };
        Narration::new(
            title,
            Prose::from(PURPOSE).and(assumption(study)).and(kept).and(warning).and(PICK_A_LINE),
        )
    }

    fn is_optimisation(&self) -> bool {
        true
    }

    fn why_not(&self, now: &Study, id: StmtId) -> Option<Card> {
        let (body, after) = (&*now.body, now.body.before(id).next());
        let effects = body.effects(id);
        if has_own_purpose(body, id, &effects) {
            return Some(
                say!(now, "{} is there for more than the variables that it writes.", id).into(),
            );
        }
        let var = effects.writes.within(&now.liveness().ok()?.at(after)).iter().next()?;
        let search = Search::of(&now.cfg, after, Direction::Backward, |other| {
            let Effects { reads, writes, .. } = body.effects(other);
            reads.contains(var).then_some(true).or(writes.contains(var).then_some(false))
        });
        let exit =
            search.decisions.iter().find(|it| it.statement.is_none() && now.at_exit.contains(var));
        let read = search.decisions.iter().find(|it| it.holds && it.statement != Some(id));
        Some(match (read, exit) {
            (Some(read), _) => of_decision(
                now,
                say!(now, "{} may read the value that {} gives {}.", read.statement?, id, var),
                read,
            ),
            (_, Some(exit)) => of_decision(
                now,
                say!(
                    now,
                    "The value that {} gives {} can last to the exit, where that is live.",
                    id,
                    var
                ),
                exit,
            ),
            _ => say!(now, "{} is live just after {}.", var, id).into(),
        })
    }

    fn lacks(&self) -> Option<&'static str> {
        (self.rounds.is_empty() && self.found.kept.is_empty()).then_some("no dead store")
    }

    fn prompt(&self) -> Option<Prompt> {
        (!self.study.program.has_output()).then_some(Prompt::LiveAtExit)
    }
}
