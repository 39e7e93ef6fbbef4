//! Every set of an analysis after every pass, whichever analysis it is.

use std::io::{self, Write};
use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use crate::dataflow::Side;
use crate::ir::{BlockId, BlockSet};
use crate::lesson::{Solved, Syllabus, Topic};
use crate::limits::{self, Exceeded};
use crate::study::{Refusal, Study};

/// The members of a set.
type Names = Vec<Rc<str>>;

/// A solved analysis, ready to be written out.
pub struct Sets {
    /// The analysis.
    pub solved: Box<dyn Solved>,
}

/// The solver's progress.
#[derive(Debug, Serialize, Tsify)]
pub struct PassesReport {
    /// The sets after each pass. The worklist has no passes, and gives the final sets alone.
    pub passes: Vec<PassReport>,
    /// How many times a block was visited.
    pub visits: u64,
}

/// Every block's sets after one pass.
#[derive(Debug, Serialize, Tsify)]
pub struct PassReport {
    /// The set at the top of each block.
    pub r#in: Vec<Vec<Rc<str>>>,
    /// The set at the bottom of each block.
    pub out: Vec<Vec<Rc<str>>>,
    /// The blocks whose in or out this pass changed.
    pub changed: Vec<usize>,
}

/// One analysis in full.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct DataflowReport {
    /// Each block's name.
    pub names: Vec<Rc<str>>,
    /// Each block's gen. It is empty in an analysis that has none, and so is kill.
    pub r#gen: Vec<Vec<Rc<str>>>,
    /// Each block's kill.
    pub kill: Vec<Vec<Rc<str>>>,
    /// The sets after each pass.
    pub passes: Vec<PassReport>,
    /// How many times a block was visited.
    pub visits: u64,
    /// For signs, parity and intervals, what is known where the function is left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<Vec<Rc<str>>>,
    /// For an analysis of values on a small graph without loops, each block's in and out by the meet
    /// over all paths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_paths: Option<Vec<[Vec<Rc<str>>; 2]>>,
}

impl Sets {
    /// Solves the analysis of `topic`.
    pub fn of(study: &Rc<Study>, topic: &Topic, syllabus: &Syllabus) -> Result<Self, Refusal> {
        Ok(Self { solved: topic.solve(study, syllabus)? })
    }

    fn blocks(&self) -> impl Iterator<Item = BlockId> + Clone {
        self.solved.study().body.blocks.indices()
    }

    fn name(&self, block: BlockId) -> &Rc<str> {
        &self.solved.study().body.blocks[block].name
    }

    /// Counts the members of the local sets and of each pass from `first` on, and gives up as soon
    /// as there are too many.
    fn check_size(&self, first: usize) -> Result<(), Exceeded> {
        let (schedule, blocks) = (self.solved.schedule(), self.blocks());
        let rounds = first..schedule.rounds();
        let locals =
            blocks.clone().flat_map(|block| self.solved.locals(block)).map(|set| set.len());
        let sets = rounds.clone().rev().flat_map(|round| {
            let count =
                move |block, side| self.solved.count_after(schedule.round(round).end, block, side);
            self.blocks().flat_map(move |block| [count(block, Side::In), count(block, Side::Out)])
        });
        // Even an empty set takes room.
        let mut members = 2 * rounds.len() as u64 * blocks.count() as u64;
        for count in locals.chain(sets.map(|count| count.saturating_sub(1))) {
            members += count as u64;
            if members > limits::SNAPSHOT_MEMBERS {
                return Err(Exceeded::Snapshots);
            }
        }
        Ok(())
    }

    fn after(&self, round: usize, block: BlockId, side: Side) -> Names {
        self.solved.after(self.solved.schedule().round(round).end, block, side)
    }

