//! Every set of an analysis after every pass, whichever analysis it is.

use std::io::{self, Write};

use index_vec::Idx;
use serde::Serialize;
use tsify::Tsify;

use crate::cfg::BlockId;
use crate::dataflow::{FactId, Side, Trace};
use crate::ir::{BitSet, VarId};
use crate::limits::{self, Exceeded};
use crate::solved::Solved;
use crate::study::Study;

/// Turns a set into the names of its members.
type Namer<'a, I> = Box<dyn Fn(&BitSet<I>) -> Vec<&'a str> + 'a>;

/// A solved analysis, ready to be written out.
pub struct Sets<'a, I> {
    /// The function.
    pub study: &'a Study,
    /// What gen and kill are called.
    pub words: [&'static str; 2],
    locals: Box<dyn Fn(BlockId) -> [&'a BitSet<I>; 2] + 'a>,
    trace: &'a Trace<BitSet<I>>,
    names: Namer<'a, I>,
}

/// The solver's progress.
#[derive(Debug, Serialize, Tsify)]
pub struct PassesReport<'a> {
    /// The sets after each pass. The worklist has no passes, and gives the final sets alone.
    pub passes: Vec<PassReport<'a>>,
    /// How many times a block was visited.
    pub visits: u64,
}

/// Every block's sets after one pass.
#[derive(Debug, Serialize, Tsify)]
pub struct PassReport<'a> {
    /// The set at the top of each block.
    pub r#in: Vec<Vec<&'a str>>,
    /// The set at the bottom of each block.
    pub out: Vec<Vec<&'a str>>,
    /// The blocks whose in or out this pass changed.
    pub changed: Vec<usize>,
}

/// One analysis in full.
#[derive(Debug, Serialize, Tsify)]
pub struct DataflowReport<'a> {
    /// Each block's name.
    pub names: Vec<&'a str>,
    /// Each block's gen.
    pub r#gen: Vec<Vec<&'a str>>,
    /// Each block's kill.
    pub kill: Vec<Vec<&'a str>>,
    /// The sets after each pass.
    pub passes: Vec<PassReport<'a>>,
    /// How many times a block was visited.
    pub visits: u64,
}

impl<'a> Sets<'a, VarId> {
    /// Live variables.
    pub fn live(study: &'a Study) -> Self {
        let locals = Box::new(|block: BlockId| {
            [&study.liveness.locals[block].uses, &study.liveness.locals[block].defs]
        });
        Self {
            study,
            words: ["use", "def"],
            locals,
            trace: &study.live,
            names: Box::new(|set| study.function.names(set)),
        }
    }
}

impl<'a> Sets<'a, FactId> {
    /// Another analysis.
    pub fn of(Solved { study, facts, locals, trace, .. }: &'a Solved) -> Self {
        let locals = Box::new(|block: BlockId| [&locals[block].generated, &locals[block].killed]);
        Self {
            study,
            words: ["gen", "kill"],
            locals,
            trace,
            names: Box::new(|set| set.iter().map(|fact| facts[fact].name.as_str()).collect()),
        }
    }
}

impl<'a, I: Idx> Sets<'a, I> {
    /// Counts the members of the local sets and of each pass from `first` on, and gives up as soon
    /// as there are too many.
    fn check_size(&self, first: usize) -> Result<(), Exceeded> {
        let (rounds, blocks) = (first..self.trace.schedule.rounds(), &self.study.cfg.blocks);
        // Even an empty set takes room.
        let mut members = 2 * rounds.len() as u64 * blocks.len() as u64;
        members += blocks.indices().flat_map(&self.locals).map(|set| set.len() as u64).sum::<u64>();
        for (round, block) in
            rounds.rev().flat_map(|round| blocks.indices().map(move |block| (round, block)))
        {
            members += [Side::In, Side::Out]
                .map(|side| self.after(round, block, side).len().saturating_sub(1) as u64)
                .iter()
                .sum::<u64>();
            if members > limits::SNAPSHOT_MEMBERS {
                return Err(Exceeded::Snapshots);
            }
        }
        Ok(())
    }

    fn after(&self, round: usize, block: BlockId, side: Side) -> BitSet<I> {
        self.trace.after(self.trace.schedule.round(round).end, block, side)
    }

    fn braces(&self, set: &BitSet<I>) -> String {
        format!("{{{}}}", (self.names)(set).join(" "))
    }

