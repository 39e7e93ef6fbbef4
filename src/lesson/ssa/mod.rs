//! The SSA lesson: placing phis, renaming, and each block's data-flow graph.

mod construction;
mod operations;

pub use self::construction::Construction;
pub use self::operations::Operations;

use index_vec::IndexVec;

use super::prose::called;
use super::{
    Card, CardLine, Line, Link, Mention, Naming, Room, Selection, SetView, Spotlight, Tone, say,
};
use crate::cfg::{BlockId, BlockSet};
use crate::renamed::Renamed;
use crate::ssa::{Phi, Site, ValueId};
use crate::syntax::Role;
use crate::syntax::print::{self, Code, Printer};

impl Naming<ValueId> for Renamed {
    fn text(&self, value: ValueId) -> &str {
        &self.names[value]
    }

    fn link(&self, value: ValueId) -> Link<'_> {
        Link::Variable(&self.names[value])
    }
}

/// How far renaming has got with one block.
#[derive(Clone, Copy)]
struct Progress<'a> {
    /// Whether its phis have their names.
    has_phis: bool,
    /// How many of its statements are renamed.
    statements: usize,
    /// Whether a predecessor, or the entry, has filled in its operands.
    has_filled: &'a dyn Fn(Option<BlockId>) -> bool,
}

const FINISHED: Progress =
    Progress { has_phis: true, statements: usize::MAX, has_filled: &|_| true };

/// A block's lines in SSA form: those of `phis`, and then one for each statement.
fn line(renamed: &Renamed, block: BlockId, phis: &[&Phi], row: usize, progress: Progress) -> Line {
    if let Some(phi) = phis.get(row) {
        let name = || renamed.study.function.variables[phi.var].clone();
        let code = if phi.value.is_some() {
            renamed.phi(phi, progress.has_phis, progress.has_filled)
        } else {
            Printer::phi(name(), std::iter::empty())
        };
        return Line { code, statement: None, struck: phi.value.is_none() };
    }
    let offset = row - phis.len();
    let id = renamed.study.cfg.blocks[block].leader.statement + offset;
    let mut code: Code =
        renamed.statement(id, offset < progress.statements).join(&("; ".into(), Role::Plain));
    if code.is_empty() {
        code.push((renamed.study.function.statements[id].text.to_string(), Role::Label));
    }
    Line { code, statement: Some(id), struck: false }
}

fn room(renamed: &Renamed, block: BlockId, phis: &[&Phi]) -> Room {
    let rows = phis.len() + renamed.study.cfg.blocks[block].statements().len();
    let widest = (0..rows)
        .map(|row| print::text(&line(renamed, block, phis, row, FINISHED).code).chars().count())
        .max();
    Room { code: Some((rows, widest.unwrap_or(0))), ..Room::default() }
}

/// The versions that a block makes and uses or, for one version, where it is made and used.
fn card(
    renamed: &Renamed,
    uses: &IndexVec<ValueId, Vec<Site>>,
    selection: Selection,
) -> Option<Card> {
    let (study, ssa) = (&*renamed.study, &renamed.ssa);
    let block = selection.block_in(&study.cfg)?;
    let Some(value) = selection.member.filter(|&value| value < ssa.values.len()).map(ValueId::new)
    else {
        let is_here = |site: &Site| site.block(&study.cfg) == Some(block);
        let line = |label, has: &dyn Fn(ValueId) -> bool| {
            CardLine::new(
                label,
                renamed
                    .view(
                        &ssa.values.indices().filter(|&value| has(value)).collect(),
                        SetView::FULL,
                    )
                    .selecting(block),
            )
        };
        let lines = vec![
            line("makes", &|value| is_here(&ssa.values[value].site)),
            line("uses", &|value| uses[value].iter().any(is_here)),
        ];
        let spotlight = Spotlight::default().with_blocks([block], Tone::Evidence);
        return Some(Card {
            title: format!("The values of {}", called(study, block)),
            text: "Pick one to follow it from its definition to its uses.".into(),
            lines,
            spotlight,
        });
    };
    let describe = |site: &Site| match *site {
        Site::Entry => "the function's entry".into(),
        Site::Phi(block) => say!(study, "a phi in {}", block),
        Site::Statement(id) => say!(study, "{} in {}", id, study.cfg.block_of(id)),
    };
    let (made, used) = (ssa.values[value].site, &uses[value]);
    let users: BlockSet = used.iter().filter_map(|site| site.block(&study.cfg)).collect();
    let statements = used
        .iter()
        .chain([&made])
        .filter_map(|site| if let Site::Statement(id) = site { Some(*id) } else { None });
    let spotlight = Spotlight { statements: statements.collect(), ..Spotlight::default() };
    Some(Card {
        title: format!("Definition and uses of {}", renamed.names[value]),
        text: say!(study, "It is defined by {}.", describe(&made)).and(say!(
            study,
            "Its uses: {}.",
            used.iter().map(describe).collect::<Vec<_>>().noun(study).or("none")
        )),
        lines: Vec::new(),
        spotlight: spotlight
            .with_blocks(users.iter(), Tone::Evidence)
            .with_blocks(made.block(&study.cfg), Tone::Source),
    })
}
