//! The data-flow sets that a rewrite rests on, as equations.

use std::rc::Rc;

use index_vec::IndexVec;

use crate::dataflow::{FactId, FactSet, GenKill, Side, Solution};
use crate::ir::Point;
use crate::lesson::engine::{Equality, Item, Link, Naming, SetView};
use crate::study::Study;

/// The sets of more predecessors than this are not written out.
const MOST_OPERANDS: usize = 3;

/// What each fact is called.
pub struct Names(pub IndexVec<FactId, Rc<str>>);

impl Naming<FactSet> for Names {
    fn text(&self, _set: &FactSet, id: usize) -> Rc<str> {
        Rc::clone(&self.0[id])
    }

    fn link(&self, id: usize) -> Link<'_> {
        Link::Variable(&self.0[id])
    }
}

/// What is available `at` a point and, if paths meet at the top of its block, what each brings.
pub fn available(
    study: &Study,
    solution: &Solution<GenKill<FactId>>,
    names: &Names,
    at: Point,
) -> Vec<Equality> {
    let (cfg, block) = (&study.cfg, at.block);
    let view = |set: &FactSet| Item::from(names.view(set, SetView::BRIEF));
    let here = Equality::new("available here", [view(&solution.at(at))]);
    let sources: Vec<_> = cfg.predecessors(block).filter(|&it| cfg.blocks[it].reachable).collect();
    if cfg.body.is_entry(block) || !(2..=MOST_OPERANDS).contains(&sources.len()) {
        return vec![here];
    }
    let outs: Vec<_> = sources.iter().map(|&from| format!("out({})", study.name(from))).collect();
    let sets = sources.iter().flat_map(|&it| [" ∩ ".into(), view(solution.result(it, Side::Out))]);
    vec![
        Equality::new(format!("in({})", study.name(block)), [outs.join(" ∩ ").into()]),
        Equality::new("", sets.skip(1)),
        here,
    ]
}
