//! Def-use and use-def chains, and the webs that they form.

use std::rc::Rc;

use super::ranges::bars;
use crate::cfg::Cfg;
use crate::dataflow::{self, Def, Liveness, Strategy};
use crate::ir::{Effects, Rewriter, StmtId, VarId, VarSet};
use crate::lesson::engine::prose::{self, count, opening, or_none, place};
use crate::lesson::engine::{
    About, Absent, Card, Group, Kind, Lesson, Moment, Narration, Noun, Phases, Prose, Selection,
    Spotlight, Syllabus, Table, Tone, Topic, Window, block_card, say,
};
use crate::limits::{Budget, Exceeded};
use crate::registers::chains::{self, Chain};
use crate::registers::{Versions, Web, Webs};
use crate::study::Study;

pub const TOPIC: Topic = Topic::new("webs", "Chains and webs", ABOUT, Kind::Lesson(open))
    .needing_values("Finding webs")
    .on_three_address_code();

const ABOUT: About = About {
    group: Group::Registers,
    why: "A name that is used for two unrelated values need not keep one register for both.",
    keywords: "def-use use-def du ud chains live range splitting renaming renumber",
    examples: &["reused.tac"],
    terms: &[],
};

const PURPOSE: &str = "A def-use chain leads from a write to each line that can read that value, and a use-def chain \
                       back again. Chains that share a write or a read form a web. In a bar, ● is a write and ○ a read.";

/// A step tells of so many definitions, and a card of so many variables.
const MOST_TOLD: usize = 3;
/// A block's card offers so many of its lines.
const MOST_OFFERED: usize = 16;

struct Weaving {
    study: Rc<Study>,
    /// Each web, with the variable that stands for it in [`Self::split`].
    webs: Vec<(Web, VarId)>,
    /// The liveness of the function in which each web has a name, unless its variable is in memory.
    split: Liveness,
    phases: Phases,
}

fn open(study: &Rc<Study>, _: &Syllabus) -> Result<Box<dyn Lesson>, Exceeded> {
    let (study, budget) = (study.with_nothing_ignored(), &mut Budget::default());
    let (mut rewriter, mut versions, mut webs) =
        (Rewriter::new(&study.body), Versions::default(), Vec::new());
    for own in Webs::of(&*study.liveness()?, budget)?.by_variable() {
        let names = match own.len() > 1 && !study.body.variables.is_in_memory(own[0].var) {
            true => versions.split(rewriter.step(())?, own),
            false => vec![own[0].var; own.len()],
        };
        webs.extend(own.iter().cloned().zip(names));
    }
    let at_exit = webs.iter().filter(|(web, _)| web.has_exit).map(|&(_, name)| name).collect();
    let cfg = Rc::new(Cfg::of(&rewriter.finish()?.log.after));
    let split = dataflow::liveness(&cfg, Def::Anywhere, &at_exit, &VarSet::new()).solve(
        &cfg,
        Strategy::default(),
        budget,
    )?;
    let phases = Phases::default().then("Webs", webs.len());
    Ok(Box::new(Weaving { study, webs, split, phases }))
}

impl Weaving {
    fn step(&self, web: &Web, name: VarId) -> Narration {
        let study = &*self.study;
        let definitions = web
            .has_entry
            .then_some(None)
            .into_iter()
            .chain(web.definitions.iter().copied().map(Some));
        let chains: Prose =
            definitions.clone().take(MOST_TOLD).map(|id| self.def_use(id, web.var).0).collect();
        let shared = definitions.count() > 1;
        let text = chains
            .and(shared.then(|| {
                say!(
                    study,
                    "Shared reads tie these values of {} together, so they are one web.",
                    web.var
                )
            }))
            .or(|| say!(study, "No write of {} reaches these reads.", web.var));
        let lines = |ids: &[StmtId], end: Option<&str>| {
            or_none(prose::list(
                end.map(String::from)
                    .into_iter()
                    .chain(ids.iter().map(|&id| prose::number(study, id))),
            ))
        };
        let spotlight = Spotlight {
            statements: web.definitions.clone(),
            evidence: web.uses.clone(),
            ..Spotlight::default()
        };
        Narration::new(format!("The web {}", &self.split.cfg.body.variables[name]), text)
            .with("written at", lines(&web.definitions, web.has_entry.then_some("entry")))
            .with("read at", lines(&web.uses, web.has_exit.then_some("exit")))
            .lighting(spotlight.meaning(Tone::Evidence, "its reads"))
    }