    /// The sets after each pass.
    pub fn passes(&self) -> Result<PassesReport, Exceeded> {
        self.check_size(0)?;
        let schedule = self.solved.schedule();
        let pass = |round| {
            let sets = |side| self.blocks().map(|block| self.after(round, block, side)).collect();
            let changed = self
                .solved
                .changing(schedule.round(round))
                .iter()
                .map(|&visit| schedule.block(visit));
            let changed = changed.collect::<BlockSet>().iter().map(BlockId::index).collect();
            PassReport { r#in: sets(Side::In), out: sets(Side::Out), changed }
        };
        Ok(PassesReport {
            passes: (0..schedule.rounds()).map(pass).collect(),
            visits: schedule.visits(),
        })
    }

    /// Everything, as data.
    pub fn report(&self) -> Result<DataflowReport, Exceeded> {
        let PassesReport { passes, visits } = self.passes()?;
        let (r#gen, kill) =
            self.blocks().map(|block| <(_, _)>::from(self.solved.locals(block))).unzip();
        let names = self.blocks().map(|block| Rc::clone(self.name(block))).collect();
        let exact = |block| {
            Some([
                self.solved.over_all_paths(block, Side::In)?,
                self.solved.over_all_paths(block, Side::Out)?,
            ])
        };
        let all_paths =
            self.blocks().map(exact).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty());
        Ok(DataflowReport {
            names,
            r#gen,
            kill,
            passes,
            visits,
            exit: self.solved.at_exit(),
            all_paths,
        })
    }

    /// The pass table: a row of headings, and then a row for each block. Without `every_pass` it
    /// has the final sets alone.
    pub fn table(&self, every_pass: bool) -> Result<Vec<Vec<String>>, Exceeded> {
        let schedule = self.solved.schedule();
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
        let locals = self.solved.local_names().iter().map(ToString::to_string);
        let headings =
            ["block".into()].into_iter().chain(locals).chain(columns.iter().map(heading));
        let row = |block: BlockId| {
            let solved = columns.iter().map(|&(round, side)| self.after(round, block, side));
            let sets = self
                .solved
                .locals(block)
                .into_iter()
                .take(self.solved.local_names().len())
                .chain(solved);
            [self.name(block).to_string()].into_iter().chain(sets.map(|set| braces(&set))).collect()
        };
        Ok([headings.collect()].into_iter().chain(self.blocks().map(row)).collect())
    }

    /// Whether [`Self::write_trace`] is within the limit.
    pub fn check_trace(&self) -> Result<(), Exceeded> {
        self.check_size(0)
    }

    /// Every visit in order, with the sets that it left. A star marks a visit that changed one.
    pub fn write_trace(&self, out: &mut dyn Write) -> io::Result<()> {
        let schedule = self.solved.schedule();
        for round in 0..schedule.rounds() {
            match schedule.passes() {
                Some(_) if self.solved.narrows(schedule.round(round).start) => {
                    writeln!(out, "pass {} (narrowing)", round + 1)?
                }
                Some(_) => writeln!(out, "pass {}", round + 1)?,
                None => writeln!(out, "worklist")?,
            }
            for visit in schedule.round(round) {
                let block = schedule.block(visit);
                let [top, bottom] = [Side::In, Side::Out]
                    .map(|side| braces(&self.solved.after(visit + 1, block, side)));
                let star =
                    if self.solved.changing(visit..visit + 1).is_empty() { "" } else { " *" };
                writeln!(out, "  {}: in={top} out={bottom}{star}", self.name(block))?;
            }
        }
        Ok(())
    }

    /// Each block's sets, and then the number of passes.
    pub fn write_result(&self, out: &mut dyn Write) -> io::Result<()> {
        let schedule = self.solved.schedule();
        for block in self.blocks() {
            write!(out, "{}:", self.name(block))?;
            let solved = Side::BOTH
                .map(|side| (side.name(), self.solved.after(schedule.visits(), block, side)));
            for (name, set) in self
                .solved
                .local_names()
                .iter()
                .copied()
                .zip(self.solved.locals(block))
                .chain(solved)
            {
                write!(out, " {name}={}", braces(&set))?;
            }
            writeln!(out)?;
        }
        self.solved
            .at_exit()
            .iter()
            .try_for_each(|known| writeln!(out, "exit: {}", braces(known)))?;
        match schedule.passes() {
            Some(passes) => writeln!(out, "passes: {passes}"),
            None => writeln!(out, "visits: {}", schedule.visits()),
        }
    }
}

fn braces(set: &[Rc<str>]) -> String {
    format!("{{{}}}", set.join(" "))
}
