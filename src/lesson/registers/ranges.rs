//! Live ranges as bars beside the code, with the pressure at each line.

use std::ops::Range;
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use crate::dataflow::{Liveness, Point, Side};
use crate::ir::{StmtId, VarId, VarSet};
use crate::lesson::prose::{self, or_none};
use crate::lesson::{
    Bar, Card, Cell, Column, Lesson, Link, Moment, Narration, Noun, Phases, Prose, Row, Selection,
    Spotlight, Table, Window, blocks, say,
};
use crate::limits::Exceeded;
use crate::study::Study;

const PURPOSE: &str = "A variable needs a register wherever it is live. A line's pressure is how \
                       many are live just before or just after it, whichever is more. In a bar, ● \
                       is a write and ○ a read.";
/// The table has a column for at most so many variables: those that are live in the rows in view.
const MOST_BARS: usize = 40;

pub struct Ranges {
    study: Rc<Study>,
    phases: Phases,
    pressure: IndexVec<StmtId, usize>,
}

impl Ranges {
    pub fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        let study = Study::with_nothing_ignored(study)?;
        let Study { function, cfg, liveness, live, .. } = &*study;
        let mut pressure: IndexVec<StmtId, usize> = index_vec![0; function.statements.len()];
        for (id, block) in cfg.blocks.iter_enumerated() {
            let first = block.leader.statement;
            pressure[first] = live.result(id, Side::In).len();
            liveness.walk_back(function, cfg, id, live, |statement, _, after| {
                // What is live after one line is live before the next.
                for line in [statement, block.last.min(statement + 1)] {
                    pressure[line] = pressure[line].max(after.len());
                }
            });
        }
        Ok(Self {
            phases: Phases::default().then("Variables", function.variables.len()),
            pressure,
            study,
        })
    }

    /// What is live before and after each of some statements.
    fn around(&self, statements: Range<usize>) -> Vec<[VarSet; 2]> {
        let Study { function, cfg, liveness, live, .. } = &*self.study;
        let mut sets: Vec<[VarSet; 2]> = Vec::new();
        for id in statements.rev().map(StmtId::new) {
            let block = cfg.block_of(id);
            let point =
                Point { block, offset: (id - cfg.blocks[block].leader.statement).index() + 1 };
            let below = sets
                .last()
                .filter(|_| id != cfg.blocks[block].last)
                .map(|[before, _]| before.clone());
            let after = below.unwrap_or_else(|| liveness.at(function, cfg, point, live));
            let mut before = after.clone();
            liveness.statement(function, id).carry_back(&mut before);
            before.union_with(&Liveness::protected(cfg, block, live));
            sets.push([before, after]);
        }
        sets.reverse();
        sets
    }

    fn step(&self, var: VarId) -> Narration {
        let (study, function) = (&*self.study, &self.study.function);
        let with = |has: &dyn Fn(StmtId) -> VarSet| {
            function.statements.indices().filter(|&id| has(id).contains(var)).collect::<Vec<_>>()
        };
        let (writes, reads) = (with(&|id| function.writes(id)), with(&|id| function.reads(id)));
        let lines =
            |ids: &[StmtId]| or_none(prose::list(ids.iter().map(|&id| prose::number(study, id))));
        let name = &function.variables[var];
        let starts = if study.liveness.on_entry(function, &study.live).contains(var) {
            "the entry or a write"
        } else {
            "a write"
        };
        let ends =
            if study.liveness.at_exit.contains(var) { "the exit or a read" } else { "a read" };
        let text = say!(
            study,
            "{} is live along every path from {} to {} of that value.",
            var,
            starts,
            ends
        );
        Narration::new(format!("The live range of {name}"), text)
            .with("written at", lines(&writes))
            .with("read at", lines(&reads))
            .lighting(Spotlight { statements: [writes, reads].concat(), ..Spotlight::default() })
    }
}

impl Lesson for Ranges {
    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        match moment.step() {
            Some(var) => self.step(VarId::new(var)),
            None if *moment == Moment::Start => Narration::new("Live ranges", PURPOSE),
            None => {
                let highest = self.pressure.iter().copied().max().unwrap_or(0);
                let peaks = self.pressure.indices().filter(|&id| self.pressure[id] == highest);
                let peak = say!(
                    self.study,
                    "It peaks at {}, where it takes {} to give each live variable its own.",
                    peaks.collect::<Vec<_>>(),
                    Noun::count(highest, "register")
                );
                let text = Prose::from(PURPOSE).and((highest > 0).then_some(peak));
                Narration::new(format!("The highest pressure is {highest}"), text)
            }
        }
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let function = &self.study.function;
        let total = function.statements.len();
        let rows = window.rows_of(total);
        let (sets, mut in_view) = (self.around(rows.clone()), VarSet::new());
        sets.iter().flatten().for_each(|set| in_view.union_with(set));
        rows.clone().for_each(|id| in_view.union_with(&function.writes(StmtId::new(id))));
        let variables: Vec<_> =
            in_view.iter().filter(|&var| var < moment.done(&self.phases)).take(MOST_BARS).collect();

        let row = |index: usize| {
            let (id, [before, after]) = (StmtId::new(index), &sets[index - rows.start]);
            let (reads, writes) = (function.reads(id), function.writes(id));
            let bars = variables.iter().map(|&var| {
                let mark = if writes.contains(var) {
                    "●"
                } else if reads.contains(var) {
                    "○"
                } else {
                    ""
                };
                Cell {
                    bar: Some(Bar {
                        above: before.contains(var),
                        below: after.contains(var),
                        link: Link::Variable(&function.variables[var]).to_string(),
                    }),
                    ..Some(mark).into()
                }
            });
            let text: String = function.statements[id].text.chars().take(32).collect();
            let cells = [
                Some(text).into(),
                (*moment == Moment::Answer).then(|| self.pressure[id].to_string()).into(),
            ];
            Row {
                link: Link::Statement(id).to_string(),
                ..Row::named(prose::number(&self.study, id), cells.into_iter().chain(bars))
            }
        };
        let titles = ["statement", "pressure"]
            .into_iter()
            .chain(variables.iter().map(|&var| function.variables[var].as_str()));
        Table::new("Live ranges", titles.map(Column::titled).collect(), total, window, row)
            .by("Line")
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        Some(blocks::card(&self.study, selection.block_in(&self.study.cfg)?))
    }
}