    /// The sets after each pass.
    pub fn passes(&self) -> Result<PassesReport<'a>, Exceeded> {
        self.check_size(0)?;
        let pass = |round| {
            let sets = |side| {
                self.study
                    .cfg
                    .blocks
                    .indices()
                    .map(|block| (self.names)(&self.after(round, block, side)))
                    .collect()
            };
            PassReport {
                r#in: sets(Side::In),
                out: sets(Side::Out),
                changed: self.trace.changed_in(round).into_iter().map(BlockId::index).collect(),
            }
        };
        Ok(PassesReport {
            passes: (0..self.trace.schedule.rounds()).map(pass).collect(),
            visits: self.trace.schedule.visits(),
        })
    }

    /// Everything, as data.
    pub fn report(&self) -> Result<DataflowReport<'a>, Exceeded> {
        let (PassesReport { passes, visits }, blocks) = (self.passes()?, &self.study.cfg.blocks);
        let local = |which: usize| {
            blocks.indices().map(|block| (self.names)((self.locals)(block)[which])).collect()
        };
        Ok(DataflowReport {
            names: blocks.iter().map(|block| block.name.as_str()).collect(),
            r#gen: local(0),
            kill: local(1),
            passes,
            visits,
        })
    }

    /// The pass table: a row of headings, and then a row for each block. Without `every_pass` it
    /// has the final sets alone.
    pub fn table(&self, every_pass: bool) -> Result<Vec<Vec<String>>, Exceeded> {
        let schedule = &self.trace.schedule;
        let rounds =
            if every_pass { 0 } else { schedule.rounds().saturating_sub(1) }..schedule.rounds();
        self.check_size(rounds.start)?;
        let columns: Vec<_> =
            rounds.flat_map(|round| [(round, Side::In), (round, Side::Out)]).collect();
        let heading =
            |&(round, side): &(usize, Side)| match schedule.passes().filter(|_| every_pass) {
                Some(_) => format!("pass {} {}", round + 1, side.name()),
                None => side.name().into(),
            };
        let headings = ["block", self.words[0], self.words[1]]
            .map(String::from)
            .into_iter()
            .chain(columns.iter().map(heading));
        let row = |block: BlockId| {
            let solved =
                columns.iter().map(|&(round, side)| self.braces(&self.after(round, block, side)));
            [self.study.name(block).into()]
                .into_iter()
                .chain((self.locals)(block).map(|set| self.braces(set)))
                .chain(solved)
                .collect()
        };
        Ok([headings.collect()]
            .into_iter()
            .chain(self.study.cfg.blocks.indices().map(row))
            .collect())
    }

    /// Whether [`Self::write_trace`] is within the limit.
    pub fn check_trace(&self) -> Result<(), Exceeded> {
        self.check_size(0)
    }

    /// Every visit in order, with the sets that it left. A star marks a visit that changed one.
    pub fn write_trace(&self, out: &mut dyn Write) -> io::Result<()> {
        let schedule = &self.trace.schedule;
        for round in 0..schedule.rounds() {
            match schedule.passes() {
                Some(_) => writeln!(out, "pass {}", round + 1)?,
                None => writeln!(out, "worklist")?,
            }
            for visit in schedule.round(round) {
                let block = schedule.block(visit);
                let [top, bottom] = [Side::In, Side::Out]
                    .map(|side| self.braces(&self.trace.after(visit + 1, block, side)));
                let star = if self.trace.changing(visit..visit + 1).is_empty() { "" } else { " *" };
                writeln!(out, "  {}: in={top} out={bottom}{star}", self.study.name(block))?;
            }
        }
        Ok(())
    }

    /// Each block's four sets, and then the number of passes.
    pub fn write_result(&self, out: &mut dyn Write) -> io::Result<()> {
        let [first, second] = self.words;
        for block in self.study.cfg.blocks.indices() {
            let [generated, killed] = (self.locals)(block).map(|set| self.braces(set));
            let [top, bottom] =
                [Side::In, Side::Out].map(|side| self.braces(self.trace.result(block, side)));
            writeln!(
                out,
                "{}: {first}={generated} {second}={killed} in={top} out={bottom}",
                self.study.name(block)
            )?;
        }
        match self.trace.schedule.passes() {
            Some(passes) => writeln!(out, "passes: {passes}"),
            None => writeln!(out, "visits: {}", self.trace.schedule.visits()),
        }
    }
}
