//! The lesson on three-address code: structured code is translated, one rule at a time.

use std::rc::Rc;

use crate::ir::print::{Code, Role, shortened};
use crate::ir::{Body, Span, StmtId, VarSet};
use crate::lesson::engine::prose::{self, count};
use crate::lesson::engine::{
    About, Absent, Column, Group, Kind, Lesson, Line, Link, Moment, Narration, Phases, Prose, Row,
    Spotlight, Table, Topic, Window, say,
};
use crate::limits::Exceeded;
use crate::study::{Refusal, Study};
use crate::syntax::{Jumps, Level, Lowering, Reading, Rule, Step, code_in};

pub const TOPIC: Topic = Topic {
    subject,
    ..Topic::new(
        "lower",
        "Three-address code",
        ABOUT,
        Kind::Lesson(|study, _| Ok(Box::new(Translating::of(study)?))),
    )
};

const ABOUT: About = About {
    group: Group::Translate,
    why: "A compiler first breaks a program into steps as small as a machine's, with jumps for its loops and branches.",
    keywords: "TAC 3AC intermediate code generation translation lowering backpatching truelist falselist nextlist temporaries short-circuit jumping code quadruples syntax-directed",
    examples: &["search.c", "formula.txt", "primes.txt", "grades.c"],
    terms: &[("from", "The text that the statement was made for.")],
};

const PURPOSE: &str = "In three-address code a statement has one operator at most, so each value in between gets a temporary. Loops and branches become tests and jumps.";
/// A title or a cell quotes so many characters of the text.
const LONGEST_QUOTED: usize = 40;
/// And a statement in the table to so many.
const LONGEST_LISTED: usize = 1000;
/// A step tells of so many lists that it fills in.
const MOST_PATCHES: usize = 4;

fn subject(study: &Rc<Study>) -> Result<Rc<Study>, Refusal> {
    let lowered =
        Some(study.lowered()?).filter(|lowered| lowered.program.level == Some(Level::ThreeAddress));
    lowered.ok_or_else(|| {
        Refusal::because(
            "This is low-level code already: the topic is for loops, branches and long expressions",
        )
    })
}

struct Translating {
    study: Rc<Study>,
    phases: Phases,
    temporaries: VarSet,
    /// The most of them that are needed at once.
    most_live: usize,
}

impl Translating {
    fn of(study: &Rc<Study>) -> Result<Self, Exceeded> {
        let (body, log) = (&*study.body, log_of(study));
        let first = body.variables.count() - log.temporaries.len();
        let temporaries: VarSet = body.variables.each().skip(first).collect();
        let live = study.with_nothing_ignored().liveness()?;
        let mut cursor = live.cursor();
        let points = body.layout().flat_map(|block| body.walk(block).rev());
        let most_live = points
            .map(|(point, id)| {
                cursor.seek(point.next()).plus(&body.effects(id).writes).within(&temporaries).len()
            })
            .max();
        Ok(Self {
            study: Rc::clone(study),
            phases: Phases::default().then("Rules", log.steps.len()),
            temporaries,
            most_live: most_live.unwrap_or(0),
        })
    }

    fn steps(&self) -> &[Step] {
        &log_of(&self.study).steps
    }

    /// Whether jumps name lines, which are not known until a list is filled in.
    fn backpatches(&self) -> bool {
        self.study.options.translation.targets.first_number().is_some()
    }

    /// How many statements have been written.
    fn written(&self, moment: &Moment) -> usize {
        moment.done(&self.phases).checked_sub(1).map_or(0, |last| self.steps()[last].written.end)
    }

    /// Whether one target of a jump is still to be filled in.
    fn is_blank(&self, moment: &Moment, id: StmtId, target: usize) -> bool {
        self.backpatches()
            && log_of(&self.study).filled[id.index()]
                .get(target)
                .is_some_and(|&step| step >= moment.done(&self.phases))
    }

    fn quoted(&self, span: Span) -> String {
        let Reading { source, marks, .. } = &*self.study.program.reading;
        shortened(&code_in(span, source, marks), LONGEST_QUOTED)
    }

