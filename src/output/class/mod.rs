//! What an instructor gets: the files that set a class its work, and the report on what it hands in.

mod files;
mod report;

use std::collections::BTreeSet;

pub use self::files::{CLASS_FILE, shared_files, student_files};
pub use self::report::ClassReport;

use crate::practice::class::{Assignment, Student};

/// A name for each student's files, which any file system takes, and which no other student's has.
fn file_names(Assignment { students, .. }: &Assignment) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let name = |(Student { id, .. }, _): &(Student, String)| {
        let words = id.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let plain: String =
            words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(60).collect();
        let mut tries = (1..).map(|nth| {
            if nth == 1 && !plain.is_empty() { plain.clone() } else { format!("{plain}_{nth}") }
        });
        tries.find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    students.iter().map(name).collect()
}
