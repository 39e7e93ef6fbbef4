//! Answer files for any topics. `docs/formats.md` describes them.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use serde_json::Value;

use super::{Form, Quiz, Typed};
use crate::lesson::registry;
use crate::limits::{self, Exceeded};
use crate::study::{Options, Study};

const FENCE: &str = "```";

/// Whose a file is, and what it is for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heading {
    /// The student's id.
    pub student: Option<String>,
    /// The [code](Self::code) of the program.
    pub exercise: Option<String>,
    /// The conventions that it was worked under, where they are not the defaults.
    pub conventions: Option<String>,
}

/// An answer file, not yet tied to any program.
#[derive(Debug, Default)]
pub struct Submission {
    /// Its heading.
    pub heading: Heading,
    /// Any names in brackets, on lines of their own, that are of no topic.
    pub strays: Vec<String>,
    /// The text under each topic's name. That above the first is under the empty name.
    sections: BTreeMap<String, String>,
}

impl Heading {
    /// That of a `student`'s work on the function of `study`.
    pub fn of(study: &Study, student: Option<&str>) -> Self {
        let exercise = Some(Self::code(study.program.reading.source.text()));
        Self {
            student: student.map(String::from),
            exercise,
            conventions: Some(Self::conventions(&study.options)),
        }
    }

    /// Eight letters and digits that stand for a program, however its lines are spaced.
    pub fn code(program: &str) -> String {
        let mut sum = flate2::Crc::new();
        program.split_whitespace().for_each(|word| sum.update(word.as_bytes()));
        format!("{:08x}", sum.sum())
    }

    /// `firstBlock=1 leaders=targets`, or `defaults`.
    fn conventions(options: &Options) -> String {
        fn differences(name: &str, own: &Value, usual: &Value) -> Vec<String> {
            match own {
                _ if own == usual || ["function", "language"].contains(&name) => Vec::new(),
                Value::Object(fields) => fields
                    .iter()
                    .flat_map(|(name, own)| differences(name, own, &usual[name]))
                    .collect(),
                _ => vec![format!("{name}={}", own.to_string().replace('"', ""))],
            }
        }
        let [own, usual] = [options, &Options::default()].map(|options| serde_json::json!(options));
        Some(differences("", &own, &usual).join(" "))
            .filter(|all| !all.is_empty())
            .unwrap_or("defaults".into())
    }

    /// How what a file says of itself differs from what is `expected`.
    pub fn remarks(&self, expected: &Self) -> Vec<String> {
        let differs = |own: &Option<String>, other: &Option<String>| {
            own.clone().zip(other.clone()).filter(|(own, other)| own != other)
        };
        let program = differs(&self.exercise, &expected.exercise)
            .map(|_| "it was written for another program".into());
        let conventions = differs(&self.conventions, &expected.conventions).map(|(own, other)| {
            format!("it was worked under the conventions “{own}”, and is marked under “{other}”")
        });
        program.into_iter().chain(conventions).collect()
    }
}

/// The lines that a file starts with.
impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { student, exercise, conventions } = self;
        for (name, value) in
            [("student", student), ("exercise", exercise), ("conventions", conventions)]
        {
            if let Some(value) = value {
                writeln!(f, "{name}: {}", value.replace(char::is_control, " "))?;
            }
        }
        Ok(())
    }
}

