//! A whole text in SSA form.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::ir::{Function, Place, Statement, VarId, VarSet};

use crate::renamed::{ENTRY, Renamed};
use crate::ssa::{Form, Ssa};
use crate::study::{Refusal, Study};
use crate::syntax::print;

/// Every function of the text, or the one that the options pick, as three-address code that
/// tacflow reads back.
pub fn text(study: &Rc<Study>, form: Form) -> Result<String, Refusal> {
    study.require_listing("SSA form")?;
    let functions = &study.reading.functions;
    let (mut parts, shared) = (Vec::new(), Shared::of(functions));
    for function in functions.iter().filter(|function| {
        study.options.function.is_none() || Rc::ptr_eq(function, &study.function)
    }) {
        let renamed = Renamed::of(
            &Study::of_function(&study.reading, Rc::clone(function), &study.options)?.into(),
            form,
        )?;
        let typed = |&var: &VarId| {
            let type_name = if function.floats.contains(var) { "float " } else { "" };
            format!("{type_name}{}", renamed.names[Ssa::on_entry(var)])
        };
        let parameters: Vec<_> = function.parameters.iter().map(typed).collect();
        let is_bare = function.name.starts_with('<')
            || functions.len() == 1 && function.name == "main" && parameters.is_empty();
        let header = if is_bare {
            String::new()
        } else {
            format!("func {}({}):\n", renamed.callee(&function.name), parameters.join(", "))
        };
        parts.push(header + &declarations(&renamed, &shared) + &body(&renamed));
    }
    Ok(parts.join("\n"))
}

/// What the functions' variables have in common.
struct Shared<'a> {
    globals: HashSet<&'a str>,
    /// How many functions have a variable of each name.
    counts: HashMap<&'a str, usize>,
}

impl<'a> Shared<'a> {
    fn of(functions: &'a [Rc<Function>]) -> Self {
        let mut counts = HashMap::new();
        for name in functions.iter().flat_map(|function| &function.variables) {
            *counts.entry(name.as_str()).or_default() += 1;
        }
        let globals = functions.iter().flat_map(|function| function.names(function.globals()));
        Self { globals: globals.collect(), counts }
    }
}

/// Declares the globals, and the locals that would be taken for globals: those that have a global's
/// name, and those that are still written under a name that another function has too.
fn declarations(Renamed { study, names, .. }: &Renamed, shared: &Shared) -> String {
    let function = &study.function;
    let places = function.statements.iter().flat_map(Statement::places);
    let arrays: VarSet = places.filter_map(Place::array).collect();
    let is_in_doubt = |&var: &VarId| {
        let name = function.variables[var].as_str();
        let keeps_name = arrays.contains(var) || function.address_taken().contains(var);
        shared.globals.contains(name) || keeps_name && shared.counts[name] > 1
    };
    let locals = function.variables.indices().filter(is_in_doubt).collect::<VarSet>();
    let locals =
        locals.minus(function.globals()).minus(&function.parameters.iter().copied().collect());
    let named =
        |set: &VarSet| set.iter().map(|var| &*names[Ssa::on_entry(var)]).collect::<Vec<_>>();
    let versions = names.iter().skip(function.variables.len()).map(String::as_str);
    let mut locals = named(&locals);
    locals.extend(versions.filter(|name| shared.globals.contains(name)));
    let kinds = [("global", named(function.globals())), ("local", locals)];
    let declare = |(word, listed): (&str, Vec<&str>)| format!("    {word} {}\n", listed.join(", "));
    kinds.into_iter().filter(|(_, listed)| !listed.is_empty()).map(declare).collect()
}

fn body(renamed: &Renamed) -> String {
    let mut text = if renamed.needs_entry_block() { format!("{ENTRY}:\n") } else { String::new() };
    for (id, block) in renamed.study.cfg.blocks.iter_enumerated() {
        let phis = renamed.ssa.phis[id]
            .iter()
            .filter(|phi| phi.value.is_some())
            .map(|phi| renamed.phi(phi, true, |_| true));
        text += &format!("{}:\n", renamed.labels[id]);
        for line in phis.chain(block.statements().flat_map(|id| renamed.statement(id, true))) {
            text += &format!("    {}\n", print::text(&line));
        }
    }
    text
}
