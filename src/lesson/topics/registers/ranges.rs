//! Live ranges as bars beside the code, with the pressure at each line.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use crate::dataflow::Liveness;
use crate::ir::{Effects, StmtId, VarId, VarSet};
use crate::lesson::engine::prose::{self, or_none};
use crate::lesson::engine::{
    About, Bar, Cell, Column, Group, Kind, Lesson, Link, Moment, Narration, Noun, Phases, Prose,
    Row, Spotlight, Syllabus, Table, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;

pub const TOPIC: Topic = Topic::new("liveRanges", "Live ranges", ABOUT, Kind::Lesson(Ranges::open))
    .on_three_address_code();

const ABOUT: About = About {
    group: Group::Registers,
    why: "The more variables are live at once, the more registers a program needs.",
    keywords: "register pressure intervals lifetimes",
    examples: &["largest.tac", "crowded.tac"],
    terms: &[(
        "pressure",
        "How many variables are live just before or just after the line, whichever is \
                 more.",
    )],
};

const PURPOSE: &str = "A variable needs a register wherever it is live. A line's pressure is how \
                       many are live just before or just after it, whichever is more. In a bar, ● \
                       is a write and ○ a read.";
/// The table has a column for at most so many variables: those that are live in the rows in view.
pub const MOST_BARS: usize = 40;

struct Ranges {
    live: Rc<Liveness>,
    study: Rc<Study>,
    phases: Phases,
    pressure: IndexVec<StmtId, usize>,
}

impl Ranges {
    fn open(study: &Rc<Study>, _: &Syllabus) -> Result<Box<dyn Lesson>, Exceeded> {
        let study = study.with_nothing_ignored();
        let (body, live) = (&study.body, study.liveness()?);
        let mut pressure: IndexVec<StmtId, usize> = index_vec![0; body.statements.len()];
        let mut cursor = live.cursor();
        for (point, id) in body.layout().flat_map(|block| body.walk(block).rev()) {
            pressure[id] = cursor.seek(point.next()).len().max(cursor.seek(point).len());
        }
        drop(cursor);
        let phases = Phases::default().then("Variables", body.variables.count());
        Ok(Box::new(Self { study, live, phases, pressure }))
    }

    fn step(&self, var: VarId) -> Narration {
        let study @ Study { body, .. } = &*self.study;
        let with = |has: &dyn Fn(StmtId) -> VarSet| {
            body.statements.indices().filter(|&id| has(id).contains(var)).collect::<Vec<_>>()
        };
        let (writes, reads) =
            (with(&|id| body.effects(id).writes), with(&|id| body.effects(id).reads));
        let lines =
            |ids: &[StmtId]| or_none(prose::list(ids.iter().map(|&id| prose::number(study, id))));
        let name = &body.variables[var];
        let starts =
            if self.live.on_entry().contains(var) { "the entry or a write" } else { "a write" };
        let ends = if study.at_exit.contains(var) { "the exit or a read" } else { "a read" };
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
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn lacks(&self) -> Option<&'static str> {
        (self.study.body.variables.count() == 0).then_some("no variable")
    }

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
        let pressure =
            |id: StmtId| (*moment == Moment::Answer).then(|| self.pressure[id].to_string());
        bars(
            "Live ranges",
            &self.study,
            &self.live,
            |var| var < moment.done(&self.phases),
            Some(&pressure),
            window,
        )
    }
}

/// A row for each statement of `study`, perhaps with its `pressure`, and a bar for each variable of `live`
/// that `is_shown`. The two must have the same statements, but for the names in them.
pub fn bars(
    caption: &str,
    study: &Study,
    live: &Liveness,
    is_shown: impl Fn(VarId) -> bool,
    pressure: Option<&dyn Fn(StmtId) -> Option<String>>,
    window: &Window,
) -> Table {
    let (body, mut cursor) = (&*live.cfg.body, live.cursor());
    let (rows, mut in_view) = (window.rows_of(body.statements.len()), VarSet::new());
    let around = |id: StmtId| {
        let after = cursor.seek(body.before(id).next()).clone();
        let before = cursor.seek(body.before(id)).clone();
        in_view.union_with(&before.plus(&after).plus(&body.effects(id).writes));
        [before, after]
    };
    let upward: Vec<_> = rows.clone().rev().map(StmtId::new).map(around).collect();
    let variables: Vec<_> = in_view.iter().filter(|&var| is_shown(var)).take(MOST_BARS).collect();
    let row = |index: usize| {
        let (id, sets) = (StmtId::new(index), &upward[rows.end - 1 - index]);
        let Effects { reads, writes, .. } = body.effects(id);
        let bars = variables.iter().map(|&var| {
            let mark =
                [(&writes, "●"), (&reads, "○")].into_iter().find(|(set, _)| set.contains(var));
            bar(
                study
                    .body
                    .variables
                    .names
                    .get(var)
                    .map_or(body.variables.unversioned(var), |name| name),
                sets.each_ref().map(|set| set.contains(var)),
                mark.map_or("", |(_, mark)| mark),
            )
        });
        row_of(study, id, pressure.map(|of| of(id).into()).into_iter().chain(bars))
    };
    let titles = ["statement"]
        .into_iter()
        .chain(pressure.and(Some("pressure")))
        .chain(variables.iter().map(|&var| &body.variables[var]));
    Table::new(caption, titles.map(Column::titled).collect(), body.statements.len(), window, row)
        .by("Line")
}

/// The row of a statement: its text, and then some `cells`.
pub fn row_of(study: &Study, id: StmtId, cells: impl Iterator<Item = Cell>) -> Row {
    let text: String = prose::quoted(study, id).chars().take(32).collect();
    Row {
        link: Link::Statement(id).to_string(),
        ..Row::named(prose::number(study, id), [Some(text).into()].into_iter().chain(cells))
    }
}

/// A piece of the bar of the variable that has this `name`.
pub fn bar(name: &str, [above, below]: [bool; 2], mark: &str) -> Cell {
    Cell {
        bar: Some(Bar { above, below, link: Link::Variable(name).to_string() }),
        ..Some(mark).into()
    }
}
