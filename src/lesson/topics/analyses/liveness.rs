//! What the Data flow lesson says about live variables.

use std::rc::Rc;

use super::why_live::{self, indirection};
use crate::dataflow::{Analysis, Def, Direction, GenKill, Liveness, Summarised};
use crate::ir::{BlockId, Point, StmtId, VarId, VarSet};
use crate::lesson::engine::{
    About, Card, DataFlow, Group, Link, Mention, Naming, Narration, Noun, Prose, Stage, Subject,
    Terms, Topic, say,
};
use crate::study::{Study, Words};

pub const TOPIC: Topic =
    Topic::analysis("liveness", "Live variables", ABOUT, Direction::Backward, |study, syllabus| {
        Ok(DataFlow::on(
            LiveVariables {
                study: Rc::clone(study),
                live: study.liveness()?,
                words: syllabus.words,
            },
            syllabus,
        ))
    })
    .spelt_out(RULES)
    .practised_in(&[Stage::Locals, Stage::Passes, Stage::Final, Stage::Questions]);

pub const RULES: &str = "facts: variables\ndirection: backward\nmeet: union\nboundary: given\ngen: used\nkill: changed\n";

const ABOUT: About = About {
    group: Group::DataFlow,
    why: "A value that will never be read again needs no register, and need not be computed.",
    keywords: "liveness live-in live-out use def gen kill UEVar VarKill backward worklist fixed \
               point",
    examples: &[
        "largest.tac",
        "straight.tac",
        "branch.tac",
        "nested.tac",
        "never-live.tac",
        "array-store.tac",
        "primes.txt",
        "labelled.txt",
        "average.py",
    ],
    terms: &[
        ("use", "The variables that the block reads before it writes them."),
        ("gen", "The variables that the block reads before it writes them."),
        ("UEVar", "The variables that the block reads before it writes them."),
        (
            "def",
            "The variables that the block writes. Some books count only those that it \
                 writes before any read.",
        ),
        (
            "kill",
            "The variables that the block writes. Some books count only those that it \
                 writes before any read.",
        ),
        (
            "VarKill",
            "The variables that the block writes. Some books count only those that it \
                 writes before any read.",
        ),
        ("in", "The variables that are live at the top of the block."),
        ("out", "The variables that are live at the bottom of the block."),
    ],
};

struct LiveVariables {
    study: Rc<Study>,
    live: Rc<Liveness>,
    words: Words,
}

/// What a run of statements does to the variables that are not ignored.
#[derive(Default)]
struct Touched {
    /// What it may read before it is certain to write it.
    uses: VarSet,
    /// The same by name.
    exposed: VarSet,
    named: VarSet,
    writes: VarSet,
    may_write: VarSet,
}

impl LiveVariables {
    fn touched(&self, statements: &[StmtId]) -> Touched {
        let (mut all, ignored) = (Touched::default(), &self.study.ignored);
        for effects in statements.iter().map(|&id| self.study.body.effects(id)) {
            all.uses.union_with(&effects.reads.minus(ignored).minus(&all.writes));
            all.exposed.union_with(&effects.named.minus(ignored).minus(&all.writes));
            all.named.union_with(&effects.named.minus(ignored));
            all.writes.union_with(&effects.writes.minus(ignored));
            all.may_write.union_with(&effects.may_write);
        }
        all
    }
}

impl Naming<VarSet> for LiveVariables {
    fn text(&self, set: &VarSet, var: usize) -> Rc<str> {
        self.study.body.variables.text(set, var)
    }

    fn link(&self, var: usize) -> Link<'_> {
        Link::Variable(&self.study.body.variables.names[var])
    }
}

impl Subject for LiveVariables {
    type Analysis = GenKill<VarId>;

    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn solution(&self) -> &Liveness {
        &self.live
    }

    fn summary(&self) -> Option<&dyn Summarised<VarSet>> {
        Some(&self.live.analysis)
    }

    fn terms(&self) -> Terms {
        Terms {
            adjectives: ["live", "not live"],
            purpose: "A variable is live where some path onward reads it before writing it.",
            setting: "Facts flow backward, against the arrows.",
            local_names: self.words.names(),
            local_rule: "Neither depends on any other block, so both are computed once.",
            verbs: ["reads", "writes"],
            boundary: "live at exit",
            ..Terms::of(&TOPIC)
        }
    }