impl Submission {
    /// Splits a file into its heading and its topics.
    pub fn read(text: &str) -> Result<Self, String> {
        if text.contains('\0') {
            return Err("this is not a text file".into());
        } else if text.contains('\x1B') {
            return Err("it has a terminal's colour codes in it: save it as plain text".into());
        }
        let (mut file, mut section, mut is_code) = (Self::default(), String::new(), false);
        for line in text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").split(['\n', '\r']) {
            is_code ^= line.trim().starts_with(FENCE);
            let topic = line
                .trim()
                .strip_prefix('[')
                .and_then(|rest| rest.strip_suffix(']'))
                .filter(|_| !is_code);
            let field = line.split_once(':').filter(|_| section.is_empty() && !is_code).and_then(
                |(name, value)| {
                    let Heading { student, exercise, conventions } = &mut file.heading;
                    let fields = [
                        ("student", student),
                        ("exercise", exercise),
                        ("conventions", conventions),
                    ];
                    Some((
                        fields
                            .into_iter()
                            .find(|(own, _)| own.eq_ignore_ascii_case(name.trim()))?
                            .1,
                        value.trim(),
                    ))
                },
            );
            let kept = match (
                topic.and_then(|name| {
                    registry::TOPICS.iter().find(|it| {
                        [it.name, it.title].iter().any(|own| own.eq_ignore_ascii_case(name.trim()))
                    })
                }),
                field,
            ) {
                (Some(topic), _) => {
                    section = topic.name.into();
                    file.sections.entry(section.clone()).or_default();
                    continue;
                }
                (_, Some((field, value))) => {
                    *field = Some(value.to_string()).filter(|value| !value.is_empty());
                    ""
                }
                _ => {
                    let is_name =
                        |name: &&str| name.chars().all(|c| c.is_alphabetic() || " -".contains(c));
                    file.strays.extend(topic.filter(is_name).map(String::from));
                    line
                }
            };
            *file.sections.entry(section.clone()).or_default() += &format!("{kept}\n");
        }
        Ok(file)
    }

    /// The file that gives some answers to some quizzes.
    pub fn write<'a>(
        heading: &Heading,
        parts: impl IntoIterator<Item = (&'a Quiz, &'a Typed)>,
    ) -> String {
        let mut text = heading.to_string();
        for (quiz, typed) in parts {
            text += &format!("\n[{}]\n", quiz.topic.name);
            for (question, answer) in
                quiz.questions.iter().filter_map(|it| Some((it, typed.get(&it.name)?)))
            {
                let name = &question.name;
                match question.form {
                    Form::Set => {
                        writeln!(text, "{name} = {{{}}}", question.members(answer).join(", "))
                    }
                    Form::Line | Form::Colours(_) => {
                        writeln!(text, "{name} = {}", answer.replace('\n', " ").trim())
                    }
                    Form::Code => writeln!(
                        text,
                        "{name} =\n{FENCE}\n{}\n{FENCE}",
                        answer.replace(FENCE, "").trim_end()
                    ),
                }
                .expect("a string takes any text");
            }
        }
        text
    }

    /// Whether it names any topic.
    pub fn has_sections(&self) -> bool {
        self.sections.keys().any(|name| !name.is_empty())
    }

    /// Its text for a topic, which is all of it if it names none.
    pub fn section(&self, topic: &str) -> &str {
        self.sections.get(if self.has_sections() { topic } else { "" }).map_or("", String::as_str)
    }

    /// Its answers to a quiz, and remarks on what fits no question or comes twice.
    pub fn answers(&self, quiz: &Quiz) -> Result<(Typed, Vec<String>), String> {
        let text = self.section(quiz.topic.name);
        let plain = |name: &str| {
            name.replace('→', "->")
                .replace('[', "(")
                .replace(']', ")")
                .split_whitespace()
                .collect::<String>()
        };
        let names: BTreeMap<_, _> =
            quiz.questions.iter().map(|it| (plain(&it.name), &it.name)).collect();
        let find = |name: &str| {
            let name = plain(name);
            names
                .get(&name)
                .or_else(|| {
                    names
                        .iter()
                        .find(|(own, _)| own.eq_ignore_ascii_case(&name))
                        .map(|(_, name)| name)
                })
                .copied()
        };
        let mut entries =
            if text.trim_start().starts_with('{') { json(text)? } else { lines(text) };
        if entries.len() > limits::ANSWERS {
            return Err(Exceeded::Answers.to_string());
        } else if !text.trim().is_empty() && entries.iter().all(|(name, _)| find(name).is_none()) {
            // A file that is only a program answers the question that asks for one.
            let Some(question) = quiz.questions.iter().find(|it| it.form == Form::Code) else {
                let first = quiz.questions.first().map_or("", |it| &it.name);
                return Err(format!(
                    "it answers no question on {}, as {first} = … would",
                    quiz.topic.title
                ));
            };
            entries = vec![(question.name.clone(), text.into())];
        } else if text.trim().is_empty() && !self.has_sections() {
            return Err("it has no answers".into());
        }
        let (mut typed, mut remarks) = (Typed::new(), Vec::new());
        for (name, answer) in entries {
            match find(&name) {
                Some(name)
                    if typed
                        .insert(name.clone(), answer.clone())
                        .is_some_and(|earlier| earlier != answer) =>
                {
                    remarks.push(format!("{name} is given twice, and the later one counts"));
                }
                None if name.contains('(')
                    && !["gen(", "kill("].iter().any(|word| name.starts_with(word)) =>
                {
                    remarks.push(format!("no question asks for {name}"))
                }
                _ => {}
            }
        }
        Ok((typed, remarks))
    }
}

