//! The kinds of member that a set can have, and how each is typed.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::ir::BlockId;
use crate::lesson::{Link, prose};
use crate::study::Study;
use crate::syntax::members;

/// What the members of a set are.
#[derive(Clone)]
pub enum Members {
    /// Whatever an analysis has, with those that can be picked.
    Facts(Rc<[Rc<str>]>),
    Variables,
    Blocks,
    /// Statements, by their numbers.
    Lines,
    /// Paths, and so edges too: `B0->B1`.
    Paths,
}

/// The words for the empty set, unless something is called so.
pub const EMPTY: [&str; 7] = ["φ", "ϕ", "Φ", "empty", "none", "nil", "nothing"];

impl Members {
    /// The members that `text` gives, once each and as the key would write them.
    pub fn read(&self, study: &Study, text: &str) -> Vec<String> {
        let block =
            |name: &str| block(study, name).map_or(name, |block| study.name(block)).to_string();
        let is_end = |name: &str| {
            ["entry", "exit"].iter().any(|end| end.eq_ignore_ascii_case(name))
                && self::block(study, name).is_none()
        };
        let line = |name: String| name.trim_matches(['(', ')', '.']).to_string();
        let mut found: Vec<String> = match self {
            Self::Facts(_) => members(text).into_iter().map(with_infinity).collect(),
            Self::Variables => members(text),
            Self::Blocks => members(text).iter().map(|name| block(name)).collect(),
            Self::Lines => members(text)
                .into_iter()
                .map(line)
                .filter(|word| !["line", "lines", "and"].contains(&&**word))
                .flat_map(|word| span(study, &word).unwrap_or(vec![word]))
                .collect(),
            Self::Paths => paths(text)
                .iter()
                .map(|path| path.iter().filter(|name| !is_end(name)).map(|name| block(name)))
                .map(|path| path.collect::<Vec<_>>().join("->"))
                .filter(|path| !path.is_empty())
                .collect(),
        };
        let means_empty = |name: &str| {
            EMPTY.iter().any(|word| word.eq_ignore_ascii_case(name))
                && study.body.variables.named(name).is_none()
        };
        let mut seen = BTreeSet::new();
        found.retain(|name| !means_empty(name) && seen.insert(name.clone()));
        found
    }

    /// Those that can be picked, each with what lights up with it.
    pub fn choices(&self, study @ Study { body, cfg, .. }: &Study) -> Vec<(String, String)> {
        let named = |name: &Rc<str>| (name.to_string(), Link::Variable(name).to_string());
        let mut choices: Vec<_> = match self {
            Self::Facts(all) => all.iter().map(named).collect(),
            Self::Variables => body.variables.names.iter().map(named).collect(),
            Self::Blocks => body
                .layout()
                .map(|block| (study.name(block).into(), Link::Block(block).to_string()))
                .collect(),
            Self::Lines => {
                let listed = body.all().filter(|&id| body.origin(id).is_some());
                listed
                    .map(|id| (prose::number(study, id), Link::Statement(id).to_string()))
                    .collect()
            }
            Self::Paths => cfg
                .edges
                .iter_enumerated()
                .map(|(id, edge)| (path(study, &[edge.from, edge.to]), Link::Edge(id).to_string()))
                .collect(),
        };
        choices.dedup_by(|a, b| a.0 == b.0);
        choices
    }
}

/// The lines with statements that `2-6` stands for.
fn span(study: &Study, word: &str) -> Option<Vec<String>> {
    let (first, last) = word.split_once(['-', '–']).or(word.split_once(".."))?;
    let range = first.parse::<u64>().ok()?..=last.parse::<u64>().ok()?;
    let listed = study.body.all().filter(|&id| !study.body.statements[id].is_blank());
    let numbers = listed.map(|id| prose::number(study, id));
    Some(numbers.filter(|it| it.parse::<u64>().is_ok_and(|it| range.contains(&it))).collect())
        .filter(|_| !range.is_empty())
}

/// `x=[0,inf]` is `x=[0,∞]`.
fn with_infinity(member: String) -> String {
    match member.split_once("=[") {
        Some((name, bounds)) => format!(
            "{name}=[{}",
            bounds.replace("infinity", "∞").replace("inf", "∞").replace("+∞", "∞")
        ),
        None => member,
    }
}

/// `B0 -> B1, B1 -> B2`, or `B0 B1; B1 B2`, or `[0, 1] [1, 2]`.
fn paths(text: &str) -> Vec<Vec<String>> {
    let pieces: Vec<String> = if text.contains(['[', '(']) {
        text.split([']', ')']).map(String::from).collect()
    } else if text.contains(['-', '→']) {
        members(text)
    } else {
        text.split([',', ';', '\n']).map(String::from).collect()
    };
    let names = |piece: &String| {
        piece
            .split(|c: char| !c.is_alphanumeric() && !"_.".contains(c))
            .filter(|name| !name.is_empty())
            .map(String::from)
            .collect::<Vec<_>>()
    };
    pieces.iter().map(names).filter(|path| !path.is_empty()).collect()
}

/// The block that is called `name` in any letter case, or that has this number.
pub fn block(study: &Study, name: &str) -> Option<BlockId> {
    let blocks = &study.body.blocks;
    let find = |name: &str| blocks.position(|block| block.name.eq_ignore_ascii_case(name));
    blocks
        .position(|block| *block.name == *name)
        .or_else(|| find(name))
        .or_else(|| find(&format!("B{name}")))
}

/// `B0->B1`
pub fn path(study: &Study, blocks: &[BlockId]) -> String {
    blocks.iter().map(|&block| study.name(block)).collect::<Vec<_>>().join("->")
}

/// The blocks of such a path, if each is one.
pub fn blocks(study: &Study, path: &str) -> Option<Vec<BlockId>> {
    path.split("->").map(|name| block(study, name)).collect()
}
