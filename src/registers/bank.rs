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
        Self { k, clobbered: BTreeSet::new(), precoloured: BTreeMap::new() }
    }

    /// `k` registers for a function with these `variables`. A precoloured name such as `R2` is that
    /// register, and the others take the first that are left.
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
        self.precoloured.get(&number).cloned().unwrap_or_else(|| format!("R{}", number.index()))
    }

    /// The `variables` that are precoloured, each with its register.
    pub fn precoloured(&self, variables: &Variables) -> BTreeMap<VarId, Register> {
        self.precoloured
            .iter()
            .filter_map(|(&number, name)| Some((variables.named(name)?, number)))
            .collect()
    }

    fn number(&self, name: &str) -> Option<Register> {
        let usual = name
            .strip_prefix('R')
            .and_then(|digits| digits.parse::<u16>().ok())
            .map(|it| Register::new(it.into()));
        self.precoloured
            .keys()
            .copied()
            .chain(usual)
            .find(|&it| it < self.k && self.name(it) == name)
    }
}
