//! Rosters, as spreadsheets and learning systems export them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::limits::STUDENTS;

/// One student.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Student {
    /// What their answers say that they are from. No two have the same, in any letter case.
    pub id: String,
    /// Their name, if the roster has it.
    pub name: String,
    /// Their address, if it has that.
    pub email: String,
}

/// The headings of each column that is read, the most telling first, without case, spaces or punctuation.
const IDS: [&str; 14] = [
    "studentid",
    "studentnumber",
    "studentno",
    "sisuserid",
    "idnumber",
    "orgdefinedid",
    "sid",
    "id",
    "userid",
    "username",
    "netid",
    "login",
    "sisloginid",
    "loginid",
];
const NAMES: [&str; 5] = ["name", "fullname", "studentname", "student", "displayname"];
const FIRST_NAMES: [&str; 3] = ["firstname", "givenname", "first"];
const LAST_NAMES: [&str; 4] = ["lastname", "surname", "familyname", "last"];
const EMAILS: [&str; 3] = ["email", "emailaddress", "mail"];

/// The rows of Canvas that are nobody.
const NOBODY: [&str; 3] = ["pointspossible", "studenttest", "teststudent"];

fn plain(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The students of a table that has a heading for an id, a name or an address; or else of a list with one
/// on each line.
pub fn roster(text: &str) -> Result<Vec<Student>, String> {
    if text.contains(['\0', '\u{FFFD}']) {
        return Err("it is not text in UTF-8: save it as CSV UTF-8".into());
    } else if text.contains('\x1B') {
        return Err("it has a terminal's colour codes in it: save it as plain text".into());
    }
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    let is_heading = |cell: &str| {
        [&IDS[..], &NAMES, &FIRST_NAMES, &LAST_NAMES, &EMAILS].concat().contains(&&*plain(cell))
    };
    let headed = text.lines().enumerate().find_map(|(above, line)| {
        let count = |sign: &char| {
            (line.split(*sign).filter(|cell| is_heading(cell)).count(), line.matches(*sign).count())
        };
        Some((
            above,
            ['|', '\t', ';', ','].into_iter().max_by_key(count).filter(|sign| count(sign).0 > 0)?,
        ))
    });
    let rows = match headed {
        Some((above, sign)) => table(&text, above, sign)?,
        None => list(&text)?,
    };
    let mut lines = BTreeMap::new();
    for (line, Student { id, .. }) in &rows {
        if let Some(first) = lines.insert(id.to_lowercase(), line) {
            return Err(format!(
                "lines {first} and {line} both have {id}: give each student an id of their own"
            ));
        }
    }
    match rows.len() {
        0 => Err("it has no students".into()),
        many if many > STUDENTS => Err("it has more than the limit of 5,000 students".into()),
        _ => Ok(rows.into_iter().map(|(_, student)| student).collect()),
    }
}

fn tidy(cell: &str) -> String {
    let words =
        cell.split(|c: char| c.is_whitespace() || c.is_control() || "\u{200B}\u{FEFF}".contains(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn table(text: &str, above: usize, sign: char) -> Result<Vec<(usize, Student)>, String> {
    let body: String = text.split_inclusive('\n').skip(above).collect();
    let mut reader =
        csv::ReaderBuilder::new().delimiter(sign as u8).flexible(true).from_reader(body.as_bytes());
    let headings: Vec<_> =
        reader.headers().map_err(|error| error.to_string())?.iter().map(plain).collect();
    let mut rows = Vec::new();
    for row in reader.records() {
        let row = row.map_err(|error| error.to_string())?;
        let line = above + row.position().map_or(0, |at| at.line() as usize);
        if row.iter().skip(headings.len()).any(|cell| !cell.trim().is_empty()) && headings.len() > 1
            || row.iter().any(|cell| cell.matches('\n').count() > 2)
        {
            return Err(format!(
                "line {line} does not fit the headings: it has more cells, or a quotation mark that is not closed"
            ));
        }
        let cell = |names: &[&str]| {
            let columns =
                names.iter().filter_map(|name| headings.iter().position(|heading| heading == name));
            // With one column, a comma is part of the name.
            let mut cells = columns.map(|at| {
                if headings.len() == 1 {
                    row.iter().collect::<Vec<_>>().join(",")
                } else {
                    row.get(at).unwrap_or("").into()
                }
            });
            cells.find(|cell| !plain(cell).is_empty()).map(|cell| tidy(&cell))
        };
        let name = cell(&NAMES).unwrap_or_else(|| {
            tidy(
                &[&FIRST_NAMES[..], &LAST_NAMES]
                    .map(|names| cell(names).unwrap_or_default())
                    .join(" "),
            )
        });
        // Brightspace puts # before an id, and Excel keeps its zeros by ="007".
        let id = cell(&IDS).map(|id| id.trim_matches(['#', '=', '"', '\'']).to_string());
        let (email, is_headings) =
            (cell(&EMAILS).unwrap_or_default(), row.iter().map(plain).eq(headings.iter().cloned()));
        let id = id.or([&email, &name].into_iter().find(|it| !it.is_empty()).cloned());
        rows.extend(
            id.filter(|_| !is_headings && !NOBODY.contains(&&*plain(&name)))
                .map(|id| (line, Student { id, name, email })),
        );
    }
    Ok(rows)
}

fn list(text: &str) -> Result<Vec<(usize, Student)>, String> {
    let student = |(line, text): (usize, &str)| {
        if text.contains(['\t', ';'])
            || text.matches(',').count() > 1
            || text.contains(',') && text.contains(|c: char| c.is_ascii_digit() || c == '@')
        {
            return Err(format!(
                "line {line} has several cells, and no row above it has a heading such as name, id or email"
            ));
        }
        let id = tidy(text.trim().trim_matches('"'));
        let [email, name] = [true, false].map(|is_address| {
            if id.contains('@') == is_address { id.clone() } else { String::new() }
        });
        Ok((line, Student { id, name, email }))
    };
    (1..).zip(text.lines()).filter(|(_, text)| !plain(text).is_empty()).map(student).collect()
}
