//! The words for the analyses of values, and what they all show of their lattices.

pub mod constants;
mod hasse;
mod meeting;
pub mod numbers;
mod why_constant;
mod why_number;

use std::cell::OnceCell;
use std::rc::Rc;

use crate::dataflow::{
    Domain, Members, Propagation, Side, Sides, Solution, Top, Values, over_all_paths,
};
use crate::ir::BlockId;
use crate::ir::{BlockSet, PerBlock, VarId};
use crate::lesson::engine::passes::Progress;
use crate::lesson::engine::{
    Figure, Link, Meeting, Naming, Noun, Prompt, Prose, Selection, Valued, say,
};
use crate::study::Study;

/// A solved analysis of values.
struct Lattice<D: Domain> {
    study: Rc<Study>,
    solution: Rc<Solution<Propagation<D>>>,
    top: Top,
    /// Whether it can learn from conditions.
    learns: bool,
    /// The values that its diagram has when nothing is joined.
    samples: Vec<D>,
    all_paths: OnceCell<Option<PerBlock<Sides<Values<D>>>>>,
}

impl<D: Domain> Lattice<D> {
    /// One that `learns` is of the kind in which ⊤ most often means "unknown".
    fn new(
        study: &Rc<Study>,
        solution: Rc<Solution<Propagation<D>>>,
        learns: bool,
        samples: Vec<D>,
    ) -> Self {
        let top =
            study.options.values.top.unwrap_or(if learns { Top::Unknown } else { Top::Unreached });
        Self { study: Rc::clone(study), solution, top, learns, samples, all_paths: OnceCell::new() }
    }

    /// How a value is written by itself.
    fn written(&self, value: Option<&D>) -> String {
        value.map_or(if self.top == Top::Unknown { "⊤" } else { "⊥" }.into(), D::to_string)
    }

    /// What `known` says of `var`, for a sentence.
    fn noun(&self, known: &Values<D>, var: VarId) -> Noun {
        Noun::listing([var], |var| self.value(known, var.index()))
    }

    /// What the two ends are called.
    fn ends(&self) -> &'static str {
        match self.top {
            Top::Unreached => {
                "Every set starts as ⊤, which means not yet reached. ⊥ is a variable that may be anything, as each may on entry, and the sets leave it out."
            }
            Top::Unknown => {
                "Every set starts as ⊥, which means not yet reached. ⊤ is a variable that may be anything, as each may on entry, and the sets leave it out."
            }
        }
    }

    /// Every variable of which `known` says nothing.
    fn unknown_in(&self, known: &Values<D>) -> Values<D> {
        let counted =
            self.study.body.variables.each().filter(|&var| !self.study.ignored.contains(var));
        counted
            .filter(|&var| !known.is_unreached() && known.get(var).is_none())
            .map(|var| (var, D::UNKNOWN))
            .collect()
    }

    /// `x=5`, or `x` if nothing is known of it.
    fn asked_as(&self, known: &Values<D>, var: usize) -> Rc<str> {
        match known.get(VarId::new(var)).filter(|&value| *value != D::UNKNOWN) {
            Some(_) => self.text(known, var),
            None => Rc::clone(&self.study.body.variables.names[var]),
        }
    }

    /// What meets at a block in the end.
    fn last_meeting(&self, block: BlockId) -> Meeting<Values<D>> {
        let (Study { cfg, body, .. }, result) =
            (&*self.study, |block, side| self.solution.result(block, side).clone());
        let sent = cfg.blocks[block]
            .incoming
            .iter()
            .map(|&edge| (edge, result(cfg.edges[edge].from, Side::Out)))
            .collect();
        let kept = Progress { before: Values::UNREACHED, now: result(block, Side::In) };
        Meeting::of(&self.solution.analysis, block, body.is_entry(block), sent, kept)
    }

    /// The first place at which following each path by itself finds out more, or that there is none.
    fn against_all_paths(&self, all: &PerBlock<Sides<Values<D>>>) -> Prose {
        let study = &*self.study;
        let mut sets =
            study.cfg.downward().into_iter().flat_map(|block| Side::BOTH.map(|side| (block, side)));
        let Some(set @ (block, side)) =
            sets.find(|&(block, side)| all[block][side] != *self.solution.result(block, side))
        else {
            return say!(
                study,
                "The graph has no loop, and the meet over all paths gives the same sets."
            );
        };
        let (exact, fixed) = (&all[block][side], self.solution.result(block, side));
        let text = match exact.without(fixed).iter().next() {
            Some((var, _)) => say!(
                study,
                "The meet over all paths knows more: at {} it has {} for {}, where the fixed point has {}.",
                set,
                self.noun(exact, var),
                var,
                self.noun(fixed, var)
            ),
            None => say!(
                study,
                "The meet over all paths knows more: it finds that no path gets to {}.",
                set
            ),
        };
        text.and(
            "It follows each path by itself, while the fixed point combines them at every join.",
        )
    }
}

