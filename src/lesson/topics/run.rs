//! Stepping through a run on the graph. Calls are stepped over.

use std::borrow::Cow;

use std::collections::HashSet;
use std::rc::Rc;

use index_vec::index_vec;

use crate::cfg::Frequencies;
use crate::dataflow::Liveness;
use crate::ir::{Action, BlockId, PerBlock, Point, Statement, StmtId, Term, VarId, VarSet};
use crate::lesson::engine::prose::{called, count, estimate, opening};
use crate::lesson::engine::{
    About, Cell, Column, Content, Group, Kind, Lesson, Link, Mention, Moment, Narration, Output,
    Phases, Prompt, Prose, Room, Row, Spotlight, Syllabus, Table, Tone, Topic, Window, say,
};
use crate::limits::{self, Exceeded};
use crate::run::{Cause, Inputs, Machine, Recording, Replay, Script};
use crate::study::Study;

pub const TOPIC: Topic = Topic::new("run", "Run", ABOUT, Kind::Lesson(Run::open))
    .needing_values("Running")
    .practised_in(&[])
    .on_plain_code();

const ABOUT: About = About {
    group: Group::ControlFlow,
    why: "Following one run shows what the graph and its sets mean.",
    keywords: "interpreter execute trace debug values output",
    examples: &["largest.tac", "functions.tac", "triangle.bril"],
    terms: &[],
};

/// Going on multiplies the step limit by ten, up to this.
const MOST_STEPS: u64 = 10_000_000;

/// So many elements of an array are shown in a sentence, and in the table.
const ELEMENTS_TOLD: usize = 12;
const ELEMENTS_LISTED: usize = 1000;

/// There are fields for so many inputs.
const MOST_ASKED: usize = 50;

const PURPOSE: &str = "Running the program shows what the analyses mean: a variable that is not \
                       live is dimmed, since its value can no longer matter. Each block shows how \
                       often it ran, beside the estimate.";

struct Run {
    live: Rc<Liveness>,
    study: Rc<Study>,
    /// There is none if the run could not start.
    recording: Option<Recording>,
    step_limit: u64,
    phases: Phases,
    /// Each block that ran, and how many statements had run by its end.
    visits: Vec<(BlockId, usize)>,
    /// Why the run did not finish, and the line, unless an input is at fault.
    problem: Option<(String, Option<usize>)>,
    can_go_on: bool,
    estimated: Rc<Frequencies>,
    /// The visits to each block.
    visits_to: PerBlock<Vec<u32>>,
}

impl Run {
    fn open(
        study: &Rc<Study>,
        Syllabus { inputs: given, skip, .. }: &Syllabus,
    ) -> Result<Box<dyn Lesson>, Exceeded> {
        let (study, mut inputs) = (study.with_nothing_ignored(), Inputs::default());
        let live = study.liveness()?;
        let step_limit = (*skip as u64).clamp(limits::PAGE_STEPS, MOST_STEPS);
        // An input that has no field, since the program has changed, could not be put right.
        let asked = asked(&study, &live);
        let mut given = given.iter().filter(|(name, _)| asked.contains(name));
        let bad_input = given.find_map(|(name, text)| {
            inputs.set(name, text).err().map(|cause| (format!("For {name}, {cause}"), None))
        });

        let mut visits: Vec<(BlockId, usize)> = Vec::new();
        let (functions, entry) = (study.program.bodies.to_vec(), Rc::clone(&study.body));
        let script = Script { functions, entry, inputs, step_limit };
        let recording = bad_input.is_none().then(|| {
            Recording::of(script, |Point { block, offset }| {
                let done = visits.last().map_or(0, |&(_, done)| done) + 1;
                visits.pop_if(|_| offset > 0);
                visits.push((block, done));
            })
        });
        let stopped =
            recording.as_ref().and_then(|it| it.as_ref().map_or_else(Some, Recording::stopped));
        let mut visits_to: PerBlock<Vec<u32>> = index_vec![Vec::new(); study.cfg.blocks.len()];
        (0..).zip(&visits).for_each(|(step, &(block, _))| visits_to[block].push(step));
        Ok(Box::new(Self {
            live,
            can_go_on: step_limit < MOST_STEPS
                && stopped.is_some_and(|stopped| matches!(stopped.cause, Cause::StepLimit(_))),
            problem: bad_input.or(stopped.map(|it| (it.cause.to_string(), Some(it.line)))),
            recording: recording.and_then(Result::ok),
            phases: Phases::default().then("Run", visits.len()),
            estimated: study.frequencies()?,
            study,
            step_limit,
            visits,
            visits_to,
        }))
    }

