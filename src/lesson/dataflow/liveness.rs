//! What the Data flow lesson says about live variables.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::subject::Subject;
use super::why_live::{self, indirection};
use crate::cfg::{BlockId, EdgeId};
use crate::dataflow::{self, Analysis, Def, Direction, Local, Point, Side, Strategy, Trace};
use crate::ir::{Action, StmtId, VarId, VarSet};
use crate::lesson::{Card, Link, Mention, Naming, Noun, Prose, say};
use crate::limits::{Budget, Exceeded};
use crate::study::Study;

/// What a course calls a block's two local sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Words {
    /// use and def.
    #[default]
    UseDef,
    /// gen and kill.
    GenKill,
    /// `UEVar` and `VarKill`.
    UeVar,
}

impl Words {
    /// The two words.
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Self::UseDef => ["use", "def"],
            Self::GenKill => ["gen", "kill"],
            Self::UeVar => ["UEVar", "VarKill"],
        }
    }
}

pub struct LiveVariables {
    pub study: Rc<Study>,
    pub words: Words,
}

impl Naming<VarId> for LiveVariables {
    fn text(&self, var: VarId) -> &str {
        self.study.function.text(var)
    }

    fn link(&self, var: VarId) -> Link<'_> {
        self.study.function.link(var)
    }
}

impl Subject for LiveVariables {
    type Member = VarId;

    fn direction(&self) -> Direction {
        Direction::Backward
    }

    fn trace(&self) -> &Trace<VarSet> {
        &self.study.live
    }

    fn solve(&self, strategy: Strategy) -> Result<Trace<VarSet>, Exceeded> {
        dataflow::solve(&self.study.liveness, &self.study.cfg, strategy, &mut Budget::default())
    }

    fn universe(&self) -> VarSet {
        self.study
            .function
            .variables
            .indices()
            .collect::<VarSet>()
            .minus(&self.study.liveness.ignored)
    }

    fn boundary(&self) -> (&'static str, VarSet) {
        ("live at exit", self.study.liveness.at_exit.clone())
    }

    fn cross(&self, edge: EdgeId, set: VarSet) -> VarSet {
        self.study.liveness.cross(edge, &set).into_owned()
    }

    fn leaves_early(&self, edge: EdgeId) -> bool {
        self.study.liveness.leaves_early(&self.study.cfg.edges[edge])
    }

    fn largest(&self, block: BlockId, side: Side) -> VarSet {
        self.study.live.result(block, side).clone()
    }

    fn locals(&self, block: BlockId) -> [&VarSet; 2] {
        let Local { uses, defs } = &self.study.liveness.locals[block];
        [uses, defs]
    }

    fn locals_of(&self, statements: Range<StmtId>) -> [VarSet; 2] {
        let statements = StmtId::each(statements);
        let Local { uses, defs } =
            self.study.liveness.local(&self.study.function, statements, self.study.options.def);
        [uses, defs]
    }

    fn title(&self) -> &'static str {
        "Live variables"
    }

    fn adjective(&self) -> &'static str {
        "live"
    }

    fn local_names(&self) -> [&'static str; 2] {
        self.words.names()
    }

    fn meet_sign(&self) -> &'static str {
        "∪"
    }

    fn purpose(&self) -> &'static str {
        "A variable is live where some path onward reads it before writing it."
    }

    fn setting(&self) -> Prose {
        let at_exit = self.study.liveness.at_exit.noun(&self.study).or("nothing");
        Prose::from("So facts flow backward, against the arrows.").and(say!(
            self.study,
            "Every set starts empty, and {} {is|are} live at exit.",
            at_exit
        ))
    }

    fn local_rule(&self) -> Prose {
        let [uses, defs] = self.local_names();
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
        .and("Neither depends on any other block, so both are computed once.")
    }

    fn about_locals(&self, block: BlockId) -> Prose {
        let study @ Study { function, cfg, liveness, .. } = &*self.study;
        let statements = || cfg.blocks[block].statements();
        let Local { uses, defs } = liveness.local(function, statements(), Def::Anywhere);
        // What it reads by name, before writing it and in all.
        let (mut exposed, mut named, mut written) = (VarSet::new(), VarSet::new(), VarSet::new());
        for id in statements() {
            let reads = function.named_reads(id).minus(&liveness.ignored);
            exposed.union_with(&reads.minus(&written));
            named.union_with(&reads);
            written.union_with(&function.writes(id));
        }
        let edges = cfg.blocks[block].outgoing.iter();
        let bound =
            VarSet::union_of(edges.map(|&edge| cfg.written_along(edge, function))).minus(&defs);
        let (both, [use_name, def_name]) = (uses.within(&defs), self.local_names());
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

    fn about_statement(&self, id: StmtId, [uses_before, defs_before]: &[VarSet; 2]) -> Prose {
        let study @ Study { function, liveness, .. } = &*self.study;
        let Local { uses, defs } = liveness.statement(function, id);
        let named = uses.within(&function.named_reads(id));
        let [reads, writes] = [&named, &defs].map(|set| set.noun(study).or("no variable"));
        let is_phi = matches!(function.statements[id].action, Action::Phi(..));
        say!(study, "{} reads {} and writes {}.", id, reads, writes)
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
                &uses.within(defs_before).minus(uses_before),
                self.local_names()[0]
            ))
    }

    fn about_transfer(
        &self,
        who: Noun,
        statements: Range<StmtId>,
        [after, before]: [&VarSet; 2],
    ) -> Prose {
        let study @ Study { function, liveness, .. } = &*self.study;
        let Local { uses, defs } =
            liveness.local(function, StmtId::each(statements.clone()), Def::Anywhere);
        let surviving = after.minus(&defs).minus(&uses);
        let possible =
            VarSet::union_of(StmtId::each(statements).map(|id| function.possible_writes(id)));
        say!(study, "{} needs {}.", who, uses.noun(study).or("no variable"))
            .and(say!(
                study,
                "It writes {} before any read, so {that is|those are} not live above it.",
                &after.minus(before)
            ))
            .and(say!(
                study,
                "It leaves {} alone, so {that stays|those stay} live.",
                &surviving.minus(&possible)
            ))
            .and(say!(
                study,
                "It is not certain to write {}, so {that stays|those stay} live.",
                &surviving.within(&possible)
            ))
    }

    fn why(&self, var: VarId, point: Point) -> Card {
        why_live::card(&self.study, var, point)
    }
}