    fn lacking(&self, set: &VarSet) -> VarSet {
        self.live.analysis.universe().minus(set)
    }

    fn why(&self, var: usize, point: Point) -> Card {
        why_live::card(&self.study, &self.live, VarId::new(var), point)
    }

    fn opening(&self) -> Option<Narration> {
        why_live::live_range(&self.study, &self.live)
    }

    fn setting(&self) -> Prose {
        let at_exit = self.live.analysis.boundary().noun(&self.study).or("nothing");
        let start =
            say!(self.study, "Every set starts empty, and {} {is|are} live at exit.", at_exit);
        Prose::from(self.terms().setting).and(start)
    }

    fn local_rule(&self) -> Prose {
        let [uses, defs] = self.words.names();
        let written = match self.study.options.def {
            Def::Anywhere => "anywhere",
            Def::BeforeUse => "before any read",
        };
        say!(
            self.study,
            "{} holds what a block reads before writing it, and {} what it writes {}.",
            uses,
            defs,
            written
        )
        .and(self.terms().local_rule)
    }

    fn about_locals(&self, block: BlockId) -> Prose {
        let study @ Study { body, cfg, .. } = &*self.study;
        let Touched { uses, exposed, named, writes: defs, .. } = self.touched(body.code(block));
        let edges = cfg.blocks[block].outgoing.iter();
        let bound = VarSet::union_of(edges.map(|&edge| cfg.written_along(edge))).minus(&defs);
        let (both, [use_name, def_name]) = (uses.within(&defs), self.words.names());
        let writes = || defs.noun(study).or("no variable");
        say!(
            study,
            "{} reads {} before any write of its own, and writes {}.",
            block,
            &exposed,
            writes()
        )
        .or(|| {
            say!(study, "{} names no value from outside itself, and writes {}.", block, writes())
        })
        .and(say!(
            study,
            "It may read {} without naming {it|them}, which counts for {}.",
            &uses.minus(&exposed),
            use_name
        ))
        .and(say!(
            study,
            "It reads {} only after writing {it|them}, which does not count for {}.",
            &named.minus(&uses),
            use_name
        ))
        .and(match study.options.def {
            Def::BeforeUse => {
                say!(study, "{} {is|are} read first, and so not in {}.", &both, def_name)
            }
            Def::Anywhere => {
                say!(study, "{} {is|are} read first and then written, and so in both.", &both)
            }
        })
        .and(say!(
            study,
            "{} {is|are} written only along its true edge, and so not in {}.",
            &bound,
            def_name
        ))
    }

    fn about_statement(&self, point: Point) -> Prose {
        let (study, id) = (&*self.study, self.study.body.at(point));
        let Touched { uses, named, writes, .. } = self.touched(&[id]);
        let above = self.touched(&study.body.code(point.block)[..point.offset]);
        let [read, written] = [&named, &writes].map(|set| set.noun(study).or("no variable"));
        let is_phi = study.body.statements[id].is_phi();
        let covered = uses.within(&above.writes).minus(&above.uses);
        say!(study, "{} reads {} and writes {}.", id, read, written)
            .and(is_phi.then_some("A phi's operands are read on the edges into its block."))
            .and(say!(
                study,
                "It may read {} through {}.",
                &uses.minus(&named),
                indirection(study, id)
            ))
            .and(say!(
                study,
                "The block has already written {}, so that read does not count for {}.",
                &covered,
                self.words.names()[0]
            ))
    }

    fn about_transfer(
        &self,
        who: Noun,
        statements: &[StmtId],
        [after, before]: [&VarSet; 2],
    ) -> Prose {
        let (study, Touched { uses, writes, may_write, .. }) =
            (&*self.study, self.touched(statements));
        let surviving = after.minus(&writes).minus(&uses);
        say!(study, "{} needs {}.", who, uses.noun(study).or("no variable"))
            .and(say!(
                study,
                "It writes {} before any read, so {that is|those are} not live above it.",
                &after.minus(before)
            ))
            .and(say!(
                study,
                "It leaves {} alone, so {that stays|those stay} live.",
                &surviving.minus(&may_write)
            ))
            .and(say!(
                study,
                "It is not certain to write {}, so {that stays|those stay} live.",
                &surviving.within(&may_write)
            ))
    }
}
