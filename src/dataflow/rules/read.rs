//! Reading rules: a line for each choice, as `meet: union`, or for a block, as `B1: gen={a} kill={b}`.

use std::str::FromStr;

use super::typed::{Typed, TypedSet};
use super::{BadRules, Kind, Operand, Rule, Rules, Source};
use crate::dataflow::{Direction, Meet};
use crate::syntax::members;

/// Each line that rules can have, with what it most often says.
pub const CHOICES: [(&str, &[&str]); 7] = [
    ("facts", &["variables", "definitions", "expressions", "copies"]),
    ("direction", &["forward", "backward"]),
    ("meet", &["union", "intersection"]),
    ("boundary", &["nothing", "given", "all"]),
    ("start", &["nothing", "all"]),
    ("gen", &["nothing", "used", "made", "changed", "made except changed"]),
    ("kill", &["nothing", "used", "made", "changed"]),
];

/// The longest text that is read, in bytes.
const LONGEST: usize = 100_000;

/// What a line says, and its number.
type Said<'a> = Option<(usize, &'a str)>;

impl FromStr for Rules {
    type Err = BadRules;

    fn from_str(text: &str) -> Result<Self, BadRules> {
        if text.len() > LONGEST {
            return Err(BadRules::Lacking("are longer than the limit of 100 kB".into()));
        }
        let (mut said, mut typed) = ([None; CHOICES.len()], Typed::default());
        let text = text.replace("\r\n", "\n");
        for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
            read_line(number, line, &mut said, &mut typed)
                .map_err(|cause| BadRules::Line(number, cause))?;
        }
        let [facts, direction, meet, boundary, start, generated, killed] = said;
        let directions = [("forward", Direction::Forward), ("backward", Direction::Backward)];
        let meets = [
            ("union", Meet::Union),
            ("intersection", Meet::Intersection),
            ("∪", Meet::Union),
            ("∩", Meet::Intersection),
            ("may", Meet::Union),
            ("must", Meet::Intersection),
        ];
        let (direction, meet) = (one_of(1, direction, &directions)?, one_of(2, meet, &meets)?);
        let [boundary, start] =
            [boundary, start].map(|said| said.map(|said| rule(said, false)).transpose());
        let (boundary, start) = (boundary?, start?);
        let facts = if typed.sets.is_empty() {
            let kinds = [
                ("variables", Kind::Variables),
                ("definitions", Kind::Definitions),
                ("expressions", Kind::Expressions),
                ("copies", Kind::Copies),
            ];
            let kind = one_of(0, facts, &kinds)?;
            Source::Program(
                kind,
                [rule(needed(5, generated)?, true)?, rule(needed(6, killed)?, true)?],
            )
        } else if let Some((line, _)) = generated.or(killed) {
            return Err(BadRules::Line(
                line,
                "give gen and kill either as rules or block by block, and not both".into(),
            ));
        } else {
            match facts.filter(|(_, text)| text.starts_with('{')) {
                Some((line, text)) => {
                    typed.facts = set(text).map_err(|cause| BadRules::Line(line, cause))?.0
                }
                None => typed
                    .find_facts([&boundary, &start].into_iter().flatten().flat_map(Rule::listed)),
            }
            Source::Typed(typed)
        };
        Ok(Self { direction, meet, boundary, start, facts })
    }
}

impl Rule {
    fn listed(&self) -> Vec<String> {
        let lists = self
            .steps
            .iter()
            .filter_map(|(_, it)| if let Operand::Listed(names) = it { Some(names) } else { None });
        lists.flatten().cloned().collect()
    }
}

