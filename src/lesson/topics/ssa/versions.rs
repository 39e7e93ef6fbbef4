//! Where each version of a function in SSA form is made and used.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use crate::ir::{BlockId, Log, StmtId, VarId, VarSet};
use crate::lesson::engine::prose::called;
use crate::lesson::engine::{
    Card, CardLine, Mention, Naming, Selection, SetView, Spotlight, Tone, say,
};
use crate::study::Study;

pub struct Versions {
    /// The function in SSA form.
    pub study: Rc<Study>,
    /// The statement that makes each version, unless it is a variable's value on entry.
    pub makers: IndexVec<VarId, Option<StmtId>>,
    /// The statements that read each.
    pub users: IndexVec<VarId, Vec<StmtId>>,
}

impl Versions {
    /// The versions in what `log` makes of the function of `study`.
    pub fn of(study: &Study, log: &Log) -> Self {
        let (body, originals) = (&log.after, log.before.variables.count());
        let mut makers: IndexVec<VarId, _> = index_vec![None; body.variables.count()];
        let mut users: IndexVec<VarId, _> = index_vec![Vec::new(); body.variables.count()];
        for id in body.layout().flat_map(|block| body.each(block)) {
            let statement = &body.statements[id];
            statement
                .assigned()
                .filter(|&var| var >= originals)
                .for_each(|var| makers[var] = Some(id));
            body.effects(id)
                .named
                .plus(&statement.operands())
                .iter()
                .for_each(|var| users[var].push(id));
        }
        Self { study: study.rewritten(&body.swept().into()), makers, users }
    }

    /// The block in which a version is made, unless it is made on entry.
    pub fn home(&self, version: VarId) -> Option<BlockId> {
        self.makers[version].map(|id| self.study.body.homes[id])
    }

    /// The versions that a block makes and uses or, for one version, where it is made and used.
    pub fn card(&self, selection: Selection) -> Option<Card> {
        let block = selection.block_in(&self.study.cfg)?;
        let version = selection.member.filter(|&version| version < self.makers.len());
        Some(
            version.map_or_else(
                || self.of_block(block),
                |version| self.of_version(VarId::new(version)),
            ),
        )
    }

    fn of_block(&self, block: BlockId) -> Card {
        let body = &self.study.body;
        let line = |label, has: &dyn Fn(VarId) -> bool| {
            let versions: VarSet = body.variables.each().filter(|&version| has(version)).collect();
            CardLine::new(label, body.variables.view(&versions, SetView::FULL).selecting(block))
        };
        Card {
            title: format!("The values of {}", called(&self.study, block)),
            text: "Pick one to follow it from its definition to its uses.".into(),
            lines: vec![
                line("makes", &|version| self.home(version) == Some(block)),
                line("uses", &|version| {
                    self.users[version].iter().any(|&id| body.homes[id] == block)
                }),
            ],
            spotlight: Spotlight::default().with_blocks([block], Tone::Evidence),
            ..Card::default()
        }
    }

    fn of_version(&self, version: VarId) -> Card {
        let study @ Study { body, .. } = &*self.study;
        let describe = |id: StmtId| match body.origin(id) {
            None if body.statements[id].is_phi() => say!(study, "a phi in {}", body.homes[id]),
            _ => say!(study, "{} in {}", id, body.homes[id]),
        };
        let (maker, users) = (self.makers[version], &self.users[version]);
        let uses = users.iter().copied().map(describe).collect::<Vec<_>>().noun(study).or("none");
        let spotlight = Spotlight {
            statements: users.iter().copied().chain(maker).collect(),
            ..Spotlight::default()
        };
        Card {
            title: format!("Definition and uses of {}", &body.variables[version]),
            text: say!(
                study,
                "It is defined by {}.",
                maker.map_or("the function's entry".into(), describe)
            )
            .and(say!(study, "Its uses: {}.", uses)),
            spotlight: spotlight
                .with_blocks(users.iter().map(|&id| body.homes[id]), Tone::Evidence)
                .with_blocks(self.home(version), Tone::Source),
            ..Card::default()
        }
    }
}