/// `name = answer`, `B0: in={a} out={b}`, or a name and then a program between fences.
fn lines(text: &str) -> Vec<(String, String)> {
    let (mut entries, mut lines): (Vec<(String, String)>, _) = (Vec::new(), text.lines());
    while let Some(line) = lines.next().map(str::trim) {
        let Some((name, rest)) =
            line.split_once([':', '=']).filter(|_| !line.starts_with(['#', '/']))
        else {
            match entries.last_mut() {
                Some((_, answer)) if line.starts_with(FENCE) => {
                    *answer = lines
                        .by_ref()
                        .take_while(|it| !it.trim().starts_with(FENCE))
                        .map(|it| format!("{it}\n"))
                        .collect()
                }
                // A set may be wrapped.
                Some((_, answer)) if answer.rfind('{') > answer.rfind('}') => {
                    *answer += &format!(" {line}")
                }
                _ => {}
            }
            continue;
        };
        if let Some((_, answer)) = entries
            .last_mut()
            .filter(|(_, answer)| answer.rfind('{') > answer.rfind('}') && !line.contains('{'))
        {
            *answer += &format!(" {line}");
        } else if line[name.len()..].starts_with(':')
            && rest.split_once('{').is_some_and(|(word, _)| word.contains('='))
        {
            let sets = rest.split_inclusive('}').filter_map(|piece| piece.split_once('='));
            entries.extend(sets.map(|(word, set)| {
                (format!("{}({})", word.trim_matches([' ', ',', ';']), name.trim()), set.into())
            }));
        } else {
            entries.push((name.trim().into(), rest.trim().into()));
        }
    }
    entries
}

/// An object with a list or a text for each question, or what `dataflow --format json` prints.
fn json(text: &str) -> Result<Vec<(String, String)>, String> {
    fn written(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(members) if members.iter().any(Value::is_array) => {
                members.iter().map(|path| format!("[{}]", written(path))).collect()
            }
            Value::Array(members) => members.iter().map(written).collect::<Vec<_>>().join(", "),
            other => other.to_string(),
        }
    }
    let all: BTreeMap<String, Value> =
        serde_json::from_str(text).map_err(|error| format!("it is not a JSON object: {error}"))?;
    let (Some(Value::Array(names)), Some(Value::Array(passes))) =
        (all.get("names"), all.get("passes"))
    else {
        return Ok(all.iter().map(|(name, value)| (name.clone(), written(value))).collect());
    };
    let column = |word| Some((word, all.get(word).or(passes.last()?.get(word))?.as_array()?));
    let columns = ["gen", "kill", "in", "out"].into_iter().filter_map(column);
    Ok(columns
        .flat_map(|(word, sets)| {
            names
                .iter()
                .zip(sets)
                .map(move |(name, set)| (format!("{word}({})", written(name)), written(set)))
        })
        .collect())
}
