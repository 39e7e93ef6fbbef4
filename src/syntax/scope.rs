//! Numbers a function's variables in order of first appearance.

use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::ir::{VarId, Variables};

/// The variables met so far in one function.
#[derive(Debug, Default)]
pub struct Scope {
    names: IndexVec<VarId, Rc<str>>,
    ids: FxHashMap<Rc<str>, VarId>,
    /// Words such as `true` that this function assigns, and so uses as variables.
    pub assigned_constants: Vec<String>,
    /// How the listing uses the words that mean different things in different courses.
    pub dialect: Dialect,
    /// How many of the first variables are parameters.
    pub parameters: usize,
}

/// What a whole listing shows about the words that it uses.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    /// Whether it passes a call's last argument first, as `ARG` and `PushParam` do.
    pub pushes_in_reverse: bool,
    /// Whether it is in ILOC, where `output` takes an address.
    pub is_iloc: bool,
    /// Whether it has `deref`, so that `ref` takes an address.
    pub has_deref: bool,
    /// Whether it has a function called `def` or `use`.
    pub defines_def_or_use: bool,
    /// Its names for all of memory, as in `M[p]`.
    pub memory: Vec<&'static str>,
    /// The types of which it makes arrays, as in `int[n]`.
    pub array_types: Vec<&'static str>,
}

impl Scope {
    /// The variable called `name`, which is new if this is its first appearance.
    pub fn variable(&mut self, name: &str) -> VarId {
        if let Some(id) = self.get(name) {
            return id;
        }
        let id = self.names.push(name.into());
        self.ids.insert(Rc::clone(&self.names[id]), id);
        id
    }

    /// The variable called `name`, if it has appeared.
    pub fn get(&self, name: &str) -> Option<VarId> {
        self.ids.get(name).copied()
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    /// The variables, of which these are the `parameters`.
    pub fn finish(self, parameters: Vec<VarId>) -> Variables {
        Variables { names: self.names, parameters, ..Variables::default() }
    }
}
