//! The variables of one function, and who else can reach them.

use std::ops::Index;
use std::rc::Rc;

use index_vec::IndexVec;

use super::{VarId, VarSet, names};

/// The variables of one function. Indexing gives a name.
#[derive(Clone, Debug, Default)]
pub struct Variables {
    /// The name of each.
    pub names: IndexVec<VarId, Rc<str>>,
    /// Those that are written on entry, before the first statement.
    pub parameters: Vec<VarId>,
    /// The parameters that are declared to be floats.
    pub floats: VarSet,
    /// The parameters that are declared to be integers.
    pub integers: VarSet,
    /// Those that functions defined inside this one can still read once it has returned.
    pub captured: VarSet,
    /// Those that outlive a call. Each has its value on entry and is live at exit.
    pub globals: VarSet,
    /// The globals that no other function can name, like C's `static` variables.
    pub statics: VarSet,
    /// Those whose address is taken anywhere.
    pub address_taken: VarSet,
    /// Those of them that are arrays, so that their address is that of their first element.
    pub arrays: VarSet,
}

impl Variables {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.names.len()
    }

    /// Each of them, in order.
    pub fn each(&self) -> impl DoubleEndedIterator<Item = VarId> + Clone + use<> {
        (0..self.count()).map(VarId::new)
    }

    /// The one called `name`.
    pub fn named(&self, name: &str) -> Option<VarId> {
        self.names.position(|candidate| **candidate == *name)
    }

    /// The names of a set's members, in order of first appearance.
    pub fn names_of<'a>(&'a self, set: &VarSet) -> Vec<&'a str> {
        set.iter().map(|var| &self[var]).collect()
    }

    /// The name of the variable that `var` is a version of, or else its own: `n` for `n.2`.
    pub fn unversioned(&self, var: VarId) -> &str {
        names::unversioned(&self[var])
    }

    /// Those that other code can reach: the globals, and those whose address is taken.
    pub fn in_memory(&self) -> VarSet {
        self.globals.plus(&self.address_taken)
    }

    /// Whether `var` is [in memory](Self::in_memory).
    pub fn is_in_memory(&self, var: VarId) -> bool {
        self.globals.contains(var) || self.address_taken.contains(var)
    }

    /// Those that other code can still read once the function has returned.
    pub fn escaping(&self) -> VarSet {
        self.globals.plus(&self.captured)
    }
}

impl Index<VarId> for Variables {
    type Output = str;

    fn index(&self, var: VarId) -> &str {
        &self.names[var]
    }
}
