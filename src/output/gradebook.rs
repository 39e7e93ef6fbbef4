//! The marks for a pile of answer files.

use std::rc::Rc;

use super::table;
use crate::limits::{self, Exceeded};
use crate::practice::{AnswerFile, Key, Marked, Marks, Verdict};
use crate::study::{Study, Words};

/// Each file's marks, or why it could not be read. One that cannot does not stop the rest.
pub struct Gradebook {
    key: Key,
    files: Vec<(String, Result<Marks, String>)>,
}

impl Gradebook {
    /// Marks files, each given by its name and by its text or the reason that there is none.
    pub fn of(
        study: &Rc<Study>,
        words: Words,
        files: impl Iterator<Item = (String, Result<String, String>)>,
    ) -> Result<Self, Exceeded> {
        let Study { body, cfg, .. } = &**study;
        let sizes = [cfg.blocks.len(), body.statements.len(), body.variables.count()];
        if sizes.iter().zip(limits::MARKED).any(|(&size, most)| size > most) {
            return Err(Exceeded::Marked);
        }
        let key = Key::of(study, words)?;
        let files = files
            .map(|(name, text)| {
                (name, text.and_then(|text| AnswerFile::parse(&text)).map(|file| key.mark(&file)))
            })
            .collect();
        Ok(Self { key, files })
    }

    /// Whether every set of every file is right.
    pub fn is_all_right(&self) -> bool {
        self.files
            .iter()
            .all(|(_, marks)| marks.as_ref().is_ok_and(|marks| marks.faults.is_empty()))
    }

    fn fault(&self, Marked { slot, verdict, diagnosis }: &Marked) -> String {
        let (name, right) = (self.key.name(*slot), self.key.answer(*slot).join(" "));
        match verdict {
            Verdict::Missing => format!("{name} is missing."),
            Verdict::Wrong => format!("{name} should be {{{right}}}. {diagnosis}"),
            Verdict::Carried => {
                format!("{name} should be {{{right}}}. {diagnosis} It costs no point.")
            }
        }
    }

    fn findings(&self, marks: &Marks) -> Vec<String> {
        marks
            .remarks
            .iter()
            .map(|remark| format!("Note: {remark}."))
            .chain(marks.faults.iter().map(|fault| self.fault(fault)))
            .collect()
    }

    /// Each file's score, with what is wrong in it below.
    pub fn text(&self) -> String {
        let file = |(name, marks): &(String, Result<Marks, String>)| match marks {
            Ok(marks) => format!(
                "{name}: {}/{}\n{}",
                marks.score,
                marks.out_of,
                self.findings(marks).iter().map(|line| format!("  {line}\n")).collect::<String>()
            ),
            Err(cause) => format!("{name}: cannot be read: {cause}\n"),
        };
        self.files.iter().map(file).collect()
    }

    /// A row for each file. One that cannot be read has no score.
    pub fn csv(&self) -> String {
        let row = |(name, marks): &(String, Result<Marks, String>)| match marks {
            Ok(marks) => vec![
                name.clone(),
                marks.score.to_string(),
                marks.out_of.to_string(),
                self.findings(marks).join(" "),
            ],
            Err(cause) => vec![
                name.clone(),
                String::new(),
                self.key.scored().count().to_string(),
                format!("cannot be read: {cause}"),
            ],
        };
        let headings = ["file", "score", "out of", "remarks"].map(String::from).into();
        let rows: Vec<_> = [headings].into_iter().chain(self.files.iter().map(row)).collect();
        format!("{}{}", table::BYTE_ORDER_MARK, table::csv(&rows))
    }
}
