//! Functions, and what each of their statements reads and writes.
//!
//! Pointers are not followed. Once `&x` appears anywhere in a function, every call and every
//! load may read `x`, and every call and every store may write it. Calls are not followed either:
//! each may read and write every global.

use index_vec::IndexVec;

use super::{Action, Place, Statement, StmtId, Term, VarId, VarSet};

/// One function. A listing without function headers is a single function, `main`.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Its name.
    pub name: String,
    /// The variables that are written on entry, before the first statement.
    pub parameters: Vec<VarId>,
    /// The name of each variable.
    pub variables: IndexVec<VarId, String>,
    /// Its statements, in source order.
    pub statements: IndexVec<StmtId, Statement>,
    /// The parameters that are declared to be floats.
    pub floats: VarSet,
    /// The variables that functions defined inside it can still read once it has returned.
    pub captured: VarSet,
    /// Those of its globals that no other function can name, like C's `static` variables.
    pub statics: VarSet,
    globals: VarSet,
    address_taken: VarSet,
    in_memory: VarSet,
}

impl Function {
    /// Puts a function together.
    pub fn new(
        name: String,
        parameters: Vec<VarId>,
        variables: IndexVec<VarId, String>,
        statements: IndexVec<StmtId, Statement>,
    ) -> Self {
        let address_taken: VarSet = statements
            .iter()
            .flat_map(Statement::terms)
            .filter_map(|term| if let Term::AddressOf(var) = term { Some(*var) } else { None })
            .collect();
        let in_memory = address_taken.clone();
        Self {
            name,
            parameters,
            variables,
            statements,
            address_taken,
            in_memory,
            ..Self::default()
        }
    }

    /// Makes `var` a global. If it `is_pointed_to`, other code may have taken its address.
    pub fn share(&mut self, var: VarId, is_pointed_to: bool) {
        self.globals.insert(var);
        self.in_memory.insert(var);
        if is_pointed_to {
            self.address_taken.insert(var);
        }
    }

    /// The variable called `name`.
    pub fn variable(&self, name: &str) -> Option<VarId> {
        self.variables.position(|candidate| candidate == name)
    }

    /// The names of a set's members, in order of first appearance.
    pub fn names<'a>(&'a self, set: &VarSet) -> Vec<&'a str> {
        set.iter().map(|var| self.variables[var].as_str()).collect()
    }

    /// Everything that a statement may read. All its reads come before its writes.
    pub fn reads(&self, id: StmtId) -> VarSet {
        let mut reads = self.named_reads(id);
        let statement = &self.statements[id];
        if let Some(effects) = statement.effects() {
            reads.union_with(&effects.may_read);
        } else if !self.in_memory.is_empty() {
            if statement.calls() {
                reads.union_with(&self.in_memory);
            } else if statement.terms().any(|term| matches!(term, Term::Load(_))) {
                reads.union_with(&self.address_taken);
            }
        }
        reads
    }

    /// What a statement reads by name, as opposed to through a pointer.
    pub fn named_reads(&self, id: StmtId) -> VarSet {
        let read = |term: &Term| match term {
            Term::Var(var) | Term::AddressOf(var) => Some(*var),
            _ => None,
        };
        let statement = &self.statements[id];
        statement.effects().map_or_else(
            || statement.terms().filter_map(read).collect(),
            |effects| effects.reads.clone(),
        )
    }

    /// What a statement is certain to write.
    pub fn writes(&self, id: StmtId) -> VarSet {
        let written = |place: &Place| if let Place::Var(var) = place { Some(*var) } else { None };
        match &self.statements[id].action {
            Action::Effects(effects) => effects.writes.clone(),
            Action::Phi(var, _) => [*var].into_iter().collect(),
            _ => self.statements[id].places().iter().filter_map(written).collect(),
        }
    }

    /// What a statement may write or may leave alone.
    pub fn possible_writes(&self, id: StmtId) -> VarSet {
        let statement = &self.statements[id];
        if let Some(effects) = statement.effects() {
            let mut possible = effects.may_write.clone();
            possible.union_with(&effects.binds);
            return possible.minus(&effects.writes);
        }
        if statement.calls() {
            self.in_memory.minus(&self.writes(id))
        } else if statement.places().iter().any(|place| matches!(place, Place::Memory(_))) {
            self.address_taken.minus(&self.writes(id))
        } else {
            VarSet::new()
        }
    }

    /// The variables whose address is taken anywhere.
    pub fn address_taken(&self) -> &VarSet {
        &self.address_taken
    }

    /// The variables that outlive a call. Each has its value on entry and is live at exit.
    pub fn globals(&self) -> &VarSet {
        &self.globals
    }

    /// The variables that other code can reach: the globals, and those whose address is taken.
    pub fn in_memory(&self) -> &VarSet {
        &self.in_memory
    }

    /// The variables that other code can still read once it has returned.
    pub fn escaping(&self) -> VarSet {
        let mut escaping = self.globals.clone();
        escaping.union_with(&self.captured);
        escaping
    }

    /// The phis of the block that starts at `head`: each statement, its variable, and its operand
    /// for when control comes `from` a statement or from the entry.
    pub fn phis(
        &self,
        head: StmtId,
        from: Option<StmtId>,
    ) -> impl Iterator<Item = (StmtId, VarId, Option<&Term>)> {
        let is_in_group = move |&(id, statement): &(StmtId, &Statement)| {
            statement.tags.leads.is_some() == (id == head)
                && matches!(statement.action, Action::Label | Action::Phi(..))
        };
        let group = (head.index()..)
            .map(StmtId::new)
            .zip(&self.statements.raw[head.index()..])
            .take_while(is_in_group);
        group.filter_map(move |(id, statement)| {
            let Action::Phi(var, operands) = &statement.action else { return None };
            let at = operands.binary_search_by_key(&from, |&(source, _)| source).ok();
            Some((id, *var, at.map(|at| &operands[at].1)))
        })
    }

    /// The variables that the phis at `head` read when control comes `from` a statement.
    pub fn phi_reads(&self, head: StmtId, from: Option<StmtId>) -> VarSet {
        self.phis(head, from)
            .filter_map(
                |(.., operand)| if let Some(Term::Var(var)) = operand { Some(*var) } else { None },
            )
            .collect()
    }

    /// The variables that are not parameters, not globals, and not written by any statement.
    pub fn inputs(&self) -> VarSet {
        let mut written: VarSet = self.parameters.iter().copied().collect();
        written.union_with(&self.globals);
        for id in self.statements.indices() {
            written.union_with(&self.writes(id));
            written.union_with(&self.possible_writes(id).minus(&self.address_taken));
        }
        self.variables.indices().filter(|&var| !written.contains(var)).collect()
    }
}
