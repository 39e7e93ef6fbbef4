//! What each command prints.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;

use tacflow::dataflow::rules::Rules;
use tacflow::lesson::{Pipeline, Position, Syllabus, Topic, registry};
use tacflow::limits::Exceeded;
use tacflow::output::report::{
    Allocate, CompareReport, CoverageReport, DagReport, PathsReport, RegistersReport, Report,
    RunReport, Sets, StructureReport, text,
};
use tacflow::output::table::TableFormat;
use tacflow::output::{self, PictureFormat, program};
use tacflow::run::Inputs;
use tacflow::study::Preset;
use tacflow::syntax::Level;
use tacflow::view::{Request, Session};
use tacflow::{Refusal, Study};

use crate::arguments::{Command, Format, GraphFormat, GraphOutput, SetsFormat, SetsOutput};
use crate::classroom;
use crate::input::{self, Input};
use crate::program::{Analysis, language_of};

/// Why a command did not succeed.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    Usage(String),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// What was checked is not right, or the cause has been shown. There is nothing more to say.
    #[error("")]
    Reported,
}

impl From<Exceeded> for Failure {
    fn from(limit: Exceeded) -> Self {
        Self::Refused(limit.into())
    }
}

/// Runs a command that takes no program.
pub fn run_alone(command: &Command, out: &mut dyn Write) -> Result<(), Failure> {
    match command {
        Command::Topics { format: Format::Json } => json(&registry::entries(), out)?,
        Command::Exercise { topic, kind } => {
            out.write_all(classroom::recipe(topic, kind).program(kind.seed).as_bytes())?
        }
        Command::Assign(assign) => classroom::assign(assign, out)?,
        Command::Check { marking, program, answers, .. } => {
            classroom::check_class(&program.file, answers, marking, out)?
        }
        _ => registry::TOPICS.iter().try_for_each(|topic| writeln!(out, "{}", topic.name))?,
    }
    Ok(())
}

pub fn run(
    command: &Command,
    preset: &Preset,
    study: &Rc<Study>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let &Preset { words, entry_and_exit, .. } = preset;
    if !matches!(command, Command::Allocate { .. } | Command::Key { .. } | Command::Check { .. }) {
        study.require_code()?;
    }
    match *command {
        Command::Topics { .. } | Command::Exercise { .. } | Command::Assign(_) => {
            run_alone(command, out)?
        }
        Command::Analyze { .. } => json(&Report::of(study)?, out)?,
        Command::Liveness { ref output, .. } => sets(
            &Sets::of(study, &registry::LIVENESS, &Syllabus { words, ..Syllabus::default() })?,
            output,
            out,
        )?,
        Command::Dataflow { analysis, ref output, ref how, .. } => {
            let topic = analysis.unwrap_or(&registry::OWN);
            sets(
                &Sets::of(study, topic, &Syllabus { words, ..syllabus(topic, how)? })?,
                output,
                out,
            )?
        }
        Command::Cfg { output, .. } => graph(
            study,
            GraphOutput { entry_exit: output.entry_exit || entry_and_exit, ..output },
            out,
        )?,
        Command::Structure { format: Format::Text, .. } => {
            StructureReport::of(study)?.write_table(study, out)?
        }
        Command::Structure { format: Format::Json, .. } => json(&StructureReport::of(study)?, out)?,
        Command::Paths { kind: Some(criterion), ref run, format, skip, .. } => {
            match (CoverageReport::of(study, criterion, skip, run)?, format) {
                (report, Format::Text) => report.write_list(criterion, skip, out)?,
                (report, Format::Json) => json(&report, out)?,
            }
        }
        Command::Paths { ref run, .. } if !run.is_empty() => {
            return Err(Failure::Usage("--run needs a --kind other than simple".into()));
        }
        Command::Paths { format: Format::Text, skip, .. } => {
            PathsReport::of(study, skip)?.write_list(study, skip, out)?
        }
        Command::Paths { format: Format::Json, skip, .. } => {
            json(&PathsReport::of(study, skip)?, out)?
        }
        Command::Lower { .. } => out.write_all(program::lower(study)?.as_bytes())?,
        Command::Ssa { form, .. } => out.write_all(program::ssa(study, form)?.as_bytes())?,
        Command::Optimize { ref passes, repeat, trace, .. } => {
            let pipeline = Pipeline { passes: passes.clone(), repeats: repeat };
            out.write_all(program::optimize(study, &pipeline, trace)?.as_bytes())?
        }
        Command::Dag { format: Format::Text, .. } => DagReport::of(study)?.write_list(out)?,
        Command::Dag { format: Format::Json, .. } => json(&DagReport::of(study)?, out)?,
        Command::Compare { ref other, format, .. } => compare(study, other, format, out)?,
        Command::Registers { k, format, .. } => {
            let study = &study.at(Level::ThreeAddress)?;
            match (RegistersReport::of(study, k as usize)?, format) {
                (report, Format::Text) => report.write_table(study, out)?,
                (report, Format::Json) => json(&report, out)?,
            }
        }
        Command::Allocate { k, method, trace, format, .. } => {
            let allocate = Allocate { k: k as usize, method, traces: trace };
            match format {
                Format::Text => out.write_all(allocate.program(study)?.as_bytes())?,
                Format::Json => json(&allocate.report(study)?, out)?,
            }
        }
        Command::Run { ref set, ref arguments, max_steps, format, .. } => execute(
            study,
            &inputs(set, arguments).map_err(Failure::Usage)?,
            max_steps,
            format,
            out,
        )?,
        Command::Worksheet { analysis, key, entry_exit, ref how, .. } => {
            let syllabus = Syllabus { words, ..syllabus(analysis, how)? };
            out.write_all(
                output::worksheet(study, &syllabus, entry_exit || entry_and_exit, key)?.as_bytes(),
            )?
        }
        Command::Key { topic, ref how, .. } => out.write_all(
            output::key(study, &Syllabus { words, ..syllabus(topic, how)? })?.as_bytes(),
        )?,
        Command::Check { topic, ref how, ref answers, ref marking, .. } => classroom::check(
            study,
            &Syllabus { words, ..syllabus(topic, how)? },
            answers,
            marking,
            out,
        )?,
    }
    Ok(())
}

