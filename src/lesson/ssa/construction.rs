//! Placing phis by iterated dominance frontiers, and then renaming down the dominator tree.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::Progress;
use crate::cfg::{BlockId, PerBlock};
use crate::ir::{BitSet, VarId};
use crate::lesson::prose::{self, agree, called, count, opening, place, sentences};
use crate::lesson::{
    Card, Column, Lesson, Line, Link, Moment, Naming, Narration, Phases, Room, Row, Selection,
    SetView, Spotlight, Table, Tone, Window,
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
        let with = |has: &dyn Fn(Option<&Phi>) -> bool, one: &str, many: &str| {
            let joins: Vec<_> = frontier.iter().filter(|&join| has(new_phi(join))).collect();
            if joins.is_empty() {
                String::new()
            } else {
                format!(
                    "{} {}.",
                    opening(&prose::blocks(study, joins.iter().copied())),
                    agree(joins.len(), one, many)
                )
            }
        };
        let pruned = format!("would get one, but {name} is not live there, so it is pruned");
        let text = sentences([
            format!(
                "{} {}, so on its frontier that version meets another.",
                opening(&called(study, block)),
                if writes {
                    format!("writes {name}")
                } else {
                    match ssa.phis[block].iter().any(|phi| phi.var == var && phi.value.is_some()) {
                        true => format!("has a phi for {name}, which counts as a write"),
                        false => {
                            format!("is where versions of {name} meet, though its phi is pruned")
                        }
                    }
                }
            ),
            with(&|phi| phi.is_some_and(|phi| phi.value.is_some()), "gets a phi", "each get a phi"),
            with(&|phi| phi.is_some_and(|phi| phi.value.is_none()), &pruned, &pruned),
            with(
                &|phi| phi.is_none(),
                "has been dealt with already",
                "have been dealt with already",
            ),
        ]);
        Narration::new(format!("Phis for {name}, from {}", called(study, block)), text)
            .with(format!("DF({})", study.name(block)), study.cfg.view(frontier, SetView::BRIEF))
            .lighting(Spotlight::on(block).with_blocks(frontier.iter(), Tone::Source))
    }

    fn rename(&self, block: BlockId, part: Option<usize>) -> Narration {
        let (study, ssa, names) = (&*self.renamed.study, &self.renamed.ssa, &self.renamed.names);
        let (this, name) = (&study.cfg.blocks[block], called(study, block));
        let list = |values: &mut dyn Iterator<Item = ValueId>| {
            prose::list(values.map(|value| names[value].as_str()))
        };
        let unless_empty = |list: String, sentence: &str| {
            if list.is_empty() { list } else { sentence.replace("{}", &list) }
        };
        let made = |id| {
            study
                .function
                .writes(id)
                .minus(study.function.address_taken())
                .iter()
                .map(|var| ssa.writes[&(id, var)])
                .collect::<Vec<_>>()
        };

        let arrival = match ssa.dominators.immediate(block) {
            Some(parent) => format!(
                "The stacks are as {} left them, its parent in the dominator tree.",
                called(study, parent)
            ),
            None if this.reachable => {
                "Each stack starts with the variable's value on entry.".into()
            }
            None => format!(
                "{} is unreachable, so it starts from the values on entry, and gives no phi an \
                 operand.",
                opening(&name)
            ),
        };
        let arrival = sentences([
            arrival,
            unless_empty(
                list(&mut ssa.phis[block].iter().filter_map(|phi| phi.value)),
                "Its phis push {}.",
            ),
        ]);
        let filled: Vec<_> = study
            .cfg
            .successors(block)
            .filter(|&next| this.reachable && ssa.phis[next].iter().any(|phi| phi.value.is_some()))
            .collect();
        let operands = unless_empty(
            prose::blocks(study, filled.iter().copied()),
            "The tops of the stacks become its operands of the phis in {}.",
        );

        let mut spotlight = Spotlight::on(block);
        let text = match part.map(|part| this.statements().nth(part.wrapping_sub(1)).ok_or(part)) {
            None => sentences([
                arrival,
                unless_empty(
                    list(&mut this.statements().flat_map(made)),
                    "Reads take the top of their stack, and its writes push {}.",
                ),
                operands,
            ]),
            Some(Err(0)) => arrival,
            Some(Err(_)) => sentences([
                operands,
                "The block is done. Its pushes are popped once its children are too.".into(),
            ]),
            Some(Ok(id)) => {
                spotlight.statements.push(id);
                let reads = list(
                    &mut study.function.named_reads(id).iter().map(|var| ssa.reads[&(id, var)]),
                );
                let reads = if reads.is_empty() {
                    "no variable".into()
                } else {
                    format!("the top of each stack: {reads}")
                };
                sentences([
                    format!("{} reads {reads}.", opening(&place(study, id))),
                    unless_empty(list(&mut made(id).into_iter()), "Its write pushes {}."),
                ])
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
        let in_memory = function.address_taken();
        let memory = (!in_memory.is_empty()).then(|| {
            format!(
                "Since a pointer can reach them, these stay in memory: {}.",
                prose::members(&**function, in_memory)
            )
        });
        Narration::new(title, sentences([PURPOSE.into(), form.into(), memory.unwrap_or_default()]))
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
        Narration { text: question.into(), ..Narration::asking(title, spotlight.current) }
    }

    fn inspect(&self, selection: Selection) -> Option<Card> {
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
