//! The machine's registers: how many there are, what they are called, and which a call overwrites.

use std::collections::{BTreeMap, BTreeSet};

use thiserror::Error;

use super::Rules;
use crate::ir::{VarId, Variables};

index_vec::define_index_type! {
    /// A register. They are numbered from 0.
    pub struct Register = u32;
}

/// The registers. Register 2 is called `R2`, unless a precoloured name has taken it.
#[derive(Clone, Debug)]
pub struct Bank {
    /// How many there are.
    pub k: usize,
    /// Those that a call overwrites.
    pub clobbered: BTreeSet<Register>,
    precoloured: BTreeMap<Register, String>,
    /// What the names of the others start with, and the number in that of register 0.
    series: (String, usize),
}

/// Why some names cannot be registers.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum BadRegisters {
    #[error("there must be at least one register")]
    None,
    #[error("{named} registers are precoloured, but k is only {k}")]
    TooMany { named: usize, k: usize },
    #[error(
        "a call is said to clobber {0}, which is not a register: name one such as R0, or precolour it"
    )]
    Unknown(String),
    #[error(
        "{0} cannot be precoloured: it is a global or its address is taken, so it stays in memory"
    )]
    InMemory(String),
}

impl Bank {
    /// `k` registers, of which none is special.
    pub fn plain(k: usize) -> Self {
        Self {
            k,
            clobbered: BTreeSet::new(),
            precoloured: BTreeMap::new(),
            series: ("R".into(), 0),
        }
    }

    /// `k` registers for a function with these `variables`. A precoloured name such as `R2` is that
    /// register, and the others take the first that are left. After `r1` and `r2` comes `r3`.
    pub fn of(k: usize, rules: &Rules, variables: &Variables) -> Result<Self, BadRegisters> {
        let (mut bank, mut seen) = (Self::plain(k), BTreeSet::new());
        let names: Vec<_> = rules.precoloured.iter().filter(|&name| seen.insert(name)).collect();
        let is_in_memory =
            |name: &&&String| variables.named(name).is_some_and(|var| variables.is_in_memory(var));
        if k == 0 {
            return Err(BadRegisters::None);
        } else if names.len() > k {
            return Err(BadRegisters::TooMany { named: names.len(), k });
        } else if let Some(&name) = names.iter().find(is_in_memory) {
            return Err(BadRegisters::InMemory(name.clone()));
        }
        bank.series = series(&names).unwrap_or(bank.series);
        let (usual, others): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|name| bank.number(name).is_some());
        for name in usual.into_iter().chain(others) {
            let first_left = || bank.all().find(|number| !bank.precoloured.contains_key(number));
            bank.precoloured
                .extend(bank.number(name).or_else(first_left).map(|it| (it, name.clone())));
        }
        for name in &rules.clobbered {
            bank.clobbered
                .insert(bank.number(name).ok_or_else(|| BadRegisters::Unknown(name.clone()))?);
        }
        Ok(bank)
    }

    /// Every register.
    pub fn all(&self) -> impl Iterator<Item = Register> + use<> {
        (0..self.k).map(Register::new)
    }

    /// What a register is called.
    pub fn name(&self, number: Register) -> String {
        self.precoloured
            .get(&number)
            .cloned()
            .unwrap_or_else(|| format!("{}{}", self.series.0, self.series.1 + number.index()))
    }

    /// The `variables` that are precoloured, each with its register.
    pub fn precoloured(&self, variables: &Variables) -> BTreeMap<VarId, Register> {
        self.precoloured
            .iter()
            .filter_map(|(&number, name)| Some((variables.named(name)?, number)))
            .collect()
    }

    fn number(&self, name: &str) -> Option<Register> {
        let number =
            name.strip_prefix(&self.series.0).and_then(|digits| digits.parse::<u16>().ok());
        let usual =
            number.and_then(|it| usize::from(it).checked_sub(self.series.1)).map(Register::new);
        self.precoloured
            .keys()
            .copied()
            .chain(usual)
            .find(|&it| it < self.k && self.name(it) == name)
    }
}

/// The stem and the first number of some `names`, if they are `r0`, `r1` and so on, or start from `r1`.
fn series(names: &[&String]) -> Option<(String, usize)> {
    let stem = names.first()?.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_from = |&first: &usize| {
        (first..first + names.len()).all(|it| names.contains(&&format!("{stem}{it}")))
    };
    [0, 1].into_iter().find(is_from).filter(|_| stem != "R").map(|first| (stem.into(), first))
}
