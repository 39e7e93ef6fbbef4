//! Setting work and marking it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tacflow::Study;
use tacflow::lesson::{Syllabus, Topic};
use tacflow::output::Gradebook;
use tacflow::output::class::{self, CLASS_FILE, ClassReport};
use tacflow::practice::Recipe;
use tacflow::practice::class::{Assignment, Plan, roster};
use walkdir::{DirEntry, WalkDir};

use crate::arguments::{Assign, Exercises, Marking, MarksFormat};
use crate::commands::{Failure, unreadable};
use crate::input::read_text;

pub fn recipe(topics: &[&Topic], &Exercises { difficulty, structured, .. }: &Exercises) -> Recipe {
    let mut names: Vec<String> = Vec::new();
    for topic in topics {
        if !names.iter().any(|name| name == topic.name) {
            names.push(topic.name.into());
        }
    }
    Recipe { topics: names, difficulty, structured }
}

pub fn assign(
    given @ Assign { out: folder, kind, course, .. }: &Assign,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let students = read(&given.roster, roster)?;
    let plan = Plan {
        recipe: recipe(&given.topics, kind),
        seed: kind.seed,
        parts: given.parts.clone(),
        hands_in: !given.with_hints,
        site: given.site.clone(),
        options: course.options(),
        words: course.preset().words,
    };
    let assignment = Assignment::new(plan, students)?;
    let mut files = Vec::from(class::shared_files(&assignment));
    // Without its file, the answers to an earlier class could not be marked.
    if fs::read_to_string(folder.join(CLASS_FILE)).is_ok_and(|earlier| earlier != files[0].1) {
        return Err(Failure::Usage(format!(
            "{} holds another class: name a new folder",
            folder.display()
        )));
    }
    files.extend(class::student_files(&assignment, 0..assignment.students.len())?);
    write(folder, &files)?;
    if given.site.is_empty() {
        eprintln!(
            "note: without --site, each link is only the part that goes after the page's address"
        );
    }
    let students = assignment.students.len();
    let ending = if students == 1 { "" } else { "s" };
    Ok(writeln!(out, "{students} student{ending}, in {}", folder.display())?)
}

pub fn check(
    study: &Rc<Study>,
    syllabus: &Syllabus,
    answers: &[PathBuf],
    marking: &Marking,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    if marking.feedback.is_some() {
        return Err(Failure::Usage("--feedback is for the folder of a class".into()));
    }
    let book = Gradebook::of(study, syllabus, marking.strict, texts(answers))?;
    report(&book, marking, [&|| book.text(), &|| book.csv()], out)
}

pub fn check_class(
    folder: &Path,
    answers: &[PathBuf],
    marking: &Marking,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let assignment = read(&folder.join(CLASS_FILE), Assignment::read)?;
    let outcomes =
        texts(answers).map(|(name, text)| assignment.mark(name, text, marking.strict)).collect();
    let found = ClassReport::of(&assignment, outcomes);
    marking.feedback.iter().try_for_each(|folder| write(folder, &found.feedback))?;
    found
        .problems
        .iter()
        .filter(|_| marking.format != MarksFormat::Text)
        .for_each(|problem| eprintln!("note: {problem}"));
    report(&found.marks, marking, [&|| found.text(), &|| found.gradebook.clone()], out)?;
    if found.problems.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

fn report(
    book: &Gradebook,
    marking: &Marking,
    [text, csv]: [&dyn Fn() -> String; 2],
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let written = match marking.format {
        MarksFormat::Text => text(),
        MarksFormat::Csv => csv(),
        MarksFormat::Junit => book.junit(),
        MarksFormat::Gradescope => book.gradescope(),
    };
    out.write_all(written.as_bytes())?;
    if book.is_all_right() { Ok(()) } else { Err(Failure::Reported) }
}

fn read<T>(path: &Path, parse: fn(&str) -> Result<T, String>) -> Result<T, Failure> {
    read_text(path)
        .map_err(|error| error.to_string())
        .and_then(|text| parse(&text))
        .map_err(|cause| unreadable(path, &cause))
}

fn write(folder: &Path, files: &[(String, String)]) -> Result<(), Failure> {
    for (name, text) in files {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text))?;
    }
    Ok(())
}

/// The name and the text of each file, and of each that is in a folder and is not hidden.
fn texts(paths: &[PathBuf]) -> impl Iterator<Item = (String, Result<String, String>)> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let within = move |path: &PathBuf| match path.is_dir() {
        true => {
            let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown);
            entries
                .map(|entry| {
                    entry.map_or_else(
                        |error| error.path().unwrap_or(path).into(),
                        DirEntry::into_path,
                    )
                })
                .filter(|it| !it.is_dir())
                .collect()
        }
        false => vec![path.clone()],
    };
    paths.iter().flat_map(within).map(|path| {
        (path.display().to_string(), read_text(&path).map_err(|error| error.to_string()))
    })
}