    /// How many statements had run before a step.
    fn before(&self, step: usize) -> usize {
        step.checked_sub(1).map_or(0, |previous| self.visits[previous].1)
    }

    /// How many statements have run at a moment, and where the run then is.
    fn position(&self, moment: &Moment) -> (usize, Point) {
        let Some(step) = moment.done(&self.phases).checked_sub(1) else {
            return (0, Point { block: BlockId::new(0), offset: 0 });
        };
        let (block, end) = self.visits[step];
        let offset = if let Moment::Step(_, Some(part)) = moment {
            part + 1
        } else {
            end - self.before(step)
        };
        (self.before(step) + offset, Point { block, offset })
    }

    fn replay(&self, moment: &Moment) -> Option<Cow<'_, Replay<'_>>> {
        let recording = self.recording.as_ref()?;
        Some(match moment {
            Moment::Answer => Cow::Borrowed(recording.end()),
            _ => Cow::Owned(recording.after(self.position(moment).0)),
        })
    }

    fn step(&self, step: usize, moment: &Moment, machine: &Machine) -> Narration {
        let (study, (_, Point { block, offset })) = (&*self.study, self.position(moment));
        let Study { body, cfg, .. } = study;
        let by_statement = matches!(moment, Moment::Step(_, Some(_)));
        let ran: Vec<StmtId> =
            body.each(block).take(offset).skip(if by_statement { offset - 1 } else { 0 }).collect();
        let written: VarSet = VarSet::union_of(ran.iter().map(|&id| body.effects(id).writes));
        let value =
            |var| Some(say!(study, "{} = {}", var, &*machine.describe(var, ELEMENTS_TOLD)?));
        let values: Vec<_> = written.iter().filter_map(value).collect();
        let subject = || if by_statement { ran[0].noun(study) } else { block.noun(study) };
        let mut spotlight = Spotlight {
            statements: ran.iter().copied().filter(|_| by_statement).collect(),
            ..Spotlight::on(block)
        };
        let onward = match machine.position().map(|next| next.block) {
            _ if offset < body.code(block).len() => Prose::default(),
            None => say!(study, "Then the run is over."),
            Some(next) => {
                let edges: Vec<_> = cfg.blocks[block]
                    .outgoing
                    .iter()
                    .copied()
                    .filter(|&edge| cfg.edges[edge].to == next)
                    .collect();
                let guard =
                    cfg.edges[edges[0]].departure.guard.as_ref().filter(|_| edges.len() == 1);
                spotlight = spotlight
                    .with_edges(edges.iter().copied(), Tone::Source)
                    .meaning(Tone::Source, "the edge that is taken");
                match guard {
                    Some(guard) => {
                        say!(study, "Since {}, control goes to {}.", &*study.holds(guard), next)
                    }
                    None => say!(study, "Control goes to {}.", next),
                }
            }
        };
        let effect = say!(study, "{} leaves {}.", subject(), values)
            .and(say!(
                study,
                "{} {is|are} not set, since what was copied to {it|them} has no value.",
                written.iter().filter(|&var| machine.variable(var).is_none()).collect::<Vec<_>>()
            ))
            .or(|| say!(study, "{} gives no variable a value by name.", subject()));
        let time = self.visits_to[block].partition_point(|&visit| visit as usize <= step);
        Narration::new(
            format!("{}, run {time}", opening(&called(study, block))),
            effect.and(onward),
        )
        .lighting(spotlight)
    }

    /// Lights the statement of this function at which the run stopped, on `line` or in a call.
    fn stopped(&self, cause: &str, line: usize, replayed: Option<&Replay>) -> Narration {
        let study = &*self.study;
        let at =
            replayed.and_then(|replay| replay.machine.position()).map(|point| study.body.at(point));
        let call = at.filter(|&id| study.body.origin(id).is_some_and(|listed| listed.line != line));
        let text = say!(study, "{}.", cause)
            .and(call.map(|id| say!(study, "That is in a call that {} makes.", id)));
        let spotlight = Spotlight {
            current: at.map(|id| study.body.homes[id]),
            statements: at.into_iter().collect(),
            ..Spotlight::default()
        };
        Narration::new(format!("Stopped at line {line}"), text).lighting(spotlight)
    }
}