impl<D: Domain> Naming<Values<D>> for Lattice<D> {
    fn text(&self, known: &Values<D>, var: usize) -> Rc<str> {
        self.study.body.variables.text(known, var)
    }

    fn link(&self, var: usize) -> Link<'_> {
        Link::Variable(&self.study.body.variables.names[var])
    }

    fn unreached(&self) -> &'static str {
        if self.top == Top::Unreached { "⊤" } else { "⊥" }
    }
}

impl<D: Domain> Valued<Values<D>> for Lattice<D> {
    fn value(&self, known: &Values<D>, var: usize) -> String {
        if known.is_unreached() {
            self.unreached().into()
        } else {
            self.written(known.get(VarId::new(var)))
        }
    }

    fn about_meet(&self, meeting: &Meeting<Values<D>>) -> Prose {
        self.conditions(meeting).and(self.joins(meeting)).and(self.adjustments(meeting))
    }

    fn adjustment(
        &self,
        Meeting { block, met, kept, narrows, .. }: &Meeting<Values<D>>,
    ) -> Option<&'static str> {
        let has_narrowed =
            *narrows && self.solution.analysis.widens_at(*block) && kept.now != kept.before;
        (has_narrowed || kept.now != *met).then_some(if *narrows { "Δ" } else { "∇" })
    }

    fn figure(&self, meeting: Option<Meeting<Values<D>>>, selection: Option<Selection>) -> Figure {
        let picked = selection
            .filter(|it| it.offset == Some(0))
            .and_then(|it| Some((it.block_in(&self.study.cfg)?, it.member?)));
        match picked {
            Some((block, var)) => {
                self.hasse(Some(&self.last_meeting(block)), Some(VarId::new(var)))
            }
            None => self.hasse(meeting.as_ref(), None),
        }
    }

    fn all_paths(&self) -> Option<&PerBlock<Sides<Values<D>>>> {
        self.all_paths
            .get_or_init(|| over_all_paths(&self.solution.analysis, &self.study.cfg))
            .as_ref()
    }

    fn at_exit(&self) -> Option<Values<D>> {
        self.learns.then(|| self.solution.at_exit())
    }

    fn closing(&self) -> Prose {
        let (study, blocks) = (&*self.study, &self.study.cfg.blocks);
        let shut = blocks.indices().filter(|&block| {
            blocks[block].reachable && self.solution.result(block, Side::In).is_unreached()
        });
        say!(
            study,
            "Edges lead to {}, but the analysis finds that no run gets there.",
            &shut.collect::<BlockSet>()
        )
        .and(self.all_paths().map(|all| self.against_all_paths(all)))
    }

    fn prompt(&self) -> Prompt {
        Prompt::Values(self.learns, D::CLIMBS)
    }
}

/// Makes a subject name its members as its `lattice` does.
macro_rules! named_by_lattice {
    ($domain:ty) => {
        fn text(&self, known: &Values<$domain>, var: usize) -> Rc<str> {
            self.lattice.text(known, var)
        }

        fn link(&self, var: usize) -> Link<'_> {
            self.lattice.link(var)
        }

        fn unreached(&self) -> &'static str {
            self.lattice.unreached()
        }
    };
}
use named_by_lattice;
