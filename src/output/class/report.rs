//! The marks for a class.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tsify::Tsify;

use super::file_names;
use crate::output::gradebook::{Gradebook, feedback};
use crate::output::report::text::columns;
use crate::output::table;
use crate::practice::class::{Assignment, Outcome};
use crate::practice::{Score, Script};

/// So many of the commonest mistakes are given.
const MOST_MISTAKES: usize = 5;

/// What came of all that a class has handed in.
#[derive(Debug, Serialize, Tsify)]
pub struct ClassReport {
    /// The headings, and then a row for each student with the points for each question.
    pub table: Vec<Vec<String>>,
    /// The same as CSV, with each student's name and address.
    pub gradebook: String,
    /// The questions that most students got wrong in their own right, each with what one of them was told.
    pub mistakes: Vec<String>,
    /// Each file that is missing, doubled, foreign or unreadable.
    pub problems: Vec<String>,
    /// For each student who has marks, the name of a file and what it says.
    pub feedback: Vec<(String, String)>,
    /// The marks by student.
    #[serde(skip)]
    pub marks: Gradebook,
}

impl ClassReport {
    /// Gathers the marks for some files. A student with two files that differ has none until one is taken away.
    pub fn of(assignment: &Assignment, outcomes: Vec<Outcome>) -> Self {
        let (mut problems, mut own) = (Vec::new(), vec![Vec::new(); assignment.students.len()]);
        for Outcome { file, student, code, script } in outcomes {
            match (student.and_then(|at| own.get_mut(at)), script) {
                (Some(own), Ok(script)) => own.push((file, code, script)),
                (_, script) => problems.push(format!(
                    "{file} {}.",
                    script.err().unwrap_or("is from nobody in this class".into())
                )),
            }
        }
        let mut files = Vec::new();
        for ((student, _), mut own) in assignment.students.iter().zip(own) {
            let names = own.iter().map(|(file, ..)| &**file).collect::<Vec<_>>().join(" and ");
            let script =
                match (own.len(), BTreeSet::from_iter(own.iter().map(|(_, code, _)| code)).len()) {
                    (0, _) => Err("has no file that could be marked".into()),
                    (1, _) => Ok(own.remove(0).2),
                    (_, 1) => {
                        problems.push(format!(
                            "{} has the same answers twice, in {names}. They are marked once.",
                            student.id
                        ));
                        Ok(own.remove(0).2)
                    }
                    _ => Err(format!("has different answers in {names}: take away all but one")),
                };
            problems.extend(script.as_ref().err().map(|cause| format!("{} {cause}.", student.id)));
            files.push((student.id.clone(), script));
        }
        let scripts = || files.iter().filter_map(|(_, script)| script.as_ref().ok());
        let (table, names) = (table_of(&files), file_names(assignment));
        let details = assignment.students.iter().map(|(it, _)| [it.name.clone(), it.email.clone()]);
        let rows =
            table.iter().zip([["name", "email"].map(String::from)].into_iter().chain(details));
        let rows: Vec<_> =
            rows.map(|(row, details)| [&row[..1], &details, &row[1..]].concat()).collect();
        Self {
            gradebook: format!("{}{}", table::BYTE_ORDER_MARK, table::csv(&rows)),
            mistakes: mistakes(scripts()),
            feedback: files
                .iter()
                .zip(names)
                .filter(|((_, it), _)| it.is_ok())
                .map(|((id, it), name)| (format!("{name}.txt"), feedback(id, it)))
                .collect(),
            marks: Gradebook {
                out_of: scripts().map(|it| it.total()[1]).max().unwrap_or(0),
                files,
            },
            table,
            problems,
        }
    }

    /// The scores, the commonest mistakes, the problems, and then each student's feedback.
    pub fn text(&self) -> String {
        let mut text = Vec::new();
        let rows = self.table[1..].iter().map(|row| row[..TOTALS.len()].to_vec());
        columns(&TOTALS, rows, &mut text).expect("a vector takes any bytes");
        let mut text = String::from_utf8_lossy(&text).into_owned();
        for (title, lines) in [("Commonest mistakes", &self.mistakes), ("Problems", &self.problems)]
        {
            text.extend(
                (!lines.is_empty())
                    .then(|| format!("\n{title}\n"))
                    .into_iter()
                    .chain(lines.iter().map(|line| format!("  {line}\n"))),
            );
        }
        text.extend(self.feedback.iter().map(|(_, feedback)| format!("\n{feedback}")));
        text
    }
}

const TOTALS: [&str; 4] = ["id", "score", "out of", "percent"];

fn table_of(files: &[(String, Result<Script, String>)]) -> Vec<Vec<String>> {
    let (mut places, mut headings) = (BTreeMap::new(), TOTALS.map(String::from).to_vec());
    for score in files
        .iter()
        .flat_map(|(_, script)| script)
        .flat_map(|script| &script.scores)
        .filter(|it| it.worth > 0)
    {
        places.entry((&score.topic, &score.question)).or_insert_with(|| {
            headings.push(format!("{}: {}", score.topic, score.question));
            headings.len() - 1
        });
    }
    let row = |(id, script): &(String, Result<Script, String>)| {
        let mut row = vec![String::new(); headings.len()];
        row[0].clone_from(id);
        if let Ok(script) = script {
            let [points, worth] = script.total();
            row.splice(
                1..TOTALS.len(),
                [points, worth, (200 * points + worth) / (2 * worth).max(1)]
                    .map(|number| number.to_string()),
            );
            script
                .scores
                .iter()
                .filter(|it| it.worth > 0)
                .for_each(|it| row[places[&(&it.topic, &it.question)]] = it.points.to_string());
        }
        row
    };
    [headings.clone()].into_iter().chain(files.iter().map(row)).collect()
}

fn mistakes<'a>(scripts: impl Iterator<Item = &'a Script>) -> Vec<String> {
    let (mut found, mut marked) = (BTreeMap::new(), 0);
    for script in scripts {
        marked += 1;
        for (place, score) in script.scores.iter().enumerate().filter(|(_, it)| it.is_cause) {
            found.entry((&score.topic, &score.question)).or_insert((0, place, score)).0 += 1;
        }
    }
    let mut found: Vec<_> = found.into_values().collect();
    found.sort_by_key(|&(count, place, _)| (Reverse(count), place));
    let line = |(count, _, Score { topic, question, finding, .. }): (usize, _, &Score)| {
        let finding = finding.as_deref().unwrap_or("");
        format!("{count} of {marked} got {question} wrong in {topic}. One was told: {finding}")
    };
    found.into_iter().take(MOST_MISTAKES).map(line).collect()
}
