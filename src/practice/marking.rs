//! Marks for the answers to a quiz. A mistake that is carried into other sets costs once.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{
    AnswerFile, Fault, Form, Key, Marked, Part, Question, Quiz, Slot, Submission, Typed, Verdict,
};

/// The marks for one file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Script {
    /// Those for each question.
    pub scores: Vec<Score>,
    /// Remarks on the file as a whole.
    pub remarks: Vec<String>,
}

/// The marks for one question.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Score {
    /// The name of its topic.
    pub topic: String,
    /// Its own name.
    pub question: String,
    /// The kind of question that it is.
    pub part: Part,
    /// The points that it has.
    pub points: usize,
    /// The points that it could have.
    pub worth: usize,
    /// What is wrong with it, if anything is.
    pub finding: Option<String>,
    /// Whether that is a mistake of its own, and not one that it carries or that it is missing.
    pub is_cause: bool,
}

impl Script {
    /// The points that it has, and those that it could have.
    pub fn total(&self) -> [usize; 2] {
        [self.scores.iter().map(|it| it.points).sum(), self.scores.iter().map(|it| it.worth).sum()]
    }

    /// Whether every answer is right.
    pub fn is_all_right(&self) -> bool {
        self.scores.iter().all(|it| it.finding.is_none())
    }

    /// The remarks, and then what is wrong. In each topic, the causes come before what they spoil.
    pub fn findings(&self) -> Vec<String> {
        let topics: Vec<_> = self.scores.chunk_by(|a, b| a.topic == b.topic).collect();
        let of_topic = |scores: &&[Score]| {
            let mut wrong: Vec<_> =
                scores.iter().filter_map(|it| Some((!it.is_cause, it.finding.as_ref()?))).collect();
            wrong.sort_by_key(|&(is_later, _)| is_later);
            let lead =
                if topics.len() > 1 { format!("{}: ", scores[0].topic) } else { String::new() };
            wrong
                .into_iter()
                .map(move |(_, finding)| format!("{lead}{finding}"))
                .collect::<Vec<_>>()
        };
        self.remarks
            .iter()
            .map(|remark| format!("Note: {remark}."))
            .chain(topics.iter().flat_map(of_topic))
            .collect()
    }
}

impl Quiz {
    /// Marks its part of a file. If marking `is_strict`, a mistake that is carried forward costs again.
    pub fn mark(&self, file: &Submission, is_strict: bool) -> Result<Script, String> {
        if let Some(key) = &self.key {
            let text = file.section(self.topic.name);
            let parsed = if text.trim().is_empty() && file.has_sections() {
                AnswerFile::default()
            } else {
                AnswerFile::parse(text)?
            };
            return Ok(self.script_of(key, &parsed, is_strict));
        }
        let (typed, remarks) = file.answers(self)?;
        let faults = self.faults(&typed);
        let carried = self.carried(
            &faults,
            self.questions.iter().filter(|it| typed.contains_key(&it.name)).count() - faults.len(),
        );
        let score = |question: &Question| {
            let (name, fault, cause) =
                (&question.name, faults.get(&*question.name), carried.get(&*question.name));
            let lead = match question.part {
                Part::Programs | Part::Solutions => format!("{name}:"),
                _ => format!("{name} should be {}.", question.answer),
            };
            let (points, finding) = match (fault, cause) {
                _ if !typed.contains_key(name) => (0, Some(format!("{name} is missing."))),
                (None, _) => (question.worth, None),
                (Some(fault), None) => (fault.points, Some(format!("{lead} {fault}"))),
                (Some(fault), Some(cause)) if is_strict => {
                    (fault.points, Some(format!("{lead} {}", shared(cause))))
                }
                (Some(_), Some(cause)) => {
                    (question.worth, Some(format!("{lead} {} It costs no point.", shared(cause))))
                }
            };
            let (topic, is_cause) = (self.topic.name.into(), fault.is_some() && cause.is_none());
            Score {
                topic,
                question: name.clone(),
                part: question.part,
                points,
                worth: question.worth,
                finding,
                is_cause,
            }
        };
        Ok(Script { scores: self.questions.iter().map(score).collect(), remarks })
    }

    /// The answers that a file gives to it.
    pub fn read(&self, file: &Submission) -> Result<Typed, String> {
        let Some(key) = &self.key else { return Ok(file.answers(self)?.0) };
        let (answers, _) = AnswerFile::parse(file.section(self.topic.name))?.answers(key);
        let written =
            |slot| Some((key.name(slot), Vec::from_iter(answers.get(&slot)?.clone()).join(" ")));
        Ok(key.scored().filter_map(written).collect())
    }

