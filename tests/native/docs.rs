//! Runs the examples in the README and in `docs/`.

use std::path::PathBuf;

use assert_cmd::Command;
use tacflow::ir::{Flow, StmtId, VarSet};

use crate::command::TACFLOW;
use crate::support::*;

fn pages() -> Vec<PathBuf> {
    files(&root().join("docs"), "md").into_iter().chain([root().join("README.md")]).collect()
}

/// The rows under each table heading that is exactly `heading`.
pub fn rows(heading: &str) -> Vec<Vec<String>> {
    let text: String = pages().iter().map(|page| read(page)).collect();
    let tables = text.split(heading).skip(1);
    let lines =
        tables.flat_map(|table| table.lines().skip(2).take_while(|line| line.starts_with('|')));
    let cells = |line: &str| {
        line.replace("\\|", "¦")
            .split('|')
            .skip(1)
            .map(|cell| cell.trim().replace('¦', "|"))
            .collect()
    };
    let rows: Vec<_> = lines.map(cells).collect();
    assert!(!rows.is_empty(), "no table is headed {heading}");
    rows
}

/// The pieces of code in a cell, where `⏎` stands for a new line.
pub fn code(cell: &str) -> impl Iterator<Item = String> {
    cell.split('`').skip(1).step_by(2).map(|piece| piece.replace(" ⏎ ", "\n"))
}

#[test]
fn statements_read_and_write_what_the_tables_say() {
    for row in rows("| Written | Reads | Writes | Then |") {
        for statement in code(&row[0]) {
            let study = study(&format!("nop\n{statement}\nL:\n7: M:"));
            let (body, id) = (&study.body, StmtId::new(1));
            let names = |set: VarSet| {
                let mut names = body.variables.names_of(&set);
                names.sort();
                names.join(" ")
            };
            let then = match &body.statements[id].flow {
                Flow::Next => "goes on",
                Flow::Goto(_) => "jumps",
                Flow::Branch { otherwise: None, .. } => "jumps or goes on",
                Flow::Branch { .. } | Flow::AnyOf { .. } => "jumps either way",
                Flow::Switch { .. } => "jumps to a case",
                Flow::Return(_) | Flow::Halt(_) => "leaves",
            };
            assert_eq!(
                [&names(body.reads(id)), &names(body.writes(id)), then],
                row[1..4],
                "{statement}"
            );
            assert_eq!(body.statements.len(), 4, "{statement}");
        }
    }
}

#[test]
fn mistakes_get_the_errors_that_the_tables_say() {
    for row in rows("| Written | The error says |") {
        for text in code(&row[0]) {
            let message = errors(&text).remove(0).message;
            assert!(message.contains(&row[1].replace('`', "")), "{text}: {message}");
        }
    }
}

/// A block such as ` ```text title=loop.tac ` is a file, and a `console` block runs beside it.
#[test]
fn commands_print_what_the_docs_show() {
    let mut commands = 0;
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        for (info, body) in
            read(&page).split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
        {
            if let Some((_, name)) = info.split_once("title=") {
                std::fs::write(folder.path().join(name), body).unwrap();
            }
            for session in body.split("$ tacflow ").skip(1).filter(|_| info == "console") {
                let (arguments, expected) = session.split_once('\n').unwrap();
                let output = Command::new(TACFLOW)
                    .current_dir(&folder)
                    .args(arguments.split(' '))
                    .output()
                    .unwrap();
                let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
                assert_eq!(
                    printed.trim_end(),
                    expected.trim_end(),
                    "{page:?}: tacflow {arguments}"
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 0);
}
