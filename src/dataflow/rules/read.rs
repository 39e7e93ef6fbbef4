//! Reading rules: a line for each choice, as `meet: union`, or for a block, as `B1: gen={a} kill={b}`.

use std::str::FromStr;

use super::typed::{Typed, TypedSet};
use super::{BadRules, Kind, Operand, Rule, Rules, Source};
use crate::dataflow::{Direction, Meet};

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
        None if line.to_lowercase().contains("gen") || line.to_lowercase().contains("kill") => {
            read_sets(number, line, typed)
        }
        None => {
            let keys = CHOICES.map(|(name, _)| name).join(", ");
            Err(format!(
                "“{key}” is not one of {keys}, or a block with its sets, as in B1: gen={{a}} kill={{b}}"
            ))
        }
    }
}

/// `B1: gen={a} kill={b}`, or `gen(B1) = {a}, kill(B1) = {b}`.
fn read_sets(line: usize, text: &str, typed: &mut Typed) -> Result<(), String> {
    let (mut block, mut rest) = (None, text);
    while !rest.is_empty() {
        let (head, tail) = rest.split_at(rest.find(['{', '∅']).unwrap_or(rest.len()));
        let words = head
            .split(|c: char| c.is_whitespace() || ":=,;()[]".contains(c))
            .filter(|word| !word.is_empty());
        let (kinds, blocks): (Vec<_>, Vec<_>) =
            words.partition(|word| ["gen", "kill"].contains(&&*word.to_lowercase()));
        block = blocks.first().copied().or(block);
        let (&[kind], Some(block), ..=1, false) =
            (&kinds[..], block, blocks.len(), tail.is_empty())
        else {
            return Err(
                "write a block's sets as B1: gen={a, b} kill={}, or as gen(B1) = {a, b}".into()
            );
        };
        let (is_gen, members);
        (is_gen, (members, rest)) = (kind.eq_ignore_ascii_case("gen"), set(tail)?);
        if let Some(first) =
            typed.sets.iter().find(|it| it.is_gen == is_gen && it.block.eq_ignore_ascii_case(block))
        {
            return Err(format!("line {} has given {kind}({block}) already", first.line));
        }
        typed.sets.push(TypedSet { line, block: block.into(), is_gen, members });
    }
    Ok(())
}

/// The members of the set that `text` starts with, and what follows it. `a + b` and `(x, 3)` are one
/// member each.
fn set(text: &str) -> Result<(Vec<String>, &str), String> {
    if let Some(rest) = text.strip_prefix('∅') {
        return Ok((Vec::new(), rest));
    }
    let (inside, rest) = text[1..].split_once('}').ok_or("this set has no closing }")?;
    let (mut members, mut depth, mut has_gap) = (vec![String::new()], 0, false);
    for c in inside.chars().filter(|&c| c != '∅') {
        let has_ended =
            |member: &String| member.ends_with(|c: char| c.is_alphanumeric() || ")]".contains(c));
        let starts_next = has_gap
            && (c.is_alphanumeric() || "(_".contains(c))
            && members.last().is_some_and(has_ended);
        if depth == 0 && (c == ',' || starts_next) {
            members.push(String::new());
        }
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        has_gap = c.is_whitespace();
        members.last_mut().into_iter().for_each(|member| {
            member.extend(Some(c).filter(|_| !has_gap && (c != ',' || depth > 0)))
        });
    }
    members.retain(|member| !member.is_empty());
    Ok((members, rest))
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