    /// What is wrong with each answer that is given.
    pub fn faults(&self, typed: &Typed) -> BTreeMap<&str, Fault> {
        self.questions
            .iter()
            .filter_map(|it| Some((&*it.name, it.fault(typed.get(&it.name)?)?)))
            .collect()
    }

    /// The wrong sets of which each wrong member is wrong in a set that they are worked out from, each with
    /// such a set. So that guessing cannot beat honest work, there are at most as many as are `right`.
    pub fn carried<'a>(
        &'a self,
        faults: &BTreeMap<&'a str, Fault>,
        right: usize,
    ) -> BTreeMap<&'a str, &'a str> {
        let is_of_values = self.questions.iter().all(|it| it.choices.is_empty());
        let subjects = |name: &str| -> BTreeSet<&str> {
            let members = faults.get(name).into_iter().flat_map(|fault| &fault.members);
            members
                .map(|(member, _)| {
                    member.split('=').next().filter(|_| is_of_values).unwrap_or(member)
                })
                .collect()
        };
        let mut open: Vec<_> = self
            .questions
            .iter()
            .filter(|it| it.form == Form::Set && faults.contains_key(&*it.name))
            .collect();
        let source = |question: &'a Question, counts: &dyn Fn(&str) -> bool| {
            let sources =
                || question.depends.iter().filter(|name| **name != question.name && counts(name));
            let (own, theirs) = (
                subjects(&question.name),
                BTreeSet::from_iter(sources().flat_map(|name| subjects(name))),
            );
            sources()
                .find(|name| !subjects(name).is_disjoint(&own))
                .filter(|_| own.is_subset(&theirs))
        };
        let (mut settled, mut carried) = (BTreeSet::new(), Vec::new());
        while !open.is_empty() {
            let next = open
                .iter()
                .enumerate()
                .find_map(|(at, it)| Some((at, Some(source(it, &|name| settled.contains(name))?))));
            // A mistake can also go round a loop, and is then put down to the first set there.
            let (at, cause) = next.unwrap_or((
                open.iter().position(|it| source(it, &|_| true).is_none()).unwrap_or(0),
                None,
            ));
            let name = &*open.remove(at).name;
            settled.insert(name);
            carried.extend(cause.map(|cause| (name, &**cause)));
        }
        carried.into_iter().take(right).collect()
    }

    fn script_of(&self, key: &Key, file: &AnswerFile, is_strict: bool) -> Script {
        let marks = key.mark(file);
        let score = |slot: Slot, fault: Option<&Marked>| {
            let (name, right) = (key.name(slot), key.answer(slot).join(" "));
            let worth = usize::from(key.scored().any(|scored| scored == slot));
            let is_excused = fault.is_some_and(|it| it.verdict == Verdict::Carried) && !is_strict;
            let finding = fault.map(|Marked { verdict, diagnosis, .. }| match verdict {
                Verdict::Missing => format!("{name} is missing."),
                _ => format!(
                    "{name} should be {{{right}}}. {diagnosis}{}",
                    if is_excused { " It costs no point." } else { "" }
                ),
            });
            let part =
                if matches!(slot, Slot::Use(_) | Slot::Def(_)) { Part::Locals } else { Part::Sets };
            let (points, is_cause) = (
                if fault.is_none() || is_excused { worth } else { 0 },
                fault.is_some_and(|it| it.verdict == Verdict::Wrong),
            );
            Score {
                topic: self.topic.name.into(),
                question: name,
                part,
                points,
                worth,
                finding,
                is_cause,
            }
        };
        let faults: BTreeMap<_, _> = marks.faults.iter().map(|fault| (fault.slot, fault)).collect();
        let slots: BTreeSet<_> =
            key.scored().chain(faults.keys().copied()).map(|slot| (slot.block(), slot)).collect();
        Script {
            scores: slots
                .into_iter()
                .map(|(_, slot)| score(slot, faults.get(&slot).copied()))
                .collect(),
            remarks: marks.remarks.clone(),
        }
    }
}

/// What is said of a set that carries a mistake from another.
pub fn shared(cause: &str) -> String {
    format!("It is worked out from your {cause}, which has a mistake about the same member.")
}