fn read_line<'a>(
    number: usize,
    line: &'a str,
    said: &mut [Said<'a>],
    typed: &mut Typed,
) -> Result<(), String> {
    let is_comment = |&at: &usize| {
        line[at..].starts_with("//")
            || line[at..].starts_with('#') && !line[..at].ends_with(char::is_alphanumeric)
    };
    let end = line.char_indices().map(|(at, _)| at).find(is_comment).unwrap_or(line.len());
    let line = line[..end].trim_matches(|c: char| c.is_whitespace() || "\u{feff};,".contains(c));
    if line.is_empty() {
        return Ok(());
    }
    let (key, value) =
        line.split_once([':', '=']).map_or((line, ""), |(key, value)| (key.trim(), value.trim()));
    match CHOICES.iter().position(|(name, _)| name.eq_ignore_ascii_case(key)) {
        Some(at) => said[at]
            .replace((number, value))
            .map_or(Ok(()), |(first, _)| Err(format!("line {first} has given {key} already"))),
                None if ["in", "out"].iter().any(|side| words(key).next().is_some_and(|it| it.eq_ignore_ascii_case(side))) => {
            Err("the equations follow from direction and meet, and the set at the entry or exit is boundary".into())
        }
        None if !typed.columns.is_empty() || words(line).any(|word| is_gen(word).is_some()) => {
            read_sets(number, &spelt_out(line, &mut typed.columns), typed)
        }
        None => {
            let keys = CHOICES.map(|(name, _)| name).join(", ");
            Err(format!(
                "“{key}” is not one of {keys}, or a block with its sets, as in B1: gen={{a}} kill={{b}}"
            ))
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| c.is_whitespace() || ":=,;()[]|".contains(c))
        .filter(|word| !word.is_empty())
}

/// Whether a word is one for gen, or else for kill, if it is either.
fn is_gen(word: &str) -> Option<bool> {
    let at = ["gen", "e_gen", "use", "kill", "e_kill", "def"]
        .iter()
        .position(|it| it.eq_ignore_ascii_case(word));
    at.map(|at| at < 3)
}

/// A line of a table as `B1 gen {a} kill {b}`, given the `columns` that its headings named. Any other
/// line stays as it is.
fn spelt_out(line: &str, columns: &mut Vec<String>) -> String {
    let headings: Vec<_> =
        words(line).filter(|word| is_gen(word).is_some()).map(String::from).collect();
    if headings.len() == 2 && !line.contains(['{', '∅', '=']) {
        *columns = headings;
        return String::new();
    } else if !headings.is_empty() {
        return line.into();
    }
    let cells: Vec<_> = match line.contains(['|', '\t']) {
        true => line.trim_matches('|').split(['|', '\t']).collect(),
        false => line.split(['{', '∅']).collect(),
    };
    let sets = columns
        .iter()
        .zip(cells.iter().skip(1).chain(&["", ""]))
        .map(|(word, set)| format!(" {word} {{{}}}", set.replace(['{', '}'], "")));
    // Markdown has a rule under its headings.
    if cells[0].contains("--") {
        String::new()
    } else {
        cells[0].to_string() + &sets.collect::<String>()
    }
}

/// `B1: gen={a} kill={b}`, or `gen(B1) = {a}, kill(B1) = {b}`.
fn read_sets(line: usize, text: &str, typed: &mut Typed) -> Result<(), String> {
    let (mut block, mut rest) = (None, text);
    while !rest.is_empty() {
        let (head, tail) = rest.split_at(rest.find(['{', '∅']).unwrap_or(rest.len()));
        let (kinds, blocks): (Vec<_>, Vec<_>) =
            words(head).partition(|word| is_gen(word).is_some());
        block = blocks.first().copied().or(block);
        let (&[kind], Some(block), ..=1, false) =
            (&kinds[..], block, blocks.len(), tail.is_empty())
        else {
            return Err(
                "write a block's sets as B1: gen={a, b} kill={}, or as gen(B1) = {a, b}".into()
            );
        };
        let (is_gen, members) = (is_gen(kind) == Some(true), set(tail)?);
        rest = members.1.trim();
        if let Some(first) =
            typed.sets.iter().find(|it| it.is_gen == is_gen && it.block.eq_ignore_ascii_case(block))
        {
            return Err(format!("line {} has given {kind}({block}) already", first.line));
        }
        typed.sets.push(TypedSet { line, block: block.into(), is_gen, members: members.0 });
    }
    Ok(())
}

/// The members of the set that `text` starts with, and what follows it.
fn set(text: &str) -> Result<(Vec<String>, &str), String> {
    if let Some(rest) = text.strip_prefix('∅') {
        return Ok((Vec::new(), rest));
    }
    let (inside, rest) = text[1..].split_once('}').ok_or("this set has no closing }")?;
    Ok((members(inside), rest))
}

/// The line that is so far down [`CHOICES`], which must be there.
fn needed(choice: usize, said: Said<'_>) -> Result<(usize, &str), BadRules> {
    let (key, values) = CHOICES[choice];
    said.ok_or_else(|| {
        BadRules::Lacking(format!("have no line for {key}, such as “{key}: {}”", values[1]))
    })
}

/// What that line picks. A word may have an s at its end or not.
fn one_of<T: Copy>(choice: usize, said: Said, values: &[(&str, T)]) -> Result<T, BadRules> {
    let ((line, text), (key, usual)) = (needed(choice, said)?, CHOICES[choice]);
    let is_picked = |(word, _): &&(&str, T)| {
        word.trim_end_matches('s') == text.to_lowercase().trim_end_matches('s')
    };
    let found = values.iter().find(is_picked).map(|&(_, value)| value);
    found.ok_or_else(|| {
        BadRules::Line(line, format!("{key} is one of {}, and not “{text}”", usual.join(", ")))
    })
}

/// `made except changed`. Only a rule `for_statement` can speak of what one does.
fn rule((line, text): (usize, &str), for_statement: bool) -> Result<Rule, BadRules> {
    let fault = |cause: String| BadRules::Line(line, cause);
    let (mut steps, mut adds, mut rest) = (Vec::new(), Some(true), text);
    while !rest.is_empty() {
        let length = rest
            .find(|c: char| !c.is_alphabetic())
            .unwrap_or(rest.len())
            .max(rest.ceil_char_boundary(1));
        let (word, mut after) = rest.split_at(length);
        match (&*word.to_lowercase(), adds.take()) {
            ("and" | "or" | "+" | "∪" | ",", None) => adds = Some(true),
            ("except" | "minus" | "-" | "−" | "\\", None) => adds = Some(false),
            (_, None) => return Err(fault(format!("“and” or “except” must come before “{word}”"))),
            ("{" | "∅", Some(adds)) => {
                let members;
                (members, after) = set(rest).map_err(fault)?;
                steps.push((adds, Operand::Listed(members)));
            }
            (word, Some(adds)) => steps.push((adds, operand(word, for_statement).map_err(fault)?)),
        }
        rest = after.trim_start();
    }
    adds.map_or(Ok(Rule { line, steps }), |_| {
        Err(fault("it ends where a set should come, such as nothing".into()))
    })
}

fn operand(word: &str, for_statement: bool) -> Result<Operand, String> {
    Ok(match word {
        "nothing" | "none" | "empty" => Operand::Nothing,
        "all" | "everything" | "full" => Operand::All,
        "given" => Operand::Given,
        _ if !for_statement => {
            return Err(format!(
                "“{word}” is not one of nothing, all and given, or a set such as {{a, b}}"
            ));
        }
        "used" | "use" | "read" => Operand::Used,
        "made" | "computed" | "defined" | "def" => Operand::Made,
        "changed" | "written" | "overwritten" => Operand::Changed,
        "in" | "out" => {
            return Err(format!(
                "gen and kill must follow from the statement alone. With “{word}” in them, more facts arriving could \
                 mean fewer leaving, and around a loop the passes might never converge"
            ));
        }
        _ => {
            return Err(format!(
                "“{word}” is not one of used, made, changed, nothing, all and given, or a set such as {{a, b}}"
            ));
        }
    })
}
