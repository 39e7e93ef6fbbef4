//! Placing phis by iterated dominance frontiers, and then renaming down the dominator tree.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::Progress;
use crate::cfg::{BlockId, PerBlock};
use crate::ir::{BitSet, VarId};
use crate::lesson::prose::{called, count};
use crate::lesson::{
    Card, Column, Lesson, Line, Link, Moment, Naming, Narration, Noun, Phases, Prose, Room, Row,
    Selection, SetView, Spotlight, Table, Tone, Window, say,
};
use crate::limits::Exceeded;
use crate::renamed::Renamed;
use crate::ssa::{Form, Phi, Site, ValueId};
use crate::study::Study;

const PURPOSE: &str = "In static single assignment form every variable is written once. Where two \
                       versions meet, a phi picks the one from the way that control came. A name \
                       without a number is the value on entry.";

pub struct Construction {
    renamed: Renamed,
    form: Form,
    phases: Phases,
    uses: IndexVec<ValueId, Vec<Site>>,
    /// The step at which each block is renamed.
    renamed_at: PerBlock<usize>,
    /// Each variable's versions.
    versions: IndexVec<VarId, Vec<ValueId>>,
}

impl Construction {
    pub fn of(study: &Rc<Study>, form: Form) -> Result<Self, Exceeded> {
        let renamed = Renamed::of(study, form)?;
        let ssa = &renamed.ssa;
        let mut renamed_at: PerBlock<usize> = index_vec![0; ssa.order.len()];
        for (step, &block) in (ssa.placements.len()..).zip(&ssa.order) {
            renamed_at[block] = step;
        }
        let mut versions: IndexVec<VarId, Vec<ValueId>> =
            index_vec![Vec::new(); study.function.variables.len()];
        ssa.values.iter_enumerated().for_each(|(id, value)| versions[value.var].push(id));
        let phases = Phases::default()
            .then("Place phis", ssa.placements.len())
            .then("Rename", ssa.order.len());
        Ok(Self { uses: ssa.uses(), renamed, form, phases, renamed_at, versions })
    }

    fn phis(&self, block: BlockId) -> Vec<&Phi> {
        self.renamed.ssa.phis[block].iter().collect()
    }

    /// The block being renamed, and how many of its statements are done.
    fn renaming(&self, moment: &Moment) -> Option<(BlockId, usize)> {
        let block = self.renamed.ssa.order
            [moment.step()?.checked_sub(self.renamed.ssa.placements.len())?];
        Some((block, if let Moment::Step(_, Some(part)) = moment { *part } else { usize::MAX }))
    }

    /// The versions on a variable's stack, with so many statements of `block` renamed.
    fn stack(&self, var: VarId, block: BlockId, statements: usize) -> BitSet<ValueId> {
        let (ssa, cfg) = (&self.renamed.ssa, &self.renamed.study.cfg);
        let is_on_stack =
            |&value: &ValueId| match (ssa.values[value].site, ssa.block_of(value, cfg)) {
                (Site::Statement(id), Some(own)) if own == block => {
                    (id - cfg.blocks[block].leader.statement).index() < statements
                }
                (_, own) => {
                    own.is_none_or(|own| own == block || ssa.dominators.dominates(own, block))
                }
            };
        self.versions[var].iter().copied().filter(is_on_stack).collect()
    }

    fn placement(&self, step: usize) -> Narration {
        let (study, ssa) = (&*self.renamed.study, &self.renamed.ssa);
        let (var, block) = ssa.placements[step];
        let (name, frontier) = (&study.function.variables[var], &ssa.frontiers[block]);
        let writes =
            study.cfg.blocks[block].statements().any(|id| study.function.writes(id).contains(var));
        let new_phi = |join: BlockId| {
            ssa.phis[join].iter().find(|phi| phi.var == var && phi.placed_at == step)
        };
        let with = |is_kept: Option<bool>| {
            let has = |&join: &BlockId| new_phi(join).map(|phi| phi.value.is_some()) == is_kept;
            frontier.iter().filter(has).collect::<Vec<_>>()
        };
        let cause = if writes {
            say!(study, "{} writes {}", block, var)
        } else if ssa.phis[block].iter().any(|phi| phi.var == var && phi.value.is_some()) {
            say!(study, "{} has a phi for {}, which counts as a write", block, var)
        } else {
            say!(study, "{} is where versions of {} meet, though its phi is pruned", block, var)
        };
        let text = say!(study, "{}, so on its frontier that version meets another.", cause)
            .and(say!(study, "{} {gets|each get} a phi.", with(Some(true))))
            .and(say!(
                study,
                "{} would get one, but {} is not live there, so it is pruned.",
                with(Some(false)),
                var
            ))
            .and(say!(study, "{} {has|have} been dealt with already.", with(None)));
        Narration::new(format!("Phis for {name}, from {}", called(study, block)), text)
            .with(format!("DF({})", study.name(block)), study.cfg.view(frontier, SetView::BRIEF))
            .lighting(Spotlight::on(block).with_blocks(frontier.iter(), Tone::Source))
    }

