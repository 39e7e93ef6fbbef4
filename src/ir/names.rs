//! What the spelling of a name says about it, and names that are still free.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

/// The function that gives the globals their first values. A run calls it before any other.
pub const INITIALISER: &str = "__globals";

/// Whether `name` is the kind that listings give to blocks: `B1`, `BB12`.
pub fn is_block_name(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.len() < name.len() && ["B", "BB", "Block"].iter().any(|s| s.eq_ignore_ascii_case(stem))
}

/// Whether `name` looks like one that a compiler made up: `t1`, `T1`, `%t0`, `_tmp0`, `temp2`.
pub fn is_temporary(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let letters = stem.trim_matches(['_', '$', '%', '.']);
    // GCC's are `_1` and `D.1950`, and LLVM's are `%1`.
    let is_made_up = letters.is_empty()
        || stem == "D."
        || ["t", "tmp", "temp"].iter().any(|t| t.eq_ignore_ascii_case(letters));
    stem.len() < name.len() && is_made_up
        || unversioned(name) != name && is_temporary(unversioned(name))
}

/// `n` for `n`, `n.2`, `n.2'` and `n.2.1`.
pub(super) fn unversioned(name: &str) -> &str {
    let starts_number =
        |&(at, _): &(usize, _)| at > 0 && name[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    name.match_indices('.').find(starts_number).map_or(name, |(at, _)| &name[..at])
}

/// Whether `name` is the kind that textbooks give to definitions: `d1`, `D12`.
pub fn is_definition_name(name: &str) -> bool {
    name.strip_prefix(['d', 'D']).is_some_and(|digits| digits.parse::<u32>().is_ok())
}

/// Hands out names that are not yet in use.
#[derive(Debug, Default)]
pub struct Namer {
    taken: FxHashSet<Rc<str>>,
    /// The last number that each stem was given.
    numbers: FxHashMap<&'static str, u64>,
}

impl Namer {
    /// Avoids the names that are `taken`.
    pub fn avoiding(taken: impl IntoIterator<Item = Rc<str>>) -> Self {
        Self { taken: taken.into_iter().collect(), numbers: FxHashMap::default() }
    }

    /// `name`, with as many primes after it as make it new.
    pub fn primed(&mut self, mut name: String) -> Rc<str> {
        while self.taken.contains(&*name) {
            name.push('\'');
        }
        let name = Rc::from(name);
        self.taken.insert(Rc::clone(&name));
        name
    }

    /// `stem` with a number that is past any that it has in a name in use: `t3`, `B7`.
    pub fn numbered(&mut self, stem: &'static str) -> Rc<str> {
        let in_use = |name: &Rc<str>| name.strip_prefix(stem)?.parse::<u32>().ok();
        let highest = || self.taken.iter().filter_map(in_use).max().unwrap_or(0).into();
        let number = self.numbers.entry(stem).or_insert_with(highest);
        *number += 1;
        let name = format!("{stem}{number}");
        self.primed(name)
    }
}
