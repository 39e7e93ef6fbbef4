//! Each block's gen and kill, typed outright as an exercise gives them.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{BadRules, look_up};
use crate::dataflow::{Effect, FactId, FactSet, Named};
use crate::ir::{Body, StmtId};

#[derive(Debug, Default)]
pub struct Typed {
    /// The facts, in order.
    pub facts: Vec<String>,
    pub sets: Vec<TypedSet>,
    /// While a table is being read, its words for gen and kill, in order.
    pub columns: Vec<String>,
}

/// The gen or the kill of one block.
#[derive(Debug)]
pub struct TypedSet {
    pub line: usize,
    pub block: String,
    pub is_gen: bool,
    pub members: Vec<String>,
}

impl Typed {
    /// Takes the facts to be those that its sets or `others` name, with `d2` before `d10`.
    pub fn find_facts(&mut self, others: impl Iterator<Item = String>) {
        self.facts = self.sets.iter().flat_map(|set| set.members.clone()).chain(others).collect();
        self.facts.sort_by_cached_key(|name| {
            (name.trim_end_matches(char::is_numeric).to_string(), name.len(), name.clone())
        });
        self.facts.dedup();
    }

    pub fn names(&self) -> IndexVec<FactId, Named> {
        self.facts
            .iter()
            .map(|name| Named { name: name.as_str().into(), ..Named::default() })
            .collect()
    }

    /// A block's sets are put down to its first statement.
    pub fn effects(
        &self,
        body: &Body,
        names: &IndexVec<FactId, Named>,
    ) -> Result<FxHashMap<StmtId, Effect<FactSet>>, BadRules> {
        let mut effects: FxHashMap<_, Effect<FactSet>> = FxHashMap::default();
        for TypedSet { line, block, is_gen, members } in &self.sets {
            let found = body.blocks.iter().find(|each| each.name.eq_ignore_ascii_case(block));
            let Some(&first) = found.and_then(|found| found.statements.first()) else {
                let [first, last] = [body.blocks.first(), body.blocks.last()]
                    .map(|it| it.map_or("", |it| &it.name));
                return Err(BadRules::Line(
                    *line,
                    format!("there is no block {block}; the blocks go from {first} to {last}"),
                ));
            };
            let Effect { generated, killed } = effects.entry(first).or_default();
            *if *is_gen { generated } else { killed } = look_up(members, names, *line)?;
        }
        Ok(effects)
    }
}
