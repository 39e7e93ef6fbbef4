//! Out of SSA form: edges are split where they must be, and each phi becomes copies.

use std::ops::Range;
use std::rc::Rc;

use crate::cfg::{Edge, EdgeId};
use crate::dataflow::{Analysis, Liveness, Side};
use crate::ir::print::Printer;
use crate::ir::{Action, BlockId, BlockSet, Log, Rewrite, Statement, Term, VarId, VarSet};
use crate::lesson::engine::prose::{self, called, count};
use crate::lesson::engine::{
    About, Group, Kind, Line, Narration, Needs, Noun, Pass, Prose, Rewriting, SetView, Spotlight,
    Tone, Topic, say,
};
use crate::study::Study;
use crate::transform::ssa::SsaForm;
use crate::transform::unssa::{Arrival, Reason, copies, remove_phis};

pub const TOPIC: Topic = Topic::new("unssa", "Out of SSA", ABOUT, Kind::Pass(PASS))
    .needing_values("SSA form")
    .on_plain_code();

const ABOUT: About = About {
    group: Group::Ssa,
    why: "Before code can be generated, each phi must become something that a machine can run.",
    keywords: "destruction phi elimination parallel copies lost copy swap unssa",
    examples: &["lost-copy.tac", "swap.tac"],
    terms: &[],
};

const PASS: Pass = Pass {
    name: "unssa",
    needs: Needs::Nothing,
    run: |study| {
        Ok(Box::new(Destruction {
            study: Rc::clone(study),
            rewrite: remove_phis(&study.cfg)?,
            live: study.liveness()?,
        }))
    },
    subject: |study| {
        let study = study.for_rewriting();
        if !study.body.listing.phis.is_empty() {
            return Ok(study);
        }
        let converted = study.rewritten(
            &study.in_ssa(SsaForm::Pruned, &study.at_exit)?.rewrite.log.after.swept().into(),
        );
        Ok(if converted.body.statements.iter().any(Statement::is_phi) { converted } else { study })
    },
};

const PURPOSE: &str = "No machine has a phi, so each becomes a copy on each edge into its block. \
                       The copies must run on that edge alone, and as if all at once.";

/// A step tells of at most so many of its copies.
const MOST_TOLD: usize = 4;

struct Destruction {
    study: Rc<Study>,
    rewrite: Rewrite<Reason>,
    live: Rc<Liveness>,
}

impl Destruction {
    fn source(&self, arrival: Arrival) -> Option<BlockId> {
        arrival.edge.map(|edge| self.study.cfg.edges[edge].from)
    }

    /// `B1 → B2`, or `the way into the function`.
    fn way(&self, arrival: Arrival) -> String {
        arrival
            .edge
            .map_or("the way into the function".into(), |edge| prose::edge(&self.study, edge))
    }

    fn home(&self, arrival: Arrival) -> Noun {
        Noun::members(&*self.log().after, &[arrival.home].into_iter().collect())
    }

    fn spotlight(&self, arrival: Arrival) -> Spotlight {
        let ends = self.source(arrival).into_iter().chain([arrival.to]);
        Spotlight::on(arrival.home)
            .with_blocks(ends, Tone::Source)
            .with_edges(arrival.edge, Tone::Source)
    }

    /// What the copies for an edge would overwrite too soon at the bottom of its source.
    fn endangered(&self, edge: EdgeId) -> VarSet {
        let (Study { body, cfg, at_exit, .. }, &Edge { from, to, .. }) =
            (&*self.study, &self.study.cfg.edges[edge]);
        let across = |&other: &EdgeId| {
            self.live
                .analysis
                .cross(other, self.live.result(cfg.edges[other].to, Side::In))
                .into_owned()
        };
        let elsewhere =
            cfg.blocks[from].outgoing.iter().filter(|&&other| other != edge).map(across);
        let by_jump = body.terminator(from).map(|jump| body.effects(jump).reads);
        let wanted = VarSet::union_of(
            elsewhere.chain(by_jump).chain(cfg.blocks[from].can_exit().then(|| at_exit.clone())),
        );
        copies(body, to, Some(from))
            .into_values()
            .map(|(var, _)| var)
            .filter(|&var| wanted.contains(var))
            .collect()
    }

    fn split(&self, arrival: Arrival) -> Narration {
        let (study, to) = (&*self.study, arrival.to);
        let cause = match self.source(arrival) {
            None => say!(
                study,
                "{} starts the function but is reached again, so copies at its top would run then too.",
                to
            ),
            Some(from) if study.cfg.blocks[from].ways_out() > 1 => {
                say!(
                    study,
                    "{} has other ways out and {} other ways in, so copies in either would run on other edges too.",
                    from,
                    to
                )
            }
            Some(from) => say!(
                study,
                "{} ends in a statement that must run first, and {} has other ways in.",
                from,
                to
            ),
        };
        let lost = self.source(arrival).zip(arrival.edge).map(|(from, edge)| {
            say!(
                study,
                "At the bottom of {} they would overwrite {}, whose old {value is|values are} still \
                 to be read: the lost-copy problem.",
                from,
                &self.endangered(edge)
            )
        });
        let text =
            cause.and(lost).and(say!(study, "So they get a new block, {}.", self.home(arrival)));
        Narration::new(format!("A block for {}", self.way(arrival)), text)
            .lighting(self.spotlight(arrival))
    }

