//! Answer files, in the form that `tacflow liveness` prints. Order, commas, spacing and the case
//! of everything but variables' names do not matter.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use super::{Answers, Key, Names, Slot};
use crate::dataflow::Side;
use crate::limits::{self, Exceeded};
use crate::syntax::fold_name;

/// An answer file, not yet tied to any graph.
#[derive(Debug, Default)]
pub struct AnswerFile {
    sets: Vec<Entry>,
    /// The number of passes that it states.
    pub passes: Option<usize>,
}

#[derive(Debug)]
struct Entry {
    pass: Option<usize>,
    block: String,
    word: &'static str,
    members: Names,
}

/// The members of a set typed in any order, with commas, spaces or braces.
pub fn members(text: &str) -> Names {
    let names = text.split(|c: char| c.is_whitespace() || ",;{}[]\"".contains(c));
    names
        .filter(|name| !["", "∅", "Ø", "-", "–"].contains(name))
        .map(|name| fold_name(name).into())
        .collect()
}

fn word(written: &str) -> Option<&'static str> {
    Some(match written.to_lowercase().as_str() {
        "use" | "gen" | "uevar" => "use",
        "def" | "kill" | "varkill" => "def",
        "in" | "livein" => "in",
        "out" | "liveout" => "out",
        "dom" => "dom",
        _ => return None,
    })
}

/// The file's lines, numbered and without comments. A set that is wrapped stays on its first line.
fn lines(text: &str) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    let mut is_open = false;
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let line = line.split('#').flat_map(|code| code.split("//")).next().unwrap_or("").trim();
        let goes_on = line.find(['=', ':', '}']).is_none_or(|at| line[at..].starts_with('}'));
        match lines.last_mut() {
            Some((_, earlier)) if is_open && goes_on => *earlier += &format!(" {line}"),
            _ => lines.push((number, line.trim_end_matches(" *").into())),
        }
        is_open = line.rfind(['{', '}']).map_or(is_open, |at| line[at..].starts_with('{'));
    }
    lines
}

/// The first set in `text`: what stands before its word, the word, and what follows its sign.
fn next_set(text: &str) -> Option<(&str, &'static str, &str)> {
    text.match_indices(['=', ':']).find_map(|(at, sign)| {
        let (head, rest) = (text[..at].trim_end(), text[at + 1..].trim_start());
        let before = head.trim_end_matches(|c: char| c.is_alphabetic() || "-_".contains(c));
        let word = word(&head[before.len()..].replace(['-', '_'], ""))?;
        (sign == "=" || rest.starts_with(['{', '∅'])).then_some((before, word, rest))
    })
}

/// The block that `B1`, `- B1:` or `Block B1` names.
fn block_in(text: &str) -> Option<String> {
    let words = text.split_whitespace().map(|word| word.trim_matches(|c| ":,;.-*".contains(c)));
    words
        .rev()
        .find(|word| !word.is_empty() && !word.eq_ignore_ascii_case("live"))
        .map(str::to_lowercase)
}

