//! The `tacflow` command.

mod arguments;
mod input;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::rc::Rc;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use tacflow::limits::Exceeded;
use tacflow::report::{
    self, PathsReport, RegistersReport, Report, StructureReport, dot, ssa, text,
};
use tacflow::run::Inputs;
use tacflow::{Refusal, Study};

use self::arguments::{Arguments, Command, Format, GraphFormat};
use self::input::Input;

/// Why a command did not finish.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    Usage(String),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl From<Exceeded> for Failure {
    fn from(limit: Exceeded) -> Self {
        Self::Refused(limit.into())
    }
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let program = command.program();
    let options = program.options();
    if let Err(error) = options.check() {
        Arguments::command().error(ErrorKind::ArgumentConflict, error).exit();
    }
    let input = match Input::read(&program.file, options.language) {
        Ok(input) => input,
        Err(error) => {
            eprintln!("error: cannot read {}: {error}", program.file.display());
            return ExitCode::FAILURE;
        }
    };

    let outcome = Study::of(&input.reading, &options).map_err(Failure::from).and_then(|study| {
        input.print(&study.notes);
        let mut out = BufWriter::new(io::stdout().lock());
        run(&command, &study.into(), &mut out)?;
        Ok(out.flush()?)
    });
    match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        // The reader has all that it wanted, as in `tacflow liveness big.tac | head`.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Refused(Refusal::Program(diagnostics))) => input.print(&diagnostics),
        Err(Failure::Usage(message)) => {
            Arguments::command().error(ErrorKind::InvalidValue, message).exit()
        }
        Err(failure) => eprintln!("error: {failure}"),
    }
    ExitCode::FAILURE
}

fn run(command: &Command, study: &Rc<Study>, out: &mut dyn Write) -> Result<(), Failure> {
    match *command {
        Command::Analyze { .. } => json(&Report::of(study)?, out)?,
        Command::Liveness { trace, .. } => {
            if trace {
                Report::check_size(study)?;
                text::liveness_trace(study, out)?;
            }
            text::liveness(study, out)?;
        }
        Command::Cfg { format: GraphFormat::Dot, dataflow: true, .. } => {
            out.write_all(ssa::dataflow_dot(study)?.as_bytes())?
        }
        Command::Cfg { dataflow: true, .. } => {
            return Err(Failure::Usage("--dataflow needs --format dot".into()));
        }
        Command::Ssa { form, .. } => out.write_all(ssa::text(study, form)?.as_bytes())?,
        Command::Registers { k, format: Format::Text, .. } => {
            RegistersReport::of(study, k as usize)?.write_table(study, out)?
        }
        Command::Registers { k, format: Format::Json, .. } => {
            json(&RegistersReport::of(study, k as usize)?, out)?
        }
        Command::Run { ref set, ref arguments, max_steps, .. } => {
            let inputs = inputs(set, arguments).map_err(Failure::Usage)?;
            report::run(study, &inputs, max_steps, |line| {
                writeln!(out, "{line}").map_err(Failure::from)
            })?;
        }
        Command::Cfg { format: GraphFormat::Text, entry_exit, .. } => {
            text::cfg(study, entry_exit, out)?
        }
        Command::Cfg { format: GraphFormat::Dot, entry_exit, .. } => {
            dot::cfg(study, entry_exit, out)?
        }
        Command::Structure { format: Format::Text, .. } => {
            StructureReport::of(study)?.write_table(study, out)?
        }
        Command::Structure { format: Format::Json, .. } => json(&StructureReport::of(study)?, out)?,
        Command::Paths { format: Format::Text, skip, .. } => {
            PathsReport::of(study, skip)?.write_list(study, skip, out)?
        }
        Command::Paths { format: Format::Json, skip, .. } => {
            json(&PathsReport::of(study, skip)?, out)?
        }
    }
    Ok(())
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