    /// What has not been written yet, or has nowhere to go yet.
    fn absent(&self, moment: &Moment) -> Absent {
        let (Study { body, cfg, .. }, written) = (&*self.study, self.written(moment));
        let is_to_come = |id: Option<StmtId>| id.is_none_or(|id| id >= written);
        let edges = cfg.edges.iter_enumerated().filter(|(_, edge)| {
            let (last, way) = (body.last(edge.from), edge.departure.way.target);
            is_to_come(last)
                || is_to_come(body.blocks[edge.to].leader)
                || last.zip(way).is_some_and(|(id, way)| self.is_blank(moment, id, way))
        });
        Absent {
            blocks: body.layout().filter(|&block| is_to_come(body.blocks[block].leader)).collect(),
            edges: edges.map(|(id, _)| id).collect(),
            exits: body.layout().filter(|&block| is_to_come(body.last(block))).collect(),
            reachability: written < body.statements.len(),
            ..Absent::default()
        }
    }

    fn step(&self, step: &Step) -> Narration {
        let (study, (title, rule)) = (&*self.study, wording(step.rule));
        let written: Vec<_> = step.written.clone().map(StmtId::new).collect();
        let made = written.last().and_then(|&id| {
            Some((
                id,
                study.body.statements[id].assigned().find(|&var| self.temporaries.contains(var))?,
            ))
        });
        let outcome = match made {
            Some((id, var)) => say!(study, "{} leaves the value in {}.", id, var),
            None => say!(study, "This takes {}.", written.clone()),
        };
        let patches = step
            .patches
            .iter()
            .take(MOST_PATCHES)
            .map(|(jumps, target)| self.patched(jumps, *target));
        let mut narration = Narration::new(
            format!("{title}: {}", self.quoted(step.span)),
            Prose::from(rule).and(outcome).and(patches.collect::<Prose>()),
        );
        if self.backpatches() {
            for (jumps, target) in step.patches.iter().take(MOST_PATCHES) {
                narration = narration.with(
                    format!("targets of {}", self.list(jumps)),
                    prose::number(study, *target),
                );
            }
            narration = step.lists.iter().fold(narration, |narration, (name, jumps)| {
                narration.with(*name, self.list(jumps))
            });
        }
        let patched = step.patches.iter().flat_map(|(jumps, _)| jumps.0.iter().copied());
        let statements: Vec<_> = written.into_iter().chain(patched).collect();
        narration.lighting(Spotlight {
            current: statements.first().map(|&id| study.body.homes[id]),
            statements,
            source: Some(step.span),
            ..Spotlight::default()
        })
    }

    fn patched(&self, (jumps, all): &Jumps, target: StmtId) -> Prose {
        let study = &*self.study;
        match study.body.origin(target).and_then(|listed| listed.tags.label.as_deref()) {
            _ if *all > jumps.len() => Prose::default(),
            Some(label) => {
                say!(study, "{} {jumps|jump} to {}, which marks {}.", jumps.clone(), label, target)
            }
            None => say!(study, "Backpatching sends {} to {}.", jumps.clone(), target),
        }
    }

    /// `{100 104}`
    fn list(&self, (jumps, all): &Jumps) -> String {
        let numbers: Vec<_> = jumps
            .iter()
            .map(|&id| prose::number(&self.study, id))
            .chain((*all > jumps.len()).then(|| "…".into()))
            .collect();
        if numbers.is_empty() { "∅".into() } else { format!("{{{}}}", numbers.join(" ")) }
    }

    fn answer(&self) -> Narration {
        let (study, all) = (&*self.study, self.temporaries.len());
        let statements =
            study.body.statements.iter().filter(|statement| !statement.is_blank()).count();
        let sharing = (self.most_live < all).then(|| {
            say!(
                study,
                "No more than {} of the temporaries {is|are} needed at once.",
                self.most_live
            )
        });
        let title = format!(
            "{}, {all} {}",
            count(statements, "statement"),
            prose::agree(all, "temporary", "temporaries")
        );
        Narration::new(title, Prose::from(PURPOSE).and(sharing))
    }
}

fn log_of(study: &Study) -> &Lowering {
    let place = study.program.bodies.iter().position(|body| Rc::ptr_eq(body, &study.body));
    &study.program.logs[place.expect("the function is one of its program's")]
}