    fn rename(&self, block: BlockId, part: Option<usize>) -> Narration {
        let (study, ssa) = (&*self.renamed.study, &self.renamed.ssa);
        let (this, name) = (&study.cfg.blocks[block], called(study, block));
        let list = |values: Vec<ValueId>| Noun::members(&self.renamed, values);
        let made = |id| {
            study
                .function
                .writes(id)
                .minus(study.function.in_memory())
                .iter()
                .map(|var| ssa.writes[&(id, var)])
                .collect::<Vec<_>>()
        };

        let arrival = match ssa.dominators.immediate(block) {
            Some(parent) => say!(
                study,
                "The stacks are as {} left them, its parent in the dominator tree.",
                parent
            ),
            None if this.reachable => {
                say!(study, "Each stack starts with the variable's value on entry.")
            }
            None => say!(
                study,
                "{} is unreachable, so it starts from the values on entry, and gives no new phi an \
         operand.",
                block
            ),
        }
        .and(say!(
            study,
            "Its phis push {}.",
            list(ssa.phis[block].iter().filter_map(|phi| phi.value).collect())
        ));
        let filled: Vec<_> = study
            .cfg
            .successors(block)
            .filter(|&next| this.reachable && ssa.phis[next].iter().any(|phi| phi.value.is_some()))
            .collect();
        let operands = say!(
            study,
            "The tops of the stacks become its operands of the phis in {}.",
            filled.clone()
        );

        let mut spotlight = Spotlight::on(block);
        let text = match part.map(|part| this.statements().nth(part.wrapping_sub(1)).ok_or(part)) {
            None => {
                let pushed = list(this.statements().flat_map(made).collect());
                arrival
                    .and(say!(
                        study,
                        "Reads take the top of their stack, and its writes push {}.",
                        pushed
                    ))
                    .and(operands)
            }
            Some(Err(0)) => arrival,
            Some(Err(_)) => {
                operands.and("The block is done. Its pushes are popped once its children are too.")
            }
            Some(Ok(id)) => {
                spotlight.statements.push(id);
                let reads = list(
                    study
                        .function
                        .named_reads(id)
                        .iter()
                        .map(|var| ssa.reads[&(id, var)])
                        .collect(),
                );
                say!(study, "{} reads the top of each stack: {}.", id, reads)
                    .or(|| say!(study, "{} takes nothing from the stacks.", id))
                    .and(say!(study, "Its write pushes {}.", list(made(id))))
            }
        };
        Narration::new(format!("Renaming {name}"), text)
            .lighting(spotlight.with_blocks(filled, Tone::Source))
    }

    fn answer(&self) -> Narration {
        let (function, phis) =
            (&self.renamed.study.function, self.renamed.ssa.phis.iter().flatten());
        let (kept, pruned): (Vec<_>, Vec<_>) = phis.partition(|phi| phi.value.is_some());
        let (title, form) = match self.form {
            Form::Minimal => (format!("Minimal SSA: {}", count(kept.len(), "phi")), ""),
            Form::Pruned => (
                format!("Pruned SSA: {}, {} removed", count(kept.len(), "phi"), pruned.len()),
                "A phi whose variable is not live is struck out.",
            ),
        };
        let memory = say!(
            self.renamed.study,
            "Since other code or a pointer can reach {0}, {it stays|they stay} in memory.",
            function.in_memory()
        );
        Narration::new(title, Prose::from(PURPOSE).and(form).and(memory))
    }
}

