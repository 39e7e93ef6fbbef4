//! Local value numbering: the table and the DAG grow line by line, and then the block is rebuilt.

mod picture;

use std::ops::Range;

use super::evidence::{self, assumption, change, citing, identity, lost_error};
use crate::dataflow::Expressions;
use crate::ir::{Arrays, BlockId, Rewrite, StmtId, Term};
use crate::lesson::engine::prose::{opening, place};
use crate::lesson::engine::{
    About, Card, Figure, Group, Moment, Narration, Needs, Noun, Optimisation, Prominence, Prose,
    Selection, Table, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::Kinds;
use crate::transform::lvn::{Dag, Finding, Numbered, Reason, number_values};

pub const TOPIC: Topic = super::topic::<Numbering>("lvn", ABOUT, Needs::Nothing);

const ABOUT: About = About {
    group: Group::Optimise,
    why: "Within a block, giving each value a number shows which lines compute the same one.",
    keywords: "LVN local value numbering DAG directed acyclic graph basic block nodes edges",
    examples: &["numbering.tac", "straight.tac"],
    terms: &[
        ("is", "What a value is made from. #2 is value 2."),
        ("names", "The variables that have been given it, and still hold it."),
    ],
};

/// A step tells of so many operators.
const MOST_TOLD: usize = 3;

pub struct Numbering {
    rewrite: Rewrite<Reason>,
}

impl Optimisation for Numbering {
    type Reason = Reason;

    const TITLE: &str = "Value numbering and DAGs";
    const PURPOSE: &str = "Each value of a block gets a number, and a node. An operator on the same numbers \
        gives the same value again. The block is then rebuilt, for what is live after it.";
    const NOTHING: &str = "no block that computes a value twice or in vain";
    const QUESTION: &str = "Which value does the next line compute, and is it new?";

    fn apply(study: &Study) -> Result<Self, Exceeded> {
        Ok(Self { rewrite: number_values(&study.cfg, &study.premises())? })
    }

    fn rewrite(&self) -> &Rewrite<Reason> {
        &self.rewrite
    }

    fn phase(&self, entry: usize) -> String {
        let name = &self.rewrite.log.after.blocks[self.block(entry)].name;
        format!(
            "{} {name}",
            if matches!(self.rewrite.reasons[entry], Reason::Number(..)) {
                "Number"
            } else {
                "Rebuild"
            }
        )
    }

    fn tell(&self, now: &Study, entry: usize) -> Narration {
        let step = |id, what, text, reason| {
            Narration::new(opening(&format!("{} {what}", place(now, id))), text)
                .lighting(evidence::on(now, id, reason))
        };
        match self.rewrite.reasons[entry] {
            Reason::Number(block, line) => number(now, &dag(now, block), line),
            Reason::Keep(id) => {
                let text = say!(
                    now,
                    "A value that {} computes is wanted again when no variable holds it, so a temporary keeps it.",
                    id
                );
                step(id, "keeps a value", text, Vec::new())
            }
            Reason::Reuse(id)
                if dag(now, now.body.homes[id])
                    .lines
                    .iter()
                    .any(|it| it.id == id && it.is_turned) =>
            {
                let text = say!(
                    now,
                    "{} tests the opposite of a value that is at hand, so it can test that, and jump on the other outcome.",
                    id
                );
                step(id, "uses the table", text, Vec::new())
            }
            Reason::Reuse(id) => {
                let (dag, terms): (_, Vec<_>) = (
                    dag(now, now.body.homes[id]),
                    now.body.statements[id].terms().cloned().collect(),
                );
                let mut findings =
                    dag.lines.iter().filter(|line| line.id == id).flat_map(|line| &line.findings);
                let is_saving = |it: &&(_, Finding)| {
                    matches!(it.1, Finding::Known(..) | Finding::Folded(_) | Finding::Identity(..))
                };
                let saving = findings.rfind(is_saving);
                let text = Prose::from(saving.map(|(part, found)| finding(now, &dag, &terms[part.clone()], *found)))
    .and(say!(now, "{} can take each value from the variable that has held it longest, or as a constant.", id));
                step(
                    id,
                    "uses the table",
                    text,
                    Vec::from_iter(saving.and_then(|&(_, found)| cause(&dag, found))),
                )
            }
            Reason::Dead(id) => {
                let text = say!(
                    now,
                    "What {} writes is not read in the rest of {}, and is not live after it.",
                    id,
                    now.body.homes[id]
                );
                step(id, "is not needed", text.and(lost_error(now, id)), Vec::new())
            }
            Reason::Direct(origin, copy) => {
                let text = say!(
                    now,
                    "{} only copies the value of {}, whose own name is not needed, so that can compute it under the other.",
                    copy,
                    origin
                );
                step(copy, "is not needed", text, vec![origin])
            }
        }
    }

    fn why_not(&self, now: &Study, id: StmtId) -> Option<Card> {
        let (body, block) = (&*now.body, now.body.homes[id]);
        let (dag, terms): (_, Vec<_>) =
            (dag(now, block), body.statements[id].terms().cloned().collect());
        let Some((part, found)) =
            dag.lines.iter().find(|line| line.id == id)?.findings.last().cloned()
        else {
            return Some(say!(now, "{} has no operator or load to look up.", id).into());
        };
        let part = &terms[part];
        let mut above = body.code(block)[..body.before(id).offset].iter().copied().rev();
        let is_alike = |&other: &StmtId| {
            Expressions::movable_in(&body.statements[other]).iter().any(|it| *it.terms == *part)
        };
        let (earlier, arrays) = (above.clone().find(is_alike), Arrays::of(body));
        let culprit = above
            .find(|&other| arrays.change(&body.statements[other], part, &body.variables).is_some());
        match (found, earlier.zip(culprit)) {
            (Finding::New(_), Some((earlier, culprit)))
                if body.before(culprit).offset >= body.before(earlier).offset =>
            {
                let text = say!(
                    now,
                    "{} computes {} too, but then {}.",
                    earlier,
                    part,
                    change(now, culprit, part)
                );
                Some(citing(text, [earlier, culprit]))
            }
            (Finding::New(_) | Finding::Killed(..) | Finding::Refused(..), _) => {
                Some(citing(finding(now, &dag, part, found), cause(&dag, found)))
            }
            _ => None,
        }
    }

    fn outcome(&self, given: &Study) -> Prose {
        let Some(block) = given.body.longest_block() else { return Prose::default() };
        let size = |dag: Dag| {
            dag.size()
                .into_iter()
                .zip(["node", "edge"])
                .map(|(count, noun)| Noun::count(count, noun))
                .collect::<Vec<_>>()
        };
        let [plain, least] =
            [Dag::of(&given.body, block, &Arrays::of(&given.body), None), dag(given, block)]
                .map(size);
        let rules = "Those are that +, *, ==, != and the bit and logic operators commute, x + 0 = x - 0 = x * 1 = x / 1 = x, \
            and for integers x * 0 = x - x = 0. Sums are not regrouped.";
        say!(
            given,
            "The plain DAG of {} has {} and {}, leaves included.",
            block,
            plain[0].clone(),
            plain[1].clone()
        )
        .and(say!(
            given,
            "With constants folded and the identities, that of {} has {} and {}.",
            block,
            least[0].clone(),
            least[1].clone()
        ))
        .and(rules)
        .and(assumption(given))
    }

    fn table(
        &self,
        given: &Study,
        moment: &Moment,
        news: Range<usize>,
        window: &Window,
    ) -> Option<Table> {
        let entry = moment.step().map(|_| news.end - 1);
        let (block, lines) = match moment {
            Moment::Answer if given.cfg.blocks.len() == 1 => (given.cfg.entry(), None),
            _ => self.progress(entry?),
        };
        Some(picture::table(given, block, &dag(given, block), lines, window))
    }

    fn figure(
        &self,
        given: &Study,
        entry: Option<usize>,
        picked: Option<Selection>,
    ) -> Option<Figure> {
        let other = || {
            Some((
                picked.and_then(|it| it.block_in(&given.cfg)).or(given.body.longest_block())?,
                None,
            ))
        };
        let (block, lines) = entry.map(|entry| self.progress(entry)).or_else(other)?;
        let figure = picture::figure(given, block, &dag(given, block), lines)?;
        // While a block is rebuilt, it is its lines that change.
        let is_rebuilding = entry.is_some() && lines.is_none();
        Some(if is_rebuilding {
            Figure { prominence: Prominence::Background, ..figure }
        } else {
            figure
        })
    }
}

impl Numbering {
    fn block(&self, entry: usize) -> BlockId {
        match self.rewrite.reasons[entry] {
            Reason::Number(block, _) => block,
            Reason::Keep(id) | Reason::Reuse(id) | Reason::Dead(id) | Reason::Direct(id, _) => {
                self.rewrite.log.after.homes[id]
            }
        }
    }

    /// The block of an entry, and how many of its lines are numbered by then unless all are.
    fn progress(&self, entry: usize) -> (BlockId, Option<usize>) {
        let lines = if let Reason::Number(_, line) = self.rewrite.reasons[entry] {
            Some(line + 1)
        } else {
            None
        };
        (self.block(entry), lines)
    }
}

fn dag(study: &Study, block: BlockId) -> Dag {
    let known = study.cached("kinds", |_| {
        Ok((Arrays::of(&study.body), Kinds::of(&*study.liveness()?, &study.premises())))
    });
    match known.as_deref() {
        Ok((arrays, kinds)) => Dag::of(&study.body, block, arrays, Some(kinds)),
        Err(_) => Dag::of(&study.body, block, &Arrays::default(), None),
    }
}

fn number(now: &Study, dag: &Dag, line: usize) -> Narration {
    let Numbered { id, findings, names, .. } = &dag.lines[line];
    let terms: Vec<_> = now.body.statements[*id].terms().cloned().collect();
    let told = &findings[findings.len().saturating_sub(MOST_TOLD)..];
    let found: Prose =
        told.iter().map(|(part, found)| finding(now, dag, &terms[part.clone()], *found)).collect();
    let before = dag.names(line);
    let moved = names.iter().filter(|&&(var, node)| {
        before.iter_enumerated().any(|(old, held)| held.contains(&var) && Some(old) != node)
    });
    let moved: Vec<_> = moved.take(MOST_TOLD).map(|&(var, _)| var).collect();
    let text = found.or(|| say!(now, "{} has no operator or load to look up.", *id)).and(say!(
        now,
        "{} may be written at {}, and so {leaves its|leave their} old {node|nodes}.",
        moved,
        *id
    ));
    let reason = told.iter().filter_map(|&(_, found)| cause(dag, found)).collect();
    let mut narration = Narration::new(opening(&format!("{} is numbered", place(now, *id))), text);
    for &(var, node) in names.iter().take(MOST_TOLD) {
        let Some(node) = node else { continue };
        narration = narration.with(&now.body.variables[var], picture::numbered(now, dag, node));
    }
    narration.lighting(evidence::on(now, *id, reason))
}

/// The other statement that a finding is due to.
fn cause(dag: &Dag, finding: Finding) -> Option<StmtId> {
    match finding {
        Finding::Known(node, _) => Some(dag.nodes[node].statement),
        Finding::Killed(_, store) => Some(store),
        _ => None,
    }
}

fn finding(now: &Study, dag: &Dag, part: &[Term], finding: Finding) -> Prose {
    let new = || {
        say!(
            now,
            "{} is a new value: the table does not have its operator on those operands.",
            part
        )
    };
    match finding {
        Finding::New(_) => new(),
        Finding::Refused(_, law, kind) => new().and(identity(now, law, kind)),
        Finding::Killed(_, store) => say!(
            now,
            "{} is a new value: {} may have changed memory since it was last loaded.",
            part,
            store
        ),
        Finding::Known(node, is_swapped) => say!(
            now,
            "{} is in the table: {} has computed that value.",
            part,
            dag.nodes[node].statement
        )
        .and(
            is_swapped
                .then_some("The operator commutes, so the order of its operands does not matter."),
        ),
        Finding::Folded(node) => {
            let value = Vec::from_iter(dag.nodes[node].constant().cloned().map(Term::Constant));
            say!(now, "{} is of constants, and comes to {}.", part, &value[..])
        }
        Finding::Identity(_, law) => {
            say!(now, "{} needs no node of its own, since {}.", part, law.text)
        }
    }
}
