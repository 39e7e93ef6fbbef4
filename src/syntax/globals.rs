//! Which names the functions of a listing share.
//!
//! A name is global if the listing says so, or if one function reads it before writing it and
//! another writes it, unless that name can be a parameter that the header does not list.
//! Temporaries, parameters and what a function declares are its own.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::Diagnostic;
use crate::ir::{
    Action, Arguments, Listed, Listing, Place, StmtId, Target, Term, VarId, VarSet, is_temporary,
};
use crate::limits::{Budget, Exceeded};

/// What one function's declarations say.
#[derive(Debug, Default)]
pub struct Declared {
    pub globals: HashSet<String>,
    pub locals: HashSet<String>,
    /// Whether each is an array, for the names that are declared as arrays or as pointers.
    pub is_array: HashMap<String, bool>,
}

/// Finds the globals of `functions`, each of which has its entry in `declared`. The first holds what
/// is outside any function. Returns a note for each global that is not declared.
pub fn share(
    functions: &mut [Listing],
    declared: &[Declared],
) -> Result<Vec<Diagnostic>, Exceeded> {
    let mut globals: HashSet<String> =
        declared.iter().flat_map(|own| &own.globals).cloned().collect();
    let open: Vec<VarSet> = functions
        .iter()
        .zip(declared)
        .map(|(function, own)| {
            let variables = &*function.variables;
            let open = variables.each().filter(|&var| !own.locals.contains(&variables[var]));
            open.collect::<VarSet>().minus(&variables.parameters.iter().copied().collect())
        })
        .collect();
    let notes = infer(functions, &open, &mut globals)?;

    let mut pointed_to = HashSet::new();
    for (function, open) in functions.iter_mut().zip(open) {
        let variables = Rc::make_mut(&mut function.variables);
        variables.globals = open.iter().filter(|&var| globals.contains(&variables[var])).collect();
        let taken = variables.globals.within(&variables.address_taken);
        pointed_to.extend(taken.iter().map(|var| Rc::clone(&variables.names[var])));
    }
    for (function, own) in functions.iter_mut().zip(declared) {
        let variables = Rc::make_mut(&mut function.variables);
        let taken = variables.globals.iter().filter(|&var| pointed_to.contains(&variables[var]));
        variables.address_taken = variables.address_taken.plus(&taken.collect());
        let is_array = |&var: &VarId| {
            let outside = variables.globals.contains(var).then_some(&declared[0]);
            let said =
                [own].into_iter().chain(outside).find_map(|by| by.is_array.get(&variables[var]));
            said.copied().unwrap_or(variables.arrays.contains(var))
        };
        variables.arrays = variables.address_taken.iter().filter(is_array).collect();
    }
    Ok(notes)
}

/// Adds to `globals` those of the `open` variables that one function reads and another writes.
fn infer(
    functions: &[Listing],
    open: &[VarSet],
    globals: &mut HashSet<String>,
) -> Result<Vec<Diagnostic>, Exceeded> {
    if functions.len() < 2 {
        return Ok(Vec::new());
    }
    let mut writers: HashMap<&str, Vec<&str>> = HashMap::new();
    for (function, open) in functions.iter().zip(open) {
        let mut all = VarSet::new();
        function.statements.indices().for_each(|id| all.union_with(&written(function, id)));
        for var in all.iter().filter(|&var| open.contains(var)) {
            writers.entry(&function.variables[var]).or_default().push(&function.name);
        }
    }
    let (mut notes, budget) = (Vec::new(), &mut Budget::default());
    let passed = arguments_pushed(functions);
    for (function, open) in functions.iter().zip(open) {
        let (mut search, mut found) = (Search::of(function), Vec::new());
        for (var, name) in open.iter().map(|var| (var, &function.variables[var])) {
            let mut others = writers.get(name).into_iter().flatten();
            if !is_temporary(name)
                && !globals.contains(name)
                && let Some(writer) = others.find(|&&writer| writer != function.name)
                && let Some(read) = search.read_before_write(var, budget)?
            {
                let note = format!(
                    "{name} is taken to be global, since {} may read it before writing it and \
                     {writer} writes it: say global {name} or local {name} to settle that",
                    function.name
                );
                found.push((name.into(), Diagnostic::note(function.statements[read].span, note)));
            }
        }
        let unlisted =
            passed.get(&*function.name).filter(|_| function.variables.parameters.is_empty());
        if found.len() > unlisted.copied().unwrap_or(0) {
            for (name, note) in found {
                globals.insert(name);
                notes.push(note);
            }
        }
    }
    Ok(notes)
}

/// For each function that is called, how many arguments are pushed for it.
fn arguments_pushed(functions: &[Listing]) -> HashMap<&str, usize> {
    let mut passed = HashMap::new();
    for function in functions {
        let mut pushed = 0;
        for Listed { code: statement, .. } in &function.statements {
            pushed += usize::from(matches!(statement.action, Action::Argument(_)));
            for term in statement.terms() {
                if let Term::Call(name, Arguments::Pushed { count, .. }) = term {
                    let taken = count.map_or(pushed, |count| count as usize);
                    passed.insert(&**name, taken);
                    pushed = pushed.saturating_sub(taken);
                }
            }
        }
    }
    passed
}

/// The variables that a statement writes, and the arrays that it stores into.
fn written(function: &Listing, id: StmtId) -> VarSet {
    let statement = &function.statements[id].code;
    statement.assigned().chain(statement.places().iter().filter_map(Place::array)).collect()
}

/// A search backward from the reads of a variable, for a way to the entry.
struct Search<'a> {
    function: &'a Listing,
    predecessors: IndexVec<StmtId, Vec<StmtId>>,
    reads: IndexVec<VarId, Vec<StmtId>>,
    /// The last variable whose search came to each statement.
    seen: IndexVec<StmtId, Option<VarId>>,
}

impl<'a> Search<'a> {
    fn of(function: &'a Listing) -> Self {
        let count = function.statements.len();
        let mut predecessors: IndexVec<StmtId, Vec<StmtId>> = index_vec![Vec::new(); count];
        let mut reads: IndexVec<VarId, Vec<StmtId>> =
            index_vec![Vec::new(); function.variables.count()];
        for (id, Listed { code: statement, .. }) in function.statements.iter_enumerated() {
            for target in statement.flow.targets().filter_map(|target| target.inside()) {
                predecessors[target].push(id);
            }
            let next = function.onward_from(id).map_or(Some(id + 1), Target::inside);
            if let Some(next) = next.filter(|&next| statement.flow.falls_through() && next < count)
            {
                predecessors[next].push(id);
            }
            // The first term of `a[i] = x` names the array that it writes.
            let skipped = statement.places().iter().filter_map(Place::array).count();
            for term in statement.terms().skip(skipped) {
                if let Term::Var(var) = *term {
                    reads[var].push(id);
                }
            }
        }
        Self { function, predecessors, reads, seen: index_vec![None; count] }
    }

    /// The first read of `var` that the entry reaches with no write on the way.
    fn read_before_write(
        &mut self,
        var: VarId,
        budget: &mut Budget,
    ) -> Result<Option<StmtId>, Exceeded> {
        for &read in &self.reads[var] {
            let mut stack = vec![read];
            while let Some(id) = stack.pop() {
                budget.visit()?;
                if id == 0 {
                    return Ok(Some(read));
                }
                if self.seen[id].replace(var) != Some(var) {
                    let earlier = self.predecessors[id].iter();
                    stack.extend(earlier.filter(|&&id| !written(self.function, id).contains(var)));
                }
            }
        }
        Ok(None)
    }
}
