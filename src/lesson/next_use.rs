//! Next-use information: a walk backward through one block, with a table of what each name needs.

use std::collections::HashMap;
use std::rc::Rc;

use super::prose::{self, called, opening, place};
use super::{
    Card, Column, Lesson, Link, Moment, Narration, Noun, Phases, Prompt, Prose, Row, Selection,
    Spotlight, Table, Window, blocks, say,
};
use crate::cfg::BlockId;
use crate::dataflow::{Liveness, Side};
use crate::ir::{StmtId, VarId, is_temporary};
use crate::study::Study;

/// So many of a statement's operands are shown.
const MOST_OPERANDS: usize = 8;

/// What is known of a name at a point.
#[derive(Clone, Copy)]
enum Status {
    Dead,
    /// With its next use in the block, if it has one.
    Live(Option<StmtId>),
}

pub struct NextUse {
    study: Rc<Study>,
    block: BlockId,
    phases: Phases,
    assumes_temporaries_dead: bool,
    /// For each statement, last first, the status of its operands just after it.
    attached: Vec<Vec<(VarId, Status)>>,
}

impl NextUse {
    /// `block` is by default the longest.
    pub fn of(study: &Rc<Study>, block: Option<usize>, assumes_temporaries_dead: bool) -> Self {
        let Study { function, cfg, liveness, live, .. } = &**study;

        let block = block
            .and_then(|block| cfg.blocks.indices().nth(block))
            .unwrap_or_else(|| cfg.longest_block());
        let at_end = |var: VarId| {
            let is_live = if assumes_temporaries_dead {
                !is_temporary(&function.variables[var])
            } else {
                live.result(block, Side::Out).contains(var)
            };
            if is_live { Status::Live(None) } else { Status::Dead }
        };
        let protected = Liveness::protected(cfg, block, live);

        let mut table: HashMap<VarId, Status> = HashMap::new();
        let attach = |id: StmtId| {
            let local = liveness.statement(function, id);
            let named = function.named_reads(id).minus(&local.defs).minus(&liveness.ignored);
            let attached = local
                .defs
                .iter()
                .chain(named.iter())
                .map(|var| (var, table.get(&var).copied().unwrap_or(at_end(var))))
                .collect();
            table.extend(local.defs.iter().map(|var| {
                (var, if protected.contains(var) { Status::Live(None) } else { Status::Dead })
            }));
            table.extend(local.uses.iter().map(|var| (var, Status::Live(Some(id)))));
            attached
        };
        let attached: Vec<_> = cfg.blocks[block].statements().rev().map(attach).collect();
        Self {
            study: Rc::clone(study),
            block,
            phases: Phases::default().then("Backward", attached.len()),
            assumes_temporaries_dead,
            attached,
        }
    }

    fn status(&self, status: Status) -> String {
        match status {
            Status::Dead => "dead".into(),
            Status::Live(None) => "live, no next use".into(),
            Status::Live(Some(id)) => format!("live, next use {}", prose::number(&self.study, id)),
        }
    }
}

impl Lesson for NextUse {
    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let (study, function) = (&*self.study, &*self.study.function);
        let Some(step) = moment.step() else {
            let start = match self.assumes_temporaries_dead {
                true => say!(study, "At its end, temporaries are dead and all other names live."),
                false => say!(study, "At its end, the names in its out set are live."),
            };
            let text = Prose::from(
    "A code generator can free a register once its value has no next use. Walk backward \
     through the block.",
)
.and(start)
.and(
    "In the table, x: next 7 is live with its next use at 7, and x: live has none in this \
     block.",
);
            return Narration::new(format!("Next uses in {}", called(study, self.block)), text)
                .lighting(Spotlight::on(self.block));
        };
        let id = study.cfg.blocks[self.block].last - step;
        let local = study.liveness.statement(function, id);
        let dead = local.defs.minus(&Liveness::protected(&study.cfg, self.block, &study.live));
        let ended = say!(study, "{} dead", &dead);
        let next_use = Noun::listing([id], |id| prose::number(study, id));
        let begun = say!(study, "{} live, with next use {}", &local.uses, next_use);
        let marks =
            say!(study, "{}, and then {}", ended.clone(), begun.clone()).or(|| ended.and(begun));
        let text = say!(
    study,
    "Each operand is tagged with what is known of it after this statement. Going on upward, \
     the walk then marks {}.",
    marks
)
.or(|| say!(study, "It changes no mark, so the walk goes on."));
        let narration = Narration::new(opening(&place(study, id)), text)
            .lighting(Spotlight { statements: vec![id], ..Spotlight::on(self.block) });
        self.attached[step].iter().take(MOST_OPERANDS).fold(
            narration,
            |narration, &(var, status)| {
                narration.with(format!("{} after", function.variables[var]), self.status(status))
            },
        )
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let (function, count) = (&self.study.function, self.attached.len());
        let row = |index: usize| {
            let (id, step) =
                (self.study.cfg.blocks[self.block].leader.statement + index, count - 1 - index);
            let operand = |at: usize| {
                self.attached[step].get(at).filter(|_| step < moment.done(&self.phases))
            };
            let cell = |at| {
                operand(at).map(|&(var, status)| {
                    format!(
                        "{}: {}",
                        function.variables[var],
                        match status {
                            Status::Dead => "dead".into(),
                            Status::Live(None) => "live".into(),
                            Status::Live(Some(id)) =>
                                format!("next {}", prose::number(&self.study, id)),
                        }
                    )
                })
            };
            let rest: Vec<_> = (3..MOST_OPERANDS).map_while(cell).collect();
            let rest = rest.join("; ") + operand(MOST_OPERANDS).map_or("", |_| "; …");
            let cells =
                [Some(prose::quoted(&self.study, id)), cell(0), cell(1), cell(2), Some(rest)];
            Row {
                link: Link::Statement(id).to_string(),
                seeks: Some(step as u64 + 1),
                ..Row::named(prose::number(&self.study, id), cells.map(Into::into))
            }
        };
        let columns = ["statement", "afterwards", "", "", ""].map(Column::titled).into();
        Table::new("Next uses", columns, count, window, row)
            .by("Line")
            .at(moment.step().map(|step| count - 1 - step))
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        Some(blocks::card(&self.study, selection.block_in(&self.study.cfg)?))
    }

    fn prompt(&self) -> Option<Prompt> {
        let names = self.study.cfg.blocks.iter().take(500).map(|block| block.name.clone());
        Some(Prompt::Block(names.collect(), self.block.index()))
    }
}
