//! Next-use information: a walk backward through one block, with a table of what each name needs.

use std::collections::HashMap;
use std::rc::Rc;

use crate::dataflow::{Liveness, Side};
use crate::ir::{BlockId, StmtId, VarId, is_temporary};
use crate::lesson::engine::prose::{self, called, opening, place};
use crate::lesson::engine::{
    About, Column, Group, Kind, Lesson, Link, Moment, Narration, Noun, Phases, Prompt, Prose, Row,
    Spotlight, Syllabus, Table, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;

pub const TOPIC: Topic = Topic::new("nextUse", "Next use", ABOUT, Kind::Lesson(NextUse::open));

const ABOUT: About = About {
    group: Group::Translate,
    why: "A code generator frees the register whose value is needed last, or never.",
    keywords: "code generation symbol table backward scan local liveness getreg",
    examples: &["straight.tac"],
    terms: &[(
        "afterwards",
        "Whether each name is live after the statement, and where it is next read.",
    )],
};

/// So many of a statement's operands are shown.
const MOST_OPERANDS: usize = 8;

/// What is known of a name at a point.
#[derive(Clone, Copy)]
enum Status {
    Dead,
    /// With its next use in the block, if it has one.
    Live(Option<StmtId>),
}

struct NextUse {
    live: Rc<Liveness>,
    study: Rc<Study>,
    block: BlockId,
    phases: Phases,
    assumes_temporaries_dead: bool,
    /// For each statement, last first, the status of its operands just after it.
    attached: Vec<Vec<(VarId, Status)>>,
}

impl NextUse {
    fn open(study: &Rc<Study>, syllabus: &Syllabus) -> Result<Box<dyn Lesson>, Exceeded> {
        let (body, live, assumes_temporaries_dead) =
            (&study.body, study.liveness()?, syllabus.temporaries_dead);
        let picked = syllabus.block.and_then(|block| body.blocks.indices().nth(block));
        let block = picked.or(body.longest_block()).unwrap_or(study.cfg.entry());
        let at_end = |var: VarId| {
            let is_live = if assumes_temporaries_dead {
                !is_temporary(&body.variables[var])
            } else {
                live.result(block, Side::Out).contains(var)
            };
            if is_live { Status::Live(None) } else { Status::Dead }
        };
        let protected = live.protected(block);

        let mut table: HashMap<VarId, Status> = HashMap::new();
        let attach = |id: StmtId| {
            let local = live.analysis.of_statement(id);
            let named = body.effects(id).named.minus(&local.killed).minus(&study.ignored);
            let attached = local
                .killed
                .iter()
                .chain(named.iter())
                .map(|var| (var, table.get(&var).copied().unwrap_or(at_end(var))))
                .collect();
            table.extend(local.killed.iter().map(|var| {
                (var, if protected.contains(var) { Status::Live(None) } else { Status::Dead })
            }));
            table.extend(local.generated.iter().map(|var| (var, Status::Live(Some(id)))));
            attached
        };
        let attached: Vec<_> = body.each(block).rev().map(attach).collect();
        let phases = Phases::default().then("Backward", attached.len());
        Ok(Box::new(Self {
            study: Rc::clone(study),
            live,
            block,
            phases,
            assumes_temporaries_dead,
            attached,
        }))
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
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let study @ Study { body, .. } = &*self.study;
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
        let id = body.code(self.block)[self.attached.len() - 1 - step];
        let local = self.live.analysis.of_statement(id);
        let dead = local.killed.minus(&self.live.protected(self.block));
        let ended = say!(study, "{} dead", &dead);
        let next_use = Noun::listing([id], |id| prose::number(study, id));
        let begun = say!(study, "{} live, with next use {}", &local.generated, next_use);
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
                narration.with(format!("{} after", &body.variables[var]), self.status(status))
            },
        )
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let (body, count) = (&self.study.body, self.attached.len());
        let row = |index: usize| {
            let (id, step) = (body.code(self.block)[index], count - 1 - index);
            let operand = |at: usize| {
                self.attached[step].get(at).filter(|_| step < moment.done(&self.phases))
            };
            let cell = |at| {
                operand(at).map(|&(var, status)| {
                    format!(
                        "{}: {}",
                        &body.variables[var],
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

    fn prompt(&self) -> Option<Prompt> {
        let names = self.study.body.blocks.iter().take(500).map(|block| block.name.to_string());
        Some(Prompt::Block(names.collect(), self.block.index()))
    }
}
