//! Numbers a function's variables in order of first appearance.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::ir::VarId;

/// The variables met so far in one function.
#[derive(Debug, Default)]
pub struct Scope {
    names: IndexVec<VarId, String>,
    ids: FxHashMap<String, VarId>,
    /// Words such as `true` that this function assigns, and so uses as variables.
    pub assigned_constants: Vec<String>,
    /// Whether the listing passes a call's last argument first.
    pub pushes_in_reverse: bool,
    /// How many of the first variables are parameters.
    pub parameters: usize,
}

impl Scope {
    /// The variable called `name`, which is new if this is its first appearance.
    pub fn variable(&mut self, name: &str) -> VarId {
        if let Some(id) = self.get(name) {
            return id;
        }
        let id = self.names.push(name.into());
        self.ids.insert(name.into(), id);
        id
    }

    /// The variable called `name`, if it has appeared.
    pub fn get(&self, name: &str) -> Option<VarId> {
        self.ids.get(name).copied()
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn into_names(self) -> IndexVec<VarId, String> {
        self.names
    }
}