impl Lesson for Construction {
    fn phases(&self) -> &Phases {
        &self.phases
    }

    /// Renaming has a part for the phis, one for each statement, and one for the successors.
    fn parts(&self, step: u64) -> usize {
        self.renaming(&Moment::Step(step, None))
            .map_or(1, |(block, _)| self.renamed.study.cfg.blocks[block].statements().len() + 2)
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        match (moment.step(), self.renaming(moment)) {
            (_, Some((block, part))) => self.rename(block, (part != usize::MAX).then_some(part)),
            (Some(step), None) => self.placement(step),
            _ if *moment == Moment::Start => Narration::new("SSA form", PURPOSE),
            _ => self.answer(),
        }
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let (study, ssa) = (&*self.renamed.study, &self.renamed.ssa);
        let (done, renaming) = (moment.done(&self.phases), self.renaming(moment));
        let row = |index: usize| {
            let var = VarId::new(index);
            let with_phi = self.versions[var].iter().filter_map(|&value| {
                if let Site::Phi(block) = ssa.values[value].site { Some(block) } else { None }
            });
            let placed = with_phi
                .filter(|&block| {
                    ssa.phis[block].iter().any(|phi| phi.var == var && phi.placed_at < done)
                })
                .collect();
            let versions = match renaming {
                Some((block, statements)) => {
                    let earlier =
                        if statements == usize::MAX { 0 } else { statements.saturating_sub(1) };
                    Some(self.renamed.view_since(
                        &self.stack(var, block, earlier),
                        &self.stack(var, block, statements),
                        SetView::BRIEF,
                    ))
                }
                None => (*moment == Moment::Answer).then(|| {
                    self.renamed
                        .view(&self.versions[var].iter().copied().collect(), SetView::BRIEF)
                        .selecting(BlockId::new(0))
                }),
            };
            let name = &study.function.variables[var];
            Row {
                link: Link::Variable(name).to_string(),
                ..Row::named(
                    name,
                    [Some(study.cfg.view(&placed, SetView::BRIEF)).into(), versions.into()],
                )
            }
        };
        let columns =
            ["phis in", if *moment == Moment::Answer { "versions" } else { "stack, top last" }]
                .map(Column::titled)
                .into();
        let lines = self
            .versions
            .iter()
            .map(|versions| versions.len().div_ceil(4))
            .fold(1, usize::max)
            .min(3);
        let current =
            moment.step().and_then(|step| ssa.placements.get(step)).map(|(var, _)| var.index());
        Table::new("Versions", columns, self.versions.len(), window, row)
            .by("Variable")
            .lines_if_long(lines)
            .at(current)
    }

    fn question(&self, step: u64, _part: Option<usize>) -> Narration {
        let Narration { title, spotlight, .. } = self.narrate(&Moment::Step(step, None));
        let question = match self.renaming(&Moment::Step(step, None)) {
            Some(_) => "Which versions are read, and which are made?",
            None => "Which blocks get one?",
        };
        Narration { text: Prose::from(question), ..Narration::asking(title, spotlight.current) }
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        super::card(&self.renamed, &self.uses, selection)
    }

    fn room(&self, block: BlockId) -> Room {
        super::room(&self.renamed, block, &self.phis(block))
    }

    fn line(&self, moment: &Moment, block: BlockId, row: usize) -> Option<Line> {
        let (done, phis) = (moment.done(&self.phases), self.phis(block));
        if phis.get(row).is_some_and(|phi| phi.placed_at >= done) {
            return Some(Line::default());
        }
        let parts_done = |block: BlockId| match self.renaming(moment) {
            Some((current, part)) if current == block => part,
            _ if self.renamed_at[block] < done => usize::MAX,
            _ => 0,
        };
        let has_filled = |from: Option<BlockId>| {
            from.is_none_or(|from| {
                parts_done(from) > self.renamed.study.cfg.blocks[from].statements().len()
            })
        };
        let progress = Progress {
            has_phis: self.renamed_at[block] < done,
            statements: parts_done(block),
            has_filled: &has_filled,
        };
        Some(super::line(&self.renamed, block, &phis, row, progress))
    }
}