/// What a rule is called, and what it says.
fn wording(rule: Rule) -> (&'static str, &'static str) {
    match rule {
        Rule::Operator => {
            ("An operator", "Its operands are ready, and its result gets a new temporary.")
        }
        Rule::Conversion => (
            "A conversion",
            "Whole numbers and floats are held differently, so one must be made the other.",
        ),
        Rule::Offset => (
            "An offset",
            "An element lies so far from the start as its index times the size of what it counts.",
        ),
        Rule::Address => ("An address", "The place is wanted here, and not what it holds."),
        Rule::Load => ("A load", "What is in memory must be fetched before it can be an operand."),
        Rule::Keep => {
            ("A copy", "The value is wanted later, and what it comes from may change before then.")
        }
        Rule::Assignment => {
            ("An assignment", "The right side is ready, and goes where the left side says.")
        }
        Rule::Call => ("A call", "Any arguments are worked out first, and then passed in order."),
        Rule::Transput => ("Input or output", "Its operands are ready, so it is one statement."),
        Rule::Test => (
            "A test",
            "A condition decides where control goes. Each jump that it makes is for true or for false.",
        ),
        Rule::And => (
            "And",
            "If the left side is true, the right side decides. If either is false, so is the whole.",
        ),
        Rule::Or => (
            "Or",
            "If the left side is false, the right side decides. If either is true, so is the whole.",
        ),
        Rule::Not => {
            ("Not", "It takes no statement: the jumps for true and for false change places.")
        }
        Rule::Choice => (
            "A choice of values",
            "The test picks one of two pieces of code, and the first jumps over the second.",
        ),
        Rule::Skip => (
            "The end of an arm",
            "What is written next is another arm, so control must jump over it.",
        ),
        Rule::Branch => (
            "An if",
            "A true test leads to its body. A false one leads to the next arm or, with none, to what follows.",
        ),
        Rule::Loop => (
            "A loop",
            "Its body ends by going back to its start. A false test leads to what follows.",
        ),
        Rule::Repeat => (
            "A loop with its test last",
            "One outcome of the test leads back to the body, and the other to what follows.",
        ),
        Rule::Switch => ("A switch", "One statement tests the value, and jumps to its case."),
        Rule::Cases => (
            "The cases",
            "Each case is the place where its code starts. With no default, any other value leads to what follows.",
        ),
        Rule::Jump => ("A jump", "goto, break and continue all become a jump."),
        Rule::Next => {
            ("What follows", "Some jumps have been waiting to learn where the next code starts.")
        }
        Rule::Return => ("The way out", "Any value is worked out first, and then control leaves."),
        Rule::Nothing => ("An empty statement", "It does nothing, and keeps its place."),
    }
}

impl Lesson for Translating {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let mut narration = match *moment {
            Moment::Start => {
                let lists = "A jump is written before its target is known. It waits on a truelist, a falselist or a nextlist until backpatching fills it in.";
                Narration::new(
                    "Three-address code",
                    Prose::from(PURPOSE).and(self.backpatches().then_some(lists)),
                )
            }
            Moment::Step(step, _) => self.step(&self.steps()[step as usize]),
            Moment::Phase(_) | Moment::Answer => self.answer(),
        };
        narration.spotlight.absent = self.absent(moment);
        narration
    }

    fn line(&self, moment: &Moment, id: StmtId) -> Line {
        match Line::of(&self.study.body, id) {
            _ if id >= self.written(moment) => Line::Absent,
            Line::Written(code) => {
                let mut targets = 0..;
                let mut is_blank = |role| {
                    role == Role::Label
                        && targets.next().is_some_and(|target| self.is_blank(moment, id, target))
                };
                Line::Written(code.runs().fold(Code::default(), |shown, (text, role)| {
                    shown.add(if is_blank(role) { "_" } else { text }, role)
                }))
            }
            other => other,
        }
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let (body, written) = (&*self.study.body, self.written(moment));
        let row = |index| {
            let (id, listed) = (StmtId::new(index), &body.listing.statements.raw[index]);
            let label =
                listed.label_in_front().map(|label| format!("{label}: ")).unwrap_or_default();
            let text = shortened(&self.line(moment, id).text(body, id), LONGEST_LISTED);
            let cells = [label + &text, self.quoted(listed.span)];
            Row {
                link: Link::Statement(id).to_string(),
                ..Row::named(prose::number(&self.study, id), cells.map(|text| Some(text).into()))
            }
        };
        let current = moment.step().and(written.checked_sub(1));
        Table::new(
            "Three-address code",
            ["statement", "from"].map(Column::titled).into(),
            written,
            window,
            row,
        )
        .by("Number")
        .at(current)
    }

    fn question(&self, step: u64, _part: Option<usize>) -> Narration {
        let span = self.steps()[step as usize].span;
        Narration::new(format!("What comes next for {}?", self.quoted(span)), "")
            .lighting(Spotlight { source: Some(span), ..Spotlight::default() })
    }

    fn lacks(&self) -> Option<&'static str> {
        let is_listing = self.study.program.reading.unit.is_none();
        (is_listing && self.temporaries.is_empty()).then_some("nothing to translate")
    }

    fn result(&self) -> Option<&Rc<Body>> {
        Some(&self.study.body)
    }
}