/// The syllabus of `topic`, or else of the rules that are given.
fn syllabus(topic: &Topic, how: &Analysis) -> Result<Syllabus, Failure> {
    let Some(path) = &how.rules else { return Ok(Syllabus::of(topic)) };
    let text = input::read_text(path).map_err(|error| unreadable(path, &error))?;
    // A fault that is the file's own is put down to it, and not to the program.
    text.parse::<Rules>().map_err(|fault| {
        eprintln!("error: {}: {fault}", path.display());
        Failure::Reported
    })?;
    Ok(Syllabus { rules: Some(text), ..Syllabus::of(&registry::OWN) })
}

pub fn unreadable(path: &Path, error: &dyn Display) -> Failure {
    eprintln!("error: cannot read {}: {error}", path.display());
    Failure::Reported
}

fn compare(
    study: &Rc<Study>,
    other: &Path,
    format: Format,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let input =
        Input::read(other, language_of(other)).map_err(|error| unreadable(other, &error))?;
    let rival = study.counterpart(&input.reading).map_err(|refusal| {
        input.print(&refusal.diagnostics());
        Failure::Reported
    })?;
    input.print(&rival.program.reading.diagnostics);
    let report = CompareReport::of(study, &rival)?;
    match format {
        Format::Text => report.write_text(out)?,
        Format::Json => json(&report, out)?,
    }
    report.difference.map_or(Ok(()), |_| Err(Failure::Reported))
}

fn execute(
    study: &Rc<Study>,
    inputs: &Inputs,
    max_steps: u64,
    format: Format,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let report = match format {
        Format::Text => RunReport::printing(study, inputs, max_steps, |text| {
            out.write_all(text.as_bytes()).map_err(Failure::from)
        })?,
        Format::Json => {
            let report = RunReport::of(study, inputs, max_steps)?;
            json(&report, out)?;
            report
        }
    };
    Ok(report.outcome()?)
}

fn sets(
    sets: &Sets,
    &SetsOutput { trace, format }: &SetsOutput,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let table = match format {
        SetsFormat::Json => return Ok(json(&sets.report()?, out)?),
        SetsFormat::Text => {
            if trace {
                sets.check_trace()?;
                sets.write_trace(out)?;
            }
            return Ok(sets.write_result(out)?);
        }
        SetsFormat::Markdown => TableFormat::Markdown,
        SetsFormat::Latex => TableFormat::Latex,
        SetsFormat::Csv => TableFormat::Csv,
    };
    Ok(out.write_all(table.write(&sets.table(true)?).as_bytes())?)
}

fn graph(
    study: &Rc<Study>,
    GraphOutput { format, entry_exit, dataflow, step }: GraphOutput,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let format = match format {
        GraphFormat::Dot if dataflow => {
            return Ok(out.write_all(output::dataflow_dot(study)?.as_bytes())?);
        }
        _ if dataflow => return Err(Failure::Usage("--dataflow needs --format dot".into())),
        GraphFormat::Text if step.is_some() => {
            return Err(Failure::Usage("--step needs --format dot, svg or tikz".into()));
        }
        GraphFormat::Text => return Ok(text::cfg(study, entry_exit, out)?),
        GraphFormat::Dot => PictureFormat::Dot,
        GraphFormat::Svg => PictureFormat::Svg,
        GraphFormat::Tikz => PictureFormat::Tikz,
    };
    let mut request =
        Request { position: step.map(|step| Position { step, part: 0 }), ..Request::default() };
    request.syllabus =
        Syllabus::of(if step.is_some() { &registry::LIVENESS } else { &registry::BLOCKS });
    request.drawing.entry_and_exit = entry_exit;
    let picture = match Session::on(study).snapshot(&request) {
        Some(snapshot) => output::graph(&snapshot, format)?,
        None => output::empty_graph(format),
    };
    Ok(out.write_all(picture.as_bytes())?)
}

fn inputs(settings: &[String], arguments: &[String]) -> Result<Inputs, String> {
    let mut inputs = Inputs::default();
    for setting in settings {
        let (name, value) = setting
            .split_once('=')
            .ok_or_else(|| format!("--set takes NAME=VALUE, not {setting}"))?;
        inputs.set(name.trim(), value)?;
    }
    arguments.iter().try_for_each(|argument| inputs.push(argument))?;
    Ok(inputs)
}

fn json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