    /// Why the copy of one entry comes where it does.
    fn copy(&self, entry: usize) -> Prose {
        let (study, log) = (&*self.study, self.log());
        let is_last = log.entries.get(entry + 1).is_none_or(|next| !next.continues);
        let made = log.edits[log.entries[entry].edits.end - 1].statement();
        let quoted = Noun::listing(made, |id| Line::of(&log.after, id).text(&log.after, id));
        match self.rewrite.reasons[entry] {
            Reason::Save(_, var) => say!(
                study,
                "Each copy that is left writes what another has still to read: the swap problem. So \
                 {1} saves {0} for whichever reads it.",
                var,
                quoted
            ),
            Reason::Copy(_, phi) if let Action::Phi(var, _) = study.body.statements[phi].action => {
                match is_last {
                    true => say!(study, "The phi for {} becomes {}.", var, quoted),
                    false => say!(
                        study,
                        "No copy that is still to come reads {}, so its phi becomes {}.",
                        var,
                        quoted
                    ),
                }
            }
            _ => Prose::default(),
        }
    }

    fn copying(&self, arrival: Arrival, entries: Range<usize>) -> Narration {
        let study @ Study { body, .. } = &*self.study;
        let place = match self.source(arrival) {
            _ if self.log().entries[entries.start].continues => Prose::default(),
            _ if arrival.is_at_top => {
                say!(study, "{} has no other way in, so the copies go at its top.", arrival.to)
            }
            Some(from) if from == arrival.home => {
                say!(study, "{} has no other way out, so the copies go at its bottom.", from)
            }
            _ => say!(study, "The copies go in {}, which was made for them.", self.home(arrival)),
        };
        let text = entries.take(MOST_TOLD).fold(place, |text, entry| text.and(self.copy(entry)));
        let at_once = copies(body, arrival.to, self.source(arrival));
        let tuple = |part: &dyn Fn(&(VarId, Term)) -> Term| {
            let items = at_once
                .values()
                .take(SetView::BRIEF)
                .map(|copy| Printer::of(body).terms(&[part(copy)]).text);
            let items: Vec<_> =
                items.chain((at_once.len() > SetView::BRIEF).then(|| "…".into())).collect();
            format!("({})", items.join(", "))
        };
        let narration = Narration::new(format!("Copies for {}", self.way(arrival)), text)
            .lighting(self.spotlight(arrival));
        match at_once.len() {
            1 => narration,
            _ => narration.with(
                "at once",
                format!("{} ← {}", tuple(&|copy| Term::Var(copy.0)), tuple(&|copy| copy.1.clone())),
            ),
        }
    }

    /// Says so if the lesson has put the program into SSA form first.
    fn conversion(&self) -> Option<Prose> {
        let body = &self.study.body;
        (body.listing.phis.is_empty() && !self.rewrite.reasons.is_empty()).then(|| {
            say!(
                self.study,
                "The program as written has no phis, so this starts from its pruned SSA form."
            )
        })
    }
}

impl Rewriting for Destruction {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn log(&self) -> &Log {
        &self.rewrite.log
    }

    fn phase(&self, entry: usize) -> String {
        match self.rewrite.reasons[entry] {
            Reason::Split(_) => "Split edges",
            Reason::Copy(..) | Reason::Save(..) => "Copies",
            Reason::Done(_) => "Remove phis",
        }
        .into()
    }

    fn start(&self) -> Narration {
        Narration::new(TOPIC.title, Prose::from(PURPOSE).and(self.conversion()))
    }

    fn step(&self, entries: Range<usize>) -> Narration {
        let study = &*self.study;
        match self.rewrite.reasons[entries.start] {
            Reason::Split(arrival) => self.split(arrival),
            Reason::Copy(arrival, _) | Reason::Save(arrival, _) => self.copying(arrival, entries),
            Reason::Done(block) => {
                let variables: VarSet =
                    study.body.entering(block, None).map(|(_, var, _)| var).collect();
                let text = say!(
                    study,
                    "Each way into {} has the copies that it needs, so no phi is needed for {}.",
                    block,
                    &variables
                );
                Narration::new(format!("The phis of {} go", called(study, block)), text)
                    .lighting(Spotlight::on(block))
            }
        }
    }

    fn question(&self, entry: usize) -> Narration {
        match self.rewrite.reasons[entry] {
            Reason::Split(_) => Narration::asking("Which edge has no place for its copies?", None),
            Reason::Copy(arrival, _) | Reason::Save(arrival, _) => Narration::asking(
                format!("Which copy comes next for {}?", self.way(arrival)),
                Some(arrival.to),
            ),
            Reason::Done(_) => Narration::asking("What is left to do?", None),
        }
    }

    fn lacks(&self) -> Option<&'static str> {
        self.rewrite.reasons.is_empty().then_some("no phi")
    }

    fn answer(&self) -> Narration {
        let (study, log) = (&*self.study, self.log());
        let phis = log.before.statements.iter().filter(|statement| statement.is_phi()).count();
        let made = self
            .rewrite
            .reasons
            .iter()
            .filter(|reason| matches!(reason, Reason::Copy(..) | Reason::Save(..)))
            .count();
        let new: BlockSet = log.after.blocks.indices().skip(log.before.blocks.len()).collect();
        let saved: VarSet = log.after.variables.each().skip(log.before.variables.count()).collect();
        let text = Prose::from(PURPOSE)
            .and(self.conversion())
            .and(say!(
                study,
                "{} {is|are} new, for copies that had no other place.",
                Noun::members(&*log.after, &new)
            ))
            .and(say!(
                study,
                "{} {breaks a cycle|break cycles} of copies.",
                Noun::members(&*log.after.variables, &saved)
            ));
        match phis {
            0 => Narration::new(
                "No phis",
                text.and(say!(
                    study,
                    "No two versions of a live variable meet here, so there is none to take out."
                )),
            ),
            _ => Narration::new(
                format!("{} became {}", count(phis, "phi"), count(made, "copy")),
                text,
            )
            .lighting(
                Spotlight::default()
                    .with_blocks(new.iter(), Tone::Evidence)
                    .meaning(Tone::Evidence, "a new block"),
            ),
        }
    }
}