impl Lesson for Run {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn parts(&self, step: u64) -> usize {
        self.visits[step as usize].1 - self.before(step as usize)
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let replayed = self.replay(moment);
        let narration = match (moment.step().zip(replayed.as_ref()), &self.problem) {
            (Some((step, replay)), _) => self.step(step, moment, &replay.machine),
            _ if *moment == Moment::Start => Narration::new("A run", PURPOSE),
            (_, Some((cause, Some(line)))) => self.stopped(cause, *line, replayed.as_deref()),
            (_, Some((cause, None))) => {
                Narration::new("An input cannot be read", say!(self.study, "{}.", &**cause))
            }
            (_, None) => Narration::new(
                format!("Finished after {}", count(self.position(moment).0, "statement")),
                Prose::default(),
            ),
        };
        let Some(Replay { machine, earlier_lines, .. }) = replayed.as_deref() else {
            return narration;
        };
        let output = (!machine.output.is_empty()).then(|| Output {
            text: machine.output.strip_suffix('\n').unwrap_or(&machine.output).into(),
            earlier: *earlier_lines,
        });
        let narration = Narration { output, ..narration };
        match machine.result {
            Some(value) => narration.with("returned", value.to_string()),
            None => narration,
        }
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        let body = &self.study.body;
        let has_rows = !window.rows_of(body.variables.count()).is_empty();
        let (replay, (_, point)) =
            (has_rows.then(|| self.replay(moment)).flatten(), self.position(moment));
        let live = self.live.at(point);
        let row = |index: usize| {
            let var = VarId::new(index);
            let value = replay
                .as_ref()
                .and_then(|replay| replay.machine.describe(var, ELEMENTS_LISTED))
                .unwrap_or("not set".into());
            let cells = [value, if live.contains(var) { "live" } else { "dead" }.into()]
                .map(|text| Cell { repeats: !live.contains(var), ..Some(text).into() });
            Row {
                link: Link::Variable(&body.variables[var]).to_string(),
                ..Row::named(&body.variables[var], cells)
            }
        };
        Table::new(
            "Values",
            ["value", "now"].map(Column::titled).into(),
            body.variables.count(),
            window,
            row,
        )
        .by("Variable")
    }

    fn question(&self, _step: u64, _part: Option<usize>) -> Narration {
        Narration::asking("What runs next, and what does it leave?", None)
    }

    fn room(&self, block: BlockId) -> Room {
        Room {
            tag: self.content(&Moment::Answer, block).tag.map_or(0, |tag| tag.len()),
            ..Room::default()
        }
    }

    fn content(&self, moment: &Moment, block: BlockId) -> Content {
        let ran = self.visits_to[block]
            .partition_point(|&visit| (visit as usize) < moment.done(&self.phases));
        let heat = (ran as f64).ln_1p() / (self.visits.len().max(1) as f64).ln_1p();
        Content {
            tag: Some(format!("ran {ran}, estimated {}", estimate(self.estimated.of_block[block]))),
            heat: Some(heat),
            ..Content::default()
        }
    }

    fn next_page(&self) -> Option<(String, usize)> {
        self.can_go_on.then(|| ("Go on, ten times as far".into(), 10 * self.step_limit as usize))
    }

    fn prompt(&self) -> Option<Prompt> {
        Some(Prompt::Inputs(asked(&self.study, &self.live)))
    }
}

/// The names that a run can be given values for: what the function needs on entry, what any
/// function reads as input, and what the others share or never write.
pub fn asked(Study { program, body, .. }: &Study, live: &Liveness) -> Vec<String> {
    let own = live.on_entry().plus(&body.variables.parameters.iter().copied().collect());
    let mut names = body.variables.names_of(&own);
    for each in &program.bodies {
        let reads =
            each.statements.iter().filter(|statement| matches!(statement.action, Action::Read(_)));
        names
            .extend(reads.flat_map(Statement::assigned).map(|var| each.variables.unversioned(var)));
        if each.name != body.name {
            let foreign = each.variables.names_of(&each.inputs().plus(&each.variables.globals));
            names.extend(
                foreign
                    .into_iter()
                    .take(MOST_ASKED)
                    .filter(|name| body.variables.named(name).is_none()),
            );
        }
        if names.len() > 2 * MOST_ASKED {
            break;
        }
    }
    let loads = body.statements.iter().flat_map(Statement::terms);
    names.extend(loads.filter_map(Term::memory_name).take(1));
    let mut seen = HashSet::new();
    names.into_iter().filter(|&name| seen.insert(name)).take(MOST_ASKED).map(String::from).collect()
}