    /// Where the value that a `definition` or the entry gives `var` can be read.
    fn def_use(&self, definition: Option<StmtId>, var: VarId) -> (Prose, Chain) {
        let (study, mut chain) = (&*self.study, chains::uses(&self.study.cfg, definition, var));
        chain.leaves &= study.at_exit.contains(var);
        let source = self.ends(
            &Chain { statements: definition.into_iter().collect(), leaves: definition.is_none() },
            "the entry",
        );
        let text = say!(
            study,
            "The value of {} from {} can be read at {}.",
            var,
            source.clone(),
            self.ends(&chain, "the exit")
        )
        .or(|| say!(study, "The value of {} from {} is never read.", var, source));
        (text, chain)
    }

    /// The ends of a chain. The entry or the exit, which is called `outside`, comes after every statement.
    fn ends(&self, chain: &Chain, outside: &str) -> Noun {
        let count = self.study.body.statements.len();
        let ends = chain.statements.iter().map(StmtId::index).chain(chain.leaves.then_some(count));
        Noun::of_indices(ends.collect(), &|end| {
            if end == count { outside.into() } else { place(&self.study, end.into()) }
        })
    }

    fn line_card(&self, id: StmtId) -> Card {
        let (study, Effects { named, writes, .. }) = (&*self.study, self.study.body.effects(id));
        let use_def = |var| {
            let chain = chains::definitions(&study.cfg, id, var);
            (
                say!(
                    study,
                    "{} can read the value of {} from {}.",
                    id,
                    var,
                    self.ends(&chain, "the entry")
                ),
                chain,
            )
        };
        let reads = named.plus(&study.body.statements[id].operands());
        let (sentences, found): (Vec<_>, Vec<_>) = reads
            .iter()
            .take(2 * MOST_TOLD)
            .map(use_def)
            .chain(writes.iter().take(MOST_TOLD).map(|var| self.def_use(Some(id), var)))
            .unzip();
        let evidence = found.iter().flat_map(|chain| chain.statements.iter()).collect();
        Card {
            title: format!("The chains of {}", place(study, id)),
            spotlight: Spotlight { statements: vec![id], evidence, ..Spotlight::default() },
            ..sentences
                .into_iter()
                .collect::<Prose>()
                .or(|| {
                    say!(study, "No chain of a variable that it names starts or ends at {}.", id)
                })
                .into()
        }
    }
}

impl Lesson for Weaving {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        if let Some((web, name)) = moment.step().map(|step| &self.webs[step]) {
            return self.step(web, *name);
        } else if *moment == Moment::Start {
            return Narration::new(TOPIC.title, PURPOSE);
        }
        let groups = self.webs.chunk_by(|a, b| a.0.var == b.0.var);
        let several: Vec<_> =
            groups.clone().filter(|own| own.len() > 1).map(|own| own[0].0.var).collect();
        let text = Prose::from(PURPOSE)
            .and(say!(self.study, "{} {has|have} more than one web.", several))
            .and("Pick any line in the graph for its chains.");
        Narration::new(
            format!("{} of {}", count(self.webs.len(), "web"), count(groups.count(), "variable")),
            text,
        )
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let shown: VarSet =
            self.webs[..moment.done(&self.phases)].iter().map(|&(_, name)| name).collect();
        bars("Webs", &self.study, &self.split, |var| shown.contains(var), None, window)
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        let (study, block) = (&*self.study, selection.block_in(&self.study.cfg)?);
        if let Some(&id) = selection.offset.and_then(|offset| study.body.code(block).get(offset)) {
            return Some(self.line_card(id));
        }
        let lines = study
            .body
            .walk(block)
            .filter(|&(_, id)| !study.body.statements[id].is_blank())
            .take(MOST_OFFERED);
        let offers = lines.map(|(at, id)| (opening(&place(study, id)), at.into())).collect();
        Some(Card { offers, ..block_card(study, block, &Absent::default()) })
    }

    fn picks_lines(&self) -> bool {
        true
    }

    fn lacks(&self) -> Option<&'static str> {
        self.webs.is_empty().then_some("no variable")
    }
}
