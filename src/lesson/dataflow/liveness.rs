//! What the Data flow lesson says about live variables.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::subject::Subject;
use crate::cfg::{BlockId, EdgeId};
use crate::dataflow::{
    self, Analysis, Cut, Def, Direction, Ending, Local, Point, Side, Strategy, Trace, Why,
};
use crate::ir::{StmtId, VarId, VarSet};
use crate::lesson::prose::{self, agree, called, opening, place, sentences};
use crate::lesson::{Card, Link, Naming, Spotlight, Tone};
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

    fn setting(&self) -> String {
        let at_exit = &self.study.liveness.at_exit;
        let boundary = if at_exit.is_empty() { "nothing is".into() } else { self.are(at_exit) };
        format!(
            "So facts flow backward, against the arrows. Every set starts empty, and {boundary} \
             live at exit."
        )
    }

    fn local_rule(&self) -> String {
        let [uses, defs] = self.local_names();
        let written = match self.study.options.def {
            Def::Anywhere => "writes anywhere",
            Def::BeforeUse => "writes before any read",
        };
        format!(
            "{uses} holds what a block reads before writing it, and {defs} what it {written}. \
             Neither depends on any other block, so both are computed once."
        )
    }

    fn about_locals(&self, block: BlockId) -> String {
        let Study { function, cfg, liveness, .. } = &*self.study;
        let Local { uses, defs } =
            liveness.local(function, cfg.blocks[block].statements(), Def::Anywhere);
        let mut shadowed = VarSet::new();
        cfg.blocks[block]
            .statements()
            .for_each(|id| shadowed.union_with(&liveness.statement(function, id).uses));
        shadowed.difference_with(&uses);
        let both = uses.minus(&uses.minus(&defs));
        let mut bound = VarSet::new();
        for &edge in &cfg.blocks[block].outgoing {
            bound.union_with(&cfg.written_along(edge, function).minus(&defs));
        }

        let (name, [use_name, def_name]) =
            (opening(&called(&self.study, block)), self.local_names());
        let reads = match uses.is_empty() {
            true => "reads no value from outside itself".into(),
            false => format!("reads {} before any write of its own", self.list(&uses)),
        };
        let writes = if defs.is_empty() { "no variable".into() } else { self.list(&defs) };
        let is_before_use = self.study.options.def == Def::BeforeUse;
        sentences([
            format!("{name} {reads}, and writes {writes}."),
            unless_empty(&shadowed, || {
                format!(
                    "It reads {} only after writing {}, which does not count for {use_name}.",
                    self.list(&shadowed),
                    them(&shadowed)
                )
            }),
            unless_empty(&both, || match is_before_use {
                true => format!("{} read first, and so not in {def_name}.", self.are(&both)),
                false => {
                    format!("{} read first and then written, and so in both.", self.are(&both))
                }
            }),
            unless_empty(&bound, || {
                format!(
                    "{} written only along its true edge, and so not in {def_name}.",
                    self.are(&bound)
                )
            }),
        ])
    }

    fn about_statement(&self, id: StmtId, [_, defs_before]: &[VarSet; 2]) -> String {
        let Study { function, liveness, .. } = &*self.study;
        let Local { uses, defs } = liveness.statement(function, id);
        let shadowed = uses.minus(&uses.minus(defs_before));
        let through_pointer = uses.minus(&function.named_reads(id));
        let or_none =
            |set: &VarSet| if set.is_empty() { "no variable".into() } else { self.list(set) };
        sentences([
            format!(
                "{} reads {} and writes {}.",
                opening(&place(&self.study, id)),
                or_none(&uses),
                or_none(&defs)
            ),
            unless_empty(&through_pointer, || {
                format!(
                    "It may reach {} through {}.",
                    self.list(&through_pointer),
                    self.indirection()
                )
            }),
            unless_empty(&shadowed, || {
                format!(
                    "The block has already written {}, so that read does not count for {}.",
                    self.list(&shadowed),
                    self.local_names()[0]
                )
            }),
        ])
    }

    fn about_transfer(
        &self,
        who: &str,
        [uses, defs]: [&VarSet; 2],
        [after, _]: [&VarSet; 2],
    ) -> String {
        let surviving = after.minus(defs).minus(uses);
        let stopped = after.minus(&surviving).minus(uses);
        let deeds = [
            (!uses.is_empty()).then(|| format!("needs {}", self.list(uses))),
            (!stopped.is_empty()).then(|| {
                format!(
                    "writes {} before any read, so {} not live above it",
                    self.list(&stopped),
                    agree(stopped.len(), "that is", "those are")
                )
            }),
        ];
        let deeds: Vec<_> = deeds.into_iter().flatten().collect();
        sentences([
            match deeds.is_empty() {
                true => format!("{} needs no variable.", opening(who)),
                false => format!("{} {}.", opening(who), deeds.join(", and ")),
            },
            unless_empty(&surviving, || {
                format!(
                    "It leaves {} alone, so {} live.",
                    self.list(&surviving),
                    agree(surviving.len(), "that stays", "those stay")
                )
            }),
        ])
    }

    fn why(&self, var: VarId, point: Point) -> Card {
        let Study { function, cfg, liveness, .. } = &*self.study;
        let mut spotlight = Spotlight::default();
        let (text, edges) = match liveness.why(function, cfg, var, point) {
            Why::Live { path, ending } => {
                (self.why_live(var, point, &path, ending, &mut spotlight), path)
            }
            Why::Dead { cuts, edges } => (self.why_dead(var, &cuts, &mut spotlight), edges),
        };
        spotlight.edges = edges.into_iter().map(|edge| (edge, Tone::Evidence, None)).collect();
        Card { text, spotlight, ..Card::default() }
    }
}

