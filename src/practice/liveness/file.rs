//! Answer files: the sets that a student hands in, tied to the blocks of a graph.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{Answers, Key, Names, Slot, layouts};
use crate::dataflow::Side;
use crate::limits::{self, Exceeded};
use crate::syntax::fold_name;

/// An answer file, not yet tied to any graph.
#[derive(Debug, Default)]
pub struct AnswerFile {
    pub(super) sets: Vec<Entry>,
    /// The number of passes that it states.
    pub passes: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub pass: Option<usize>,
    pub block: String,
    pub kind: Kind,
    pub members: Names,
}

/// Which of a block's sets an entry gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Leaders,
    Use,
    Def,
    Live(Side),
    Dominators,
}

/// The members of a set typed in any order, with commas, spaces or braces.
pub fn members(text: &str) -> Names {
    let names = text.split(|c: char| c.is_whitespace() || ",;{}[]\"".contains(c));
    names
        .filter(|name| !["", "∅", "Ø", "ø", "⌀", "-", "–", "—"].contains(name))
        .map(|name| fold_name(name).into())
        .collect()
}

impl AnswerFile {
    /// Reads a file, in any of the [`layouts`].
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.contains('\0') {
            return Err("this is not a text file".into());
        }
        if text.contains('\x1B') {
            return Err("it has a terminal's colour codes in it: save it as plain text".into());
        }
        let file = layouts::read(text)?;
        let names = || file.sets.iter().flat_map(|set| &set.members);
        let is_no_variable = |name: &&String| name.contains(['@', '+', '*', '/', '=', '⊤']);
        if names().next().is_none() && !text.contains(['{', '[', '∅']) || file.sets.is_empty() {
            Err("it has no line such as B0: use={a} def={b} in={a} out={}".into())
        } else if file.sets.len() > limits::ANSWERS {
            Err(Exceeded::Answers.to_string())
        } else if 2 * names().filter(is_no_variable).count() > names().count() {
            Err("its sets seem to be those of another analysis, and only live variables are marked"
                .into())
        } else {
            Ok(file)
        }
    }

    /// Its sets for the blocks of `key`, and remarks on those that fit none or come twice. Where it
    /// gives no final in or out, that of its last pass is the final one.
    pub fn answers(&self, key: &Key) -> (Answers, Vec<String>) {
        let (mut answers, mut remarks) = (Answers::new(), Vec::new());
        for Entry { pass, block, kind, members } in &self.sets {
            let slot = match (*kind, key.block(block)) {
                (Kind::Leaders, _) => Slot::Leaders,
                (_, None) => {
                    remarks.push(format!("this program has no block {block}"));
                    continue;
                }
                (Kind::Use, Some(block)) => Slot::Use(block),
                (Kind::Def, Some(block)) => Slot::Def(block),
                (Kind::Dominators, Some(block)) => Slot::Dominators(block),
                (Kind::Live(side), Some(block)) => {
                    Slot::Live(pass.map(|pass| pass.min(1 << 20)), block, side)
                }
            };
            let members = key.understood(slot, members);
            if answers.insert(slot, members.clone()).is_some_and(|earlier| earlier != members) {
                remarks
                    .push(format!("{} is given twice, and the later one counts", key.name(slot)));
            }
        }
        for (slot, members) in answers.clone().into_iter().rev() {
            if let Slot::Live(Some(_), block, side) = slot {
                answers.entry(Slot::Live(None, block, side)).or_insert(members);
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
            write!(
                lines.entry((pass, slot.block())).or_default(),
                " {}={{{set}}}",
                slot.word(key.words)
            )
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
