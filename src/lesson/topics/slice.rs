//! The backward slice of a statement, one dependence at a time.

use std::rc::Rc;

use super::phis;
use crate::dataflow::Tie;
use crate::ir::{Action, BitSet, Flow, Point, StmtId};
use crate::lesson::engine::prose::{self, count, opening, place};
use crate::lesson::engine::{
    About, Card, Cell, Column, Group, Kind, Lesson, Link, Moment, Narration, Phases, Prompt, Prose,
    Row, Selection, Spotlight, Syllabus, Table, Tone, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;

pub const TOPIC: Topic = Topic {
    subject: phis::as_copies,
    ..Topic::new("slice", "Backward slice", ABOUT, Kind::Lesson(Slice::open))
        .needing_values("Slicing")
};

const ABOUT: About = About {
    group: Group::DataFlow,
    why: "When one result is wrong, only the lines in its slice can be to blame.",
    keywords: "slicing Weiser program dependence graph PDG debugging",
    examples: &["two-results.tac"],
    terms: &[],
};

const PURPOSE: &str = "The slice of a statement is all that can affect it: the writes that reach its reads, \
                       the branches that decide whether it runs, and the same for each of those.";

/// So many statements are offered in a list. Any can be picked on the graph.
const MOST_OFFERED: usize = 500;

struct Slice {
    study: Rc<Study>,
    criterion: StmtId,
    found: Vec<(StmtId, Tie, StmtId)>,
    phases: Phases,
}

impl Slice {
    fn open(study: &Rc<Study>, syllabus: &Syllabus) -> Result<Box<dyn Lesson>, Exceeded> {
        let body = &study.body;
        let rank = |&id: &StmtId| {
            let statement = &body.statements[id];
            let is_result = matches!(statement.flow, Flow::Return(Some(_)))
                || statement.parts().any(|(part, _)| matches!(part.action, Action::Print(..)));
            (
                Some(id.index()) == syllabus.statement,
                study.cfg.reaches(id),
                is_result,
                !body.effects(id).reads.is_empty(),
            )
        };
        Ok(Box::new(Self::of(
            study,
            body.all().max_by_key(rank).expect("the function has a statement"),
        )?))
    }

    fn of(study: &Rc<Study>, criterion: StmtId) -> Result<Self, Exceeded> {
        let found = study.slice(criterion)?;
        Ok(Self {
            study: Rc::clone(study),
            criterion,
            phases: Phases::default().then("Slice", found.len()),
            found,
        })
    }

    /// The criterion, and the first so many that it brings in.
    fn members(&self, count: usize) -> BitSet<StmtId> {
        self.found[..count].iter().map(|&(id, ..)| id).chain([self.criterion]).collect()
    }

    fn step(&self, step: usize) -> Narration {
        let (study, (id, tie, dependent)) = (&*self.study, self.found[step]);
        let text = match tie {
            Tie::Variable(var) => {
                say!(study, "{} may read {} as {} leaves it.", dependent, var, id)
            }
            Tie::Memory => say!(
                study,
                "{} may load what {} stores, since any two places in memory may be the same.",
                dependent,
                id
            ),
            Tie::Argument => {
                say!(study, "The call at {} may take the argument that {} passes.", dependent, id)
            }
            Tie::Control => {
                say!(study, "The branch at {} has a say in whether {} runs.", id, dependent)
            }
        };
        let spotlight = Spotlight {
            statements: vec![id],
            evidence: self.members(step).iter().collect(),
            ..Spotlight::on(study.body.homes[id])
        };
        Narration::new(format!("{} joins the slice", opening(&place(study, id))), text)
            .lighting(spotlight.meaning(Tone::Evidence, "the slice so far"))
    }

    fn summary(&self) -> (Prose, Spotlight) {
        let (study, members) = (&*self.study, self.members(self.found.len()));
        let others = study
            .body
            .all()
            .filter(|&id| !members.contains(id) && !study.body.statements[id].is_idle());
        let tests = study
            .body
            .all()
            .filter(|&id| !members.contains(id) && study.body.statements[id].flow.is_test());
        let struck: BitSet<_> = others.chain(tests).collect();
        let text = say!(study, "The slice of {} is {}.", self.criterion, &members).and(say!(
            study,
            "It leaves out {}.",
            &struck
        ));
        (
            text,
            Spotlight { statements: members.iter().collect(), struck, ..Spotlight::default() }
                .meaning(Tone::Current, "the slice"),
        )
    }
}

impl Lesson for Slice {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let title = format!("The slice of {}", place(&self.study, self.criterion));
        match moment.step() {
            Some(step) => self.step(step),
            None if *moment == Moment::Start => Narration::new(title, PURPOSE)
                .lighting(Spotlight { statements: vec![self.criterion], ..Spotlight::default() }),
            None => {
                let (text, spotlight) = self.summary();
                let text = Prose::from(PURPOSE).and(text).and("Pick any line to see its own.");
                Narration::new(
                    format!("{title}: {}", count(self.found.len() + 1, "statement")),
                    text,
                )
                .lighting(spotlight)
            }
        }
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let study = &*self.study;
        let row = |index: usize| {
            let (id, tie, dependent) =
                index.checked_sub(1).map_or((self.criterion, None, None), |step| {
                    let (id, tie, dependent) = self.found[step];
                    (id, Some(tie), Some(prose::number(study, dependent)))
                });
            let through = tie.map(|tie| match tie {
                Tie::Variable(var) => study.body.variables[var].into(),
                Tie::Memory => "memory".into(),
                Tie::Argument => "an argument".into(),
                Tie::Control => String::from("control"),
            });
            let cells = [Some(prose::quoted(study, id)), dependent, through].map(Cell::from);
            Row {
                link: Link::Statement(id).to_string(),
                seeks: Some(index as u64),
                ..Row::named(prose::number(study, id), cells)
            }
        };
        let columns = ["statement", "for line", "through"].map(Column::titled).into();
        Table::new(TOPIC.title, columns, moment.done(&self.phases) + 1, window, row)
            .by("Line")
            .at(moment.step().map(|step| step + 1))
    }

    fn picks_lines(&self) -> bool {
        true
    }

    fn inspect(&self, _moment: &Moment, selection: Selection) -> Option<Card> {
        let (study, block) = (&self.study, selection.block_in(&self.study.cfg)?);
        let id = study.body.at(Point {
            block,
            offset: selection.offset.filter(|&at| at < study.body.code(block).len())?,
        });
        let (text, spotlight) = Self::of(study, id).ok()?.summary();
        Some(Card {
            title: format!("What can affect {}?", place(study, id)),
            text,
            spotlight,
            ..Card::default()
        })
    }

    fn question(&self, step: u64, _part: Option<usize>) -> Narration {
        Narration::asking(
            format!(
                "What else does {} depend on?",
                place(&self.study, self.found[step as usize].2)
            ),
            None,
        )
    }

    fn prompt(&self) -> Option<Prompt> {
        let study = &*self.study;
        let offered = study.body.all().filter(|&id| !study.body.statements[id].is_blank());
        let offered: BitSet<_> = offered.take(MOST_OFFERED).chain([self.criterion]).collect();
        let label = |id: StmtId| {
            (id.index(), format!("{}: {}", prose::number(study, id), prose::quoted(study, id)))
        };
        Some(Prompt::Statement(offered.iter().map(label).collect(), self.criterion.index()))
    }
}