impl AnswerFile {
    /// Reads a file. Lines without any set, such as a student's name, are passed over.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.contains('\0') {
            return Err("this is not a text file".into());
        }
        if text.contains('\x1B') {
            return Err("it has a terminal's colour codes in it: save it as plain text".into());
        }
        let (mut file, mut pass, mut block) = (Self::default(), None, None);
        for (number, line) in &lines(text) {
            let (head, rest) = line.split_once([':', '=']).unwrap_or((line, ""));
            let head = head.trim().to_lowercase();
            if let Some(count) =
                head.strip_prefix("pass").and_then(|count| count.trim().parse::<usize>().ok())
            {
                pass = Some(count.saturating_sub(1));
            } else if head == "passes" || head == "final" {
                (file.passes, pass) = (rest.trim().parse().ok().or(file.passes), None);
            } else if head == "leaders" {
                file.sets.push(Entry {
                    pass: None,
                    block: String::new(),
                    word: "leaders",
                    members: members(rest),
                });
            } else {
                file.read_sets(line, pass, &mut block)
                    .map_err(|cause| format!("line {number}: {cause}"))?;
            }
        }
        match file.sets.len() {
            0 => Err("it has no line such as B0: use={a} def={b} in={a} out={}".into()),
            1..=limits::ANSWERS => Ok(file),
            _ => Err(Exceeded::Answers.to_string()),
        }
    }

    /// `B0: use={a} def={b}`. A line that names no block goes on with the one before.
    fn read_sets(
        &mut self,
        line: &str,
        pass: Option<usize>,
        block: &mut Option<String>,
    ) -> Result<(), String> {
        let (mut rest, first) = (line, self.sets.len());
        let check = |text: &str| {
            if text.contains('{') {
                Err("each set is written use=, def=, in= or out=")
            } else {
                Ok(())
            }
        };
        while let Some((before, word, after)) = next_set(rest) {
            check(before)?;
            *block = block_in(before).or(block.take());
            let next = next_set(after).map_or(after.len(), |(before, ..)| before.len());
            let end = after[..next].find('}').map_or(next, |at| at + 1);
            let (set, block) =
                (&after[..end], block.clone().ok_or("this set has no block's name before it")?);
            // With nothing after its sign, a set has not been answered.
            if !set.trim().is_empty() {
                self.sets.push(Entry { pass, block, word, members: members(set) });
            }
            rest = &after[end..];
        }
        check(rest)?;
        let is_heading = line.ends_with(|c: char| c == ':' || c.is_ascii_digit());
        if rest == line && is_heading {
            *block = block_in(line);
        }
        // The final sets are on the lines that have use or def.
        let sets = &mut self.sets[first..];
        if sets.iter().any(|set| !["in", "out"].contains(&set.word)) {
            sets.iter_mut().for_each(|set| set.pass = None);
        }
        Ok(())
    }

    /// Its sets for the blocks of `key`, and remarks on those that fit none or come twice.
    pub fn answers(&self, key: &Key) -> (Answers, Vec<String>) {
        let blocks: HashMap<_, _> = key
            .study
            .cfg
            .blocks
            .iter_enumerated()
            .map(|(id, block)| (block.name.to_lowercase(), id))
            .collect();
        let (mut answers, mut remarks) = (Answers::new(), Vec::new());
        for Entry { pass, block, word, members } in &self.sets {
            let slot = match (*word, blocks.get(block).or_else(|| blocks.get(&format!("b{block}"))))
            {
                ("leaders", _) => Slot::Leaders,
                (_, None) => {
                    remarks.push(format!("this program has no block {}", block.to_uppercase()));
                    continue;
                }
                ("use", Some(&block)) => Slot::Use(block),
                ("def", Some(&block)) => Slot::Def(block),
                ("dom", Some(&block)) => Slot::Dominators(block),
                (side, Some(&block)) => Slot::Live(
                    pass.map(|pass| pass.min(1 << 20)),
                    block,
                    if side == "in" { Side::In } else { Side::Out },
                ),
            };
            if answers.insert(slot, members.clone()).is_some_and(|earlier| earlier != *members) {
                remarks
                    .push(format!("{} is given twice, and the later one counts", key.name(slot)));
            }
        }
        remarks.dedup();
        (answers, remarks)
    }

    /// The file to hand in.
    pub fn write(answers: &Answers, key: &Key) -> String {
        let mut lines: BTreeMap<_, String> = BTreeMap::new();
        for (&slot, members) in answers {
            let pass = if let Slot::Live(Some(pass), ..) = slot { pass } else { usize::MAX };
            let set = members.iter().map(String::as_str).collect::<Vec<_>>().join(" ");
            write!(lines.entry((pass, slot.block())).or_default(), " {}={{{set}}}", slot.word())
                .expect("a string takes any text");
        }
        let (mut text, mut section) = (String::new(), usize::MAX);
        for ((pass, block), sets) in lines {
            if std::mem::replace(&mut section, pass) != pass {
                text += &if pass == usize::MAX {
                    "final\n".into()
                } else {
                    format!("pass {}\n", pass + 1)
                };
            }
            text += &block.map_or(format!("{}\n", sets.trim()), |block| {
                format!("{}:{sets}\n", key.study.name(block))
            });
        }
        text
    }
}