impl LiveVariables {
    fn list(&self, set: &VarSet) -> String {
        prose::members(self, set)
    }

    /// How a statement can read a variable that it does not name.
    fn indirection(&self) -> &'static str {
        if self.study.function.address_taken().is_empty() {
            "other code that it runs"
        } else {
            "a pointer"
        }
    }

    /// `a is`, `a and b are`.
    fn are(&self, set: &VarSet) -> String {
        format!("{} {}", self.list(set), agree(set.len(), "is", "are"))
    }

    fn why_live(
        &self,
        var: VarId,
        point: Point,
        path: &[EdgeId],
        ending: Ending,
        spotlight: &mut Spotlight,
    ) -> String {
        let (study, name) = (&*self.study, self.text(var));
        let blocks = study.cfg.blocks_along(point.block, path);
        spotlight.blocks = blocks.iter().map(|&block| (block, Tone::Evidence)).collect();
        let reason = match ending {
            Ending::Read(id) => {
                spotlight.statements.push(id);
                match study.function.named_reads(id).contains(var)
                    || !study.function.reads(id).contains(var)
                {
                    true => format!("{} reads {name}", place(study, id)),
                    false => format!(
                        "{} may read {name} through {}",
                        place(study, id),
                        self.indirection()
                    ),
                }
            }
            Ending::Exit(block) if study.function.escaping.contains(var) => format!(
                "{} leaves the function, and another function can still read {name}",
                called(study, block)
            ),
            Ending::Exit(block) => format!(
                "{} leaves the function, where {name} is set to be live",
                called(study, block)
            ),
        };
        match path {
            [] => format!("{}, and nothing on the way writes it.", opening(&reason)),
            _ => format!(
                "{}: {reason}, and nothing on the way writes it.",
                prose::path(study, &blocks)
            ),
        }
    }

    fn why_dead(&self, var: VarId, cuts: &[Cut], spotlight: &mut Spotlight) -> String {
        let (study, name) = (&*self.study, self.text(var));
        let mut exits = Vec::new();
        for &cut in cuts {
            match cut {
                Cut::Write(id) => spotlight.statements.push(id),
                Cut::Exit(block) => exits.push(block),
            }
        }
        let writers = spotlight.statements.iter().map(|&id| study.cfg.block_of(id));
        spotlight.blocks =
            writers.chain(exits.iter().copied()).map(|block| (block, Tone::Evidence)).collect();
        let writes = prose::list(spotlight.statements.iter().map(|&id| place(study, id)));
        let leaves = prose::blocks(study, exits);
        match (writes.is_empty(), leaves.is_empty()) {
            (false, true) => {
                format!("No path from here reads {name} before it is written again, at {writes}.")
            }
            (true, false) => format!(
                "No path from here reads {name} before the function is left, from {leaves}."
            ),
            (false, false) => format!(
                "No path from here reads {name} before it is written again, at {writes}, or the \
                 function is left, from {leaves}."
            ),
            (true, true) => format!("Every path from here loops forever without reading {name}."),
        }
    }
}

fn unless_empty(set: &VarSet, sentence: impl FnOnce() -> String) -> String {
    if set.is_empty() { String::new() } else { sentence() }
}

fn them(set: &VarSet) -> &'static str {
    agree(set.len(), "it", "them")
}
