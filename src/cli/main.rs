//! The `tacflow` command.

mod arguments;
mod classroom;
mod commands;
mod input;
mod program;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use tacflow::Study;

use self::arguments::{Arguments, Command};
use self::commands::Failure;
use self::input::Input;

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let mut out = BufWriter::new(io::stdout().lock());
    let Some(program) = command.program() else {
        return finish(commands::run_alone(&command, &mut out), out, None);
    };
    let mut options = program.options();
    match &command {
        Command::Allocate { rules, .. } => options.allocation = rules.rules(),
        Command::Dataflow { how, .. }
        | Command::Worksheet { how, .. }
        | Command::Key { how, .. }
        | Command::Check { how, .. } => options.values = how.abstraction(),
        _ => {}
    }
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
        input.print(&study.notes());
        commands::run(&command, program.course.preset(), &study, &mut out)
    });
    finish(outcome, out, Some(&input))
}

/// Writes the last of the output, and then says what went wrong.
fn finish(outcome: Result<(), Failure>, mut out: impl Write, input: Option<&Input>) -> ExitCode {
    let flushed = out.flush().map_err(Failure::from);
    match outcome.and(flushed) {
        Ok(()) => return ExitCode::SUCCESS,
        // The reader has all that it wanted, as in `tacflow liveness big.tac | head`.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Refused(refusal)) if let Some(input) = input => {
            input.print(&refusal.diagnostics())
        }
        Err(Failure::Usage(message)) => {
            Arguments::command().error(ErrorKind::InvalidValue, message).exit()
        }
        Err(Failure::Reported) => {}
        Err(failure) => eprintln!("error: {failure}"),
    }
    ExitCode::FAILURE
}
