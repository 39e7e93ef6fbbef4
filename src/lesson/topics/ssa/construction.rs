//! Placing phis by iterated dominance frontiers, and then renaming down the dominator tree.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::versions::Versions;
use crate::ir::{BlockId, BlockSet, Edit, Log, PerBlock, StmtId, VarId, VarSet};
use crate::lesson::engine::prose::{called, count};
use crate::lesson::engine::{
    About, Apply, Card, Column, Group, Kind, Link, Moment, Naming, Narration, Needs, Noun, Pass,
    Prose, Rewriting, Row, Selection, SetView, Spotlight, Table, Tone, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::ssa::{Reason, Renamed, SsaForm};

pub const MINIMAL: Topic =
    topic("ssa", "Minimal SSA", "ssa", |study| Construction::of(study, SsaForm::Minimal));
pub const PRUNED: Topic = topic("prunedSsa", "Pruned SSA", "pruned-ssa", |study| {
    Construction::of(study, SsaForm::Pruned)
});

const fn topic(name: &'static str, title: &'static str, pass: &'static str, run: Apply) -> Topic {
    let pass = Pass {
        name: pass,
        run,
        needs: Needs::Nothing,
        subject: |study| Ok(study.with_nothing_ignored()),
    };
    Topic::new(name, title, ABOUT, Kind::Pass(pass)).needing_values("SSA form").on_plain_code()
}

const ABOUT: About = About {
    group: Group::Ssa,
    why: "With one write for each name, every read knows where its value comes from.",
    keywords: "phi functions static single assignment renaming versions Cytron into SSA",
    examples: &["largest.tac", "branch.tac", "nested.tac"],
    terms: &[
        ("phis in", "The blocks that have a phi for the variable."),
        ("stack, top last", "The versions whose writes dominate where the walk is."),
    ],
};

const PURPOSE: &str = "In static single assignment form every variable is written once. Where two \
                       versions meet, a phi picks the one from the way that control came. A name \
                       without a number is the value on entry.";

struct Construction {
    study: Rc<Study>,
    form: SsaForm,
    frontiers: Rc<PerBlock<BlockSet>>,
    renamed: Renamed,
    versions: OnceCell<Versions>,
}

impl Construction {
    fn of(study: &Rc<Study>, form: SsaForm) -> Result<Box<dyn Rewriting>, Exceeded> {
        let (renamed, frontiers) = (study.in_ssa(form, &study.at_exit)?, study.frontiers()?);
        Ok(Box::new(Self {
            study: Rc::clone(study),
            form,
            frontiers,
            renamed,
            versions: OnceCell::new(),
        }))
    }

    fn versions(&self) -> &Versions {
        self.versions.get_or_init(|| Versions::of(&self.study, self.log()))
    }

    /// The phis that some entries add: each one's block, and whether it is kept.
    fn added(&self, entries: &Range<usize>) -> impl Iterator<Item = (BlockId, bool)> {
        let log = self.log();
        log.edits[log.edits_in(entries)].iter().filter_map(|edit| match edit {
            Edit::Insert(id, at, phi) if phi.is_phi() => {
                Some((at.block, log.after.statements[*id].is_phi()))
            }
            _ => None,
        })
    }

    /// The versions that some entries make.
    fn made(&self, entries: Range<usize>) -> Noun {
        let (log, edits) = (self.log(), self.log().edits_in(&entries));
        let assigned = log.edits[edits].iter().filter(|edit| matches!(edit, Edit::Replace(..)));
        let assigned =
            assigned.filter_map(Edit::statement).flat_map(|id| log.after.statements[id].assigned());
        self.named(&assigned.filter(|&var| var >= log.before.variables.count()).collect())
    }

    fn named(&self, versions: &VarSet) -> Noun {
        Noun::members(&*self.log().after.variables, versions)
    }

    /// The added phi that makes `version`, if one does.
    fn added_phi(&self, version: VarId) -> Option<StmtId> {
        self.versions().makers[version].filter(|&id| id >= self.study.body.statements.len())
    }

    fn placement(&self, entry: usize, var: VarId, block: BlockId) -> Narration {
        let (study @ Study { body, .. }, frontier) = (&*self.study, &self.frontiers[block]);
        let added: Vec<_> = self.added(&(entry..entry + 1)).collect();
        let with = |is_kept| {
            added.iter().filter(|phi| phi.1 == is_kept).map(|phi| phi.0).collect::<BlockSet>()
        };
        let mut phis =
            self.renamed.versions[var].iter().filter_map(|&version| self.added_phi(version));
        let cause = if body.each(block).any(|id| body.effects(id).writes.contains(var)) {
            say!(study, "{} writes {}", block, var)
        } else if phis.any(|phi| self.log().after.homes[phi] == block) {
            say!(study, "{} has a phi for {}, which counts as a write", block, var)
        } else {
            say!(study, "{} is where versions of {} meet, though its phi is pruned", block, var)
        };
        let text = say!(study, "{}, so on its frontier that version meets another.", cause)
            .and(say!(study, "{} {gets|each get} a phi.", &with(true)))
            .and(say!(
                study,
                "{} would get one, but {} is not live there, so it is pruned.",
                &with(false),
                var
            ))
            .and(say!(
                study,
                "{} {has|have} been dealt with already.",
                &frontier.minus(&with(true)).minus(&with(false))
            ));
        Narration::new(
            format!("Phis for {}, from {}", &body.variables[var], called(study, block)),
            text,
        )
        .with(format!("DF({})", study.name(block)), body.view(frontier, SetView::BRIEF))
        .lighting(Spotlight::on(block).with_blocks(frontier.iter(), Tone::Source))
    }

    fn arrival(&self, entry: usize, block: BlockId) -> Prose {
        let study = &*self.study;
        match study.dominators().immediate(block) {
            Some(parent) => say!(
                study,
                "The stacks are as {} left them, its parent in the dominator tree.",
                parent
            ),
            None if study.cfg.blocks[block].reachable => {
                say!(study, "Each stack starts with the variable's value on entry.")
            }
            None => say!(
                study,
                "{} is unreachable, so it starts from the values on entry, and gives no new phi an \
                 operand.",
                block
            ),
        }
        .and(say!(study, "Its phis push {}.", self.made(entry..entry + 1)))
    }

    /// The blocks whose phis get their operands in an entry.
    fn filled(&self, entry: usize) -> BlockSet {
        let log = self.log();
        let edits = &log.edits[log.entries[entry].edits.clone()];
        edits
            .iter()
            .filter(|edit| matches!(edit, Edit::SetOperand(..)))
            .filter_map(Edit::statement)
            .map(|id| log.after.homes[id])
            .collect()
    }

    /// The block that an entry renames, if it is such an entry.
    fn renaming(&self, entry: usize) -> Option<BlockId> {
        match *self.renamed.rewrite.reasons.get(entry)? {
            Reason::Arrive(block) | Reason::Leave(block) => Some(block),
            Reason::Rename(id) => Some(self.study.body.homes[id]),
            Reason::Frontier(..) | Reason::Results(_) => None,
        }
    }

    fn results(&self, entry: usize, block: BlockId) -> Narration {
        let (study, log) = (&*self.study, self.log());
        let copies = log.edits[log.entries[entry].edits.clone()].iter().filter_map(Edit::statement);
        let results: VarSet = copies.flat_map(|id| log.after.statements[id].assigned()).collect();
        let text = say!(
            study,
            "{} can leave the function, where {} {is|are} live. So on the way out, {its last \
             version is|their last versions are} copied back to {that name|those names}.",
            block,
            &results
        );
        Narration::new(format!("Results from {}", called(study, block)), text)
            .lighting(Spotlight::on(block))
    }

    /// The versions on a variable's stack while `block` is renamed, once so many variables exist.
    fn stack(&self, var: VarId, block: BlockId, variables: usize) -> VarSet {
        let dominators = self.study.dominators();
        let is_above = |&version: &VarId| {
            self.versions()
                .home(version)
                .is_some_and(|home| home == block || dominators.dominates(home, block))
        };
        let made =
            self.renamed.versions[var].iter().copied().take_while(|&version| version < variables);
        made.filter(is_above).chain([var]).collect()
    }
}

impl Rewriting for Construction {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn log(&self) -> &Log {
        &self.renamed.rewrite.log
    }

    fn phase(&self, entry: usize) -> String {
        match self.renamed.rewrite.reasons[entry] {
            Reason::Frontier(..) => "Place phis",
            Reason::Results(_) => "Results",
            _ => "Rename",
        }
        .into()
    }

    fn start(&self) -> Narration {
        Narration::new("SSA form", PURPOSE)
    }

    fn step(&self, entries: Range<usize>) -> Narration {
        let (study, entry, last) = (&*self.study, entries.start, entries.end - 1);
        let filled = self.filled(last);
        let operands = || {
            say!(study, "The tops of the stacks become its operands of the phis in {}.", &filled)
        };
        let mut statements = Vec::new();
        let (block, text) = match self.renamed.rewrite.reasons[entry] {
            Reason::Frontier(var, block) => return self.placement(entry, var, block),
            Reason::Results(block) => return self.results(entry, block),
            Reason::Arrive(block) => {
                let pushed = self.made(entry + 1..entries.end);
                let writes = say!(
                    study,
                    "Reads take the top of their stack, and its writes push {}.",
                    pushed
                );
                (block, self.arrival(entry, block).and(writes).and(operands()))
            }
            Reason::Rename(id) => {
                statements.push(id);
                let read =
                    self.log().after.effects(id).named.minus(&study.body.variables.in_memory());
                let reads =
                    say!(study, "{} reads the top of each stack: {}.", id, self.named(&read))
                        .or(|| say!(study, "{} takes nothing from the stacks.", id));
                (
                    study.body.homes[id],
                    reads.and(say!(study, "Its write pushes {}.", self.made(entries))),
                )
            }
            Reason::Leave(block) => (
                block,
                operands()
                    .and("The block is done. Its pushes are popped once its children are too."),
            ),
        };
        let spotlight = Spotlight { statements, ..Spotlight::on(block) }
            .with_blocks(filled.iter(), Tone::Source);
        Narration::new(format!("Renaming {}", called(study, block)), text).lighting(spotlight)
    }

    fn question(&self, entry: usize) -> Narration {
        let Narration { title, spotlight, .. } = self.step(entry..entry + 1);
        let question = match self.renamed.rewrite.reasons[entry] {
            Reason::Frontier(..) => "Which blocks get one?",
            Reason::Results(_) => "Which versions does the code after the function need?",
            _ => "Which versions are read, and which are made?",
        };
        Narration { text: question.into(), ..Narration::asking(title, spotlight.current) }
    }

    fn answer(&self) -> Narration {
        let study = &*self.study;
        let (kept, pruned): (Vec<_>, Vec<_>) =
            self.added(&(0..self.log().entries.len())).partition(|phi| phi.1);
        let (title, form) = match self.form {
            SsaForm::Minimal => (format!("Minimal SSA: {}", count(kept.len(), "phi")), ""),
            SsaForm::Pruned => (
                format!("Pruned SSA: {}, {} removed", count(kept.len(), "phi"), pruned.len()),
                "A phi whose variable is not live is struck out.",
            ),
        };
        let in_memory = study.body.variables.in_memory();
        let memory = say!(
            study,
            "Since other code or a pointer can reach {0}, {it stays|they stay} in memory.",
            &in_memory
        );
        let fragment = study.is_fragment().then(|| {
            say!(
                study,
                "This program has no output and nothing is set to be live at exit, so no version is \
                 copied back to its variable's own name."
            )
        });
        Narration::new(title, Prose::from(PURPOSE).and(form).and(memory).and(fragment))
    }

    fn table(&self, moment: &Moment, news: Range<usize>, window: &Window) -> Option<Table> {
        let (body, log, all) = (&self.study.body, self.log(), &self.renamed.versions);
        let edits = log.edits_in(&news);
        let count = |done: usize, is_counted: fn(&Edit) -> bool| {
            log.edits[..done].iter().filter(|edit| is_counted(edit)).count()
        };
        let statements =
            body.statements.len() + count(edits.end, |edit| matches!(edit, Edit::Insert(..)));
        let [earlier, now] = [edits.start, edits.end].map(|done| {
            body.variables.count() + count(done, |edit| matches!(edit, Edit::AddVariable(_)))
        });
        let is_done = *moment == Moment::Answer;
        let row = |index: usize| {
            let (var, names) = (VarId::new(index), &*log.after.variables);
            let phis = all[var].iter().filter_map(|&version| self.added_phi(version));
            let placed =
                phis.filter(|&phi| phi < statements).map(|phi| log.after.homes[phi]).collect();
            let versions = match self.renaming(news.start).filter(|_| !news.is_empty()) {
                Some(block) => Some(names.view_since(
                    &self.stack(var, block, earlier),
                    &self.stack(var, block, now),
                    SetView::BRIEF,
                )),
                None => is_done.then(|| {
                    let versions: VarSet = all[var].iter().copied().chain([var]).collect();
                    names.view(&versions, SetView::BRIEF).selecting(self.study.cfg.entry())
                }),
            };
            let cells = [Some(body.view(&placed, SetView::BRIEF)).into(), versions.into()];
            Row { link: Link::Variable(&names[var]).to_string(), ..Row::named(&names[var], cells) }
        };
        let columns = ["phis in", if is_done { "versions" } else { "stack, top last" }]
            .map(Column::titled)
            .into();
        let lines =
            all.iter().map(|versions| (versions.len() + 1).div_ceil(4)).fold(1, usize::max).min(3);
        let current = match self.renamed.rewrite.reasons[news.clone()].first() {
            Some(Reason::Frontier(var, _)) => Some(var.index()),
            _ => None,
        };
        Some(
            Table::new("Versions", columns, all.len(), window, row)
                .by("Variable")
                .lines_if_long(lines)
                .at(current),
        )
    }

    fn lacks(&self) -> Option<&'static str> {
        let has_join = self.frontiers.iter().any(|frontier| !frontier.is_empty());
        (!has_join).then_some("no block where paths from the entry join")
    }

    fn inspect(&self, _news: Range<usize>, selection: Selection) -> Option<Card> {
        self.versions().card(selection)
    }
}
